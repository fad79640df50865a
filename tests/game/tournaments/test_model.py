import csv
import json

import pytest

from goldtower_backend.lineup import Clock, Player
from goldtower_engine import HouseRules
from goldtower_game.tournaments.export import escape_cell, export_standings
from goldtower_game.tournaments.model import (
    CancelReason,
    Quit,
    Status,
    TableResult,
    Tournament,
    TournamentOptions,
)
from goldtower_game.tournaments.pairing import Pairing
from goldtower_game.tournaments.reader import Snapshot
from goldtower_game.tournaments.serialization import read_tournament, write_tournament
from goldtower_game.tournaments.standings import compute_standings

ORGANISER = Player("organiser", "Organiser", guest=False)


def build_tournament(ids, rounds=3):
    options = TournamentOptions(
        "Cup", 4, rounds, Clock(30_000, 0), HouseRules(), False, False, True
    )
    tournament = Tournament("id", ORGANISER, options, starts_at=0, lapses_at=1000, now=1)
    for player_id in ids:
        tournament.join(Player(player_id, player_id.upper()))
    return tournament


def play_round(tournament, *tables, byes="", quits=None):
    """Play one round. Each of `tables` lists its player ids in finishing order."""
    tournament.begin_round(Pairing(tuple(map(tuple, tables)), tuple(byes)), busy=[])
    for table in tournament.playing:
        places = {each: place for place, each in enumerate(table.player_ids, start=1)}
        table_quits = {each: how for each, how in (quits or {}).items() if each in places}
        tournament.apply_table_result(table.match_id, TableResult(table_quits, places))
    tournament.advance(break_ms=10)


def convert_to_format_1(text):
    stored = json.loads(text) | {"format": 1}
    del stored["tie_break"], stored["cancel_reason"]
    return json.dumps(stored)


def index_standings(tournament):
    return {line.entrant.player.id: line for line in compute_standings(tournament)}


def test_ties_are_broken_by_rivals_points():
    tournament = build_tournament("abcd")
    play_round(tournament, "ab", "cd")
    play_round(tournament, "ac", "db")
    assert [
        (each.points, each.rivals_points, each.place) for each in compute_standings(tournament)
    ] == [
        (2, 1, 1),
        (1, 3, 2),
        (1, 1, 3),
        (0, 3, 4),
    ]
    assert [*index_standings(tournament)] == [*"acdb"]


def test_remaining_ties_are_broken_by_wins_or_share_a_place():
    tournament = build_tournament("abc")
    play_round(tournament, "abc")
    play_round(tournament, "cba")
    assert {
        id_: (line.points, line.place) for id_, line in index_standings(tournament).items()
    } == {
        "a": (1, 1),
        "c": (1, 1),
        "b": (1, 3),
    }


def test_bye_gives_a_point_and_counts_as_an_equal_rival():
    tournament = build_tournament("abc")
    play_round(tournament, "ab", byes="c")
    line = index_standings(tournament)["c"]
    assert (line.points, line.rivals_points, line.wins, line.byes) == (1, 1, 0, 1)


def test_no_show_scores_nothing():
    tournament = build_tournament("abcd")
    play_round(tournament, "abcd", quits={"b": Quit.DROPPED, "c": Quit.NO_SHOW, "d": Quit.RESIGNED})
    assert [index_standings(tournament)[each].points for each in "abcd"] == [1, 2 / 3, 0, 0]
    assert [each.id for each in tournament.active] == ["a", "d"]


def test_rejoined_no_show_is_not_withdrawn_again_by_the_same_table():
    tournament = build_tournament("abc")
    tournament.begin_round(Pairing((tuple("abc"),), ()), busy=[])
    (table,) = tournament.playing
    tournament.apply_table_result(table.match_id, TableResult({"c": Quit.NO_SHOW}, None))
    assert tournament.entrants["c"].status is Status.WITHDRAWN
    tournament.join(Player("c", "C"))
    tournament.apply_table_result(
        table.match_id, TableResult({"c": Quit.NO_SHOW}, {"a": 1, "b": 2, "c": 3})
    )
    assert tournament.entrants["c"].status is Status.ACTIVE


