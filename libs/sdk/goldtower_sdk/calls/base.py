"""The base class of the `Client` mixins, and shared argument conversions."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import timedelta

from goldtower.v1 import matches_pb2
from goldtower_sdk.link import Link


class Calls:
    _link: Link


def generate_request_id() -> str:
    return secrets.token_hex(12)


def parse_proto_enum[Number: int](
    items: Iterable[tuple[str, Number]], noun: str, name: str
) -> Number:
    """Return the proto enum value for `name`, which omits the prefix given by `noun`."""
    values = {
        full[len(noun) + 1 :].lower().replace("_", "-"): value for full, value in items if value
    }
    if (value := values.get(name.lower().replace("_", "-").replace(" ", "-"))) is None:
        raise ValueError(f"{name.lower()!r} is not a {noun} ({', '.join(values)})")
    return value


def parse_bot_levels(names: Sequence[str]) -> list[matches_pb2.BotLevel.ValueType]:
    return [
        parse_proto_enum(matches_pb2.BotLevel.items(), "bot level", name) for name in to_list(names)
    ]


def build_clock_message(
    turn_seconds: float | None,
    reserve_seconds: float | None,
    turn_days: int | None,
    reserve_days: int,
) -> matches_pb2.Clock:
    if turn_days == 0:  # The server would read 0 as a live clock.
        raise ValueError("turn_days must be 1 to 14")
    clock = matches_pb2.Clock(turn_days=turn_days or 0, reserve_days=reserve_days)
    if turn_seconds is not None:
        clock.per_decision.FromTimedelta(timedelta(seconds=turn_seconds))
    if reserve_seconds is not None:
        clock.reserve.FromTimedelta(timedelta(seconds=reserve_seconds))
    return clock


def to_list(texts: Sequence[str]) -> list[str]:
    """Return `texts` as a list, treating a bare string as one item."""
    return [texts] if isinstance(texts, str) else list(texts)
