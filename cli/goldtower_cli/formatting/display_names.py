"""Format player names, with a marker of the player's kind that no chosen name can spoof.

An account's name is plain, a guest's or a bot account's has a suffix, and a server-assigned name is
in brackets. Every marker ends in a bracket, so a chosen name that also does is quoted.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from itertools import count
from typing import Final

from rich.cells import cell_len, set_cell_size

from goldtower_cli.runtime.failure import ISOLATE, POP_ISOLATE, sanitize_text
from goldtower_cli.runtime.localization import tr
from goldtower_engine.text import fold_text
from goldtower_game.sql.name_keys import compute_skeletons

GUEST_MARKER: Final = tr("guest_mark")
BOT_MARKER: Final = tr("bot_mark")
DELETED_NAME: Final = "Deleted player"

_INVISIBLE_LETTERS: Final = "\u115f\u1160\u3164\uffa0"  # Unicode letters that render as blank.
_KIND_MARKER_PATTERN: Final = f"{re.escape(GUEST_MARKER)}|{re.escape(BOT_MARKER)}"
_MARKER_SUFFIX: Final = re.compile(
    rf'{POP_ISOLATE}?["\]]?(?: \(\d+\))?(?:{_KIND_MARKER_PATTERN})?$'
)


class PlayerKind(StrEnum):
    """The kind of player in a seat. The values are those used in records."""

    ACCOUNT = "account"
    GUEST = "guest"
    BOT = "bot"
    BOT_ACCOUNT = "bot_account"
    DELETED = "deleted"


def format_name(name: str, kind: PlayerKind, number: int | None = None) -> str:
    """Return the display name. `number` disambiguates it from a confusable name."""
    name = _normalize_name(name)
    display_name = _isolate_rtl(_translate_name(name, kind))
    if kind in (PlayerKind.BOT, PlayerKind.DELETED):
        display_name = f"[{display_name}]"
    elif _has_marker_like_suffix(name) or fold_text(name) == tr("event.you"):  # Could spoof "you".
        display_name = f'"{display_name}"'
    marker = {PlayerKind.GUEST: GUEST_MARKER, PlayerKind.BOT_ACCOUNT: BOT_MARKER}.get(kind, "")
    return display_name + (f" ({number})" if number else "") + marker


def format_title(name: str) -> str:
    """Return the display name of something other than a player, such as a tournament."""
    return _isolate_rtl(_normalize_name(name))


def format_table_names(seats: Iterable[tuple[str, PlayerKind]]) -> list[str]:
    """Return the display names for one table. Confusable names are numbered."""
    entries = [(name, kind, {*compute_skeletons(format_name(name, kind))}) for name, kind in seats]
    names, numbers = [], count(1)
    skeleton_counts = Counter(skeleton for *_, skeletons in entries for skeleton in skeletons)
    for name, kind, skeletons in entries:
        is_confusable = any(skeleton_counts[skeleton] > 1 for skeleton in skeletons)
        names.append(format_name(name, kind, next(numbers) if is_confusable else None))
    return names


def fit_name(display_name: str, width: int) -> str:
    """Pad or truncate `display_name` to `width` columns, keeping its markers."""
    name = _MARKER_SUFFIX.sub("", display_name, count=1)
    markers = display_name[len(name) :]
    available_width = max(1, width - cell_len(markers))
    if cell_len(name) > available_width:
        name = set_cell_size(name, available_width - 1) + tr("board.ellipsis")
    return set_cell_size(name + markers, width)


def _normalize_name(name: str) -> str:
    return sanitize_text(re.sub(f"[{ISOLATE}{POP_ISOLATE}]", "\ufffd", " ".join(name.split())))


def _translate_name(name: str, kind: PlayerKind) -> str:
    """Translate a server-assigned English name, such as "Hard bot 2"."""
    if kind is PlayerKind.DELETED:
        return tr("who.deleted")
    if kind is PlayerKind.BOT and (
        bot := re.fullmatch(r"(?i)(random|easy|normal|hard) bot( \d)?", name)
    ):
        return tr(f"bot.{fold_text(bot[1])}") + (bot[2] or "")
    if kind is PlayerKind.GUEST and (guest := re.fullmatch("Guest ([0-9a-f]{4})", name)):
        return tr("who.unnamed_guest", code=guest[1])
    return name


def _isolate_rtl(name: str) -> str:
    """Wrap a right-to-left name in bidi isolates, so it cannot reorder the surrounding text."""
    is_rtl = any(unicodedata.bidirectional(char) in ("R", "AL", "AN") for char in name)
    return f"{ISOLATE}{name}{POP_ISOLATE}" if is_rtl else name


def _has_marker_like_suffix(name: str) -> bool:
    """Return whether a closing bracket or a quote follows the last letter or digit of `name`."""
    for char in reversed(name):
        if char == '"' or unicodedata.category(char) in ("Pe", "Pf"):
            return True
        if char.isalnum() and char not in _INVISIBLE_LETTERS:
            break
    return False
