"""The screen of a player in a match."""

import asyncio
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Final

from goldtower.v1 import matches_pb2 as pb
from goldtower_backend.background import run_in_background
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.keyboard import Keyboard, is_menu_answer
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.match.match_screen import MatchScreen
from goldtower_cli.terminal.match.menus import MenuEntry
from goldtower_cli.terminal.match.move_shortcuts import find_matching_moves, prepend_default_verb
from goldtower_cli.terminal.match.social_commands import SocialCommands
from goldtower_cli.terminal.rendering import guide
from goldtower_cli.terminal.rendering.clock import FORCED_MOVE_TIME_FRACTION
from goldtower_cli.terminal.session.service_errors import show_service_error
from goldtower_engine import Move, Phase, Verb
from goldtower_engine.text import fold_text
from goldtower_sdk import Client, ServiceError, read_event

FORCED_MOVE_DELAY_RANGE: Final = (1.0, 3.0)  # Random, so timing cannot leak a forced move.
_INVALID_MOVE_REASONS: Final = ("UNREADABLE_MOVE", "ILLEGAL_MOVE", "BAD_REQUEST")
_NO_HINT_REASONS: Final = ("HINTS_NOT_ALLOWED", "HINT_NOT_READY", "TOO_MANY_ATTEMPTS")
_STALE_REASONS: Final = ("STALE_DECISION", "RESIGNED", "MATCH_OVER", "MATCH_ABORTED")


