"""The player's screen for a correspondence match (one whose clock is in days)."""

import asyncio
from contextlib import suppress

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.keyboard import QuitError
from goldtower_cli.terminal.match.player_screen import PlayerScreen
from goldtower_cli.terminal.rendering.clock import format_duration, to_seconds
from goldtower_cli.terminal.session.leaving import EXIT_CALL_TIMEOUT_SECONDS
from goldtower_cli.terminal.session.my_matches import filter_pending_turns
from goldtower_engine.text import fold_text


class SwitchMatchError(Exception):
    """Raised to switch to another match in which it is the player's turn."""

    def __init__(self, match_id: str) -> None:
        self.match_id = match_id


class CorrespondenceScreen(PlayerScreen):
    """Narrates the steps since the last visit, then offers the player's next pending match."""

    _announced_seat: int | None = None  # The seat whose turn was last announced.
    _has_other_pending_turns = False

    async def run(self, from_start: bool) -> bool:
        try:
            return await super().run(from_start=True)
        except QuitError, SwitchMatchError:
            with suppress(TimeoutError):
                async with asyncio.timeout(EXIT_CALL_TIMEOUT_SECONDS):
                    await self._mark_seen()
            raise

    async def _enter_match(self) -> None:
        self._seen_seq = await self._client.mark_seen(self._match_id)
        if await self._updates.skip_seen(self._seen_seq) and self._seen_seq:
            self._screen.print_lines("", tr("days.since"), style="bold")

    async def _prompt_if_new_decision(self) -> None:
        view = self._display.view
        if view.decision.seat != self._announced_seat:
            self._announced_seat = view.decision.seat
            await self._mark_seen()
            if self._is_human_opponent_to_act:
                await self._announce_wait(view)
        await super()._prompt_if_new_decision()

    @property
    def _is_human_opponent_to_act(self) -> bool:
        view = self._display.view
        return view.decision.seat != self._seat and not view.seats[view.decision.seat].bot

    async def _announce_wait(self, view: pb.View) -> None:
        pending_matches = await self._list_other_pending_turns()
        self._has_other_pending_turns = bool(pending_matches)
        if self._board_is_due:
            self._show_board_if_due()
            self._display.print_hand()
        name, seconds_left = (
            self._display.names[view.decision.seat],
            to_seconds(view.decision.time_left),
        )
        self._keyboard.discard_stale_answers()
        self._screen.print_lines(
            "", tr("days.waiting_for", name=name, time=format_duration(seconds_left)), style="bold"
        )
        self._screen.print_lines(
            tr("days.others", count=len(pending_matches))
            if pending_matches
            else tr("days.may_quit")
        )

    async def _wait_for_input(self) -> None:
        if not self._is_human_opponent_to_act:
            await super()._wait_for_input()
            return
        if self._has_other_pending_turns:
            self._screen.show_prompt(tr("days.next_prompt"))
        # Read piped input too, so that EOF exits instead of blocking for days.
        user_input = await self._keyboard.read_line_until(
            self._updates.has_updates, has_prompt=True
        )
        if user_input is not None:
            self._screen.mark_prompt_answered()
            await self._handle_input(fold_text(user_input) or "next")

    async def _handle_input(self, word: str) -> None:
        if word != "next":
            await super()._handle_input(word)
            if word in ("help", "?"):
                self._screen.print_lines(tr("days.help"))
        elif pending_matches := await self._list_other_pending_turns():
            raise SwitchMatchError(pending_matches[0].match_id)
        else:
            self._has_other_pending_turns = False
            self._screen.print_lines(tr("days.no_other"))

    async def _list_other_pending_turns(self) -> list[pb.MyMatch]:
        return filter_pending_turns(
            await self._client.my_matches(), excluded_match_id=self._match_id
        )
