"""Normalizes and validates players' names."""

import re
import unicodedata
from functools import cache
from typing import Final

from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.sql.name_keys import compute_name_key, compute_skeleton, compute_skeletons
from goldtower_i18n import LANGUAGES, load_catalogue

MAX_NAME_LENGTH: Final = 24
MAX_INPUT_LENGTH: Final = 200  # Checked before normalising, which is quadratic in a run of marks.
# Not printable to Python: joiners within emoji and scripts, a flag's tags, and the newest emoji.
_ALSO_ALLOWED: Final = re.compile(
    "(?<=[^\0-\x7f])[\u200c\u200d](?![!-\x7f])"
    "|(?<=\U0001f3f4)[\U000e0020-\U000e007f]+|[\U0001f300-\U0001faff]"
)
_CONFUSABLE_SCRIPTS: Final = ("CYRILLIC", "GREEK", "ARMENIAN", "CHEROKEE")


def normalize_name(raw_name: str, max_length: int = MAX_NAME_LENGTH) -> str:
    """Return the name in NFKC with single spaces, or "" if it has no visible character."""
    if len(raw_name := raw_name.strip()) > MAX_INPUT_LENGTH:
        raise _build_length_error(max_length)
    name = unicodedata.normalize("NFKC", raw_name).strip()
    if not _ALSO_ALLOWED.sub("", name).isprintable():
        raise RequestError(
            Reason.BAD_REQUEST,
            MessageTemplate(
                "name_control_characters", "a name cannot hold control or direction characters"
            ),
        )
    name = " ".join(name.split())
    if len(name) > max_length:
        raise _build_length_error(max_length)
    return name if compute_name_key(name) else ""


def check_not_reserved(name: str) -> None:
    """Reject a name that is confusable with the labels for guests, bots or deleted accounts."""
    unnumbered = re.sub(r"(?i)( [0-9a-f]{4}| ?[0-9]+)$", "", name.strip("[]()"))
    bracketed = re.findall(r"[^\w\s][\w\s]+(?=[^\w\s])", name)
    marks = [each[1:] for each in bracketed if unicodedata.category(each[0]) == "Ps"]
    if any(
        load_reserved_skeletons() & {*compute_skeletons(part)}
        for part in (name, unnumbered, *marks)
    ):
        raise RequestError(
            Reason.NAME_TAKEN, MessageTemplate("name_reserved", "that name is reserved")
        )


def check_single_script(name: str) -> None:
    """Reject a Latin word that contains a homoglyph from another script."""
    for word in re.findall(r"\w+", name):
        foreign = [
            each for each in word if unicodedata.name(each, "").startswith(_CONFUSABLE_SCRIPTS)
        ]
        if foreign and re.search("[A-Za-z]", word) and compute_skeleton("".join(foreign)).isascii():
            message = MessageTemplate(
                "name_mixed_scripts",
                "a name cannot mix Latin letters with others that look like them",
            )
            raise RequestError(Reason.BAD_REQUEST, message)


@cache
def load_reserved_skeletons() -> set[str]:
    names = []
    for language in LANGUAGES:
        words = load_catalogue(language, "terminal")
        names += [text for key, text in words.items() if key.startswith("bot.")]
        names += [words["you"], words["who.deleted"]]
        names += [words[mark].strip(" ()（）") for mark in ("guest_mark", "bot_mark")]
    return {key for name in names for key in compute_skeletons(name)}


def _build_length_error(max_length: int) -> RequestError:
    return RequestError(
        Reason.BAD_REQUEST,
        MessageTemplate(
            "name_too_long", "a name has at most {maximum} characters", maximum=max_length
        ),
    )
