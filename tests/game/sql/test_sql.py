"""The same tests on SQLite and on PostgreSQL."""

import asyncio
from contextlib import suppress
from functools import partial

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from goldtower_backend.lineup import Mode, SeatKind
from goldtower_engine import Ending
from goldtower_game.ratings.rules import (
    DAY_MS,
    INITIAL_RATING,
    MAX_NEW_ACCOUNT_WINS,
    MAX_RATED_MEETINGS,
    RatingLimit,
)
from goldtower_game.sql import lookups, players
from goldtower_game.sql.archive import SeatSummary, Summary, insert_match
from goldtower_game.sql.database import POOL_SIZE, Database, DatabaseUnavailableError
from goldtower_game.sql.migrator import migrate_schema, needs_migration
from goldtower_game.sql.name_keys import ConfusableSkeletons, compute_name_key
from goldtower_game.sql.schema import METADATA, PLAYERS
from tests.support.commands import run_cli
from tests.support.proxy import Proxy
from tests.support.waiting import wait_until


@pytest.fixture
def database(empty_database_url):
    database = Database(empty_database_url)
    database.transact(True, migrate_schema)
    for name in "abc":
        database.transact(True, lambda sql, n=name: players.register(sql, n, n, "hash", "id"))
    yield database
    database.close()


def build_duel_summary(match_id, winner, loser, mode=Mode.RANKED, at=0):
    seats = (
        SeatSummary(0, winner, winner, 1, 0, False, SeatKind.ACCOUNT),
        SeatSummary(1, loser, loser, 2, 0, True, SeatKind.ACCOUNT),
    )
    return Summary(match_id, mode, Ending.RESIGNATION, at, seats)


async def read_rating_changes(database, player_id):
    history = await database.read(lookups.list_history, player_id, None, 100)
    seats = [seat for each in history[::-1] for seat in each.summary.seats]
    return [seat.rating_change for seat in seats if seat.player_id == player_id]


async def set_columns(database, player_id, **values):
    change = PLAYERS.update().where(PLAYERS.c.id == player_id).values(values)
    await database.write(lambda sql: sql.execute(change))


def diff_schema(connection):
    return compare_metadata(MigrationContext.configure(connection), METADATA)


async def test_concurrent_migrations_build_the_schema_once(empty_database_url, tmp_path):
    database = Database(empty_database_url)
    assert await database.read(needs_migration)
    command = partial(run_cli, tmp_path, "migrate", database_url=empty_database_url)
    runs = await asyncio.gather(*(asyncio.to_thread(command) for _ in range(3)))
    outputs = sorted(each.stdout + each.stderr for each in runs)
    assert outputs == ["The tables are migrated.\n", *["The tables are up to date.\n"] * 2]
    assert await database.read(diff_schema) == []
    database.close()


async def test_concurrent_duplicate_archiving_counts_each_match_once(database):
    matches = [
        build_duel_summary(f"m{n}", *pair)
        for n, pair in enumerate(["ab", "ca", "bc", "ba", "ac", "cb"])
    ]
    stored = await asyncio.gather(
        *(database.write(insert_match, each, "{}") for each in matches * 2)
    )
    assert stored.count(True) == len(matches)
    for name in "abc":
        account = await database.read(players.get_by_id, name)
        assert account.rated_matches == len(await read_rating_changes(database, name)) == 4
        assert account.skill.rating == INITIAL_RATING + sum(
            await read_rating_changes(database, name)
        )


async def test_only_ranked_matches_are_rated(database):
    await database.write(insert_match, build_duel_summary("m", "a", "b", Mode.CASUAL), "{}")
    assert await read_rating_changes(database, "a") == [None]
    assert await database.read(lookups.read_leaderboard, None, 10) == []


