"""Processes due matches. It is the only recovery mechanism for timeouts, tasks and end events."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import Final, Protocol

import structlog

from goldtower_backend.errors import RedisFullError, RedisUnavailableError
from goldtower_backend.formats import UnsupportedFormatError
from goldtower_backend.matches import DueMatch, MatchStore, Schedule
from goldtower_backend.tasks import QueueMonitor, TaskQueue
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import RequestError
from goldtower_game.matches.clocks import BOT_REMINDER_MS
from goldtower_game.matches.ends import EndDispatcher
from goldtower_game.matches.loaded_match import LoadedMatch
from goldtower_game.matches.match import Match
from goldtower_game.matches.repository import MatchRepository
from goldtower_game.metrics import BOT_FALLBACKS, MATCHES_ENDED

SWEEP_SECONDS: Final = 0.25
ATTEMPTS_UNTIL_ABORT: Final = 3
QUEUE_AGE_MARGIN_MS: Final = 1000

log = structlog.get_logger()


class TurnListener(Protocol):
    """The sweeper's callbacks for an unfinished match."""

    async def on_turn(self, match: Match, now: int) -> None:
        """Called at least once after the newest step over days, and again when time is low."""

    async def on_dropped(self, match: Match, seat: int) -> None:
        """Called at most once, when a seat is resigned for its player's absence."""


class Sweeper:
    """Applies timeouts, resends bot tasks, and reports turns over days and ended matches."""

    def __init__(
        self,
        store: MatchStore,
        schedule: Schedule,
        matches: MatchRepository,
        ends: EndDispatcher,
        turns: TurnListener,
        queues: QueueMonitor,
    ) -> None:
        self._store = store
        self._schedule = schedule
        self._matches = matches
        self._ends = ends
        self._turns = turns
        self._queues = queues

    async def sweep(self, shard: int) -> None:
        try:
            while batch := await self._schedule.take_due(shard):
                await asyncio.gather(*map(self._handle, batch))
        except RedisFullError:
            # Clocks stand still, as nobody can move. Archiving goes on: it is what makes room.
            for match_id in await self._schedule.list_ended(shard):
                await self._handle(DueMatch(match_id, attempt=0))
            raise

    async def _handle(self, due: DueMatch) -> None:
        loaded, finished = self._matches.get(due.match_id), None
        try:
            with suppress(RequestError):  # It was aborted, or is gone.
                now = (await loaded.refresh()).now
                if not loaded.match.game.result:
                    await self._advance(loaded, now)
                    return
                finished = loaded
        except RedisUnavailableError:
            raise
        except UnsupportedFormatError:
            log.info("match left to a newer replica", match_id=loaded.id)
        except Exception:
            log.exception("match failed", match_id=loaded.id, attempt=due.attempt)
            if due.attempt >= ATTEMPTS_UNTIL_ABORT:
                await self._abort(
                    loaded.id,
                    loaded.stored_cursor,
                    MessageTemplate("abort_server_error", "the server could not go on with it"),
                )
        else:  # Outside the `try`: whatever fails here, a finished match keeps its result.
            with suppress(UnsupportedFormatError):
                await self._ends.dispatch(loaded.id, finished)

    async def _advance(self, loaded: LoadedMatch, now: int) -> None:
        match = loaded.match
        if now < match.deadline:
            if self._may_have_lost_bot_task(match, now):
                self._matches.send_bot_task(match)
            if match.clock.in_days:
                match = match.copy()  # A step that comes meanwhile must stay due.
                if not await _notify_listener(match.id, self._turns.on_turn(match, now)):
                    return
            await self._schedule.postpone(match.id, match.cursor, match.compute_due_time(now))
        elif (dodger := match.dodger) and not match.game.resigned:  # A resignation must stand.
            reason = MessageTemplate(
                "abort_first_decision_missed",
                "a player missed their first decision, so it is not rated",
            )
            await self._abort(match.id, match.cursor, reason, dodger.id)
        else:
            await self._time_out(loaded, now)

    def _may_have_lost_bot_task(self, match: Match, now: int) -> bool:
        if not (level := match.level_to_act):
            return False
        waited = match.get_bot_wait_ms(now)
        if match.clock.in_days and waited < BOT_REMINDER_MS:  # Such a match is due at every step.
            return False
        # Behind an older task it is still queued, and copies would only slow the workers further.
        return (
            self._queues.estimate_age(TaskQueue.from_level(level)) * 1000
            < waited + QUEUE_AGE_MARGIN_MS
        )

    async def _time_out(self, loaded: LoadedMatch, now: int) -> None:
        seat, is_bot_turn = loaded.match.game.to_act, loaded.match.bot_to_act is not None
        if seat is None or not await loaded.commit(lambda match: match.time_out(now), now):
            return
        if is_bot_turn:
            BOT_FALLBACKS.inc()
            log.warning("no worker answered in time", match_id=loaded.id)
        elif seat in loaded.match.game.resigned and not loaded.match.game.result:
            await _notify_listener(loaded.id, self._turns.on_dropped(loaded.match, seat))

    async def _abort(self, match_id: str, cursor: str, reason: str, dodger: str = "") -> None:
        if await self._store.abort(match_id, cursor, reason, dodger):
            MATCHES_ENDED.labels("dodged" if dodger else "aborted").inc()
            log.info("match called off", match_id=match_id, reason=reason)


async def _notify_listener(match_id: str, notification: Awaitable[None]) -> bool:
    """Await `notification`, and return whether it succeeded. A failure must not abort the match."""
    try:
        await notification
    except RedisUnavailableError:
        raise
    except Exception:
        log.exception("turn not reported", match_id=match_id)
        return False
    return True
