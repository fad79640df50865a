"""A bye never outranks a win, except in a tournament that an earlier release began."""

from itertools import combinations

import pytest

from goldtower_game.tournaments.model import Status, TieBreak
from goldtower_game.tournaments.serialization import (
    read_summary,
    read_tournament,
    write_summary,
    write_tournament,
)
from goldtower_game.tournaments.standings import compute_standings
from goldtower_game.tournaments.summary import summarize_tournament
from tests.game.tournaments.simulation import simulate_tournament
from tests.game.tournaments.test_model import (
    build_tournament,
    convert_to_format_1,
    index_standings,
    play_round,
)


def count_violations(tournament):
    """Count the pairs with equal points in which the one with more byes is not placed lower."""
    rows = [e for e in compute_standings(tournament) if e.entrant.status is not Status.DISQUALIFIED]
    return sum(
        one.units == other.units
        and one.byes != other.byes
        and (one.byes > other.byes or one.place == other.place)
        for one, other in combinations(rows, 2)
    )


def get_places(tournament):
    return {id_: row.place for id_, row in index_standings(tournament).items()}


def test_winner_is_placed_above_the_bye():
    tournament = build_tournament("abc", rounds=1)
    play_round(tournament, "ab", byes="c")
    assert get_places(tournament) == {"a": 1, "c": 2, "b": 3}


def test_bye_never_outranks_points_won_at_a_table():
    violation_counts = dict.fromkeys(TieBreak, 0)
    for seed in range(100):
        for tournament in simulate_tournament(seed, seats=2):
            for tournament.tie_break in TieBreak:
                violation_counts[tournament.tie_break] += count_violations(tournament)
    assert violation_counts[TieBreak.FEWEST_BYES] == 0
    assert violation_counts[TieBreak.RIVALS_POINTS] > 0  # The simulation can show the fault.


@pytest.mark.parametrize("rounds", [1, 2], ids=["finished", "running"])
def test_begun_format_1_tournament_keeps_its_places(rounds):
    tournament = build_tournament("abc", rounds)
    play_round(tournament, "ab", byes="c")
    stored = read_tournament(convert_to_format_1(write_tournament(tournament)))
    assert get_places(read_tournament(write_tournament(stored))) == {"c": 1, "a": 2, "b": 3}
    summary = convert_to_format_1(write_summary(summarize_tournament(tournament)))
    assert read_summary(summary).tie_break is TieBreak.RIVALS_POINTS


def test_unstarted_format_1_tournament_takes_the_current_tie_break():
    tournament = read_tournament(convert_to_format_1(write_tournament(build_tournament("abc"))))
    play_round(tournament, "ab", byes="c")
    assert get_places(read_tournament(write_tournament(tournament))) == {"a": 1, "c": 2, "b": 3}
