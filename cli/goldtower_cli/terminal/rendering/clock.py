"""Format a player's remaining time, and limit how much of it the client's pauses use."""

from dataclasses import dataclass
from typing import Final

from google.protobuf.duration_pb2 import Duration

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.runtime.localization import tr

LOW_TIME_SECONDS: Final = 10.0
# The client stops pausing once these fractions of a decision's base time have elapsed.
NARRATION_TIME_FRACTION: Final = 0.1
FORCED_MOVE_TIME_FRACTION: Final = 0.5
_UNITS: Final = {"clock.days": 86400, "clock.hours": 3600, "clock.minutes": 60}


def to_seconds(duration: Duration) -> float:
    return duration.ToMilliseconds() / 1000


def describe_clock(clock: pb.Clock) -> str:
    if clock.turn_days:
        key = "clock.then_reserve_days" if clock.reserve_days else "clock.no_reserve"
        return tr("clock.day_terms", count=clock.turn_days, extra=tr(key, count=clock.reserve_days))
    per_decision, reserve = to_seconds(clock.per_decision), to_seconds(clock.reserve)
    extra = tr("clock.then_reserve" if reserve else "clock.no_reserve", seconds=f"{reserve:g}")
    return tr("clock.terms", each=f"{per_decision:g}", extra=extra)


def format_seconds(seconds: float) -> str:
    return tr("seconds", seconds=round(seconds))


def format_duration(seconds: float) -> str:
    """Format `seconds` in its two largest units, such as "2 d 5 h"."""
    parts: list[str] = []
    remaining = int(seconds)
    for key, size in _UNITS.items():
        count, remaining = divmod(remaining, size)
        if count or parts:
            parts.append(tr(key, count=count) * bool(count))
    return tr("clock.between").join(filter(None, parts[:2])) or format_seconds(seconds)


def format_reserve(seconds: float, clock: pb.Clock) -> str:
    return format_duration(seconds) if clock.turn_days else format_seconds(seconds)


@dataclass(frozen=True)
class TimeLeft:
    """A player's remaining seconds: the decision's `base` time, and then the `reserve`."""

    base: float
    reserve: float
    per_decision: float
    in_days: bool = False

    @staticmethod
    def from_decision(decision: pb.Decision, clock: pb.Clock, elapsed: float) -> TimeLeft:
        total = max(0.0, to_seconds(decision.time_left) - elapsed)
        reserve = min(total, to_seconds(decision.reserve))
        return TimeLeft(
            total - reserve, reserve, to_seconds(clock.per_decision), bool(clock.turn_days)
        )

    def compute_pause_budget(self, fraction: float) -> float:
        """Return the seconds until `fraction` of the decision's base time has elapsed."""
        if self.in_days:  # Pauses are negligible on a correspondence clock until it runs low.
            return max(0.0, self.base - LOW_TIME_SECONDS) or max(
                0.0, self.reserve - LOW_TIME_SECONDS
            )
        return max(0.0, self.base - self.per_decision * (1 - fraction))

    def get_next_warning(self) -> tuple[float, str] | None:
        """Return the seconds until the next time warning and its text, or None."""
        until_low = self.base + self.reserve - LOW_TIME_SECONDS
        warnings = [(until_low, tr("clock.low", seconds=round(LOW_TIME_SECONDS)))]
        if self.reserve:
            warnings.append((self.base, tr("clock.on_reserve")))
        # Skip a warning due within a second: a clock correction would make it repeat.
        return min((warning for warning in warnings if warning[0] > 1), default=None)

    def __str__(self) -> str:
        format_time = format_duration if self.in_days else format_seconds
        if not self.reserve:
            return format_time(self.base)
        reserve = tr("clock.reserve", time=format_time(self.reserve))
        return f"{format_time(self.base)} + {reserve}" if self.base >= 0.5 else reserve
