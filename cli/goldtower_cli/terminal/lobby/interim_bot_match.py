"""A match against bots, played while the player waits for people."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.terminal.session.saved_records import UnreportedMatches
from goldtower_sdk import Client, ServiceError


class InterimBotMatch:
    """Runs the player's bot match, and suspends it when a queue or room needs the player."""

    def __init__(
        self,
        client: Client,
        bot_levels: list[str],
        play: Callable[[str], Coroutine[Any, Any, object]],
    ) -> None:
        self._client = client
        self._bot_levels = bot_levels
        self._play_match = play
        self.match_id = ""  # Empty unless a match is unfinished.

    async def is_bot_match(self, match_id: str) -> bool:
        try:
            return (await self._client.view(match_id)).mode == pb.MODE_BOTS
        except ServiceError as error:
            if error.reason != "MATCH_ABORTED":
                raise
            return match_id == self.match_id

    async def start(self) -> str:
        """Return the id of the unfinished match, or else start a new match."""
        self.match_id = self.match_id or await self._client.start_bot_match(self._bot_levels)
        return self.match_id

    async def play_until(self, interruption: Callable[[], Coroutine[Any, Any, None]]) -> bool:
        """Play the match. Return whether it ended before `interruption` completed."""
        play_task = asyncio.create_task(self._play_match(await self.start()))
        tasks = [play_task, asyncio.create_task(interruption())]
        try:
            await asyncio.wait(tasks, return_when="FIRST_COMPLETED")
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if play_task.cancelled():
            return False
        play_task.result()
        self.match_id = ""
        return True

    def discard(self) -> None:
        """Drop a match that the server aborted to seat the player, so it is not reported."""
        assert self._client.session is not None
        if self.match_id:
            UnreportedMatches(self._client.session.player.id).remove(self.match_id)
        self.match_id = ""
