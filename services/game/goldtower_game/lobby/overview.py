"""The lobby's rooms and counts. Each replica shares one read among all its subscribers."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable
from typing import Final

from goldtower_backend.lobby.overview import REPORT_MS, OverviewStore, Snapshot
from goldtower_backend.redis.broadcast import Broadcast

REFRESH_SECONDS: Final = 1.0
HEARTBEAT_SECONDS: Final = 8.0
_TOPIC: Final = "the overview"


class Overview:
    def __init__(
        self, store: OverviewStore, broadcast: Broadcast, count_online: Callable[[], int]
    ) -> None:
        self._store = store
        self._broadcast = broadcast
        self._count_online = count_online
        self._snapshot, self._read_at = Snapshot([], 0, {}), 0.0
        self._read_lock = asyncio.Lock()
        self._reported, self._reported_at = 0, 0.0

    async def read(self, newer_than: float | None = None) -> Snapshot:
        """Return a snapshot read after `newer_than` (default: now). Concurrent calls share one."""
        newer_than = time.monotonic() if newer_than is None else newer_than
        async with self._read_lock:
            if self._read_at < newer_than:
                started, snapshot = time.monotonic(), await self._store.read()
                self._read_at = started
                if snapshot != self._snapshot:
                    self._snapshot = snapshot
                    self._broadcast.notify_local_listeners(_TOPIC)
        return self._snapshot

    async def watch(self) -> AsyncGenerator[Snapshot]:
        """Yield the snapshot now, after each change, and again for each heartbeat."""
        with self._broadcast.listen(_TOPIC) as listener:
            await self.read(newer_than=time.monotonic() - REFRESH_SECONDS)
            while True:
                yield self._snapshot
                await listener.wait(HEARTBEAT_SECONDS)

    async def refresh(self) -> None:
        """Report this replica's share of those online, and read again if anyone is watching."""
        count, now = self._count_online(), time.monotonic()
        if count != self._reported or (count and now - self._reported_at > REPORT_MS / 2000):
            await self._store.report_online(count)
            self._reported, self._reported_at = count, now
        if self._broadcast.has_listeners(_TOPIC):
            await self.read()
