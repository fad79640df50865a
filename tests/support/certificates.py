"""A self-signed certificate for loopback."""

import subprocess
from typing import NamedTuple

from tests.support.programs import find_program


class Certificate(NamedTuple):
    chain: str
    key: str


def generate_certificate(directory, name="loopback"):
    certificate = Certificate(f"{directory}/{name}.pem", f"{directory}/{name}.key")
    command = [find_program("openssl"), "req", "-x509", "-nodes", "-subj", f"/CN={name}"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    command += [
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-keyout",
        certificate.key,
        "-out",
        certificate.chain,
    ]
    subprocess.run(command, check=True, capture_output=True)
    return certificate
