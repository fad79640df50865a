"""The time limits of each kind of seat. All times are in milliseconds of service time."""

from dataclasses import dataclass
from typing import Final

from goldtower_backend.lineup import Clock
from goldtower_backend.settings import to_milliseconds
from goldtower_game.settings import GameSettings

MISSES_UNTIL_AWAY: Final = 2
BOT_REMINDER_MS: Final = 3000
LOW_TIME_DIVISOR: Final = 4  # Over days, time is low once 1/4 of a turn's time is left.


@dataclass(frozen=True)
class Clocks:
    default: Clock  # For a lineup without a clock.
    away_turn: int
    away_limit: int
    idle_limit: int
    bot_turn: int
    day: int

    @staticmethod
    def from_settings(settings: GameSettings) -> Clocks:
        return Clocks(
            Clock(
                to_milliseconds(settings.turn_seconds), to_milliseconds(settings.reserve_seconds)
            ),
            away_turn=to_milliseconds(settings.away_turn_seconds),
            away_limit=to_milliseconds(settings.away_limit_seconds),
            idle_limit=to_milliseconds(settings.idle_limit_seconds),
            bot_turn=to_milliseconds(settings.bot_turn_seconds),
            day=to_milliseconds(settings.day_seconds),
        )
