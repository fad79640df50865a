"""A real Redis on loopback, and as many of each service as a test asks for.

Start a service in the test's own process unless the test signals it, reads its metrics or its log,
or blocks the event loop.
"""

import asyncio
import os
import secrets
import signal
import urllib.request
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from prometheus_client.parser import text_string_to_metric_families
from redis import Redis

from goldtower_backend.redis.durability import REQUIRED_SETTINGS
from goldtower_backend.redis.store import Store
from goldtower_backend.settings import ServiceSettings
from goldtower_cli.stack.child_process import ChildProcess
from goldtower_cli.stack.data_directory import DATABASE_FILE, build_sqlite_url
from goldtower_cli.stack.ports import LOOPBACK, reserve_free_ports
from goldtower_cli.stack.redis_server import build_redis_url, create_redis_process, find_redis
from goldtower_cli.stack.supervisor import create_service_process, run_stack
from goldtower_game.service import run_replica
from goldtower_game.settings import GameSettings
from goldtower_matchmaker.service import run_pairing
from tests.support.cluster import (
    PRIMARY_COUNT,
    BroadcastingCluster,
    build_node_options,
    form_cluster,
)
from tests.support.error_logs import ErrorLogs
from tests.support.fork_server import ForkedProcess
from tests.support.postgres import migrate_database
from tests.support.programs import find_program_directory
from tests.support.stored import StoredData

SECRET = "a secret for tests, and long enough"
# No timeout expires, even on a loaded machine. Tests of timeouts override these.
LONG_TIMEOUTS = {
    "turn_seconds": 3600,
    "reserve_seconds": 0,
    "bot_turn_seconds": 3600,
    "bot_fill_seconds": 3600,
    "round_break_seconds": 0,
}


class ForkedChild(ChildProcess):
    """A `goldtower serve` child that starts from the fork server."""

    def start(self):
        self.kill()
        arguments = self.command[self.command.index("serve") :]
        self.log.parent.mkdir(exist_ok=True)
        with Path(os.devnull).open() as stdin, self.log.open("ab") as log:
            streams = [stdin.fileno(), log.fileno(), log.fileno()]
            self._process = ForkedProcess(arguments, os.environ | self.settings, streams)


@asynccontextmanager
async def run_forked_stack(*arguments, **options):
    """`run_stack`, with services that start from the fork server."""
    with patch("goldtower_cli.stack.supervisor.ChildProcess", ForkedChild):
        async with run_stack(*arguments, **options) as stack:
            yield stack


@dataclass
class InProcessGame:
    port: int
    http_port: int

    @property
    def http_address(self):
        """A game's HTTP port, as HOST:PORT."""
        return f"{LOOPBACK}:{self.http_port}"

    @property
    def address(self):
        return f"{LOOPBACK}:{self.port}"


