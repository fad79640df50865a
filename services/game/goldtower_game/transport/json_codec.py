"""Converts between protobuf's JSON form and the binary form that the handlers use."""

from typing import Any, Final

import orjson
from google.protobuf import json_format
from google.protobuf.message import Message

from goldtower_backend.event_loop import run_cpu_bound
from goldtower_encoding.wire import Encoded
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import Reason, RequestError

MAX_INLINE_BYTES: Final = 32 * 1024  # A larger message would hold up the event loop.
MAX_DETAIL_LENGTH: Final = 200


def parse_json[M: Message](message_type: type[M], document: object) -> M:
    """Parse `document`, as JSON bytes or already decoded. An unknown field is an error."""
    try:
        fields = orjson.loads(document) if isinstance(document, bytes) else document
        if not isinstance(fields, dict):
            raise TypeError("expected an object")
        return json_format.ParseDict(fields, message_type())
    except Exception as error:  # `ParseDict` lets several built-in exceptions through.
        message = MessageTemplate(
            "request_json_malformed",
            "the request is not a valid {kind} in JSON: {detail}",
            kind=message_type.DESCRIPTOR.name,
            detail=str(error).partition("\n")[0][:MAX_DETAIL_LENGTH],
        )
        raise RequestError(Reason.BAD_REQUEST, message) from None


async def convert_to_json(message_type: type[Message], encoded: Encoded) -> bytes:
    if len(encoded) > MAX_INLINE_BYTES:
        return await run_cpu_bound(format_json, message_type.FromString(encoded))
    return format_json(message_type.FromString(encoded))


def format_json(message: Any) -> bytes:
    return orjson.dumps(json_format.MessageToDict(message))
