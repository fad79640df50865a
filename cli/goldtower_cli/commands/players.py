"""`goldtower leaderboard`, `profile`, `history` and `record`: ratings and past matches."""

from pathlib import Path
from typing import Annotated

import typer

from goldtower_cli.flags.client_flags import (
    DEFAULT_SERVER,
    SavedPlayerName,
    Server,
    validate_encodable,
)
from goldtower_cli.runtime.localization import tr

PlayerName = Annotated[
    str,
    typer.Argument(callback=validate_encodable, help=tr("help.whose")),
]


def leaderboard(
    bots: Annotated[bool, typer.Option("--bots", help=tr("help.bots_leaderboard"))] = False,
    server: Server = DEFAULT_SERVER,
) -> None:
    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.players.profiles import show_leaderboard

    run_until_signal(show_leaderboard(server, bots))


def profile(name: PlayerName = "", server: Server = DEFAULT_SERVER) -> None:
    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.players.profiles import show_profile

    run_until_signal(show_profile(server, name))


def history(name: PlayerName = "", server: Server = DEFAULT_SERVER) -> None:
    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.players.profiles import show_history

    run_until_signal(show_history(server, name))


def record(
    match_id: Annotated[str, typer.Argument(callback=validate_encodable, help=tr("help.match_id"))],
    file: Annotated[Path | None, typer.Argument(help=tr("help.output"))] = None,
    name: SavedPlayerName = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    from goldtower_cli.terminal.players.profiles import download_record

    download_record(server, name, match_id, file)
