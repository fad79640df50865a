"""The contract's messages as plain JSON values, in the notation of the game's records.

A card is "F7", an enum is "god-hand", a duration is seconds, and whatever is absent is null.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, Final

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor
from google.protobuf.message import Message

from goldtower.v1.events_pb2 import Event
from goldtower.v1.tournaments_pb2 import Round, Standing
from goldtower_sdk.pieces import read_card


def plain(value: Any) -> Any:
    if isinstance(value, list):
        return [plain(each) for each in value]
    if not isinstance(value, Message):
        return value
    if special := _SPECIAL.get(value.DESCRIPTOR.name):
        return special(value)
    return _fields(value)


def _fields(message: Message) -> dict[str, Any]:
    fields: Any = message.DESCRIPTOR.fields
    return {field.name: _field(message, field) for field in fields}


def _field(message: Message, field: FieldDescriptor) -> Any:
    if field.has_presence and not message.HasField(field.name):
        return None
    value = getattr(message, field.name)
    if field.message_type and field.message_type.GetOptions().map_entry:
        return {key: plain(each) for key, each in value.items()}
    convert = _names(field.enum_type).get if field.enum_type else plain
    return [convert(each) for each in value] if field.is_repeated else convert(value)


@cache
def _names(enum: EnumDescriptor) -> dict[int, str]:
    unspecified, *members = enum.values
    prefix = unspecified.name.removesuffix("UNSPECIFIED")
    return {
        each.number: each.name.removeprefix(prefix).lower().replace("_", "-") for each in members
    }


def _event(event: Event) -> dict[str, Any]:
    kind = event.WhichOneof("kind")
    return {"kind": kind, **(plain(getattr(event, kind)) if kind else {})}


def _cached(kind: type[Message], most: int) -> Callable[[Message], Any]:
    """Converts equal messages once. All who follow a tournament are sent the same large parts."""
    convert = lru_cache(most)(lambda encoded: _fields(kind.FromString(encoded)))
    return lambda message: convert(message.SerializeToString())


_SPECIAL: Final[dict[str, Callable[[Any], Any]]] = {
    "Card": lambda card: str(read_card(card)),
    "Duration": lambda duration: duration.ToMilliseconds() / 1000,
    "Timestamp": lambda timestamp: timestamp.ToJsonString(),
    "Event": _event,
    "Standing": _cached(Standing, most=2048),
    "Round": _cached(Round, most=96),
}
