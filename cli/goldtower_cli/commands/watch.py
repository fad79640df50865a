"""`goldtower watch`: spectate a match."""

from typing import Annotated

import typer

from goldtower_cli.flags.client_flags import (
    DEFAULT_PACE,
    DEFAULT_SERVER,
    Pace,
    Server,
    validate_encodable,
)
from goldtower_cli.runtime.localization import tr


def watch(
    match: Annotated[
        str,
        typer.Argument(callback=validate_encodable, help=tr("help.watched")),
    ] = "",
    pace: Pace = DEFAULT_PACE,
    server: Server = DEFAULT_SERVER,
) -> None:
    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.play.spectator import watch_in_terminal

    run_until_signal(watch_in_terminal(server, match, pace))
