"""Paces spectators' streams, so that they never delay players' streams."""

import asyncio
import time
from collections import OrderedDict
from typing import Final

SPECTATOR_MESSAGES_PER_SECOND: Final = 2000  # About a quarter of a core.
TICK_SECONDS: Final = 0.001


class SendQueue:
    """Wakes spectators' streams a few at a time, in order, and every stream at shutdown."""

    def __init__(self) -> None:
        self.is_stopping = False
        self._streams: set[asyncio.Event] = set()
        self._pending: OrderedDict[asyncio.Event, None] = OrderedDict()
        self._free_at = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def add(self, stream: asyncio.Event) -> None:
        self._streams.add(stream)

    def remove(self, stream: asyncio.Event) -> None:
        self._streams.remove(stream)
        self._pending.pop(stream, None)

    def enqueue(self, stream: asyncio.Event) -> None:
        self._pending[stream] = None
        if self._timer is None:
            self._free_at = max(self._free_at, time.monotonic())
            self._start_timer()

    def charge_messages(self, message_count: int) -> None:
        """Delay the next spectator by the time that `message_count` takes at the allowed rate."""
        self._free_at += message_count / SPECTATOR_MESSAGES_PER_SECOND

    def stop(self) -> None:
        self.is_stopping = True
        for stream in self._streams:
            stream.set()

    def _start_timer(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(TICK_SECONDS, self._wake_batch)

    def _wake_batch(self) -> None:
        now, self._timer = time.monotonic(), None
        while self._pending and self._free_at < now:
            self._pending.popitem(last=False)[0].set()
            self.charge_messages(message_count=1)
        if self._pending:
            self._start_timer()
