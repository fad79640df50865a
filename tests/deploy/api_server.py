"""A real kube-apiserver and etcd on loopback. It admits objects, and runs no pod."""

import secrets
import subprocess
from contextlib import ExitStack, asynccontextmanager

import yaml

from goldtower_cli.stack.child_process import ChildProcess
from goldtower_cli.stack.ports import LOOPBACK, is_listening, reserve_free_ports
from tests.deploy.manifests import fetch_program, run_process
from tests.support.programs import find_program_directory


class ApiServer:
    def __init__(self, kubectl, directory, port, token):
        self._command = [
            *(kubectl, f"--server=https://{LOOPBACK}:{port}", f"--token={token}"),
            f"--certificate-authority={directory / 'apiserver.crt'}",
        ]
        self._environment = {"HOME": str(directory)}

    def run_kubectl(self, *arguments, objects=()):
        return subprocess.run(
            [*self._command, *arguments],
            input=yaml.safe_dump_all(objects),
            env=self._environment,
            capture_output=True,
            text=True,
        )

    def apply_strictly(self, objects, keep=False):
        """Apply `objects`, and return stderr. Warnings fail: templates get only those."""
        strictly = ["--server-side", "--validate=strict", "--warnings-as-errors"]
        dry_run = f"--dry-run={'none' if keep else 'server'}"
        done = self.run_kubectl("apply", *strictly, dry_run, "-f", "-", objects=objects)
        assert bool(done.returncode) == bool(done.stderr), done
        return done.stderr

    def install_definitions(self, definitions):
        assert not self.apply_strictly(definitions, keep=True)
        done = self.run_kubectl(
            "wait", "--for=condition=Established", "--timeout=90s", "crd", "--all"
        )
        assert done.returncode == 0, done.stderr

    def is_ready(self):
        return self.run_kubectl("get", "--raw=/readyz").returncode == 0


@asynccontextmanager
async def run_api_server(directory):
    client_port, peer_port, port = reserve_free_ports(3)
    store, peer = (f"http://{LOOPBACK}:{each}" for each in (client_port, peer_port))
    token, key = secrets.token_hex(), directory / "accounts.key"
    (directory / "tokens.csv").write_text(f"{token},tests,1,system:masters\n")
    run_process(
        await find_program_directory("openssl", "openssl") / "openssl",
        "genrsa",
        "-out",
        key,
        "2048",
    )
    server = ApiServer(await fetch_program("kubectl", "kubernetes-client"), directory, port, token)
    etcd = [
        str(await fetch_program("etcd")),
        "--unsafe-no-fsync",
        f"--data-dir={directory / 'etcd'}",
        f"--listen-client-urls={store}",
        f"--advertise-client-urls={store}",
        f"--listen-peer-urls={peer}",
        f"--initial-advertise-peer-urls={peer}",
        f"--initial-cluster=default={peer}",
    ]
    api = [
        str(await fetch_program("kube-apiserver", "kubernetes-server")),
        f"--etcd-servers={store}",
        f"--bind-address={LOOPBACK}",
        f"--advertise-address={LOOPBACK}",
        f"--secure-port={port}",
        f"--cert-dir={directory}",
        f"--token-auth-file={directory / 'tokens.csv'}",
        f"--service-account-key-file={key}",
        f"--service-account-signing-key-file={key}",
        "--service-account-issuer=tests",
        "--service-cluster-ip-range=10.0.0.0/24",
        "--endpoint-reconciler-type=none",
        "--disable-admission-plugins=ServiceAccount",  # No controller makes the default one.
    ]
    children = [
        ChildProcess(
            "etcd", etcd, directory / "etcd.log", lambda: is_listening(LOOPBACK, client_port)
        ),
        ChildProcess(
            "api",
            api,
            directory / "api.log",
            lambda: is_listening(LOOPBACK, port) and server.is_ready(),
        ),
    ]
    with ExitStack() as exit_stack:
        for child in children:
            exit_stack.callback(child.kill)
            child.start()
            await child.wait_until_ready()
        yield server
