"""The rows of finished tournaments."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import sqlalchemy as sa

from goldtower_backend.lineup import Player
from goldtower_game.sql import players
from goldtower_game.sql.database import insert_if_new
from goldtower_game.sql.schema import ENTRANTS, PLAYERS, TOURNAMENTS


class ArchivedTournament(NamedTuple):
    contents: str
    players: dict[str, Player]  # As they are called today. A deleted account has no name.


class ArchivedSummary(NamedTuple):
    serial: int
    summary: str
    organiser: Player  # As they are called today. A deleted account has no name.
    status: str | None  # The viewer's, if they were an entrant.


def insert_tournament(
    connection: sa.Connection,
    tournament_id: str,
    organiser_id: str,
    *,
    listed: bool,
    contents: str,
    summary: str,
    names: Mapping[str, str],
    statuses: Mapping[str, str],
) -> None:
    """Store a tournament, unless it is stored already. `names` are by id, its organiser's too."""
    rows = PLAYERS.select().where(PLAYERS.c.id.in_(names)).order_by(PLAYERS.c.id).with_for_update()
    deleted = {each.id for each in players.select_players(connection, rows) if each.deleted}
    values = {"id": tournament_id, "organiser_id": organiser_id, "listed": listed}
    if serial := insert_if_new(
        connection, TOURNAMENTS, **values, contents=contents, summary=summary
    ):
        connection.execute(
            ENTRANTS.insert().values(tournament_serial=serial),
            [
                {
                    "player_id": id_,
                    "name": "" if id_ in deleted else name,
                    "status": statuses.get(id_),
                }
                for id_, name in names.items()
            ],
        )


def get_by_id(connection: sa.Connection, tournament_id: str) -> ArchivedTournament | None:
    found = connection.execute(
        TOURNAMENTS.select().where(TOURNAMENTS.c.id == tournament_id)
    ).first()
    if found is None:
        return None
    entries = ENTRANTS.c.tournament_serial == found.serial
    named = sa.select(ENTRANTS.c.player_id, ENTRANTS.c.name).where(entries)
    as_entered = {id_: Player(id_, name) for id_, name in connection.execute(named)}
    return ArchivedTournament(
        found.contents, as_entered | _read_current_players(connection, as_entered)
    )


def list_summaries(
    connection: sa.Connection, viewer_id: str, before: int | None, count: int
) -> list[ArchivedSummary]:
    """Return the viewer's own tournaments and the listed ones, newest first."""
    banned = sa.exists().where(PLAYERS.c.id == TOURNAMENTS.c.organiser_id, PLAYERS.c.banned)
    serials: set[int] = set()
    # Two queries, since no index serves an OR of their conditions.
    for serial, condition in (
        (ENTRANTS.c.tournament_serial, ENTRANTS.c.player_id == viewer_id),
        (TOURNAMENTS.c.serial, (TOURNAMENTS.c.listed == sa.true()) & ~banned),
    ):
        query = sa.select(serial).where(condition, sa.true() if before is None else serial < before)
        serials.update(connection.scalars(query.order_by(serial.desc()).limit(count)))
    organiser, viewer, columns = ENTRANTS.alias(), ENTRANTS.alias(), TOURNAMENTS.c
    rows = connection.execute(
        sa.select(columns.serial, columns.summary, columns.organiser_id)
        .add_columns(organiser.c.name, viewer.c.status)
        .join(organiser, _build_entry_condition(organiser, columns.organiser_id))
        .outerjoin(viewer, _build_entry_condition(viewer, viewer_id))
        .where(columns.serial.in_(sorted(serials)[-count:]))
        .order_by(columns.serial.desc())
    ).all()
    current = _read_current_players(connection, {row.organiser_id for row in rows})
    return [
        ArchivedSummary(serial, summary, current.get(id_) or Player(id_, name), status)
        for serial, summary, id_, name, status in rows
    ]


def _build_entry_condition(entrants: sa.FromClause, player_id: object) -> sa.ColumnElement[bool]:
    return (entrants.c.tournament_serial == TOURNAMENTS.c.serial) & (
        entrants.c.player_id == player_id
    )


def _read_current_players(connection: sa.Connection, ids: Collection[str]) -> dict[str, Player]:
    accounts = PLAYERS.select().where(PLAYERS.c.id.in_(ids), PLAYERS.c.name.is_not(None))
    return {each.id: each.player for each in players.select_players(connection, accounts)}
