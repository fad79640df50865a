"""Queries whose cost must not grow with the archive, and the migration that bounds them."""

import itertools
from dataclasses import replace
from random import Random

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from goldtower_backend.lineup import Mode, SeatKind
from goldtower_cli.stack.data_directory import build_sqlite_url
from goldtower_engine import Ending
from goldtower_game.sql import lookups, migrator, players, rivalries, tournaments
from goldtower_game.sql.archive import SeatSummary, Summary, insert_match
from goldtower_game.sql.database import Database
from goldtower_game.sql.schema import ENTRANTS, MATCHES, PLAYERS, RIVALRIES, SEATS, TOURNAMENTS
from goldtower_game.tournaments.model import TieBreak
from goldtower_game.tournaments.serialization import read_summary, write_summary, write_tournament
from goldtower_game.tournaments.summary import summarize_tournament
from tests.game.sql.test_sql import build_duel_summary
from tests.game.tournaments.test_model import build_tournament, convert_to_format_1, play_round

SERIALS = itertools.count()
QUERIES = {
    "rating": lambda sql: insert_match(
        sql, build_duel_summary(f"m{next(SERIALS)}", "a", "b"), "{}"
    ),
    "head to head": lambda sql: rivalries.read_head_to_head(sql, "a", "b"),
    "public history": lambda sql: lookups.list_history(sql, "c", None, 5, "public"),
    "rated history": lambda sql: lookups.list_history(sql, "c", None, 5, "rated"),
    "recent opponents": lambda sql: lookups.list_opponents(sql, "a", 5),
    "leaderboard": lambda sql: lookups.read_leaderboard(sql, None, 5),
    "bots' leaderboard": lambda sql: lookups.read_leaderboard(sql, None, 5, bots=True),
    "finished tournaments": lambda sql: tournaments.list_summaries(sql, "a", None, 5),
    "listed tournaments": lambda sql: tournaments.list_summaries(sql, "", None, 5),
}


@pytest.fixture
def connection(tmp_path):
    database = Database(build_sqlite_url(tmp_path / "current"))
    with database.engine.execution_options(writes=True).begin() as connection:
        migrator.migrate_schema(connection)
        for name in "abcD":
            players.register(connection, name, name, "hash", "id")
        yield connection
    database.close()


def archive_tournament(connection, tournament):
    tournaments.insert_tournament(
        connection,
        f"t{next(SERIALS)}",
        tournament.organiser.id,
        listed=False,
        contents=write_tournament(tournament),
        summary=write_summary(summarize_tournament(tournament)),
        names=dict.fromkeys([tournament.organiser.id, *tournament.entrants], "name"),
        statuses={id_: each.status.value for id_, each in tournament.entrants.items()},
    )


def grow_archive(connection, count):
    for _ in range(count):
        player_id = f"player {next(SERIALS)}"
        players.register(connection, player_id, player_id, "hash", "id")
        connection.execute(PLAYERS.update().filter_by(id=player_id), {"ladder": 1})
        insert_match(connection, build_duel_summary(f"m{next(SERIALS)}", "a", "b"), "{}")
        insert_match(connection, build_duel_summary(f"m{next(SERIALS)}", "c", "b", Mode.ROOM), "{}")
        archive_tournament(connection, build_tournament("ab"))


def count_instructions(connection, query):
    """Count the steps of SQLite's virtual machine, which is exact where timing is not."""
    counter, driver = itertools.count(), connection.connection.driver_connection
    driver.set_progress_handler(lambda: next(counter) < 0, 1)
    query(connection)
    driver.set_progress_handler(None, 1)
    return next(counter)


def test_query_cost_does_not_grow_with_the_archive(connection):
    grow_archive(connection, 10)
    small = {name: count_instructions(connection, query) for name, query in QUERIES.items()}
    grow_archive(connection, 50)
    large = {name: count_instructions(connection, query) for name, query in QUERIES.items()}
    assert {name: large[name] for name in QUERIES if large[name] > 1.1 * small[name]} == {}


def test_head_to_head_is_symmetric_and_is_erased_with_an_account(connection):
    for index, pair in enumerate(["ab", "ab", "ba"]):
        insert_match(connection, build_duel_summary(f"m{index}", *pair, Mode.CASUAL), "{}")
    assert rivalries.read_head_to_head(connection, "a", "b") == (2, 1, 0)
    assert rivalries.read_head_to_head(connection, "b", "a") == (1, 2, 0)
    players.delete(connection, "b", "request")
    insert_match(connection, build_duel_summary("late", "a", "b"), "{}")
    assert not connection.execute(RIVALRIES.select()).all()


def archive_random_matches(connection, rng):
    for index in range(60):
        seats = tuple(
            SeatSummary(seat, name, name, rng.randint(1, 2), 0, False, SeatKind.ACCOUNT)
            for seat, name in enumerate(rng.sample("abcD", rng.randint(2, 4)))
        )
        seats = (replace(seats[0], quit_early=rng.random() < 0.2), *seats[1:])
        mode, listed, rated = rng.choice([*Mode]), rng.random() < 0.2, rng.random() < 0.2
        summary = Summary(f"m{index}", mode, Ending.GOAL, rng.randrange(999), seats, listed, rated)
        insert_match(connection, summary, "{}")


def read_derived_rows(connection):
    rows = [
        {*map(repr, connection.execute(each.select()))} for each in (SEATS, RIVALRIES, ENTRANTS)
    ]
    return rows, [*map(read_summary, connection.scalars(sa.select(TOURNAMENTS.c.summary)))]


def test_migration_derives_what_archiving_stores(connection, empty_database_url):
    archive_random_matches(connection, Random(1))
    tournament = build_tournament("abc", rounds=2)
    play_round(tournament, "abc")
    tournament.withdraw("b")
    play_round(tournament, "ac")
    tournament.tie_break = TieBreak.RIVALS_POINTS  # Revision 0008 has only format 1.
    archive_tournament(connection, tournament)

    earlier = Database(empty_database_url)
    with earlier.engine.execution_options(writes=True).begin() as migrated:
        config = Config(attributes={"connection": migrated})
        config.set_main_option("script_location", "goldtower_game.sql:migrations")
        command.upgrade(config, "0008")
        for table in (MATCHES, SEATS, TOURNAMENTS, ENTRANTS):
            target = sa.Table(table.name, sa.MetaData(), autoload_with=migrated)
            rows = connection.execute(sa.select(*(table.c[each.name] for each in target.c)))
            migrated.execute(target.insert(), [*map(dict, rows.mappings())])
        contents = convert_to_format_1(write_tournament(tournament))
        migrated.execute(TOURNAMENTS.update().values(contents=contents))
        migrator.migrate_schema(migrated)
        assert read_derived_rows(migrated) == read_derived_rows(connection)
    earlier.close()
