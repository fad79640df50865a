"""Buffering a match's updates between the stream and the screen."""

import asyncio
import time
from collections import deque

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.terminal.rendering.clock import TimeLeft
from goldtower_sdk import Client, ServiceError


class UpdateBuffer:
    """Reads a match's stream eagerly, and queues its updates until the screen consumes them."""

    def __init__(self, client: Client, view: pb.View) -> None:
        self._client = client
        self._view = view
        self._pending: deque[pb.WatchResponse | ServiceError] = deque()
        self._decision = pb.Decision()
        self._received_at = 0.0
        self.has_updates = asyncio.Event()

    async def watch_match(self, from_start: bool) -> None:
        spectate = not self._view.game.HasField("seat")
        updates = self._client.watch(
            self._view.match_id,
            from_start=from_start,
            spectate=spectate,
            previews=not spectate,
            room_code=self._view.room_code if spectate else "",
        )
        try:
            async for update in updates:
                if update.HasField("view") or update.HasField("heartbeat"):
                    source = update.view if update.HasField("view") else update.heartbeat
                    self._decision, self._received_at = source.decision, time.monotonic()
                if update.HasField("view") or update.HasField("step"):
                    self._enqueue_update(update)
        except ServiceError as error:
            self._enqueue_update(error)

    async def take_update(self) -> pb.WatchResponse:
        await self.has_updates.wait()
        update = self._pending.popleft()
        if not self._pending:
            self.has_updates.clear()
        if isinstance(update, ServiceError):
            raise update
        return update

    async def skip_seen(self, seen_seq: int) -> bool:
        """Drop the steps up to `seen_seq` or the player's last move. Return whether any remain."""
        history = [await self.take_update()]
        while history[-1].view.seq < self._view.seq and not history[-1].HasField("reset"):
            history.append(await self.take_update())
        moves = (each.step for each in history if each.step.cause == pb.CAUSE_MOVE)
        seen_seq = max(
            [seen_seq, *(step.seq for step in moves if step.seat == self._view.game.seat)]
        )
        if history[-1].view.game.HasField("result"):  # Always narrate the final step.
            seen_seq = min(seen_seq, history[-1].view.seq - 1)
        unseen = [each for each in history if each.step.seq > seen_seq]
        self._pending.extendleft(reversed(unseen or [pb.WatchResponse(view=history[-1].view)]))
        self.has_updates.set()
        return bool(unseen)

    @property
    def backlog(self) -> int:
        return len(self._pending)

    def get_time_left(self, seat: int | None) -> TimeLeft | None:
        """Return the time left for `seat` if its clock is running, by the monotonic clock."""
        if self._decision.seat != seat or not self._decision.HasField("time_left"):
            return None
        return TimeLeft.from_decision(
            self._decision, self._view.clock, time.monotonic() - self._received_at
        )

    def _enqueue_update(self, update: pb.WatchResponse | ServiceError) -> None:
        self._pending.append(update)
        self.has_updates.set()
