"""`goldtower rooms`, `challenge` and `decline`: finding people to play."""

import os
from typing import Annotated

import typer

from goldtower_cli.flags import clock_flags
from goldtower_cli.flags.client_flags import (
    DEFAULT_PACE,
    DEFAULT_SERVER,
    Name,
    Pace,
    Server,
    validate_encodable,
)
from goldtower_cli.runtime.localization import tr


def rooms(
    follow: Annotated[bool, typer.Option("--follow", help=tr("help.follow_rooms"))] = False,
    name: Name = "",
    pace: Pace = DEFAULT_PACE,
    server: Server = DEFAULT_SERVER,
) -> None:
    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.lobby.room_list import show_lobby
    from goldtower_cli.terminal.play.play_loop import play_in_terminal
    from goldtower_cli.terminal.session.play_options import PlayOptions

    if os.isatty(0) and os.isatty(1):
        run_until_signal(play_in_terminal(PlayOptions(server, name, pace=pace, browse=True)))
    else:
        run_until_signal(show_lobby(server, follow))


def challenge(
    rival: Annotated[str, typer.Argument(callback=validate_encodable, help=tr("help.rival"))] = "",
    rated: Annotated[bool, typer.Option("--rated", help=tr("help.rated"))] = False,
    turn_days: clock_flags.TurnDays = None,
    name: Name = "",
    pace: Pace = DEFAULT_PACE,
    server: Server = DEFAULT_SERVER,
) -> None:
    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.play.play_loop import play_in_terminal
    from goldtower_cli.terminal.session.play_options import PlayOptions

    options = PlayOptions(
        server,
        name,
        pace=pace,
        new_room=True,
        invite=(rival,) if rival.strip() else (),
        choose_opponent=not rival.strip(),
        rated=rated,
        turn_days=turn_days,
    )
    run_until_signal(play_in_terminal(options))


def decline(
    code: Annotated[str, typer.Argument(callback=validate_encodable, help=tr("help.declined"))],
    name: Name = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.players.opponent_commands import OpponentCommands

    run_until_signal(OpponentCommands(server, name).decline_invitation(code))
