"""The screen of a spectator."""

from typing import Final

from goldtower.v1 import matches_pb2 as pb
from goldtower_backend.background import run_in_background
from goldtower_cli.terminal.match.match_screen import MatchScreen
from goldtower_engine import events
from goldtower_sdk import read_event

MAX_BACKLOG_STEPS: Final = 12  # The players do not wait for a spectator.


class SpectatorScreen(MatchScreen):
    """Narrates a live match, and skips its pauses when it falls behind the players."""

    async def run(self) -> None:
        """Narrate the match until it is over."""
        async with run_in_background(self._updates.watch_match(from_start=False)):
            while True:
                await self._process_updates()
                if self._display.game.result:
                    return
                self._skip_pauses = False
                self._show_board_if_due()
                while not self._updates.has_updates.is_set():
                    await self._wait_for_others()

    async def _narrate_update(self, update: pb.WatchResponse) -> None:
        self._skip_pauses |= self._updates.backlog > MAX_BACKLOG_STEPS
        self._board_is_due |= events.TurnStarted(0) in map(read_event, update.step.events)
        await super()._narrate_update(update)
