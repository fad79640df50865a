"""`goldtower block`, `unblock` and `report`."""

from enum import StrEnum
from typing import Annotated

import typer

from goldtower_cli.flags.client_flags import DEFAULT_SERVER, Name, Server, validate_encodable
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error
from goldtower_cli.runtime.localization import tr


class ReportReason(StrEnum):
    NAME = "name"
    CHEATING = "cheating"
    MANNERS = "manners"


def block(
    player: Annotated[
        str, typer.Argument(callback=validate_encodable, help=tr("help.blocked"))
    ] = "",
    name: Name = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.players.opponent_commands import OpponentCommands

    commands = OpponentCommands(server, name)
    run_until_signal(
        commands.block_player(player) if player.strip() else commands.list_blocked_players()
    )


def unblock(
    player: Annotated[str, typer.Argument(callback=validate_encodable, help=tr("help.unblocked"))],
    name: Name = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.players.opponent_commands import OpponentCommands

    run_until_signal(OpponentCommands(server, name).unblock_player(player))


def report(
    reason: Annotated[
        ReportReason, typer.Argument(case_sensitive=False, metavar="REASON", help=tr("help.reason"))
    ],
    subject: Annotated[str, typer.Argument(callback=validate_encodable, help=tr("help.reported"))],
    name: Name = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.players.opponent_commands import OpponentCommands

    if not subject.strip():
        exit_with_error(tr("flags.report"), EXIT_BAD_INPUT)
    run_until_signal(OpponentCommands(server, name).submit_report(reason, subject))
