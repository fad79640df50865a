"""The message catalogues of the browser, the terminal and notices, in each language.

A language is a directory of TOML files. A message names its parameters, as in "{name} rolled.", and
a key that ends in `_one` is the form for a `count` of 1. Errors are written in English in the code,
each with a stable id by which `errors.toml` is keyed.
"""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Final

__all__ = ["LANGUAGES", "build_public_catalogue", "load_catalogue", "translate", "translate_error"]

LANGUAGES: Final = ("en", "ja")
_PUBLIC_PAGE_TABLES: Final = ("element.", "phase.", "verb.", "terrain_does.")


@cache
def load_catalogue(language: str, part: str) -> Mapping[str, str]:
    """Return the shared messages and those of one `part`: "page", "terminal" or "notices"."""
    tables = (_read_toml(language, name) for name in ("game", part))
    return {key: text for table in tables for key, text in _flatten_table(table)}


def build_public_catalogue(language: str) -> dict[str, object]:
    """Return the catalogue for third-party clients, in the stable format of docs/clients/api.md."""
    page = load_catalogue(language, "page")
    texts = dict(_flatten_table(_read_toml(language, "game")))
    texts |= {key: text for key, text in page.items() if key.startswith(_PUBLIC_PAGE_TABLES)}
    by_id, by_text = _load_error_translations(language)
    return {
        "format": 1,
        "language": language,
        "texts": texts,
        "errors": by_text,
        "errors_by_id": by_id,
    }


def translate(texts: Mapping[str, str], key: str, /, **parameters: object) -> str:
    singular = texts.get(f"{key}_one") if parameters.get("count") == 1 else None
    return (singular or texts[key]).format_map(parameters)


def translate_error(language: str, message: str) -> str | None:
    """Return `message` in a `language` other than English, or None if it has no translation.

    It is looked up by its `id`, or else by its English text. Its parameters are translated too.
    """
    by_id, by_text = _load_error_translations(language)
    text = by_id.get(getattr(message, "id", "")) or by_text.get(
        getattr(message, "template", message)
    )
    parameters: dict[str, object] = getattr(message, "parameters", {})
    translated = {
        name: translate_error(language, value) or value if isinstance(value, str) else value
        for name, value in parameters.items()
    }
    with suppress(KeyError):  # A server of another version may send other parameters.
        return text and text.format_map(translated)
    return None


@cache
def _load_error_translations(language: str) -> tuple[dict[str, str], dict[str, str]]:
    """Return the translations by message id, and by English text or game term."""
    if language == "en":
        return {}, {}
    game, errors = _read_toml(language, "game"), _read_toml(language, "errors")
    templates = _read_toml("en", "errors")["messages"]
    by_text = {templates[message_id]: text for message_id, text in errors["messages"].items()}
    terms = game["item"] | game["meld"] | game["terrain"]
    return errors["messages"], terms | errors["phrases"] | by_text


def _read_toml(language: str, name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / language / f"{name}.toml").read_text("utf-8"))


def _flatten_table(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten_table(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
