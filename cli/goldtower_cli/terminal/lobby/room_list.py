"""The non-interactive form of `goldtower rooms`."""

from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.lobby.lobby_panel import LobbyPanel
from goldtower_cli.terminal.session.connection import open_client
from goldtower_cli.terminal.session.saved_players import SavedPlayers


async def show_lobby(server: str, follow: bool) -> None:
    screen, saved_players = Screen(), SavedPlayers(server)
    panel = LobbyPanel(screen, player_id="")
    async with open_client(screen, saved_players) as client:
        panel.show(lobby := await client.lobby())
        join_flags = ["--room", lobby.rooms[0].code] if lobby.rooms else ["--listed"]
        screen.print_lines("", tr("lobby.how_to_join" if lobby.rooms else "lobby.how_to_open"))
        screen.print_unwrapped(
            f"  {sanitize_text(saved_players.build_command_line('play', *join_flags))}"
        )
        if follow:
            async for lobby in client.watch_lobby():
                panel.show(lobby)
