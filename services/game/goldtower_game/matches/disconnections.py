"""Marks a seat as disconnected after its stream ends. Connected seats cost nothing."""

import asyncio
from contextlib import suppress
from typing import Final

from goldtower_backend.errors import RedisUnavailableError
from goldtower_game.matches.loaded_match import LoadedMatch

GRACE_SECONDS: Final = 3.0  # A reload takes less.


class Disconnections:
    def __init__(self) -> None:
        self._waiting: set[asyncio.Task[None]] = set()

    def on_stream_ended(self, loaded: LoadedMatch, seat: int) -> None:
        if not loaded.match.game.result:
            self._waiting.add(task := asyncio.create_task(self._mark_later(loaded, seat)))
            task.add_done_callback(self._waiting.discard)

    def stop(self) -> None:
        """Cancel the pending marks: a stopping replica's clients reconnect to another."""
        for task in self._waiting:
            task.cancel()

    async def _mark_later(self, loaded: LoadedMatch, seat: int) -> None:
        await asyncio.sleep(GRACE_SECONDS)
        with suppress(RedisUnavailableError):
            await loaded.mark_if_disconnected(seat)
