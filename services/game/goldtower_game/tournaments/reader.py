"""Reads whole tournaments. A replica caches each version for all its subscribers."""

import asyncio
import time
from collections.abc import AsyncGenerator
from dataclasses import dataclass, replace
from functools import partial
from typing import Final, NamedTuple
from weakref import WeakValueDictionary

from cachebox import TTLCache

from goldtower_backend.event_loop import map_in_batches, run_cpu_bound
from goldtower_backend.lineup import Player, SeatKind
from goldtower_backend.lobby.tournaments import TournamentStore
from goldtower_backend.redis.broadcast import Broadcast
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.sessions import RevocationCause, Sessions
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.tournaments.model import Tournament
from goldtower_game.tournaments.repository import (
    TournamentRepository,
    list_participants,
    rename_participants,
)
from goldtower_game.tournaments.serialization import read_tournament
from goldtower_game.tournaments.standings import StandingRow, compute_standings

MAX_CACHE_SIZE: Final = 256
CACHE_SECONDS: Final = 3.0  # The longest that a deleted or replaced name is still shown.
MIN_UPDATE_INTERVAL_SECONDS: Final = 1.0
HEARTBEAT_SECONDS: Final = 7.0


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One version of a tournament, with current names. A deleted player's name is empty."""

    version: str  # Empty if it was read from SQL.
    tournament: Tournament
    standings: list[StandingRow]


class TimedSnapshot(NamedTuple):
    snapshot: Snapshot
    now: int


class TournamentReader:
    def __init__(
        self,
        store: TournamentStore,
        repository: TournamentRepository,
        sessions: Sessions,
        broadcast: Broadcast,
    ) -> None:
        self._store = store
        self._repository = repository
        self._sessions = sessions
        self._broadcast = broadcast
        self._snapshots: TTLCache[str, Snapshot] = TTLCache(MAX_CACHE_SIZE, CACHE_SECONDS)
        # It outlives the cache while a stream holds it.
        self._latest: WeakValueDictionary[str, Snapshot] = WeakValueDictionary()
        self._read_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def read(self, tournament_id: str) -> TimedSnapshot:
        async with self._read_locks.setdefault(tournament_id, asyncio.Lock()):
            snapshot = self._snapshots.get(tournament_id)
            now, version, contents = await self._store.read(
                tournament_id, snapshot.version if snapshot else ""
            )
            if not snapshot or snapshot.version != version:
                tournament = await self._load(tournament_id, contents)
                # Encodings are cached by identity, so an unchanged snapshot must be reused.
                snapshot = self._latest.get(tournament_id)
                if not snapshot or (snapshot.version, snapshot.tournament) != (version, tournament):
                    standings = await run_cpu_bound(compute_standings, tournament)
                    snapshot = Snapshot(version, tournament, standings)
                self._snapshots[tournament_id] = self._latest[tournament_id] = snapshot
        return TimedSnapshot(snapshot, now)

    async def watch(self, tournament_id: str) -> AsyncGenerator[TimedSnapshot | None]:
        """Yield the tournament now and after each change until it ends, and None as a heartbeat."""
        with self._broadcast.listen(tournament_id) as listener:
            sent = None
            while True:
                reading, read_at = await self.read(tournament_id), time.monotonic()
                yield None if reading.snapshot is sent else reading
                if reading.snapshot.tournament.finished:
                    return
                sent = reading.snapshot
                await listener.wait(HEARTBEAT_SECONDS)
                await asyncio.sleep(read_at + MIN_UPDATE_INTERVAL_SECONDS - time.monotonic())

    async def _load(self, tournament_id: str, contents: str) -> Tournament:
        if not contents:
            if archived := await self._repository.read_archived(tournament_id):
                return archived
            raise build_not_found_error()
        tournament = await run_cpu_bound(read_tournament, contents)
        await self._repository.deal(tournament)  # Whoever is shown a table can watch it at once.
        current_players = await map_in_batches(
            partial(refresh_name, self._sessions), list_participants(tournament)
        )
        names = {each.id: each.name for each in current_players}
        return rename_participants(tournament, lambda each: replace(each, name=names[each.id]))


async def refresh_name(sessions: Sessions, player: Player) -> Player:
    """Apply a rename by an operator. A deleted player gets an empty name."""
    _, cause, name = await sessions.get_revocation(player.id)
    return replace(player, name="" if cause == RevocationCause.DELETED else name or player.name)


def build_not_found_error() -> RequestError:
    return RequestError(
        Reason.TOURNAMENT_NOT_FOUND,
        MessageTemplate("tournament_not_found", "there is no such tournament"),
    )


def get_seat_kind(player: Player) -> SeatKind:
    return player.kind if player.name else SeatKind.DELETED
