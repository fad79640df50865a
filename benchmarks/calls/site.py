"""One probed replica with its own stores, and the means to add data to it."""

import asyncio
import json
import secrets
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, Final, NamedTuple

from argon2 import PasswordHasher

from benchmarks.calls.transports import Sender, open_sender
from benchmarks.server.site import run_child
from goldtower.v1.accounts_pb2 import Session
from goldtower_backend.lineup import Player, generate_id
from goldtower_backend.redis.store import Store
from goldtower_cli.stack.data_directory import build_sqlite_url
from goldtower_cli.stack.ports import LOOPBACK, reserve_free_ports
from goldtower_cli.stack.redis_server import build_redis_url, create_redis_process, find_redis
from goldtower_cli.stack.supervisor import create_service_process
from goldtower_game.accounts.tokens import Identity, Tokens
from goldtower_game.contract.messages import encode_player
from goldtower_game.settings import GameSettings
from goldtower_game.sql import players
from goldtower_game.sql.database import Database
from goldtower_sdk import Client

PASSWORD: Final = "a password for the benchmark"
SETTINGS: Final = {
    "host": LOOPBACK,
    "log_level": "warning",
    "turn_seconds": "3600",
    "bot_turn_seconds": "3600",
    "bot_fill_seconds": "3600",
    "room_lease_seconds": "3600",
    "keep_finished_seconds": "3600",
    "calls_per_second": "1000000",
    "socket_messages_per_second": "1000000",
    "tables_per_minute": "1000000",
    # No notifier runs, so nothing is sent.
    "smtp_url": "smtp://localhost",
    "public_url": "http://localhost",
    "push_hosts": "localhost",
}
HINT_WORKER_ONLY: Final = {"workers": "0", "hard_workers": "0", "review_workers": "0"}


class Usage(NamedTuple):
    cpu_seconds: float  # The replica's, with SQLite's, plus Redis's.
    blocking_seconds: float


def get_player(client: Client) -> Player:
    assert client.session is not None
    player = client.session.player
    return Player(player.id, player.name, player.guest)


def generate_address() -> str:
    """Return an address for `x-forwarded-for`. Mail is limited by address even on loopback."""
    return f"2001:db8:{secrets.token_hex(2)}:{secrets.token_hex(2)}::1"


class Site:
    def __init__(
        self, settings: GameSettings, scale: float, send: Sender, stack: AsyncExitStack
    ) -> None:
        self.send = send
        self.settings = settings
        self.address = f"{LOOPBACK}:{settings.port}"
        self.store = Store(settings)
        self.database = Database(settings.database_url.get_secret_value())
        self.tokens = Tokens(settings.signing_secrets, access_seconds=24 * 3600)
        self.rng = Random(1)
        self._scale = scale
        self._stack = stack
        self._password_hash = PasswordHasher(parallelism=1).hash(PASSWORD)
        self._redis_seconds = 0.0

    def scale_count(self, count_at_full_scale: int) -> int:
        return max(2, round(count_at_full_scale * self._scale))

    async def connect_guest(self) -> Client:
        client = await self._stack.enter_async_context(Client(self.address))
        await client.sign_in_as_guest()
        return client

    async def connect_account(self) -> Client:
        """Register a new account directly in SQL, which skips the cost of Argon2."""
        player_id = generate_id()
        stored = await self.database.write(
            players.register,
            player_id,
            f"Player {player_id[:12]}",
            self._password_hash,
            generate_id(),
        )
        assert stored is not None
        issued = self.tokens.issue_session(Identity(stored.player, stored.generation))
        session = Session(
            player=encode_player(stored.player),
            access_token=issued.access_token,
            refresh_token=issued.refresh_token,
        )
        client = Client(self.address, session=session, forwarded_for=generate_address())
        return await self._stack.enter_async_context(client)

    async def connect_probe(self, port: int) -> None:
        self._reader, self._writer = await asyncio.open_connection(LOOPBACK, port)
        self._stack.callback(self._writer.close)

    async def read_usage(self, command: str = "read") -> Usage:
        """Return the usage since the last reading. The command `reset` also empties the caches."""
        self._writer.write(f"{command}\n".encode())
        cpu_seconds, blocking_seconds = json.loads(await self._reader.readline())
        info: Any = await self.store.redis.info("cpu")
        before = self._redis_seconds
        self._redis_seconds = info["used_cpu_user"] + info["used_cpu_sys"]
        return Usage(cpu_seconds + self._redis_seconds - before, blocking_seconds)


@asynccontextmanager
async def run_site(scale: float, transport: str) -> AsyncIterator[Site]:
    redis_port, port, http_port, metrics_port, worker_port, probe_port = reserve_free_ports(6)
    password = secrets.token_hex(16)
    async with AsyncExitStack() as stack:
        directory = Path(stack.enter_context(TemporaryDirectory(prefix="goldtower-bench-")))
        values: dict[str, Any] = SETTINGS | {
            "port": str(port),
            "http_port": str(http_port),
            "metrics_port": str(metrics_port),
            "redis_url": build_redis_url(redis_port, password),
            "database_url": build_sqlite_url(directory),
            "secret": secrets.token_hex(32),
            "push_key": secrets.token_hex(32),
        }
        redis = create_redis_process(await find_redis(print), directory, redis_port, password)
        game = create_service_process("game", directory / "game.log", values)
        game.command = [sys.executable, "-m", f"{__package__}.probe", str(probe_port)]
        worker_values = {"game_address": f"{LOOPBACK}:{port}", "metrics_port": str(worker_port)}
        worker = create_service_process(
            "ai", directory / "ai.log", values | worker_values | HINT_WORKER_ONLY
        )
        for child in (redis, game, worker):
            await stack.enter_async_context(run_child(child))
        send = await open_sender(transport, f"{LOOPBACK}:{port}", f"{LOOPBACK}:{http_port}", stack)
        site = Site(GameSettings(**values), scale, send, stack)
        stack.callback(site.database.close)
        stack.push_async_callback(site.store.close)
        await site.connect_probe(probe_port)
        try:
            yield site
        finally:
            print(game.log.read_text(), end="", file=sys.stderr)  # It has only warnings and errors.
