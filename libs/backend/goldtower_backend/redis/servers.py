"""Connections to a standalone Redis, or to the nodes of a Redis Cluster."""

import asyncio
from contextlib import suppress
from typing import Any, Final

from redis import exceptions
from redis.asyncio import BlockingConnectionPool, Connection, Redis, RedisCluster
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

POOL_SIZE: Final = 32
TIMEOUT_SECONDS: Final = 3.0
_POOL_OPTIONS: Final = ("max_connections", "timeout")  # A URL may have them; a connection may not.

type Node = tuple[str, int]


class StandaloneServer:
    def __init__(self, url: str) -> None:
        url_options = {
            name: value for name, value in parse_url(url).items() if name not in _POOL_OPTIONS
        }
        self._connection_options: dict[str, Any] = {
            "host": "localhost",
            "port": 6379,
            **url_options,
        }
        self.client = self._create_client(url)

    async def find_node(self, key: str) -> Node:
        return self._connection_options["host"], self._connection_options["port"]

    async def pick_node(self) -> Node:
        return await self.find_node("")

    async def list_primaries(self) -> list[Node]:
        return [await self.pick_node()]

    async def list_nodes(self) -> list[Node]:
        return await self.list_primaries()

    def report_stall(self, key: str) -> None:
        """Handle a timeout of a `create_connection` connection to the node of `key`."""

    def create_connection(self, node: Node) -> Connection:
        """Return an unpooled connection. The caller must handle timeouts and retries."""
        options: dict[str, Any] = {
            **self._connection_options,
            "host": node[0],
            "port": node[1],
            "protocol": 2,
        }
        options |= {
            "socket_timeout": None,
            "health_check_interval": 0,
            "retry": Retry(NoBackoff(), 0),
        }
        kind: type[Connection] = options.pop("connection_class", Connection)
        return kind(**options)

    def _create_client(self, url: str) -> Redis:
        pool = BlockingConnectionPool.from_url(
            url, timeout=TIMEOUT_SECONDS, **_build_client_options()
        )
        return Redis.from_pool(pool)


class Cluster(StandaloneServer):
    """A Redis Cluster. The URL names one seed node, from which the others are discovered."""

    _probe: asyncio.Task[None] | None = None

    def report_stall(self, key: str) -> None:
        """Probe `key` through the client, which refreshes its slot map only after a failure."""
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(self._probe_key(key))

    async def _probe_key(self, key: str) -> None:
        with suppress(exceptions.RedisError, exceptions.RedisClusterException, OSError):
            await self._cluster.exists(key)

    async def find_node(self, key: str) -> Node:
        cluster = await self._cluster.initialize()
        with suppress(exceptions.SlotNotCoveredError):
            if node := cluster.get_node_from_key(key):
                return node.host, int(node.port)
        return await self.pick_node()

    async def pick_node(self) -> Node:
        node = (await self._cluster.initialize()).get_random_node()
        return node.host, int(node.port)

    async def list_primaries(self) -> list[Node]:
        return [
            (each.host, int(each.port))
            for each in (await self._cluster.initialize()).get_primaries()
        ]

    async def list_nodes(self) -> list[Node]:
        """The client's slot map omits a new replica, so CLUSTER NODES completes it."""
        cluster = await self._cluster.initialize()
        nodes = {(each.host, int(each.port)) for each in cluster.get_nodes()}
        with suppress(exceptions.RedisError):
            for address in await cluster.execute_command("CLUSTER NODES"):
                host, _, port = address.rpartition(":")
                nodes |= {(host, int(port))} if host else set()
        return sorted(nodes)

    def _create_client(self, url: str) -> Redis:
        self._cluster = _QueueingCluster.from_url(
            url, require_full_coverage=False, dynamic_startup_nodes=False, **_build_client_options()
        )
        return self._cluster  # type: ignore[return-value]  # It has all the commands that we use.


class _QueueingCluster(RedisCluster):
    """A cluster client that waits for a free connection, where redis-py's raises."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._free_connections = asyncio.Semaphore(
            POOL_SIZE - 1
        )  # One is left for reading the topology.

    async def execute_command(self, *command: Any, **options: Any) -> Any:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await self._free_connections.acquire()
        try:
            return await super().execute_command(*command, **options)
        finally:
            self._free_connections.release()


def _build_client_options() -> dict[str, Any]:
    return {
        "max_connections": POOL_SIZE,
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        # Once, for a pooled connection that a restart has closed. So a script may run twice.
        "retry": Retry(NoBackoff(), 1, (exceptions.ConnectionError,)),
    }
