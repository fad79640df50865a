"""Runs game replicas and a dedicated Redis on loopback, and measures their resource usage."""

import secrets
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from redis import Redis

from goldtower_cli.stack.child_process import ChildProcess
from goldtower_cli.stack.data_directory import build_sqlite_url
from goldtower_cli.stack.ports import LOOPBACK, reserve_free_ports
from goldtower_cli.stack.redis_server import build_redis_url, create_redis_process, find_redis
from goldtower_cli.stack.supervisor import create_service_process


def read_cpu_seconds(*children: ChildProcess) -> float:
    """Return the user and system CPU time of `children`, including their reaped children."""
    return float(sum(sum(psutil.Process(child.pid).cpu_times()[:4]) for child in children))


@asynccontextmanager
async def run_child(child: ChildProcess) -> AsyncIterator[ChildProcess]:
    child.start()
    try:
        await child.wait_until_ready()
        yield child
    finally:
        child.kill()


@dataclass(frozen=True)
class BenchmarkDeployment:
    games: dict[str, ChildProcess]  # By gRPC address.
    socket_urls: list[str]  # In the order of `games`.
    redis_server: ChildProcess
    redis: Any

    @property
    def resident_kib(self) -> float:
        """The total resident set size of the game replicas."""
        pids = [game.pid for game in self.games.values()]
        return float(sum(psutil.Process(pid).memory_info().rss for pid in pids) / 1024)

    @property
    def stored_kib(self) -> float:
        """Redis's `used_memory`, which counts against `maxmemory`."""
        return float(self.redis.info("memory")["used_memory"] / 1024)

    @property
    def is_rewriting(self) -> bool:
        """Whether Redis is compacting its log, or is about to."""
        log = self.redis.info("persistence")
        has_doubled = log["aof_current_size"] > 2 * max(log["aof_base_size"], 32 * 2**20)
        return bool(log["aof_rewrite_in_progress"] or log["aof_rewrite_scheduled"] or has_doubled)

    @property
    def redis_connections(self) -> int:
        return int(self.redis.info("clients")["connected_clients"]) - 1  # One is ours.


@asynccontextmanager
async def run_deployment(replicas: int = 1, **overrides: str) -> AsyncIterator[BenchmarkDeployment]:
    """Run Redis and `replicas` game replicas, with fsync on every write as in `goldtower up`."""
    (redis_port,), password = reserve_free_ports(1), secrets.token_hex(16)
    async with AsyncExitStack() as exit_stack:
        directory = Path(
            exit_stack.enter_context(tempfile.TemporaryDirectory(prefix="goldtower-bench-"))
        )
        settings = {
            "host": LOOPBACK,
            "redis_url": build_redis_url(redis_port, password),
            "database_url": build_sqlite_url(directory),
            "secret": secrets.token_hex(32),
            "turn_seconds": "3600",  # Matches wait while others are measured.
            "http_unlimited_networks": LOOPBACK,
            "sockets": "20000",
            **overrides,
        }
        redis_server = create_redis_process(
            await find_redis(print), directory, redis_port, password
        )
        await exit_stack.enter_async_context(run_child(redis_server))
        site = BenchmarkDeployment(
            {}, [], redis_server, exit_stack.enter_context(Redis.from_url(settings["redis_url"]))
        )
        for _ in range(replicas):
            port, http_port, metrics_port = map(str, reserve_free_ports(3))
            replica_settings = {
                **settings,
                "port": port,
                "http_port": http_port,
                "metrics_port": metrics_port,
            }
            site.socket_urls.append(f"ws://{LOOPBACK}:{http_port}")
            game = create_service_process("game", directory / f"game-{port}.log", replica_settings)
            site.games[f"{LOOPBACK}:{port}"] = await exit_stack.enter_async_context(run_child(game))
        yield site