class PlayerScreen(MatchScreen):
    """Narrates a match, asks for the player's moves, and sends them."""

    def __init__(
        self, client: Client, view: pb.View, screen: Screen, keyboard: Keyboard, pace: float
    ) -> None:
        super().__init__(client, view, screen, keyboard, pace)
        self._match_id = view.match_id
        self._social_commands = SocialCommands(client, screen, view)
        self._prompted_decision_id = ""  # The last decision prompted for.
        self._menu: list[MenuEntry] = []  # Empty unless the player is to move.
        self._has_timed_out = False  # A move timed out, and nothing has been typed since.
        self._wants_guidance = True
        self._seen_seq = 0  # The last step marked as seen on the server.

    async def run(self, from_start: bool) -> bool:
        """Play the match. Return True when it ends, or False if the player resigns first."""
        if not from_start:
            await self._confirm_presence()
        async with run_in_background(self._updates.watch_match(from_start)):
            await self._enter_match()
            while True:
                await self._process_updates()
                game = self._display.game
                if game.result or self._seat in game.resigned:
                    await self._mark_seen()
                if game.result:
                    self._display.announce_win(game.result)
                    return True
                if self._seat in game.resigned:
                    return False
                await self._prompt_if_new_decision()
                while not self._updates.has_updates.is_set():
                    await self._wait_for_input()

    async def _enter_match(self) -> None:
        if self._display.view.mode != pb.MODE_BOTS:  # Other modes start with a notice.
            await self._mark_seen()

    async def _mark_seen(self) -> None:
        if (seq := self._display.view.seq) > self._seen_seq:
            with _suppress_stale_errors():
                await self._client.mark_seen(self._match_id, seq)
            self._seen_seq = seq

    async def _narrate_update(self, update: pb.WatchResponse) -> None:
        if update.HasField("heartbeat"):  # Only a seat's status changed: keep the prompt.
            return
        step = update.step
        timed_out = self._is_own_step(step) and step.cause == pb.CAUSE_TIME_OUT
        if self._menu or timed_out or update.HasField("reset"):
            self._prompted_decision_id, self._menu = "", []  # An open decision is prompted again.
            self._keyboard.discard_stale_answers()
        self._has_timed_out |= timed_out and not self._display.view.clock.turn_days
        self._board_is_due |= any(
            map(self._display.is_own_turn_start, map(read_event, step.events))
        )
        await super()._narrate_update(update)
        if timed_out and self._has_timed_out:
            self._screen.print_lines(f"  {tr('match.still_here')}", style="yellow")

    async def _prompt_if_new_decision(self) -> None:
        game, decision = self._display.game, self._display.view.decision
        if not game.legal or decision.id == self._prompted_decision_id:
            return
        self._prompted_decision_id, self._skip_pauses = decision.id, False
        if self._keyboard.discard_stale_answers() and self._has_timed_out:
            await self._confirm_presence()
        if self._guided_move:
            self._prompt_guided_move()
            return
        # Auto-play a forced move, except after a timeout: that would hide an absent player.
        if len(game.legal) == 1 and game.phase is not Phase.START and not self._has_timed_out:
            self._screen.print_lines(f"  {guide.explain_forced_move(game)}", style="dim")
            pause = (
                random.uniform(*FORCED_MOVE_DELAY_RANGE)
                if decision.HasField("time_left")
                else self._pace
            )
            await asyncio.sleep(self._limit_pause(pause, FORCED_MOVE_TIME_FRACTION))
            await self._send_move(game.legal[0])
            return
        self._show_board_if_due()
        self._display.print_hand()
        self._screen.print_lines(guide.format_question(game, self._display.names), style="bold")
        self._offer_moves(game.legal)

    @property
    def _guided_move(self) -> str:
        return self._display.view.guidance.move if self._wants_guidance else ""

    def _prompt_guided_move(self) -> None:
        self._show_board_if_due()
        self._display.print_hand()
        question = guide.format_question(self._display.game, self._display.names)
        self._screen.print_lines(
            guide.format_lesson(self._display.view.guidance) or question, style="bold gold3"
        )
        self._open_menu(self._display.create_menu_builder().build_guided_menu(self._guided_move))
        self._screen.print_lines(tr("guide.enter_or_skip"), style="dim")

    def _offer_moves(self, moves: Sequence[Move]) -> None:
        self._open_menu(self._display.create_menu_builder().build_menu(moves))

    def _open_menu(self, menu: list[MenuEntry]) -> None:
        self._menu = menu
        self._display.print_menu(menu)

    async def _wait_for_input(self) -> None:
        """Wait for an update or an input line, and handle the line."""
        if not self._menu:
            await self._wait_for_others()
            return
        time_left = self._updates.get_time_left(self._seat)
        self._screen.show_prompt(f"({time_left}) >" if time_left else ">")
        warning_delay, warning = (time_left and time_left.get_next_warning()) or (None, "")
        user_input = await self._keyboard.read_line_until(
            self._updates.has_updates, warning_delay, has_prompt=True
        )
        if user_input is not None:
            self._screen.mark_prompt_answered()
            await self._handle_input(fold_text(user_input))
        elif not self._updates.has_updates.is_set():
            self._screen.print_lines(f"{warning}\a", style="yellow")

    async def _handle_input(self, word: str) -> None:
        if self._has_timed_out:
            await self._confirm_presence()
            if is_menu_answer(word):  # It may answer the prompt that timed out.
                return
        if word == "resign":
            await self._resign()
        elif word == "hint":
            await self._request_hint()
        elif self._display.run_info_command(word) or await self._social_commands.handle_command(
            word
        ):
            pass
        elif not self._menu:
            self._skip_pauses = True
        elif word == "skip" and self._guided_move:
            self._wants_guidance = False
            self._screen.print_lines(
                guide.format_question(self._display.game, self._display.names), style="bold"
            )
            self._offer_moves(self._display.game.legal)
        elif not word and self._guided_move:
            await self._send_move(self._guided_move)
        elif word in ("back", "0"):
            self._offer_moves(self._display.game.legal)
        elif word.isdecimal() and len(word) < 4 and 1 <= int(word) <= len(self._menu):
            target = self._menu[int(word) - 1].target
            if isinstance(target, Move):
                await self._send_move(target)
            else:
                self._open_menu(target)
                self._screen.print_lines(f"  0  {tr('menu.back')}", style="dim")
        else:
            await self._play_typed_move(word)

    async def _play_typed_move(self, word: str) -> None:
        legal = self._display.game.legal
        candidates = find_matching_moves(word or Verb.ROLL, legal)
        if len(candidates) == 1:
            await self._send_move(candidates[0])
        elif candidates:
            self._offer_moves(candidates)
        elif is_menu_answer(word):
            self._screen.print_lines(tr("menu.choose", count=len(self._menu)), style="yellow")
        else:  # Sent anyway, so that the server explains why it is illegal.
            await self._send_move(prepend_default_verb(word, legal))

    async def _send_move(self, move: Move | str) -> None:
        try:
            with _suppress_stale_errors():
                await self._client.play(self._display.view, move)
        except ServiceError as error:
            if error.reason not in _INVALID_MOVE_REASONS:
                raise
            show_service_error(self._screen, error)
        else:
            self._menu = []

    async def _request_hint(self) -> None:
        if not self._menu:
            self._screen.print_lines(tr("match.hint_later"), style="yellow")
            return
        try:
            with _suppress_stale_errors():
                self._display.print_hints(await self._client.hint(self._display.view))
        except ServiceError as error:
            if error.reason not in _NO_HINT_REASONS:
                raise
            show_service_error(self._screen, error)

    async def _confirm_presence(self) -> None:
        self._has_timed_out = False
        with _suppress_stale_errors():
            await self._client.come_back(self._match_id)

    async def _resign(self) -> None:
        if await self._keyboard.confirm(self._screen, tr("really_resign")):
            self._skip_pauses, self._menu = True, []
            with _suppress_stale_errors():
                await self._client.resign(self._match_id)


@contextmanager
def _suppress_stale_errors() -> Iterator[None]:
    """Suppress errors caused by a stale view. The next update brings the current state."""
    try:
        yield
    except ServiceError as error:
        if error.reason not in _STALE_REASONS:
            raise
