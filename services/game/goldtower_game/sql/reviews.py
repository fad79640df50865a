"""The rows of reviews. A review names no player."""

from typing import Final

import sqlalchemy as sa

from goldtower_backend.formats import UnsupportedFormatError
from goldtower_game.sql.database import insert_if_new
from goldtower_game.sql.schema import REVIEWS

FORMAT: Final = 1


def get_by_match(connection: sa.Connection, match_id: str) -> bytes | None:
    row = connection.execute(REVIEWS.select().where(REVIEWS.c.match_id == match_id)).first()
    if row and row.format > FORMAT:
        raise UnsupportedFormatError
    return bytes(row.contents) if row else None


def add(connection: sa.Connection, match_id: str, contents: bytes) -> bytes:
    """Store a review, unless the match has one. Return the stored review."""
    insert_if_new(connection, REVIEWS, match_id=match_id, format=FORMAT, contents=contents)
    stored = get_by_match(connection, match_id)
    assert stored is not None
    return stored


def replace_contents(connection: sa.Connection, match_id: str, contents: bytes) -> None:
    connection.execute(
        REVIEWS.update().where(REVIEWS.c.match_id == match_id).values(contents=contents)
    )
