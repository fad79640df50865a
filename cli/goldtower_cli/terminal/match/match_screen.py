"""The base class of the player's and the spectator's screens."""

import time
from typing import Final

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.keyboard import Keyboard
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.match.display import MatchDisplay
from goldtower_cli.terminal.match.update_buffer import UpdateBuffer
from goldtower_cli.terminal.rendering.clock import NARRATION_TIME_FRACTION
from goldtower_engine.text import fold_text
from goldtower_sdk import Client

CLOCK_POLL_SECONDS: Final = 0.1  # How often a pause checks whether the clock has started.
LATE_BOT_SECONDS: Final = 5.0


class MatchScreen:
    """Narrates a match as it happens, with pauses so that a person can read it."""

    def __init__(
        self, client: Client, view: pb.View, screen: Screen, keyboard: Keyboard, pace: float
    ) -> None:
        self._client = client
        self._screen = screen
        self._keyboard = keyboard
        self._pace = pace
        self._display = MatchDisplay(screen, view)
        self._updates = UpdateBuffer(client, view)
        self._seat = self._display.game.seat
        self._board_is_due = True
        self._skip_pauses = False
        self._late_bot_decision_id = ""  # The last decision with a slow-bot warning.

    async def _process_updates(self) -> None:
        """Narrate the buffered updates, up to the newest view."""
        while True:
            update = await self._updates.take_update()
            if update.reset.history_lost:
                self._screen.print_lines(tr("match.history_lost"))
                self._board_is_due = True
            await self._narrate_update(update)
            if update.HasField("view"):
                self._display.update(update.view)
                if not self._updates.has_updates.is_set():
                    return

    async def _narrate_update(self, update: pb.WatchResponse) -> None:
        for line in self._display.narrate_step(update.step):
            self._screen.print_lines(line, style="" if line.startswith(" ") else "bold")
            if line:
                await self._pause(self._pace / 3 if self._is_own_step(update.step) else self._pace)

    async def _wait_for_others(self) -> None:
        """Wait for an update or an input line, and handle the line. Warn if a bot is slow."""
        view = self._display.view
        may_be_late = (
            view.seats[view.decision.seat].bot and view.decision.id != self._late_bot_decision_id
        )
        timeout_seconds = LATE_BOT_SECONDS if may_be_late else None
        user_input = await self._keyboard.read_line_until(
            self._updates.has_updates, timeout_seconds
        )
        if user_input is not None:
            await self._handle_input(fold_text(user_input))
        elif not self._updates.has_updates.is_set():
            self._late_bot_decision_id = view.decision.id
            name = self._display.names[view.decision.seat]
            self._screen.print_lines(tr("match.bot_late", name=name), style="yellow")

    def _is_own_step(self, step: pb.Step) -> bool:
        return step.HasField("seat") and step.seat == self._seat

    async def _pause(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (
            not self._skip_pauses
            and (remaining := self._limit_pause(deadline - time.monotonic())) > 0
        ):
            user_input = await self._keyboard.read_line_until(
                None, min(remaining, CLOCK_POLL_SECONDS)
            )
            if user_input is not None:
                await self._handle_input(fold_text(user_input))

    def _limit_pause(self, seconds: float, fraction: float = NARRATION_TIME_FRACTION) -> float:
        time_left = self._updates.get_time_left(self._seat)
        return min(seconds, time_left.compute_pause_budget(fraction)) if time_left else seconds

    async def _handle_input(self, word: str) -> None:
        if not self._display.run_info_command(word):
            self._skip_pauses = True

    def _show_board_if_due(self) -> None:
        if self._board_is_due:
            self._display.print_board()
            self._board_is_due = False
