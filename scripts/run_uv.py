"""Runs uv with the given arguments, and with this machine's pip settings for package indexes.

It runs on whichever Python installed uv, which may be older than the project's.
"""

import ast
import os
import subprocess
import sys

PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")
# uv reads none of pip's settings.
VARIABLES = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
    "no-index": "UV_OFFLINE",
}


def build_uv_environment() -> dict[str, str]:
    """Return `os.environ`, with pip's index settings added as uv's variables."""
    listed = subprocess.check_output([*PIP, "config", "list"], text=True).splitlines()
    settings = dict(line.split("=", 1) for line in listed)
    variables = {"UV_INDEX_STRATEGY": "unsafe-best-match"}  # As pip chooses among indexes.
    for section in ("global", "install", ":env:"):
        for name, variable in VARIABLES.items():
            if value := ast.literal_eval(settings.get(f"{section}.{name}", "''")):
                variables[variable] = ("," if name == "find-links" else " ").join(value.split())
    if sys.dont_write_bytecode:  # Or every start would compile each library again.
        variables["UV_COMPILE_BYTECODE"] = "1"
    return variables | dict(os.environ)


if __name__ == "__main__":
    os.execve(sys.executable, [sys.executable, "-m", "uv", *sys.argv[1:]], build_uv_environment())
