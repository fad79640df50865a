"""Storing a finished match and moving its ratings, in one transaction keyed by the match."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Final

import sqlalchemy as sa

from goldtower_backend.lineup import BUILT_IN_RATINGS, BotLevel, MatchOptions, Mode, SeatKind
from goldtower_engine import Ending
from goldtower_game.ratings import rules as ratings
from goldtower_game.sql import players, rivalries
from goldtower_game.sql.database import insert_if_new
from goldtower_game.sql.players import DELETED_NAME, StoredPlayer
from goldtower_game.sql.schema import HAS_NEW_WINS, MATCHES, PLAYERS, SEATS

SETTLED_LADDER_OFFSET: Final = 1_000_000  # Lifts every settled rating above the provisional ones.


@dataclass(frozen=True)
class SeatSummary:
    seat: int
    player_id: str | None
    name: str
    place: int
    score: int
    resigned: bool
    kind: SeatKind  # Not stored: it follows from the player's row.
    rating: int | None = None
    rating_change: int | None = None
    rating_limit: ratings.RatingLimit | None = None
    quit_early: bool = False
    new_wins: int = 0
    level: BotLevel | None = None  # A built-in bot's. Not stored either.


@dataclass(frozen=True)
class Summary(MatchOptions):
    id: str
    mode: Mode
    ending: Ending
    ended_at: int
    seats: tuple[SeatSummary, ...]
    listed: bool = False
    rated: bool = False


def insert_match(connection: sa.Connection, summary: Summary, record: str) -> bool:
    """Store a match and update its ratings. Idempotent: return False if it is already stored."""
    ids = [seat.player_id for seat in summary.seats if seat.player_id]
    # Locked first and in one order, so that one player's matches are serialized.
    rows = PLAYERS.select().where(PLAYERS.c.id.in_(ids)).order_by(PLAYERS.c.id).with_for_update()
    stored = {player.id: player for player in players.select_players(connection, rows)}
    serial = insert_if_new(
        connection,
        MATCHES,
        id=summary.id,
        mode=summary.mode.value,
        ending=summary.ending.value,
        ended_at=summary.ended_at,
        record=record,
        listed=summary.listed,
        rated=summary.rated,
    )
    if serial is None:
        return False
    seats = _rate_seats(connection, summary, stored) if summary.is_rated else summary.seats
    deleted = {player.id for player in stored.values() if player.deleted}
    anonymous = {"player_id": None, "name": DELETED_NAME}
    rated_at = summary.ended_at if summary.is_rated else None
    connection.execute(
        SEATS.insert(),
        [
            {
                "match_serial": serial,
                "public": summary.is_public,
                "rated_at": rated_at,
                "seat": seat.seat,
                "player_id": seat.player_id,
                "name": seat.name,
                "place": seat.place,
                "score": seat.score,
                "resigned": seat.resigned,
                "rating": seat.rating,
                "rating_change": seat.rating_change,
                "rating_limit": seat.rating_limit,
                "quit_early": seat.quit_early,
                "new_wins": seat.new_wins,
                **(anonymous if seat.player_id in deleted else {}),
            }
            for seat in seats
        ],
    )
    named = {each.player_id: each for each in seats if each.player_id}
    for pair in combinations(sorted(named.keys() - deleted), 2):  # Sorted, against deadlocks.
        has_quit = any(named[each].quit_early for each in pair)
        places = {each: named[each].place for each in pair}
        rivalries.add_result(connection, places, None if has_quit else rated_at)
    return True


def _rate_seats(
    connection: sa.Connection, summary: Summary, stored: dict[str, StoredPlayer]
) -> tuple[SeatSummary, ...]:
    table = [_load_entrant(connection, summary, seat, stored) for seat in summary.seats]
    seats = []
    for seat, entrant, outcome in zip(summary.seats, table, ratings.rate_table(table), strict=True):
        if outcome.counted and entrant.id in stored and not stored[entrant.id].deleted:
            _store_skill(connection, stored[entrant.id], outcome.skill)
        rated = replace(
            seat,
            rating=outcome.skill.rating,
            rating_change=outcome.skill.rating - entrant.skill.rating,
            rating_limit=outcome.limit,
            new_wins=outcome.new_wins,
        )
        seats.append(rated)
    return tuple(seats)


def _load_entrant(
    connection: sa.Connection, summary: Summary, seat: SeatSummary, stored: dict[str, StoredPlayer]
) -> ratings.Entrant:
    if seat.level:
        skill = ratings.Skill.from_fixed_rating(BUILT_IN_RATINGS[seat.level])
        return ratings.Entrant("", skill, seat.place, is_built_in=True)
    player_id, since = seat.player_id or "", summary.ended_at - ratings.DAY_MS
    player = stored.get(player_id)
    if player is None:  # The database was restored from before the account was made.
        return ratings.Entrant(player_id, ratings.Skill(), seat.place, seat.quit_early, is_new=True)
    meetings = {
        rival.player_id: rivalries.count_meetings(connection, player_id, rival.player_id, since)
        for rival in summary.seats
        if rival.player_id and rival is not seat
    }
    new_wins = sa.select(sa.func.sum(SEATS.c.new_wins)).where(
        SEATS.c.player_id == player_id, SEATS.c.rated_at > since, HAS_NEW_WINS
    )
    is_young = player.registered_at is not None and player.registered_at > since
    return ratings.Entrant(
        player_id,
        player.skill,
        seat.place,
        seat.quit_early,
        is_new=is_young or player.rated_matches < ratings.NEW_ACCOUNT_MATCH_COUNT,
        meetings=Counter(meetings),
        new_wins=connection.scalar(new_wins) or 0,
        is_bot=bool(player.bot),
    )


def _store_skill(connection: sa.Connection, before: StoredPlayer, skill: ratings.Skill) -> None:
    after = replace(before, rated_matches=before.rated_matches + 1)
    ladder = skill.rating + (0 if after.is_provisional else SETTLED_LADDER_OFFSET)
    connection.execute(
        PLAYERS.update()
        .where(PLAYERS.c.id == before.id)
        .values(mu=skill.mu, sigma=skill.sigma, rated_matches=after.rated_matches, ladder=ladder)
    )
