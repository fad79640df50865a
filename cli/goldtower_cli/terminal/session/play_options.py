"""The command-line options of the interactive client."""

from dataclasses import dataclass

from goldtower_cli.flags.client_flags import DEFAULT_PACE
from goldtower_engine import HouseRules


@dataclass(frozen=True)
class PlayOptions:
    server: str
    name: str = ""
    seats: int = 2
    bot: str = "normal"
    pace: float = DEFAULT_PACE
    guided: bool = False
    queue: bool = False
    ranked: bool = False
    new_room: bool = False
    room: str = ""
    match: str = ""
    tournament: str = ""  # The id of a tournament to follow and play in.
    rules: HouseRules | None = None
    turn_seconds: int | None = None
    reserve_seconds: int | None = None
    turn_days: int | None = None
    reserve_days: int = 0
    hints: bool = False
    listed: bool = False
    invite: tuple[str, ...] = ()
    rated: bool = False
    choose_opponent: bool = False  # Pick the invitee from the recent opponents.
    browse: bool = False  # Choose a room or a queue in the lobby.
