"""Protobuf wire-format primitives, for the few messages that the server sends with every step.

Protobuf merges concatenated messages, so a message is the concatenation of its encoded fields.
"""

import struct
from typing import Final

from google.protobuf.descriptor import Descriptor

type Encoded = bytes

_FIXED_64: Final = 1
_LENGTH_DELIMITED: Final = 2
_DURATION_SECONDS: Final = 1
_DURATION_NANOS: Final = 2
_BYTES: Final[list[bytes]] = [bytes([value]) for value in range(256)]


def map_field_numbers(message: Descriptor) -> dict[str, int]:
    return {field.name: field.number for field in message.fields}


def encode_bytes_field(field: int, value: bytes) -> Encoded:
    """Encode a length-delimited field: a message or a string."""
    return _encode_varint(field << 3 | _LENGTH_DELIMITED) + _encode_varint(len(value)) + value


def encode_varint_field(field: int, value: int | None) -> Encoded:
    """Encode an enum or a non-negative integer field. None leaves the field unset."""
    return b"" if value is None else _encode_varint(field << 3) + _encode_varint(value)


def encode_nonzero_field(field: int, value: int) -> Encoded:
    """Encode a non-negative integer field that has no presence, and so omits 0."""
    return encode_varint_field(field, value) if value else b""


def encode_double_field(field: int, value: float) -> Encoded:
    return _encode_varint(field << 3 | _FIXED_64) + struct.pack("<d", value)


def encode_duration_field(field: int, milliseconds: int) -> Encoded:
    """Encode a `Duration` field, clamped at zero."""
    clamped = max(0, milliseconds)
    seconds = encode_nonzero_field(_DURATION_SECONDS, clamped // 1000)
    return encode_bytes_field(
        field, seconds + encode_nonzero_field(_DURATION_NANOS, clamped % 1000 * 1_000_000)
    )


def encode_packed_field(field: int, values: list[int]) -> Encoded:
    """Encode a repeated enum or non-negative integer field."""
    packed = b"".join([_encode_varint(value) for value in values])
    return encode_bytes_field(field, packed) if values else b""


def encode_packed_signed_field(field: int, values: tuple[int, ...]) -> Encoded:
    """Encode a `repeated sint32` field, whose values are ZigZag-encoded."""
    return encode_packed_field(field, [2 * each if each >= 0 else -2 * each - 1 for each in values])


def _encode_varint(value: int) -> bytes:
    return (
        _BYTES[value] if value < 0x80 else _BYTES[value & 0x7F | 0x80] + _encode_varint(value >> 7)
    )
