"""Translate the command's messages into the language of the user's locale."""

import errno
import os
import re
from collections.abc import Iterable, Mapping
from typing import Final

from rich.cells import cell_len

from goldtower_engine import GameError, Item
from goldtower_i18n import LANGUAGES, load_catalogue, translate, translate_error

_LOCALE_VARIABLES: Final = ("LC_ALL", "LC_MESSAGES", "LANG")  # The first that is set decides.


def detect_language(environment: Mapping[str, str]) -> str:
    locale = next(filter(None, map(environment.get, _LOCALE_VARIABLES)), "")
    language = re.split("[-_.@]", locale)[0].lower()
    return language if language in LANGUAGES else "en"


LANGUAGE: Final = detect_language(os.environ)
_TEXTS: Final = load_catalogue(LANGUAGE, "terminal")


def tr(key: str, /, **parameters: object) -> str:
    return translate(_TEXTS, key, **parameters)


def join_list(parts: Iterable[str]) -> str:
    return tr("comma").join(parts)


def format_item_name(item: Item) -> str:
    return tr("term", typed=item, name=tr(f"item.{item}"))


def format_hand(cards: Iterable[object], items: Iterable[Item]) -> str:
    return " ".join([*map(str, cards), *map(format_item_name, items)])


def describe_error_reason(reason: str) -> str:
    return _TEXTS.get(f"refusal.{reason}") or tr("other_refusal")


def translate_error_message(message: str) -> str | None:
    """Return `message` in the user's language, or None if it has no translation."""
    return message if LANGUAGE == "en" else translate_error(LANGUAGE, message)


def describe_game_error(error: GameError) -> str:
    return translate_error_message(error.wording) or tr("other_refusal")


def describe_os_error(error: OSError) -> str:
    return translate_error_message(error.strerror or "") or errno.errorcode.get(
        error.errno or 0, "?"
    )


def pad_to_width(text: str, width: int) -> str:
    """Pad like `ljust`, but in terminal columns: a Japanese character takes two."""
    return text + " " * (width - cell_len(text))
