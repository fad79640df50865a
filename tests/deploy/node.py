"""Runs containers' commands as local processes on loopback, with their environments."""

import asyncio
import json
import re
import subprocess
import urllib.request
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from goldtower_ai.settings import AiSettings
from goldtower_cli.stack.child_process import ChildProcess
from goldtower_cli.stack.ports import LOOPBACK, is_listening, reserve_free_ports
from goldtower_game.settings import GameSettings, NotifierSettings
from goldtower_matchmaker.service import MatchmakerSettings
from goldtower_web.settings import WebSettings
from tests.deploy.manifests import ROOT, run_process
from tests.support.deployment import LONG_TIMEOUTS, Service
from tests.support.waiting import wait_until

DOCKERFILE = ROOT / "deploy" / "Dockerfile"
SETTINGS = {
    "game": GameSettings,
    "matchmaker": MatchmakerSettings,
    "ai": AiSettings,
    "web": WebSettings,
    "notifier": NotifierSettings,
}
LONG_TIMEOUT_VARIABLES = {
    f"GOLDTOWER_{name.upper()}": str(value) for name, value in LONG_TIMEOUTS.items()
}


def get_default_ports(service):
    """Return the default ports of `service`, by setting name."""
    fields = SETTINGS[service].model_fields
    return {
        name: fields[name].default
        for name in ("port", "web_port", "metrics_port")
        if name in fields
    }


class Balancer:
    """A stub for the game's Service. Routes to the replica with the fewest total connections."""

    def __init__(self, source=LOOPBACK):
        self.ports = []
        self._source = source
        self._connection_counts = Counter()
        self._links = set()

    async def open(self):
        self._server = await asyncio.start_server(self._accept, LOOPBACK, 0)
        self.address = f"{LOOPBACK}:{self._server.sockets[0].getsockname()[1]}"

    async def close(self):
        self._server.close()
        for link in self._links:
            link.cancel()
        await asyncio.gather(*self._links, return_exceptions=True)

    async def _accept(self, reader, writer):
        self._links.add(asyncio.current_task())
        with suppress(OSError, asyncio.CancelledError):
            if self.ports:
                port = min(self.ports, key=self._connection_counts.__getitem__)
                self._connection_counts[port] += 1
                replies, requests = await asyncio.open_connection(
                    LOOPBACK, port, local_addr=(self._source, 0)
                )
                await asyncio.gather(_pump(reader, requests), _pump(replies, writer))
        writer.close()


async def _pump(reader, writer):
    try:
        while data := await reader.read(65536):
            writer.write(data)
    finally:
        writer.close()


class Node:
    """Runs containers as processes. Only addresses, ports, paths and timeouts are replaced."""

    def __init__(self, directory, installed, redis_server, database_url):
        self.directory = directory
        self.balancer = Balancer()
        self._path = f"{installed}:{redis_server.parent}:/usr/bin:/bin"
        self._home = directory / "home"
        self._database_url = database_url
        self._children = []
        (self.redis_port,) = reserve_free_ports(1)

    async def __aenter__(self):
        await self.balancer.open()
        return self

    async def __aexit__(self, *exception):
        for child in reversed(self._children):
            child.kill()
        await self.balancer.close()
        assert not self._home.exists(), "a container could not write here"

    def localize_value(self, value):
        """Return `value` with in-cluster host names and addresses replaced by local ones."""
        if re.fullmatch(r"postgresql://goldtower:\w+@postgres:5432/goldtower", value.strip()):
            return self._database_url
        known = {"0.0.0.0": LOOPBACK, "game:50051": self.balancer.address}
        return known.get(value, value.replace("@redis:6379", f"@{LOOPBACK}:{self.redis_port}"))

    def command(self, command, variables):
        variables = {"PATH": self._path, "HOME": str(self._home), **variables}
        pairs = [f"{name}={self.localize_value(value)}" for name, value in variables.items()]
        return ["/usr/bin/env", "-i", *pairs, *command]

    async def run_to_completion(self, command, variables):
        return await asyncio.to_thread(
            run_process, *self.command(command, variables), cwd=self.directory
        )

    async def start_redis_container(self, command, variables):
        data = self.directory / "redis"
        data.mkdir(exist_ok=True)
        command = [str(data) if part == "/data" else part for part in command]
        command += ["--bind", LOOPBACK, "--port", str(self.redis_port)]
        return await self._start("redis", command, variables, self.redis_port)

    async def start_service(self, name, command, variables):
        port, http_port, metrics_port = reserve_free_ports(3)
        scratch = self.directory / f"tmp-{port}"
        scratch.mkdir()
        local_ports = {"GOLDTOWER_PORT": str(port), "GOLDTOWER_METRICS_PORT": str(metrics_port)}
        local_ports["GOLDTOWER_WEB_PORT"] = str(port)
        assert not local_ports.keys() & variables.keys()
        assert {variables[f"GOLDTOWER_{of}HOST"] for of in ("", "METRICS_", "WEB_")} == {"0.0.0.0"}
        if "GOLDTOWER_HTTP_PORT" in variables:
            local_ports["GOLDTOWER_HTTP_PORT"] = str(http_port)
        variables = variables | local_ports | LONG_TIMEOUT_VARIABLES | {"TMPDIR": str(scratch)}
        child = await self._start(
            name, command, variables, port if name == "game" else metrics_port
        )
        return Service(child, port, metrics_port, http_port)

    async def _start(self, name, command, variables, port):
        log = self.directory / f"{name}-{port}.log"
        child = ChildProcess(
            name, self.command(command, variables), log, lambda: is_listening(LOOPBACK, port)
        )
        self._children.append(child)
        child.start()
        await child.wait_until_ready()
        return child


