"""Reading the leaderboard and the archive."""

from typing import Any, Final, Literal, NamedTuple

import sqlalchemy as sa

from goldtower_backend.lineup import Mode, Player, SeatKind
from goldtower_engine import Ending
from goldtower_game.ratings.rules import RatingLimit
from goldtower_game.sql import players
from goldtower_game.sql.archive import SeatSummary, Summary
from goldtower_game.sql.name_keys import compute_name_key
from goldtower_game.sql.players import DELETED_NAME, StoredPlayer
from goldtower_game.sql.schema import IS_PUBLIC_SEAT, IS_RATED_SEAT, MATCHES, PLAYERS, SEATS

_HEADS: Final = sa.select(*(column for column in MATCHES.c if column is not MATCHES.c.record))
_SEATS: Final = (
    sa.select(SEATS, PLAYERS.c.name.label("account_name"), PLAYERS.c.bot)
    .outerjoin(PLAYERS, PLAYERS.c.id == SEATS.c.player_id)
    .order_by(SEATS.c.seat)
)


class ArchivedMatch(NamedTuple):
    serial: int
    summary: Summary


def read_leaderboard(
    connection: sa.Connection, after: tuple[int, str] | None, count: int, bots: bool = False
) -> list[StoredPlayer]:
    """Return the next `count` players by rating, after the `(ladder, id)` in `after`."""
    query = PLAYERS.select().where(PLAYERS.c.ladder.is_not(None), ~PLAYERS.c.banned)
    query = query.where(PLAYERS.c.bot == sa.true() if bots else PLAYERS.c.bot.is_(None))
    if after:
        query = query.where(sa.tuple_(PLAYERS.c.ladder, PLAYERS.c.id) < after)
    best_first = query.order_by(PLAYERS.c.ladder.desc(), PLAYERS.c.id.desc())
    return players.select_players(connection, best_first.limit(count))


def list_history(
    connection: sa.Connection,
    player_id: str,
    before: int | None,
    count: int,
    only: Literal["public", "rated"] | None = None,
) -> list[ArchivedMatch]:
    query = _HEADS.join(SEATS).where(SEATS.c.player_id == player_id)
    if only:
        query = query.where(IS_RATED_SEAT if only == "rated" else IS_PUBLIC_SEAT)
    if before is not None:
        query = query.where(SEATS.c.match_serial < before)
    return _select_with_seats(connection, query.order_by(SEATS.c.match_serial.desc()).limit(count))


def list_opponents(
    connection: sa.Connection, player_id: str, match_count: int
) -> list[StoredPlayer]:
    """Return the rival accounts in the player's last `match_count` matches, latest first."""
    own = sa.select(SEATS.c.match_serial).where(SEATS.c.player_id == player_id)
    recent = own.order_by(SEATS.c.match_serial.desc()).limit(match_count)
    query = (
        PLAYERS.select()
        .join(SEATS, SEATS.c.player_id == PLAYERS.c.id)
        .where(SEATS.c.match_serial.in_(recent.correlate(None)), PLAYERS.c.id != player_id)
        .where(PLAYERS.c.name.is_not(None), ~PLAYERS.c.banned)
        .order_by(SEATS.c.match_serial.desc(), SEATS.c.seat)
    )
    return list(dict.fromkeys(players.select_players(connection, query)))


def find_accounts(connection: sa.Connection, text: str, count: int) -> list[StoredPlayer]:
    """Return the accounts whose id is `text` or whose name contains it, newest first."""
    named = PLAYERS.c.name_key.contains(compute_name_key(text), autoescape=True)
    query = PLAYERS.select().where(PLAYERS.c.name.is_not(None), named | (PLAYERS.c.id == text))
    newest = query.order_by(PLAYERS.c.registered_at.desc().nulls_last(), PLAYERS.c.id)
    return players.select_players(connection, newest.limit(count))


def find_guests(connection: sa.Connection, text: str, count: int) -> list[Player]:
    """Search the guests of archived matches, as `find_accounts` does accounts."""
    named = SEATS.c.name.icontains(text, autoescape=True) | (SEATS.c.player_id == text)
    query = (
        sa.select(SEATS.c.player_id, SEATS.c.name)
        .outerjoin(PLAYERS, PLAYERS.c.id == SEATS.c.player_id)
        .where(SEATS.c.player_id.is_not(None), PLAYERS.c.name.is_(None), named)
        .group_by(SEATS.c.player_id, SEATS.c.name)
        .order_by(sa.func.max(SEATS.c.match_serial).desc())
    )
    return [Player(*row) for row in connection.execute(query.limit(count))]


def read_summary(connection: sa.Connection, match_id: str) -> Summary | None:
    found = _select_with_seats(connection, _HEADS.where(MATCHES.c.id == match_id))
    return found[0].summary if found else None


def read_record(connection: sa.Connection, match_id: str) -> str:
    return str(connection.scalar(sa.select(MATCHES.c.record).where(MATCHES.c.id == match_id)))


def _select_with_seats(
    connection: sa.Connection, query: sa.Select[*tuple[Any, ...]]
) -> list[ArchivedMatch]:
    heads = connection.execute(query).all()
    seats: dict[int, list[SeatSummary]] = {head.serial: [] for head in heads}
    for row in connection.execute(_SEATS.where(SEATS.c.match_serial.in_(seats))):
        seats[row.match_serial].append(_decode_seat(row))
    return [
        ArchivedMatch(
            serial,
            Summary(id_, Mode(mode), Ending(ending), at, tuple(seats[serial]), *map(bool, choices)),
        )
        for serial, id_, mode, ending, at, *choices in heads
    ]


def _decode_seat(row: sa.Row[Any]) -> SeatSummary:
    if row.bot:
        kind = SeatKind.BOT_ACCOUNT
    elif row.player_id:
        kind = SeatKind.ACCOUNT if row.account_name else SeatKind.GUEST
    else:
        kind = SeatKind.DELETED if row.name == DELETED_NAME else SeatKind.BOT
    return SeatSummary(
        row.seat,
        row.player_id,
        row.account_name or row.name,
        row.place,
        row.score,
        row.resigned,
        kind,
        row.rating,
        row.rating_change,
        row.rating_limit and RatingLimit(row.rating_limit),
        bool(row.quit_early),
        row.new_wins or 0,
    )
