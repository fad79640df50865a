"""The command-line options of `goldtower bot run`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BotOptions:
    function: str
    server: str
    name: str
    token: str
    match_limit: int | None  # The number of live matches to finish before stopping.
    max_concurrent_matches: int
    seats: int
    queue: bool
    tournament: str
    time_limit: float
    think_seconds: float
