"""The connection to Redis, and the Lua scripts that run on it."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from typing import Any, Final, Self

from redis import exceptions

from goldtower_backend import tracing
from goldtower_backend.errors import RedisFullError, RedisUnavailableError
from goldtower_backend.metrics import REDIS_ERRORS
from goldtower_backend.redis.pipeline import Command, Pipeline
from goldtower_backend.redis.servers import TIMEOUT_SECONDS, Cluster, Node, StandaloneServer
from goldtower_backend.settings import PREFIX, ServiceSettings

_FAILURES: Final = (exceptions.RedisError, exceptions.RedisClusterException, OSError)
# The transient errors have no common base.
_TRANSIENT: Final = (
    exceptions.ConnectionError,
    exceptions.TimeoutError,
    exceptions.ReadOnlyError,
    exceptions.ClusterError,
    exceptions.RedisClusterException,
    OSError,
)
_TRANSIENT_REPLIES: Final = ("BUSY", "MISCONF", "NOREPLICAS")
# What the pooled client recovers from: a closed connection, and a slot that has moved or is moving.
_CLIENT_RECOVERABLE: Final = (
    exceptions.ConnectionError,
    exceptions.AskError,
    exceptions.TryAgainError,
)


@contextmanager
def translate_redis_errors() -> Iterator[None]:
    """Translate transient Redis errors into `RedisUnavailableError`."""
    try:
        yield
    except _FAILURES as error:
        raise _translate_error(error) from None


def _translate_error(error: Exception) -> Exception:
    if isinstance(error, exceptions.AskError):  # A cluster's own client follows these.
        return RedisUnavailableError(
            f"this Redis is a node of a cluster: set {PREFIX}REDIS_CLUSTER"
        )
    is_full = isinstance(error, exceptions.OutOfMemoryError)
    if not (is_full or isinstance(error, _TRANSIENT) or str(error).startswith(_TRANSIENT_REPLIES)):
        return error
    REDIS_ERRORS.inc()
    return (RedisFullError if is_full else RedisUnavailableError)(
        str(error) or type(error).__name__
    )


def decode_text(reply: bytes | str | None) -> str:
    return reply.decode() if isinstance(reply, bytes) else reply or ""


class Store:
    """An installation's Redis: its connections, and the prefix of its keys."""

    def __init__(self, settings: ServiceSettings) -> None:
        url = settings.redis_url.get_secret_value()
        self.servers = Cluster(url) if settings.redis_cluster else StandaloneServer(url)
        self.redis = self.servers.client
        self._pipelines: dict[Node, Pipeline] = {}
        self._namespace = settings.namespace
        self.all_keys = f"{settings.namespace}:{{*"  # A pattern, which leaves out Celery's queues.
        self.broadcast_channel = f"{settings.namespace}:broadcast"
        self.is_blocked = False  # While it is set, `execute_pipelined` fails as if Redis were down.

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def build_key(self, tag: str, *parts: str) -> str:
        """Return a key name. Keys with one hash `tag` share a node, so one script can use them."""
        return ":".join([self._namespace, f"{{{tag}}}", *parts])

    async def execute(self, name: str, key: str, *args: str | int) -> Any:
        return await self.execute_pipelined(key, (name, key, *args))

    async def execute_pipelined(self, key: str, command: Command, operation: str = "") -> Any:
        """Run a command in its node's pipeline, for a fraction of the pooled client's cost."""
        if self.is_blocked:
            raise RedisUnavailableError("this replica's checks of its stores have not passed")
        try:
            node = await self.servers.find_node(key)
            try:
                with tracing.start_client_span("redis", operation or command[0]):
                    return await self._get_pipeline(node).send(command)
            except TimeoutError:
                self.servers.report_stall(key)
                raise
            except _CLIENT_RECOVERABLE:
                return await self.redis.execute_command(*command)  # type: ignore[no-untyped-call]
        except _FAILURES as error:
            raise _translate_error(error) from None

    async def list_nodes(self) -> list[Node]:
        """Return every node, a cluster's replicas included."""
        with translate_redis_errors():
            return await self.servers.list_nodes()

    async def execute_on_node(self, node: Node, command: Command) -> Any:
        with translate_redis_errors():
            return await self._get_pipeline(node).send(command)

    async def read_server_version(self) -> str:
        with translate_redis_errors():
            return str((await self.redis.info("server"))["redis_version"])

    async def erase(self) -> None:
        """Delete all of this namespace, Celery's queues too, to leave a borrowed Redis clean."""
        with translate_redis_errors():
            for pattern in (f"{self._namespace}:*", f"_kombu.binding*.{self._namespace}:*"):
                async for key in self.redis.scan_iter(pattern, count=1000):
                    await self.redis.delete(key)

    async def close(self) -> None:
        for pipeline in list(self._pipelines.values()):
            await pipeline.close()
        await self.redis.aclose()

    def _get_pipeline(self, node: Node) -> Pipeline:
        if node not in self._pipelines:
            self._pipelines[node] = Pipeline(self.servers.create_connection(node), TIMEOUT_SECONDS)
        return self._pipelines[node]


class Script:
    """A package's `NAME.lua`, preceded by `shared.lua` and the package's `prelude.lua`, if any."""

    def __init__(self, store: Store, package: str, name: str, flags: str = "") -> None:
        """`flags` replaces those on the script's first line."""
        shebang, body = (files(package) / f"{name}.lua").read_text().split("\n", 1)
        shebang = f"#!lua flags={flags}" if flags else shebang
        libraries = files(__package__) / "shared.lua", files(package) / "prelude.lua"
        preludes = [each.read_text() for each in libraries if each.is_file()]
        self._source = "\n".join([shebang, *preludes, body])
        self._digest = hashlib.sha1(self._source.encode(), usedforsecurity=False).hexdigest()
        self._store = store
        self._name = name

    async def __call__(self, keys: Sequence[str], args: Sequence[str | bytes | int] = ()) -> Any:
        call = len(keys), *keys, *args
        try:
            return await self._store.execute_pipelined(
                keys[0], ("EVALSHA", self._digest, *call), self._name
            )
        except exceptions.NoScriptError:
            # This loads it too. SCRIPT LOAD would fail while any primary of a cluster is down.
            return await self._store.execute_pipelined(
                keys[0], ("EVAL", self._source, *call), self._name
            )