async def test_gain_from_one_rival_is_capped_per_day(database):
    await set_columns(database, "c", registered_at=None, rated_matches=5)
    for number in range(20):
        await database.write(insert_match, build_duel_summary(f"m{number}", "a", "b"), "{}")
    await database.write(insert_match, build_duel_summary("another rival", "a", "c"), "{}")
    await database.write(insert_match, build_duel_summary("next day", "a", "b", at=DAY_MS), "{}")
    gained = [change > 0 for change in await read_rating_changes(database, "a")]
    assert gained == [True] * MAX_RATED_MEETINGS + [False] * 15 + [True, True]
    assert (await database.read(players.get_by_id, "a")).rated_matches == gained.count(True)
    capped = await database.read(lookups.read_summary, "m19")
    assert {seat.rating_limit for seat in capped.seats} == {RatingLimit.SAME_RIVAL}


async def test_gain_from_new_accounts_is_capped_per_day_despite_deletion(database):
    for number, at in enumerate([0] * 8 + [DAY_MS]):
        await database.write(players.register, f"new {number}", "new", "hash", "id")
        await database.write(
            insert_match, build_duel_summary(f"m{number}", "a", f"new {number}", at=at), "{}"
        )
        await database.write(players.delete, f"new {number}", "request")
    gained = [change > 0 for change in await read_rating_changes(database, "a")]
    assert gained == [True] * MAX_NEW_ACCOUNT_WINS + [False] * 3 + [True]


async def test_legacy_confusable_names_are_kept_and_new_ones_rejected(database):
    for player_id, name in ("a", "Alice"), ("b", "\u0410lice"):
        unknown = dict.fromkeys(ConfusableSkeletons._fields)
        await set_columns(
            database, player_id, name=name, name_key=compute_name_key(name), **unknown
        )
    holder = await database.write(players.register, "twin", "Alic\u0435", "hash", "id")
    assert holder.id in "ab"
    assert (await database.read(players.get_by_name, compute_name_key("\u0410lice"))).id == "b"


async def test_settled_ratings_rank_above_provisional_ones(database):
    for number in range(10):
        await database.write(
            insert_match,
            build_duel_summary(f"m{number}", "c" if number else "a", "b", at=number * DAY_MS),
            "{}",
        )
    board = await database.read(lookups.read_leaderboard, None, 10)
    assert [(each.id, each.is_provisional) for each in board] == [
        ("b", False),
        ("c", True),
        ("a", True),
    ]


async def test_deleted_account_is_anonymized_in_matches_archived_later(database):
    await database.write(insert_match, build_duel_summary("before", "a", "b"), "{}")
    await database.write(players.delete, "a", "request")
    await database.write(insert_match, build_duel_summary("after", "a", "b"), "{}")
    history = await database.read(lookups.list_history, "b", None, 10)
    assert {(each.summary.seats[0].name, each.summary.seats[0].player_id) for each in history} == {
        (players.DELETED_NAME, None)
    }
    assert [each.id for each in await database.read(lookups.read_leaderboard, None, 10)] == ["b"]


async def test_stalled_connections_do_not_exhaust_the_thread_pool(postgres, monkeypatch):
    async def is_reachable():
        with suppress(DatabaseUnavailableError):
            return await database.read(lambda sql: sql.exec_driver_sql("SELECT 1").scalar())

    def sleep(sql):
        sql.exec_driver_sql("SELECT pg_sleep(0.2)")

    async with Proxy(postgres.port) as proxy:
        database = Database(
            postgres.create_database().replace(f":{postgres.port}/", f":{proxy.port}/")
        )
        while database.engine.pool.checkedin() < POOL_SIZE:
            await asyncio.gather(*(database.read(sleep) for _ in range(POOL_SIZE)))
        proxy.stall()
        monkeypatch.setattr("goldtower_game.sql.database.TIMEOUT_SECONDS", 0.5)
        assert (
            await asyncio.gather(*(is_reachable() for _ in range(POOL_SIZE))) == [None] * POOL_SIZE
        )
        await wait_until(is_reachable)
        monkeypatch.undo()
        proxy.cut()
        await wait_until(is_reachable)
        database.close()
