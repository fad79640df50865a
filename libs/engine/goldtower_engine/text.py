"""Normalization of user input, and quoting of it for error messages."""

import re
import unicodedata
from enum import StrEnum
from typing import Final

from goldtower_engine.errors import Unreadable
from goldtower_engine.messages import MessageTemplate

MAX_QUOTE_LENGTH: Final = 60
# Word processors and Japanese keyboards produce these for "-", and NFKC does not map them to it.
_DASHES: Final = str.maketrans(dict.fromkeys("‐‑‒–—−ー_", "-"))
_PUNCTUATION: Final = " \t\r\n/.,;:!?<>()[]\"'`“”‘’。、「」『』【】"
# No language puts 30 marks on one letter: it is the limit of Unicode's stream-safe format.
_RUN_OF_MARKS: Final = re.compile(r"((?:[^\w\0-\x7f]|[ﾞﾟ]){30})")


def normalize_text(text: str) -> str:
    """Return `text` in NFKC, splitting long runs of combining marks: sorting them is quadratic."""
    if text.isascii():
        return text
    return "".join([unicodedata.normalize("NFKC", piece) for piece in _RUN_OF_MARKS.split(text)])


def fold_text(text: str) -> str:
    """Return `text` with letter case, character width and whitespace normalized."""
    return " ".join(normalize_text(text).lower().split())


def quote_text(text: str) -> str:
    """Return `text` as an escaped literal for an error message, cut to `MAX_QUOTE_LENGTH`."""
    return repr(text if len(text) <= MAX_QUOTE_LENGTH else text[:MAX_QUOTE_LENGTH] + "...")


def normalize_keyword(text: str) -> str:
    """Return `fold_text(text)` with every dash-like character replaced by a hyphen."""
    return fold_text(text).translate(_DASHES)


def extract_link_id(text: str) -> str:
    """Return a link's last path segment, or a bare id, without a sentence's punctuation."""
    return normalize_text(text).strip(_PUNCTUATION).rpartition("/")[2].strip()


def parse_enum[Word: StrEnum](enum_type: type[Word], text: str, noun: str) -> Word:
    try:
        return enum_type(normalize_keyword(text))
    except ValueError:
        message = MessageTemplate(
            "enum_invalid",
            "{text} is not {noun} ({words})",
            text=quote_text(text),
            noun=noun,
            words=", ".join(enum_type),
        )
        raise Unreadable(message) from None
