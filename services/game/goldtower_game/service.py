"""Composes a game replica from each package's components, and runs it until it is stopped."""

import asyncio
import gc
import logging
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import structlog

from goldtower_backend.background import run_in_background
from goldtower_backend.errors import RedisUnavailableError, StartupError
from goldtower_backend.event_loop import SWITCH_INTERVAL_SECONDS
from goldtower_backend.lifecycle import (
    create_stop_event,
    measure_lag,
    raise_open_file_limit,
    run_periodically,
)
from goldtower_backend.logs import set_up_logs
from goldtower_backend.metrics import serve_metrics
from goldtower_backend.settings import format_address
from goldtower_backend.tracing import set_up_tracing
from goldtower_game.accounts.components import AccountComponents
from goldtower_game.accounts.names import load_reserved_skeletons
from goldtower_game.accounts.removals import RemovalConsumer
from goldtower_game.archive.components import ArchiveComponents
from goldtower_game.infrastructure import Infrastructure
from goldtower_game.limits.components import LimitComponents
from goldtower_game.lobby.components import LobbyComponents
from goldtower_game.matches.components import MatchComponents
from goldtower_game.matches.ends import Consumer
from goldtower_game.notices.components import NoticeComponents
from goldtower_game.rpc.handlers.components import build_handlers
from goldtower_game.rpc.handlers.room_messages import encode_listed_room
from goldtower_game.rpc.methods import build_methods
from goldtower_game.settings import GameSettings
from goldtower_game.social.components import SocialComponents
from goldtower_game.sql.database import Database, DatabaseCorruptError, DatabaseUnavailableError
from goldtower_game.sql.migrator import migrate_schema, needs_migration
from goldtower_game.tournaments.components import TournamentComponents
from goldtower_game.transport.grpc_server import GRACE_SECONDS, GrpcServer
from goldtower_game.transport.http_server import HttpServer

log = structlog.get_logger()


class GameService:
    """One replica: its servers, and the periodic jobs that run beside it."""

    def __init__(self, settings: GameSettings) -> None:
        self.infrastructure = infrastructure = Infrastructure(settings)
        accounts, limits = AccountComponents(infrastructure), LimitComponents(infrastructure)
        self._matches = matches = MatchComponents(infrastructure, accounts)
        notices = NoticeComponents(infrastructure, accounts, matches)
        lobby = LobbyComponents(
            infrastructure, accounts, limits, matches, notices, encode_listed_room
        )
        archive = ArchiveComponents(infrastructure, limits, matches)
        tournaments = TournamentComponents(infrastructure, accounts, matches, notices, lobby)
        social = SocialComponents(infrastructure, accounts, matches, lobby, archive)
        handlers = build_handlers(
            accounts, limits, matches, notices, lobby, archive, tournaments, social
        )
        methods = build_methods(handlers)
        self.grpc_server = GrpcServer(methods, limits.addresses, settings.connection_age_seconds)
        self.http_server = HttpServer(settings, methods, limits, GRACE_SECONDS)
        consumers: dict[str, Consumer] = {  # The names are stored with each ended match.
            "lobby": lobby.consumers.on_match_ended,
            "archive": archive.on_match_ended,
            "notices": notices.poster.on_ended,
            "tournaments": tournaments.on_match_ended,
        }
        removal_consumers: dict[str, RemovalConsumer] = {
            "lobby": lobby.consumers.on_player_removed,
            "blocks": social.blocks.on_player_removed,
            "notices": notices.inboxes.on_player_removed,
            "tournaments": tournaments.on_player_removed,
        }
        self.jobs = [
            *infrastructure.jobs,
            *self.http_server.jobs,
            *matches.jobs,
            *notices.jobs,
            *lobby.jobs,
            *tournaments.jobs,
            *matches.build_sweeps(consumers, notices.poster),
            accounts.build_removal_job(removal_consumers),
        ]

    async def close(self) -> None:
        # These two end the open streams, which the servers would otherwise wait for.
        self.infrastructure.broadcast.close()
        self._matches.end_streams()
        await asyncio.gather(self.grpc_server.stop(), self.http_server.stop())
        await self._matches.close()
        await self.infrastructure.close()


async def serve(settings: GameSettings) -> None:
    set_up_logs("game", settings.log_level)
    set_up_tracing("game")
    logging.getLogger("alembic").setLevel(logging.WARNING)
    raise_open_file_limit()
    load_reserved_skeletons()  # Otherwise the first name check blocks the event loop for 70 ms.
    gc.freeze()  # What is imported stays, and each open stream is many more objects to look at.
    gc.set_threshold(10_000, 3, 3)
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    stop = create_stop_event()
    serve_metrics("game", settings.metrics_host, settings.metrics_port)
    async with run_replica(settings), run_in_background(measure_lag("game")):
        log.info("started", address=format_address(settings.host, settings.port))
        await stop.wait()
    log.info("stopped")


@asynccontextmanager
async def run_replica(settings: GameSettings) -> AsyncIterator[None]:
    """Serve the API and run the background loops. It changes no process-wide state."""
    service = GameService(settings)
    try:
        await _check_tables(service.infrastructure.database)
        with suppress(RedisUnavailableError):  # `StoreGuard.monitor_nodes` retries.
            await service.infrastructure.store_guard.start()
        await service.http_server.start()  # First, as probes take the gRPC port to mean ready.
        await service.grpc_server.start(settings)
        async with run_in_background(*(run_periodically(*job) for job in service.jobs)):
            yield
    finally:
        await service.close()


async def _check_tables(database: Database) -> None:
    """Migrate an SQLite file, or check that the operator has migrated PostgreSQL."""
    try:
        if database.is_sqlite:
            database.check_file()
            database.transact(True, migrate_schema)
        elif await database.read(needs_migration):
            raise StartupError("the database's tables are out of date: run `goldtower migrate`")
    except DatabaseCorruptError as error:
        raise StartupError(str(error)) from None
    except DatabaseUnavailableError as error:
        if database.is_sqlite:
            raise StartupError(f"cannot open {database.engine.url.database}: {error}") from None
        log.warning("the database is unavailable; play goes on without it", error=str(error))