@dataclass
class Pod:
    container: dict
    service: Service
    ports: dict  # The local port for each of the container's.
    init_output: str

    async def passes_probe(self, kind):
        probe = self.container[kind]
        if "grpc" in probe:
            address = f"{LOOPBACK}:{self.ports[probe['grpc']['port']]}"
            async with grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as link:
                reply = await health_pb2_grpc.HealthStub(link).Check(
                    health_pb2.HealthCheckRequest()
                )
            return reply.status == reply.SERVING
        numbers = {port["name"]: port["containerPort"] for port in self.container["ports"]}
        port = self.ports[numbers[probe["httpGet"]["port"]]]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{LOOPBACK}:{port}{probe['httpGet']['path']}") as page:
            return page.status == 200


class Kubelet:
    """Starts and stops the pods of rendered manifests."""

    def __init__(self, node, manifests, secret):
        self.node, self.manifests, self.secret = node, manifests, secret

    async def start_redis(self):
        (container,) = self.manifests.get_pod_template("redis")["spec"]["containers"]
        variables = self._resolve_variables(container)
        self.redis = await self.node.start_redis_container(
            _expand_command(container, variables), variables
        )

    def is_redis_ready(self):
        (container,) = self.manifests.get_pod_template("redis")["spec"]["containers"]
        name, *rest = container["readinessProbe"]["exec"]["command"]
        probe = [name, "-h", LOOPBACK, "-p", str(self.node.redis_port), *rest]
        command = self.node.command(probe, self._resolve_variables(container))
        return subprocess.run(command, capture_output=True).returncode == 0

    async def run_init_containers(self, name):
        """Run the init containers of the pod `name`, and return their output."""
        output = ""
        for container in self.manifests.get_pod_template(name)["spec"].get("initContainers", []):
            variables = self._resolve_variables(container)
            output += await self.node.run_to_completion(
                _expand_command(container, variables), variables
            )
        return output

    async def start(self, name, **overrides):
        output = await self.run_init_containers(name)
        (container,) = self.manifests.get_pod_template(name)["spec"]["containers"]
        variables = self._resolve_variables(container) | overrides
        service = await self.node.start_service(
            name, _expand_command(container, variables), variables
        )
        ports = {
            port: getattr(service, field.removeprefix("web_"))
            for field, port in get_default_ports(name).items()
        }
        pod = Pod(container, service, ports, output)
        assert await pod.passes_probe("startupProbe")
        assert await pod.passes_probe("readinessProbe")
        if name == "game":
            self.node.balancer.ports.append(service.port)
        return pod

    async def stop(self, pod):
        """Remove `pod` from the load balancer, send SIGTERM, and return its exit status."""
        with suppress(ValueError):
            self.node.balancer.ports.remove(pod.service.port)
        pod.service.send_signal("SIGTERM")
        await wait_until(lambda: pod.service.child.exit_status is not None)
        return pod.service.child.exit_status

    def _resolve_variables(self, container):
        variables = read_image_variables()
        for source in container.get("envFrom", []):
            variables |= self.manifests.find_by_name(source["configMapRef"]["name"], "ConfigMap")[
                "data"
            ]
        for variable in container.get("env", []):
            if "value" in variable:
                variables[variable["name"]] = variable["value"]
                continue
            reference = variable["valueFrom"]["secretKeyRef"]
            assert reference["name"] == "goldtower"
            if reference["key"] in self.secret or not reference.get("optional"):
                variables[variable["name"]] = self.secret[reference["key"]]
        return variables


def _expand_command(container, variables):
    parts = [*container.get("command", read_image_entrypoint()), *container["args"]]
    return [re.sub(r"\$\((\w+)\)", lambda name: variables[name[1]], part) for part in parts]


def read_image_entrypoint():
    return json.loads(re.search(r"^ENTRYPOINT (.*)", DOCKERFILE.read_text(), re.MULTILINE)[1])


def read_image_variables():
    return dict(re.findall(r"(GOLDTOWER_\w+)=(\S+)", DOCKERFILE.read_text()))
