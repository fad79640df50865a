"""`goldtower matches`: a player's matches, rooms and notices."""

from typing import Annotated

import typer

from goldtower_cli.flags.client_flags import DEFAULT_SERVER, Server, validate_encodable
from goldtower_cli.runtime.localization import tr


def matches(
    follow: Annotated[bool, typer.Option("--follow", help=tr("help.follow"))] = False,
    name: Annotated[str, typer.Option(callback=validate_encodable, help=tr("help.whose"))] = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.players.match_list import show_matches

    run_until_signal(show_matches(server, name, follow))