def test_only_the_first_table_result_counts():
    tournament = build_tournament("ab")
    play_round(tournament, "ab")
    tournament.apply_table_result(tournament.rounds[0].tables[0].match_id, TableResult({}, {}))
    assert [line.points for line in compute_standings(tournament)] == [1, 0]


def test_banned_leader_is_placed_last():
    tournament = build_tournament("abc")
    play_round(tournament, "abc")
    tournament.remove_entrant("a", Status.DISQUALIFIED)
    assert [*index_standings(tournament)] == [*"bca"]


def test_next_round_is_due_after_the_break():
    tournament = build_tournament("ab")
    play_round(tournament, "ab")
    assert (tournament.next_round_at, tournament.is_round_due) == (11, False)
    tournament.now = 11
    assert tournament.is_round_due


def test_tournament_ends_without_a_countdown_once_one_entrant_is_left():
    tournament = build_tournament("ab")
    play_round(tournament, "ab")
    tournament.withdraw("b")
    tournament.advance(break_ms=10)
    assert (tournament.finished, tournament.next_round_at) == (True, 0)
    assert tournament.cancel_reason is CancelReason.TOO_FEW_ENTRANTS


def test_scheduled_tournament_waits_for_entrants_until_its_start():
    tournament = build_tournament("a")
    tournament.starts_at = 5
    for tournament.now, expected in ((4, None), (5, CancelReason.TOO_FEW_ENTRANTS)):
        tournament.advance(break_ms=10)
        assert tournament.cancel_reason is expected


def test_first_cancel_reason_is_kept():
    tournament = build_tournament("ab")
    tournament.begin_round(Pairing((tuple("ab"),), ()), busy=[])
    tournament.cancel(ORGANISER)
    tournament.apply_table_result(tournament.playing[0].match_id, TableResult({}, {}))
    tournament.withdraw("b")
    tournament.advance(break_ms=10)
    assert read_tournament(write_tournament(tournament)).cancel_reason is CancelReason.BY_ORGANISER


def test_cancelling_in_the_last_round_changes_nothing():
    tournament = build_tournament("ab", rounds=1)
    tournament.begin_round(Pairing((tuple("ab"),), ()), busy=[])
    tournament.cancel(ORGANISER)
    assert not tournament.cancelled


def test_tournament_serialization_round_trips():
    tournament = build_tournament("abc")
    tournament.join(Player("d", "D", guest=False, is_bot=True))
    play_round(tournament, "abc", byes="d", quits={"c": Quit.NO_SHOW})
    tournament.now, tournament.lineups = 0, []
    assert read_tournament(write_tournament(tournament)) == tournament


@pytest.mark.parametrize(
    "name",
    ["=1+1", "+1", "-1", "@SUM(A1)", "007", "1e5", "3/4", "(1)", "$5", "Mar 1", "TRUE", "'a"],
)
def test_spreadsheet_unsafe_name_is_escaped(name):
    assert escape_cell(name) == f"'{name}"


@pytest.mark.parametrize("name", ["Aoi", "塔の主", "🎲", "Mary", "Trueman", "a=1"])
def test_ordinary_name_is_not_escaped(name):
    assert escape_cell(name) == name


def test_csv_has_a_row_per_entrant_and_a_column_per_round():
    tournament = build_tournament("ab")
    play_round(tournament, "ab")
    tournament.join(Player("c", '=塔,"c"'))
    play_round(tournament, "cab")
    text = export_standings(Snapshot("", tournament, compute_standings(tournament)))
    assert text.startswith("\ufeff")
    assert [row[:5] + row[7:] for row in csv.reader(text[1:].splitlines())] == [
        ["place", "name", "kind", "status", "points", "round_1", "round_2"],
        ["1", "A", "guest", "active", "1.5", "1.0", "0.5"],
        ["2", '\'=塔,"c"', "guest", "active", "1.0", "", "1.0"],
        ["3", "B", "guest", "active", "0.0", "0.0", "0.0"],
    ]
