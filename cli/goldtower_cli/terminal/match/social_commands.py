"""The social commands at a table: preset phrases, muting, blocking and reporting."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from goldtower.v1.accounts_pb2 import Player
from goldtower.v1.manners_pb2 import Phrase
from goldtower.v1.matches_pb2 import View
from goldtower_cli.runtime.directories import get_player_directory, write_private_file
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.keyboard import split_command
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.rendering.player_names import format_player_name, format_seat_names
from goldtower_cli.terminal.session.player_lookup import resolve_player
from goldtower_cli.terminal.session.service_errors import report_service_errors
from goldtower_engine.text import fold_text
from goldtower_sdk import Client, ServiceError

PHRASES: Final = {
    number: name.removeprefix("PHRASE_").lower().replace("_", "-")
    for name, number in Phrase.items()
    if number
}
_COMMAND_WORDS: Final = ("say", "mute", "unmute", "block", "report")


def resolve_phrase(user_input: str) -> str:
    """Return the phrase name for a number, or a unique prefix of its text or name, or ""."""
    key = _normalize_phrase(user_input)
    spellings = {
        name: (str(number), _normalize_phrase(name), _normalize_phrase(tr(f"phrase.{name}")))
        for number, name in PHRASES.items()
    }
    candidates = [name for name, each in spellings.items() if key in each] or [
        name for name, each in spellings.items() if any(text.startswith(key) for text in each)
    ]
    return candidates[0] if len(candidates) == 1 else ""


def _normalize_phrase(text: str) -> str:
    return re.sub(r"\W", "", fold_text(text))


async def block_player(
    client: Client, screen: Screen, user_input: str, players: Sequence[Player]
) -> None:
    if player := resolve_player(screen, user_input, players):
        await client.block(player.id, name=player.name)
        screen.print_lines(tr("manners.blocked", name=format_player_name(player)))


class SocialCommands:
    """Shows the phrases of one match, and runs the commands about its other players."""

    def __init__(self, client: Client, screen: Screen, view: View) -> None:
        self._client = client
        self._screen = screen
        self._view = view
        self._mute_file = (
            get_player_directory() / "muted"
        )  # Applies to every match on this machine.
        others = (seat for index, seat in enumerate(view.seats) if index != view.game.seat)
        self.opponents = [seat.player for seat in others if seat.player.id]

    async def watch_phrases(self, since_seq: int) -> None:
        """Print each phrase sent at step `since_seq` or later."""
        if not self.opponents:
            return
        names, own_seat = format_seat_names(self._view.seats), self._view.game.seat
        names[own_seat] = tr("you")
        with suppress(ServiceError):  # The match continues without phrases.
            async for message in self._client.phrases(self._view.match_id):
                is_visible = message.seat == own_seat or not self._mute_file.exists()
                if is_visible and message.seq >= since_seq and message.phrase in PHRASES:
                    text = tr(f"phrase.{PHRASES[message.phrase]}")
                    self._screen.print_notification(
                        tr("manners.said", name=names[message.seat], text=text)
                    )

    async def handle_command(self, user_input: str) -> bool:
        """Run a social command. Return False if `user_input` is not one."""
        verb, rest = split_command(user_input)
        if verb not in _COMMAND_WORDS:
            return False
        with report_service_errors(self._screen):
            if verb == "mute":
                write_private_file(self._mute_file, "")
                self._screen.print_lines(tr("manners.muted"))
            elif verb == "unmute":
                self._mute_file.unlink(missing_ok=True)
                self._screen.print_lines(tr("manners.unmuted"))
            elif not self.opponents:
                self._screen.print_lines(tr("manners.only_bots"), style="yellow")
            elif verb == "say":
                await self._send_phrase(rest)
            elif verb == "block":
                await block_player(self._client, self._screen, rest, self.opponents)
            else:
                await self._report_player(*split_command(rest))
        return True

    async def _send_phrase(self, user_input: str) -> None:
        if name := resolve_phrase(user_input):
            await self._client.send_phrase(self._view.match_id, name)
            return
        self._screen.print_lines(tr("manners.which_phrase"))
        for number, name in PHRASES.items():
            self._screen.print_lines(f"  say {number:<2}  {tr(f'phrase.{name}')}")
        self._screen.print_lines(*[tr("manners.muted")] * self._mute_file.exists())

    async def _report_player(self, reason: str, name_query: str) -> None:
        if reason not in ("name", "cheating", "manners"):
            self._screen.print_lines(tr("manners.report_help"))
        elif player := resolve_player(self._screen, name_query, self.opponents):
            await self._client.report(reason, player_id=player.id, match_id=self._view.match_id)
            self._screen.print_lines(tr("manners.reported"))
