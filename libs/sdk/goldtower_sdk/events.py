"""Conversion between engine events and proto events, which have the same names and fields."""

from collections.abc import Callable
from typing import Any, Final, NamedTuple

from goldtower.v1 import events_pb2 as pb
from goldtower_engine import events
from goldtower_sdk import enums, pieces


class _Codec(NamedTuple):
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


_IDENTITY_CODEC: Final = _Codec(lambda value: value, lambda value: value)
_CODECS_BY_FIELD_NAME: Final = {
    "card": _Codec(pieces.write_card, pieces.read_card),
    "cards": _Codec(pieces.write_cards, pieces.read_cards),
    "cells": _Codec(list, tuple),
    "dice": _Codec(list, tuple),
    "direction": _Codec(enums.DIRECTION.write, enums.DIRECTION.read_optional),
    "item": _Codec(enums.ITEM.write, enums.ITEM.read_optional),
    "items": _Codec(pieces.write_items, pieces.read_items),
    "landmark": _Codec(enums.TERRAIN.write, enums.TERRAIN.read_optional),
    "meld": _Codec(pieces.write_meld, pieces.read_meld),
    "owner_throw": _Codec(enums.THROW.write, enums.THROW.read_optional),
    "result": _Codec(pieces.write_result, pieces.read_result),
    "throw": _Codec(enums.THROW.write, enums.THROW.read_optional),
}
_KIND_BY_CLASS_NAME: Final = {
    field.message_type.name: field.name
    for field in pb.Event.DESCRIPTOR.fields
    if field.message_type
}


def write_event(event: events.Event) -> pb.Event:
    fields: Any = {
        name: _CODECS_BY_FIELD_NAME.get(name, _IDENTITY_CODEC).write(value)
        for name, value in vars(event).items()
        if value is not None
    }
    return pb.Event(**{_KIND_BY_CLASS_NAME[type(event).__name__]: fields})


def read_event(event: pb.Event) -> events.Event:
    """Convert a proto event to an engine event. An unknown kind becomes a base `Event`."""
    kind = event.WhichOneof("kind")
    if kind is None:
        return events.Event()
    message = getattr(event, kind)
    fields = {
        field.name: _CODECS_BY_FIELD_NAME.get(field.name, _IDENTITY_CODEC).read(
            getattr(message, field.name)
        )
        for field in message.DESCRIPTOR.fields
        if not field.has_presence or message.HasField(field.name)
    }
    event_class: type[events.Event] = getattr(events, message.DESCRIPTOR.name)
    return event_class(**fields)
