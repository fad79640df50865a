"""Delivering the event that a match has ended, at least once to each of its consumers."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Final, NamedTuple

import structlog

from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_backend.lineup import Lineup
from goldtower_backend.matches import MatchStore
from goldtower_game.matches.loaded_match import LoadedMatch
from goldtower_game.sql.database import DatabaseUnavailableError

MAX_CONCURRENT_EVENTS: Final = 32  # For each consumer. The others wait until they are next due.

log = structlog.get_logger()


class MatchEnded(NamedTuple):
    match_id: str
    lineup: Lineup | None  # None if Redis has lost it.
    finished: LoadedMatch | None  # None if it was aborted, or lost.
    dodger: str  # The player whose missed first decision aborted it.


type Consumer = Callable[[MatchEnded], Awaitable[None]]  # It must be idempotent.


class EndDispatcher:
    """Runs each consumer in the background, so that a slow one delays no other, and no clock."""

    def __init__(self, store: MatchStore, consumers: Mapping[str, Consumer], ttl_ms: int) -> None:
        self._store, store.consumers = store, tuple(consumers)  # Each end stores their names.
        self._consumers = consumers
        self._ttl_ms = ttl_ms
        self._running: dict[str, dict[str, asyncio.Task[None]]] = {name: {} for name in consumers}

    async def dispatch(self, match_id: str, finished: LoadedMatch | None) -> None:
        """Start each pending consumer. Unknown consumers are left for a later version."""
        stored, lineup = await self._store.read_end(match_id), None
        with suppress(CorruptDataError):
            lineup = Lineup.from_json(stored.lineup)
        event = MatchEnded(match_id, lineup, finished, stored.dodger)
        for name, running in self._running.items():
            if (
                name in stored.pending
                and match_id not in running
                and len(running) < MAX_CONCURRENT_EVENTS
            ):
                running[match_id] = asyncio.create_task(self._consume(name, event))

    async def _consume(self, name: str, event: MatchEnded) -> None:
        match_id = event.match_id
        try:
            await self._consumers[name](event)
            await self._store.acknowledge_end(match_id, name, self._ttl_ms)
        except (DatabaseUnavailableError, RedisUnavailableError) as error:
            log.warning("consumer put off", consumer=name, match_id=match_id, error=str(error))
        except UnsupportedFormatError:
            log.info("match left to a newer replica", consumer=name, match_id=match_id)
        except Exception:
            log.exception("consumer failed", consumer=name, match_id=match_id)
        finally:
            del self._running[name][match_id]
