"""The time-control flags of the commands that create a room or a tournament."""

from typing import Annotated, Any, Final

import typer

from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error
from goldtower_cli.runtime.localization import tr

_PANEL: Final = tr("help.panel.clock")


def _build_option(help_text: str, minimum: int, maximum: int) -> Any:
    return typer.Option(
        metavar="N", min=minimum, max=maximum, help=help_text, rich_help_panel=_PANEL
    )


TurnSeconds = Annotated[int | None, _build_option(tr("help.turn_seconds"), 5, 3600)]
ReserveSeconds = Annotated[int | None, _build_option(tr("help.reserve_seconds"), 0, 3600)]
TurnDays = Annotated[int | None, _build_option(tr("help.turn_days"), 1, 14)]
ReserveDays = Annotated[int | None, _build_option(tr("help.reserve_days"), 0, 30)]


def validate_clock_flags(
    turn_seconds: int | None,
    reserve_seconds: int | None,
    turn_days: int | None,
    reserve_days: int | None,
) -> None:
    in_days = (turn_days, reserve_days) != (None, None)
    if in_days and (turn_seconds, reserve_seconds) != (None, None):
        exit_with_error(tr("flags.two_clocks"), EXIT_BAD_INPUT)
    if in_days and not turn_days:
        exit_with_error(tr("flags.reserve_days"), EXIT_BAD_INPUT)
