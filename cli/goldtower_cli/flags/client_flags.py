"""The flags that the players' commands share. Every command imports this: keep imports cheap."""

from typing import Annotated, Final

import typer

from goldtower_cli.flags.usage import InvalidValueError
from goldtower_cli.runtime.localization import tr

DEFAULT_SERVER: Final = "127.0.0.1:50051"
DEFAULT_PACE: Final = 0.5


def validate_encodable(argument: str | None) -> str | None:
    """Reject an argument with undecodable bytes, which could not be sent to the server."""
    try:
        (argument or "").encode()
    except UnicodeEncodeError:
        raise InvalidValueError(tr("flags.not_text")) from None
    return argument


Server = Annotated[
    str,
    typer.Option(envvar="GOLDTOWER_SERVER", callback=validate_encodable, help=tr("help.server")),
]
Name = Annotated[str, typer.Option(callback=validate_encodable, help=tr("help.name"))]
SavedPlayerName = Annotated[
    str, typer.Option(callback=validate_encodable, help=tr("help.played_as"))
]
Pace = Annotated[float, typer.Option(min=0, max=5, help=tr("help.pace"))]
