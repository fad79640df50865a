"""Parses and encodes `SocketFrame`s. A binary frame's payload is copied, and never parsed."""

from typing import Final

import orjson
from google.protobuf.message import DecodeError

from goldtower.v1.errors_pb2 import Refusal
from goldtower.v1.socket_pb2 import SocketFrame
from goldtower_encoding.wire import Encoded, encode_bytes_field, encode_varint_field
from goldtower_game.contract.errors import RequestError
from goldtower_game.transport.json_codec import format_json, parse_json

_JSON_MESSAGE_KEYS: Final = ("jsonMessage", "json_message")

type Payload = Encoded | dict[str, object]


class FrameError(Exception):
    """A client broke the envelope's rules. The message is the reason for closing its socket."""


def parse_binary_frame(data: bytes) -> tuple[SocketFrame, Payload]:
    """Return the frame, and its request if it has one."""
    try:
        frame = SocketFrame.FromString(data)
    except DecodeError:
        hint = ": send JSON in a text message" if data.startswith(b"{") else ""
        raise FrameError(f"the message is not a SocketFrame{hint}") from None
    if frame.HasField("json_message"):
        raise FrameError("a binary frame takes message, not json_message")
    return frame, frame.message


def parse_text_frame(data: bytes) -> tuple[SocketFrame, Payload]:
    """Return the frame, and its request if it has one."""
    payload: Payload = b""
    try:
        fields = orjson.loads(data)
        for key in _JSON_MESSAGE_KEYS:
            if isinstance(fields, dict) and isinstance(fields.get(key), dict):
                payload, fields[key] = fields[key], {}  # A `Struct` would round its integers.
        frame = parse_json(SocketFrame, fields)
    except (orjson.JSONDecodeError, RequestError) as error:
        detail = str(error).rpartition(" in JSON: ")[2]
        raise FrameError(f"not a SocketFrame in JSON: {detail}") from None
    if frame.HasField("message"):
        raise FrameError("a text frame takes jsonMessage, not message")
    return frame, payload


def encode_binary_message(call_id: int, message: Encoded) -> bytes:
    return encode_varint_field(SocketFrame.CALL_ID_FIELD_NUMBER, call_id) + encode_bytes_field(
        SocketFrame.MESSAGE_FIELD_NUMBER, message
    )


def encode_json_message(call_id: int, message: bytes) -> bytes:
    return b'{"callId":%d,"jsonMessage":%b}' % (call_id, message)


def encode_status(call_id: int, status: Refusal, is_json: bool) -> bytes:
    frame = SocketFrame(call_id=call_id, status=status)
    return format_json(frame) if is_json else frame.SerializeToString()
