"""`goldtower decline`, `block`, `unblock` and `report`, and the prompt for an opponent."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from goldtower_cli.formatting.display_names import PlayerKind, format_name
from goldtower_cli.runtime.failure import exit_with_error
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.keyboard import Keyboard, QuitError
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.rendering.player_names import format_player_name, format_player_names
from goldtower_cli.terminal.rendering.summaries import describe_rating
from goldtower_cli.terminal.session.connection import open_signed_in_client
from goldtower_cli.terminal.session.my_matches import resolve_match_id
from goldtower_cli.terminal.session.player_lookup import find_matching_players, resolve_player
from goldtower_cli.terminal.session.saved_players import CommandLineBuilder, SavedPlayers
from goldtower_sdk import Client


async def choose_opponent(client: Client, screen: Screen, keyboard: Keyboard) -> str:
    """List the player's recent opponents, and return the name of the selected opponent."""
    opponents = await client.recent_opponents()
    screen.print_lines("", tr("rivals.recent" if opponents else "rivals.none"), style="bold")
    for number, each in enumerate(opponents, start=1):
        screen.print_lines(
            f"{number:>3}  {format_player_name(each.player)}: {describe_rating(each.rating)}"
        )
    while opponents:
        screen.show_prompt(tr("rivals.which", count=len(opponents)))
        user_input = await keyboard.read_line()
        screen.mark_prompt_answered()
        if not user_input.strip():
            break
        if (
            len(
                candidates := find_matching_players(user_input, [each.player for each in opponents])
            )
            == 1
        ):
            return candidates[0].name
    raise QuitError


class OpponentCommands:
    """Runs the decline, block, unblock and report commands as one saved player."""

    def __init__(self, server: str, name: str) -> None:
        self._screen = Screen()
        self._commands = CommandLineBuilder(SavedPlayers(server), name)

    async def decline_invitation(self, code: str) -> None:
        async with self._open_client() as client:
            assert client.session is not None
            room, player_id = await client.room(code), client.session.player.id
            if all(each.id != player_id for each in [*room.invited, *room.awaited, *room.declined]):
                exit_with_error(tr("notice.no_invitation"))
            await client.leave_room(room.code)
        self._screen.print_lines(tr("notice.you_declined"))

    async def block_player(self, name: str) -> None:
        async with self._open_client() as client:
            player = (await client.profile(name=name)).player
            await client.block(player.id, name=player.name)
        self._screen.print_lines(tr("manners.blocked", name=format_player_name(player)))

    async def list_blocked_players(self) -> None:
        async with self._open_client() as client:
            names = format_player_names(await client.blocked()).values()
        self._screen.print_lines(tr("manners.block_list" if names else "manners.none_blocked"))
        for number, name in enumerate(names, start=1):
            self._screen.print_lines(f"{number:>3}  {name}")

    async def unblock_player(self, name: str) -> None:
        async with self._open_client() as client:
            player = resolve_player(self._screen, name, await client.blocked())
            if player is None:
                exit_with_error(tr("manners.not_unblocked"))
            await client.unblock(player.id)
        self._screen.print_lines(tr("manners.unblocked", name=format_player_name(player)))

    async def submit_report(self, reason: str, subject: str) -> None:
        async with self._open_client() as client:
            if reason == "name":
                await client.report(
                    reason, player_id=(await client.profile(name=subject)).player.id
                )
            else:
                my_matches = [each.match_id for each in await client.my_matches()]
                await client.report(
                    reason, match_id=await resolve_match_id(client, subject, my_matches)
                )
        self._screen.print_lines(tr("manners.reported"))

    @asynccontextmanager
    async def _open_client(self) -> AsyncIterator[Client]:
        saved_players, name = self._commands.saved_players, self._commands.name
        if name.strip() and not saved_players.find(name).file.exists():
            exit_with_error(
                tr("players.no_such_player", name=format_name(name, PlayerKind.ACCOUNT))
            )
        async with open_signed_in_client(
            self._screen, saved_players, name, save_guest=True
        ) as client:
            yield client
