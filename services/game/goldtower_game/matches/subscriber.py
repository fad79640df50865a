"""One stream's subscription to a match. It gets each step after its cursor once, in order."""

import asyncio
import math
import time
from typing import Final, Self

from goldtower.v1 import matches_pb2 as pb
from goldtower_backend.errors import ShuttingDownError
from goldtower_backend.lineup import Player
from goldtower_backend.matches import StoredStep, parse_seq
from goldtower_encoding.wire import Encoded, encode_bytes_field, map_field_numbers
from goldtower_game.accounts.tokens import Caller
from goldtower_game.matches.disconnections import Disconnections
from goldtower_game.matches.loaded_match import LoadedMatch
from goldtower_game.matches.send_queue import SendQueue
from goldtower_game.matches.viewers import Viewer
from goldtower_game.matches.views import encode_decision_field

HEARTBEAT_SECONDS: Final = 8.0
_UPDATE: Final = map_field_numbers(pb.WatchResponse.DESCRIPTOR)


class Subscriber:
    """Turns a `LoadedMatch`'s steps into one viewer's `WatchResponse`s, within a `with` block.

    The match only buffers steps here, so a stream that is not being read delays no other.
    """

    def __init__(
        self,
        loaded: LoadedMatch,
        caller: Caller | None,
        request: pb.WatchRequest,
        send_queue: SendQueue,
        disconnections: Disconnections,
    ) -> None:
        self.loaded = loaded
        self.has_ended = False
        self.is_paused = False  # While it is set, steps are buffered but do not end the `wait`.
        self._caller = caller  # None for a spectator.
        self._viewer = Viewer.from_caller(caller, loaded.match)
        # Of the last step sent. None: from the deal. Empty: from now.
        self._cursor = None if request.from_start else request.cursor
        self._with_previews, self._disconnected = request.previews, loaded.disconnected
        self._disconnections = disconnections
        self._send_queue = send_queue
        self._unsent: list[StoredStep] | None = None  # None: only the log can tell.
        self._ready = asyncio.Event()
        self._sent_at = time.monotonic()
        self._is_opening, self._needs_refresh, self._needs_heartbeat = True, False, False

    def __enter__(self) -> Self:
        self.loaded.subscribe(self)
        self._send_queue.add(self._ready)
        self._ready.set()
        self._schedule_heartbeat()
        return self

    def __exit__(self, *exception: object) -> None:
        self._timer.cancel()
        self._send_queue.remove(self._ready)
        self.loaded.unsubscribe(self)
        if (seat := self.player_seat) is not None and not self._send_queue.is_stopping:
            self._disconnections.on_stream_ended(self.loaded, seat)

    @property
    def player_seat(self) -> int | None:
        return self._viewer.seat if isinstance(self._caller, Player) else None

    def on_step(self, step: StoredStep) -> None:
        if self._unsent is not None:
            self._unsent.append(step)
        if not self.is_paused:
            self.wake()

    def on_reload(self) -> None:
        # A deal that Redis has lost is made again, with another seating.
        self._viewer, self._unsent = Viewer.from_caller(self._caller, self.loaded.match), None
        self.wake()

    def on_gap(self) -> None:
        self._needs_refresh = True
        self.wake()

    def wake(self) -> None:
        """End the `wait`: at once for a player, and through the `SendQueue` for a spectator."""
        if self._viewer.seat is None:
            self._send_queue.enqueue(self._ready)
        else:
            self._ready.set()

    async def wait(self) -> None:
        """Return when `take_updates` may have updates."""
        if not self._send_queue.is_stopping:
            await self._ready.wait()
        self._ready.clear()
        if self._send_queue.is_stopping:
            raise ShuttingDownError

    async def take_updates(self) -> list[Encoded]:
        """Return the updates to send now, if any. The last one carries the view."""
        if self.has_ended:
            return []
        loaded, now = self.loaded, self.loaded.estimate_service_time()
        if self._needs_refresh or now is None:
            self._needs_refresh = False
            now = (await loaded.refresh()).now
        if loaded.disconnected and (seat := self.player_seat) is not None:
            await loaded.mark_connected(seat)
        deleted, is_resumed = await loaded.list_deleted_seats(), True
        while self._unsent is None:
            is_resumed = await self._read_unsent()

        steps, self._unsent = self._unsent, []
        if not is_resumed:
            reset = pb.Reset(history_lost=bool(self._cursor))
            updates = [
                pb.WatchResponse(cursor=loaded.match.cursor, reset=reset).SerializeToString()
            ]
        elif steps:
            updates = [self._encode_step(step) for step in steps]
        elif self._is_opening or self._disconnected != loaded.disconnected:
            updates = [self._encode_heartbeat(now)]
        else:
            return self._record_sent([self._encode_heartbeat(now)]) if self._needs_heartbeat else []

        self._disconnected = loaded.disconnected
        view = loaded.views.render(
            self._viewer, now, deleted, loaded.disconnected, self._with_previews
        )
        updates[-1] += encode_bytes_field(_UPDATE["view"], view)
        self._cursor, self.has_ended = loaded.match.cursor, loaded.match.game.result is not None
        if self._caller is None and not self._is_opening:
            self._send_queue.charge_messages(len(updates) - 1)  # Its waking was counted as one.
        return self._record_sent(updates)

    async def _read_unsent(self) -> bool:
        """Read the missed steps from the log. Return False if it lacks this stream's cursor."""
        loaded, cursor = self.loaded, self._cursor
        newest, first = loaded.match.cursor, 1 if cursor is None else parse_seq(cursor)
        self._unsent = []  # The steps that come meanwhile.
        if cursor == newest or first is None or first > loaded.match.seq:
            return cursor == newest
        steps = await loaded.read_steps(first)
        if self._unsent is None:  # The match was loaded afresh meanwhile.
            return False
        if not steps or steps[-1].cursor != newest:  # Redis has rolled back.
            self.on_gap()
            return False
        self._unsent[:0] = steps if cursor is None else steps[1:]
        return cursor in (None, steps[0].cursor)

    def _encode_step(self, step: StoredStep) -> Encoded:
        cursor = encode_bytes_field(_UPDATE["cursor"], step.cursor.encode())
        return cursor + encode_bytes_field(_UPDATE["step"], step.get_view_for(self._viewer.seat))

    def _encode_heartbeat(self, now: int) -> Encoded:
        match = self.loaded.match
        decision = encode_decision_field(pb.Heartbeat.DECISION_FIELD_NUMBER, match, now)
        cursor = encode_bytes_field(_UPDATE["cursor"], match.cursor.encode())
        return cursor + encode_bytes_field(_UPDATE["heartbeat"], decision)

    def _record_sent(self, updates: list[Encoded]) -> list[Encoded]:
        self._sent_at, self._is_opening, self._needs_heartbeat = time.monotonic(), False, False
        return updates

    def _schedule_heartbeat(self) -> None:
        """Request a heartbeat if one is due. A refresh precedes it, as pub/sub is lossy."""
        wait = self._sent_at + HEARTBEAT_SECONDS - time.monotonic()
        if wait <= 0:
            self._needs_heartbeat, wait = True, HEARTBEAT_SECONDS
            self.on_gap()
        # Heartbeats that fall due together share their round trips.
        loop = asyncio.get_running_loop()
        self._timer = loop.call_at(
            math.ceil((loop.time() + wait) * 4) / 4, self._schedule_heartbeat
        )
