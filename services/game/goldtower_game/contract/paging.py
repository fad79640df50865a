"""Keyset pagination. A cursor identifies the last entry sent, so insertions cause no repeats."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import quote_text
from goldtower_game.contract.errors import Reason, RequestError

DEFAULT_PAGE_SIZE: Final = 20
MAX_PAGE_SIZE: Final = 100


@dataclass(frozen=True)
class Paged[T]:
    entries: list[T]
    next_cursor: str


@dataclass(frozen=True)
class Page:
    size: int
    cursor: str

    def __post_init__(self) -> None:
        if not 1 <= self.size <= MAX_PAGE_SIZE:
            message = MessageTemplate(
                "page_size_range",
                "page.size must be between 1 and {maximum}, got {value}",
                value=self.size,
                maximum=MAX_PAGE_SIZE,
            )
            raise RequestError(Reason.BAD_REQUEST, message)

    @property
    def fetch_count(self) -> int:
        """The page size plus one, to detect whether another page follows."""
        return self.size + 1

    def parse_cursor(self, pattern: str) -> tuple[str, ...] | None:
        """Return the cursor's groups under `pattern`, or None on the first page."""
        if not self.cursor:
            return None
        if found := re.fullmatch(pattern, self.cursor):
            return found.groups()
        raise build_cursor_error(self.cursor)

    def parse_numeric_cursor(self) -> int | None:
        """Return the cursor as an integer, or None on the first page."""
        parts = self.parse_cursor(r"([0-9]{1,15})")
        return int(parts[0]) if parts else None

    def truncate[T](self, fetched: list[T], cursor_after: Callable[[T], object]) -> Paged[T]:
        entries = fetched[: self.size]
        return Paged(entries, str(cursor_after(entries[-1])) if len(fetched) > self.size else "")


def build_cursor_error(cursor: str) -> RequestError:
    message = MessageTemplate(
        "cursor_invalid",
        "cursor must be empty or come from an earlier reply of this call, got {value}",
        value=quote_text(cursor),
    )
    return RequestError(Reason.BAD_REQUEST, message)
