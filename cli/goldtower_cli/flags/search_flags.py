"""The flags of the commands that run a search on this machine."""

from typing import Annotated, Final

import typer

from goldtower_cli.flags.usage import InvalidValueError
from goldtower_cli.runtime.localization import tr

MAX_THINK_SECONDS: Final = 600


def validate_think_seconds(seconds: float) -> float:
    if not 0 < seconds <= MAX_THINK_SECONDS:
        raise InvalidValueError(tr("flags.thinking_time", most=MAX_THINK_SECONDS))
    return seconds


ThinkSeconds = Annotated[
    float,
    typer.Option(metavar="SECONDS", callback=validate_think_seconds, help=tr("help.think")),
]
