"""Requests hints from the workers. Each decision is searched once, however often requested."""

import time
from typing import Final

from goldtower.v1 import matches_pb2 as pb
from goldtower_backend.access import AccessStore
from goldtower_backend.lineup import Player
from goldtower_backend.redis.broadcast import Broadcast
from goldtower_backend.tasks import HintStore, TaskQueue
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.tokens import BotSeat
from goldtower_game.contract.errors import Reason, RequestError, build_attempts_error
from goldtower_game.matches.commands import check_may_move
from goldtower_game.matches.repository import MatchRepository
from goldtower_game.matches.task_sender import TaskSender
from goldtower_game.matches.viewers import Viewer, require_seat

WINDOW_MS: Final = 60_000
WAIT_SECONDS: Final = 8.0  # Within the SDK's deadline for a call.
HINT_TASK_SECONDS: Final = 15.0  # After that a task is dropped, and asking again sends another.


class Hints:
    """Sends a hint's task, and waits for its answer."""

    def __init__(
        self,
        matches: MatchRepository,
        store: HintStore,
        task_sender: TaskSender,
        broadcast: Broadcast,
        access: AccessStore,
        per_minute: int,
    ) -> None:
        self._matches = matches
        self._store = store
        self._task_sender = task_sender
        self._broadcast = broadcast
        self._access = access
        self._per_minute = per_minute

    async def get(self, player: Player, match_id: str, decision_id: str) -> pb.GetHintResponse:
        match = (await self._matches.load(match_id)).match
        seat = require_seat(player, match)
        if not match.hints:
            message = MessageTemplate(
                "hints_not_allowed", "hints are for matches against bots, and rooms that allow them"
            )
            raise RequestError(Reason.HINTS_NOT_ALLOWED, message)
        if decision_id != match.decision_id:
            raise _build_stale_decision_error()
        check_may_move(Viewer(seat), match)

        deadline = time.monotonic() + WAIT_SECONDS
        with self._broadcast.listen(decision_id) as listener:
            if await self._store.get(decision_id) is None:
                await self._request_hint(
                    player, BotSeat(match_id, seat, is_read_only=True), decision_id
                )
            while (answer := await self._store.get(decision_id)) is None:
                if (remaining := deadline - time.monotonic()) <= 0:
                    raise RequestError(
                        Reason.HINT_NOT_READY,
                        MessageTemplate("hint_not_ready", "the hint is not ready yet: ask again"),
                    )
                await listener.wait(remaining)
        if not answer:
            raise _build_stale_decision_error()
        return pb.GetHintResponse.FromString(answer)

    async def _request_hint(self, player: Player, bot: BotSeat, decision_id: str) -> None:
        if not await self._store.claim(decision_id, HINT_TASK_SECONDS):
            return
        max_count = self._per_minute
        if wait_ms := await self._access.count_attempt(f"hints {player.id}", max_count, WINDOW_MS):
            await self._store.release(decision_id)
            template = MessageTemplate(
                "hint_limit", "hints are limited to {maximum} a minute: ask again in {seconds} s"
            )
            raise build_attempts_error(template, max_count, wait_ms)
        self._task_sender.send(TaskQueue.HINTS, bot, decision_id)


def _build_stale_decision_error() -> RequestError:
    return RequestError(
        Reason.STALE_DECISION, MessageTemplate("decision_stale", "that decision is past")
    )