@dataclass
class Service:
    child: ChildProcess
    port: int
    metrics_port: int
    http_port: int = 0

    @property
    def http_address(self):
        """A game's HTTP port, as HOST:PORT."""
        return f"{LOOPBACK}:{self.http_port}"

    @property
    def address(self):
        return f"{LOOPBACK}:{self.port}"

    def send_signal(self, name):
        os.kill(self.child.pid, getattr(signal, name))

    async def restart(self):
        self.child.start()
        await self.child.wait_until_ready()

    def fetch_metrics_page(self):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{LOOPBACK}:{self.metrics_port}/metrics") as page:
            return page.read().decode()

    def read_metric(self, name, **labels):
        lines = [line for line in self.fetch_metrics_page().splitlines() if line.startswith(name)]
        families = text_string_to_metric_families("\n".join(lines))
        return sum(
            sample.value
            for family in families
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def read_log(self):
        return self.child.log.read_text()


@cache
def _build_migrated_sqlite_file():
    """Copying this is much quicker than running every migration for each deployment."""
    with TemporaryDirectory() as directory:
        migrate_database(build_sqlite_url(Path(directory)))
        return Path(directory, DATABASE_FILE).read_bytes()


def build_multi_address(*replicas):
    """Return one gRPC target for `replicas`. A client uses the first that accepts."""
    return "ipv4:" + ",".join(replica.address for replica in replicas)


class Deployment(StoredData):
    """`kind` is "redis", "valkey" or "cluster". With a cluster, `broker` is a separate server."""

    def __init__(self, directory, database_url=None, kind="redis"):
        self.directory = directory
        self.kind = kind
        self.redis_servers = []
        self.namespace = f"test-{secrets.token_hex(4)}"
        self.database_url = database_url or build_sqlite_url(directory)
        self.error_logs = ErrorLogs()
        self._children = []
        self._in_process = AsyncExitStack()
        self._is_redis_external = False
        self._cluster_settings = {}

    async def start_redis(self, url="", *, copies=False, **options):
        """Use the Redis at `url`, or else start one into which the test may inject faults.

        With `copies`, each primary of a cluster has a replica.
        """
        self._is_redis_external = bool(url)
        if not url:
            self.redis_server = await self._start_redis_server(self.directory, options)
            self.redis_port = self.redis_server.port
        self.redis_url = url or build_redis_url(self.redis_port, "password")
        self.redis = self.broker = Redis.from_url(self.redis_url)
        if self.kind == "cluster":
            directories = [
                self.directory / f"node-{n}" for n in range(PRIMARY_COUNT * (1 + copies))
            ]
            nodes = await asyncio.gather(
                *(
                    self._start_redis_server(directory, build_node_options() | options)
                    for directory in directories
                )
            )
            await form_cluster([node.port for node in nodes])
            self._cluster_settings = {"redis_cluster": True, "broker_url": self.redis_url}
            self.redis_url = build_redis_url(nodes[0].port, "password")
            self.redis = BroadcastingCluster.from_url(self.redis_url, require_full_coverage=False)

    def kill_redis(self):
        for server in self.redis_servers:
            server.child.kill()

    async def restart_redis(self):
        await asyncio.gather(*(server.restart() for server in self.redis_servers))

    async def start_game(self, variables=None, **settings):
        """Start a game replica. `variables` are added to its environment verbatim."""
        self._create_sqlite_file()
        return await self._start_service("game", self._game_settings | settings, variables)

    async def start_game_in_process(self, **settings):
        self._create_sqlite_file()
        port, http_port = reserve_free_ports(2)
        ports = {"port": port, "http_port": http_port}
        values = self._redis_settings | self._game_settings | ports | settings
        await self._enter_in_process(run_replica(GameSettings(**values)))
        return InProcessGame(port, http_port)

    async def start_matchmaker_in_process(self):
        await self._enter_in_process(run_pairing(ServiceSettings(**self._redis_settings)))

    async def start_matchmaker(self, **settings):
        return await self._start_service("matchmaker", settings)

    async def start_worker(self, address, variables=None, **settings):
        return await self._start_service(
            "ai", {"game_address": address, "review_workers": 0, **settings}, variables
        )

    async def start_notifier(self, variables=None, **settings):
        defaults = {"secret": SECRET, "database_url": self.database_url}
        return await self._start_service("notifier", defaults | settings, variables)

    async def start_web(self, address, variables=None, **settings):
        """Start a web gateway for the game service at `address`."""
        return await self._start_service("web", {"game_address": address, **settings}, variables)

    @property
    def settings(self):
        """The store settings that `goldtower admin`, `backup` and `migrate` need."""
        return self._redis_settings | self._storage_settings

    def create_store(self):
        return Store(ServiceSettings(**self._redis_settings))

    async def stop_in_process_services(self):
        await self._in_process.aclose()

    async def close(self):
        try:
            await self.stop_in_process_services()
        finally:
            for child in reversed(self._children):
                child.kill()
        self.redis.close()
        self.broker.close()
        if self._is_redis_external:
            store = self.create_store()
            await store.erase()
            await store.close()
        assert not self.error_logs.list_unexpected()

    async def start_child(self, child):
        """Start `child`, which is killed when the deployment closes."""
        await self._start(Service(child, 0, 0))

    def _create_sqlite_file(self):
        path = self.directory / DATABASE_FILE
        if self.database_url == build_sqlite_url(self.directory) and not path.exists():
            path.write_bytes(_build_migrated_sqlite_file())

    async def _enter_in_process(self, service):
        self._in_process.enter_context(self.error_logs.capture_this_process())
        await self._in_process.enter_async_context(service)

    @property
    def _game_settings(self):
        return {
            "secret": SECRET,
            "http_unlimited_networks": LOOPBACK,
            **self._storage_settings,
            **LONG_TIMEOUTS,
        }

    @property
    def _storage_settings(self):
        # An external Redis may have any settings. Servers started here disable only fsync.
        accepted = ",".join(REQUIRED_SETTINGS) if self._is_redis_external else "appendfsync"
        return {"database_url": self.database_url, "accept_unsafe_redis": accepted}

    @property
    def _redis_settings(self):
        return {"redis_url": self.redis_url, "namespace": self.namespace, **self._cluster_settings}

    async def _start_redis_server(self, directory, options):
        if self.kind == "valkey":
            program = (
                await find_program_directory("valkey-server", "valkey-server") / "valkey-server"
            )
        else:
            program = await find_redis(print)
        (port,) = reserve_free_ports(1)
        directory.mkdir(exist_ok=True)
        child = create_redis_process(program, directory, port, "password")
        # Without fsync, only a power cut loses writes. `goldtower up`'s tests keep it on.
        options = {"appendfsync": "no"} | options
        child.command += [part for name in options for part in (f"--{name}", str(options[name]))]
        self.redis_servers.append(server := Service(child, port, 0))
        return await self._start(server)

    async def _start_service(self, name, settings, variables=None):
        port, http_port, metrics_port = reserve_free_ports(3)
        settings = {
            **self._redis_settings,
            "host": LOOPBACK,
            "port": port,
            "http_port": http_port,
            "web_port": port,
            "metrics_port": metrics_port,
            **settings,
        }
        log = self.directory / f"{name}-{port}.log"
        self.error_logs.add_file(log)
        template = create_service_process(
            name, log, {key: str(value) for key, value in settings.items()}
        )
        child = ForkedChild(name, template.command, log, template.is_ready, template.settings)
        child.settings["TMPDIR"] = str(self.directory)  # A killed worker leaves temporary files.
        child.settings |= variables or {}
        return await self._start(Service(child, port, metrics_port, http_port))

    async def _start(self, service):
        self._children.append(service.child)
        await service.restart()
        return service
