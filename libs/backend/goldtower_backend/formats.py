"""Decodes stored JSON, which carries a format number."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import orjson

from goldtower_engine import BadRecord, IllegalMove


class CorruptDataError(Exception):
    """Stored data is unreadable by any version. It has no message, which could leak a card."""


class UnsupportedFormatError(Exception):
    """A later version stored the data. It must be left unchanged for that version's replicas."""


@contextmanager
def decode_versioned_json(
    text: bytes | str, max_format: int, format_key: str | int = "format"
) -> Iterator[Any]:
    """Yield the parsed JSON, and translate the block's decoding errors.

    An unknown enum value, such as a mode or an item, raises `UnsupportedFormatError`.
    """
    try:
        stored = orjson.loads(text)
        if stored[format_key] > max_format:
            raise UnsupportedFormatError
        yield stored
    except orjson.JSONDecodeError, LookupError, TypeError, IllegalMove:
        raise CorruptDataError from None
    except BadRecord as error:
        raise UnsupportedFormatError if error.has_unknown_value else CorruptDataError from None
    except ValueError:
        raise UnsupportedFormatError from None
