"""The running totals of each two players, which spare a scan of their histories."""

from typing import Any, NamedTuple

import sqlalchemy as sa

from goldtower_game.ratings.rules import MAX_RATED_MEETINGS
from goldtower_game.sql.database import insert_if_new
from goldtower_game.sql.schema import RIVALRIES


class HeadToHead(NamedTuple):
    wins: int
    losses: int
    draws: int


def read_head_to_head(connection: sa.Connection, player_id: str, rival_id: str) -> HeadToHead:
    row = connection.execute(_select_pair(player_id, rival_id)).first()
    if row is None:
        return HeadToHead(0, 0, 0)
    if row.player_id == player_id:
        return HeadToHead(row.wins, row.losses, row.draws)
    return HeadToHead(row.losses, row.wins, row.draws)


def count_meetings(connection: sa.Connection, player_id: str, rival_id: str, since: int) -> int:
    """Count their rated matches that ended after `since`, up to `MAX_RATED_MEETINGS`."""
    row = connection.execute(_select_pair(player_id, rival_id)).first()
    return sum(ended_at > since for ended_at in row.meeting_times) if row else 0


def add_result(connection: sa.Connection, places: dict[str, int], rated_at: int | None) -> None:
    """Add one match to the totals of the two players in `places`."""
    (player_id, place), (rival_id, rival_place) = sorted(places.items())
    pair = {"player_id": player_id, "rival_id": rival_id}
    insert_if_new(connection, RIVALRIES, **pair, wins=0, losses=0, draws=0, meeting_times=[])
    row = connection.execute(_select_pair(player_id, rival_id).with_for_update()).one()
    times = row.meeting_times if rated_at is None else sorted([*row.meeting_times, rated_at])
    totals = {
        "wins": row.wins + (place < rival_place),
        "losses": row.losses + (place > rival_place),
        "draws": row.draws + (place == rival_place),
        "meeting_times": times[-MAX_RATED_MEETINGS:],
    }
    connection.execute(RIVALRIES.update().filter_by(**pair), totals)


def _select_pair(*player_ids: str) -> sa.Select[*tuple[Any, ...]]:
    return RIVALRIES.select().filter_by(player_id=min(player_ids), rival_id=max(player_ids))
