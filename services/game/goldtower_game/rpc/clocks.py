"""Parses and validates a request's `Clock`."""

from typing import Final

from goldtower.v1 import matches_pb2 as pb
from goldtower_backend.lineup import Clock, DayClock
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.matches.clocks import Clocks

_SECONDS: Final = {"per_decision": (5, 3600), "reserve": (0, 3600)}
_DAYS: Final = {"turn_days": (1, 14), "reserve_days": (0, 30)}


def parse_clock(requested: pb.Clock, clocks: Clocks) -> Clock:
    given = {field.name for field, _ in requested.ListFields()}
    if not given & _DAYS.keys():
        return _parse_live_clock(requested, clocks.default)
    if given & _SECONDS.keys():
        raise RequestError(
            Reason.BAD_REQUEST,
            MessageTemplate(
                "clock_units_mixed", "clock must set fields in seconds or fields in days, not both"
            ),
        )
    for field, (minimum, maximum) in _DAYS.items():
        if not minimum <= getattr(requested, field) <= maximum:
            message = MessageTemplate(
                "days_range",
                "{field} must be {minimum} to {maximum} days, got {value}",
                value=getattr(requested, field),
                field=field,
                minimum=minimum,
                maximum=maximum,
            )
            raise RequestError(Reason.BAD_REQUEST, message)
    turn, reserve = requested.turn_days, requested.reserve_days
    return DayClock(turn * clocks.day, reserve * clocks.day, turn, reserve)


def _parse_live_clock(requested: pb.Clock, default: Clock) -> Clock:
    times = dict(vars(default))
    for field, given in requested.ListFields():
        minimum, maximum = _SECONDS[field.name]
        seconds = given.seconds + given.nanos / 1e9
        if not minimum <= seconds <= maximum:
            message = MessageTemplate(
                "seconds_range",
                "{field} must be {minimum} to {maximum} seconds, got {value}",
                value=f"{seconds:g}",
                field=field.name,
                minimum=minimum,
                maximum=maximum,
            )
            raise RequestError(Reason.BAD_REQUEST, message)
        times[field.name] = round(seconds * 1000)
    return Clock(**times)
