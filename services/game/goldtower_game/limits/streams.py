"""The limit on a player's open streams. Each replica counts its own."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import build_limit_error


class StreamLimit:
    """At the limit, a new stream evicts the player's oldest, which has most likely stalled."""

    def __init__(self, max_count: int) -> None:
        self._max_count = max_count
        self._streams: defaultdict[str, list[asyncio.Timeout]] = defaultdict(list)  # Oldest first.

    @property
    def caller_count(self) -> int:
        """The number of callers with an open stream."""
        return len(self._streams)

    @asynccontextmanager
    async def track_stream(self, player_id: str) -> AsyncIterator[None]:
        streams = self._streams[player_id]
        if len(streams) >= self._max_count:
            streams.pop(0).reschedule(0)
        try:
            async with asyncio.timeout(None) as timeout:
                streams.append(timeout)
                yield
        except TimeoutError:
            if not timeout.expired():
                raise
            message = MessageTemplate(
                "stream_limit",
                "open streams are limited to {maximum} for each player, and this was the oldest",
                maximum=self._max_count,
            )
            raise build_limit_error("streams_per_player", message) from None
        finally:
            if timeout in streams:
                streams.remove(timeout)
                if not streams:
                    del self._streams[player_id]
