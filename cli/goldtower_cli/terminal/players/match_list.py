"""The implementation of `goldtower matches`."""

from collections.abc import Sequence

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.formatting.display_names import PlayerKind, format_name
from goldtower_cli.runtime.failure import exit_with_error
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.notices.printer import NoticePrinter, fetch_open_notices
from goldtower_cli.terminal.session.connection import open_signed_in_client
from goldtower_cli.terminal.session.my_matches import describe_my_matches
from goldtower_cli.terminal.session.saved_players import CommandLineBuilder, SavedPlayers


async def show_matches(server: str, name: str, follow: bool) -> None:
    screen, saved_players = Screen(), SavedPlayers(server)
    if not saved_players.find(name).file.exists():
        if name.strip():
            exit_with_error(
                tr("players.no_such_player", name=format_name(name, PlayerKind.ACCOUNT))
            )
        if follow:
            sign_in = saved_players.build_command_line("account", "sign-in", "NAME")
            exit_with_error(tr("account.not_signed_in", command=sign_in))
    async with open_signed_in_client(screen, saved_players, name) as client:
        assert client.session is not None
        commands = CommandLineBuilder(saved_players, name)
        notices = NoticePrinter(client, screen, commands)
        unseen, matches = await fetch_open_notices(client), await client.my_matches()
        await notices.print_unseen(unseen, matches)
        _show_match_list(screen, commands, matches, client.session.player.id)
        if follow:
            screen.print_lines("", tr("matches.following"), style="dim")
            await notices.watch_inbox(cursor=unseen[-1].id if unseen else "")


def _show_match_list(
    screen: Screen, commands: CommandLineBuilder, matches: Sequence[pb.MyMatch], player_id: str
) -> None:
    for heading, lines in describe_my_matches(matches, player_id).items():
        screen.print_lines("", heading, style="bold")
        for line in lines:
            screen.print_unwrapped(line)
    if not matches:
        screen.print_lines("", tr("matches.none"))
        screen.print_unwrapped(f"  {commands.build('play', '--new-room', '--turn-days', '3')}")
        return
    screen.print_lines("", tr("matches.how_to_enter"), style="dim")
    if matches[0].match_id:
        screen.print_unwrapped(f"  {commands.build_for_match(matches[0].match_id)}")
    if room := next((each for each in matches if not each.match_id), None):
        screen.print_unwrapped(f"  {commands.build('play', '--room', room.room_code)}")
