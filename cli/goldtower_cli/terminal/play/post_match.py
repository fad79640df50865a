"""The prompt after a match: a rematch, another match with the same options, or a challenge."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import Final

from goldtower.v1.matches_pb2 import View
from goldtower.v1.rooms_pb2 import Room
from goldtower_backend.background import run_in_background
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.keyboard import Keyboard, split_command
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.match.social_commands import SocialCommands
from goldtower_cli.terminal.notices.invitations import InvitationTracker
from goldtower_cli.terminal.rendering.player_names import format_player_names
from goldtower_cli.terminal.session.leaving import EXIT_CALL_TIMEOUT_SECONDS
from goldtower_cli.terminal.session.play_options import PlayOptions
from goldtower_cli.terminal.session.player_lookup import resolve_player
from goldtower_cli.terminal.session.service_errors import report_service_errors
from goldtower_sdk import Client, ServiceError

REOPEN_POLL_SECONDS: Final = 0.2  # The room is updated shortly after the match ends.


async def decline_rematch(client: Client, code: str) -> None:
    """Decline a rematch so that the other players stop waiting. Best-effort."""
    with suppress(TimeoutError, ServiceError):
        async with asyncio.timeout(EXIT_CALL_TIMEOUT_SECONDS):
            await client.leave_room(code)


class PostMatchPrompt:
    """Prompts for another match, and prints the other players' rematch answers meanwhile."""

    def __init__(self, client: Client, screen: Screen, keyboard: Keyboard, view: View) -> None:
        self._client = client
        self._screen = screen
        self._keyboard = keyboard
        self._view = view
        self._social_commands = SocialCommands(client, screen, view)
        self._account_opponents = [
            each for each in self._social_commands.opponents if not each.guest
        ]
        self._changed = asyncio.Event()
        self._invitations = InvitationTracker(client, screen, self._changed)
        self._printed_lines: set[str] = set()
        self._should_decline = not view.clock.turn_days  # Correspondence needs an explicit "no".

    async def prompt_for_next_match(self, options: PlayOptions) -> PlayOptions | None:
        """Return the options for the next match, or None to stop playing."""
        code, next_options = self._view.room_code, None
        try:
            async with run_in_background(self._invitations.watch_inbox(), self._follow_room(code)):
                next_options = await self._read_choice(options)
        finally:
            if code and self._should_decline and not (next_options and next_options.room == code):
                await decline_rematch(self._client, code)
        return next_options

    async def _read_choice(self, options: PlayOptions) -> PlayOptions | None:
        code = self._view.room_code
        base_options = PlayOptions(options.server, options.name, bot=options.bot, pace=options.pace)
        self._keyboard.discard_stale_answers()
        self._print_help()
        while True:
            self._changed.clear()
            if table := self._invitations.tournament_match:
                return replace(base_options, tournament=table.tournament_id)
            await self._invitations.show_new()
            self._screen.show_prompt(f"{tr('play.rematch' if code else 'play.again')} [y/N]")
            if (
                user_input := await self._keyboard.read_line_until(self._changed, has_prompt=True)
            ) is None:
                continue
            self._screen.mark_prompt_answered()
            verb, rest = split_command(user_input)
            if verb in ("y", "yes"):
                return replace(base_options, room=code) if code else replace(options, guided=False)
            self._should_decline |= verb in ("n", "no")
            if verb in ("accept", "decline"):
                with report_service_errors(self._screen):
                    if room_code := await self._invitations.answer_latest(verb == "accept"):
                        return replace(base_options, room=room_code)
            elif verb in ("", "n", "no") or not self._social_commands.opponents:
                return None
            elif verb == "challenge":
                if opponent := resolve_player(self._screen, rest, self._account_opponents):
                    return replace(
                        base_options,
                        new_room=True,
                        invite=(opponent.name,),
                        rated=self._view.rated and not opponent.bot,
                        turn_days=self._view.clock.turn_days or None,
                    )
            elif not await self._social_commands.handle_command(user_input):
                self._print_help()

    def _print_help(self) -> None:
        if self._social_commands.opponents:
            self._screen.print_lines(tr("manners.after_match"), style="dim")
        if self._account_opponents:
            self._screen.print_lines(tr("play.challenge"), style="dim")

    async def _follow_room(self, code: str) -> None:
        room = Room(match_id=self._view.match_id)
        with suppress(ServiceError):  # If the room is gone, the rematch call reports it.
            while code and room.match_id == self._view.match_id:
                async for room in self._client.watch_room(code):
                    self._print_rematch_answers(room)
                await asyncio.sleep(REOPEN_POLL_SECONDS)

    def _print_rematch_answers(self, room: Room) -> None:
        names = format_player_names(self._social_commands.opponents)
        for key, players in (("play.asks", room.members), ("play.declines", room.declined)):
            for line in (tr(key, name=names[each.id]) for each in players if each.id in names):
                if line not in self._printed_lines:
                    self._printed_lines.add(line)
                    self._screen.print_notification(line)
