"""Detecting a running game replica by the heartbeats that its sweeper writes."""

import asyncio
from typing import Final

from goldtower_backend.matches.keys import ShardKeys
from goldtower_backend.redis.store import Script, Store
from goldtower_backend.settings import to_milliseconds

HEARTBEAT_TIMEOUT_SECONDS: Final = 2.0  # A running game replica writes one about every second.


class HeartbeatProbe:
    def __init__(self, store: Store) -> None:
        self._read_heartbeat = Script(store, __name__, "read_heartbeat")
        self._clock_key = ShardKeys(store, 0).clock

    async def is_replica_running(self, *, earlier_release_only: bool = False) -> bool:
        arguments = [to_milliseconds(HEARTBEAT_TIMEOUT_SECONDS), int(earlier_release_only)]
        if not await self._read_heartbeat([self._clock_key], arguments):
            return False
        await asyncio.sleep(HEARTBEAT_TIMEOUT_SECONDS)  # The replica may have only just stopped.
        return bool(await self._read_heartbeat([self._clock_key], arguments))
