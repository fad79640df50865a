"""Swiss pairing and points."""

import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest

from benchmarks.tournament import SimulatedEvent, pair_in_order
from goldtower_game.tournaments.pairing import Pairing, Standing, pair_round
from goldtower_game.tournaments.points import compute_points


def build_initial_standings(count):
    return [Standing(f"p{number}") for number in range(count)]


def count_repeats(standings, tables):
    met = {each.player: each.met for each in standings}
    return sum(other in met[one] for table in tables for one, other in combinations(table, 2))


@pytest.mark.parametrize(
    ("players", "seats", "sizes", "byes"),
    [
        (0, 4, [], 0),
        (1, 4, [], 1),
        (2, 4, [2], 0),
        (5, 4, [3, 2], 0),
        (6, 4, [3, 3], 0),
        (9, 4, [3, 3, 3], 0),
        (10, 4, [4, 3, 3], 0),
        (4, 3, [2, 2], 0),
        (7, 3, [3, 2, 2], 0),
        (3, 2, [2], 1),
        (255, 2, [2] * 127, 1),
        (256, 3, [3] * 84 + [2, 2], 0),
    ],
)
def test_first_round_seats_in_order_at_balanced_tables(players, seats, sizes, byes):
    standings = build_initial_standings(players)
    pairing = pair_round(standings, seats)
    assert ([len(table) for table in pairing.tables], len(pairing.byes)) == (sizes, byes)
    seated = [player for table in (*pairing.tables, pairing.byes) for player in table]
    assert seated == [each.player for each in standings]


def test_similar_scores_are_paired_unless_they_have_met():
    standings = [
        Standing("a", 2, {"b": 1, "gone": 1}),
        Standing("b", 2, {"a": 1}),
        *(Standing(name, score) for name, score in zip("cdef", (1, 1, 0, 0), strict=True)),
    ]
    tables = pair_round(standings, 2).tables
    assert {table[0] for table in tables[:2]} == {"a", "b"}
    assert tables[2] == ("e", "f")


def test_bye_goes_to_the_lowest_player_without_one():
    standings = [Standing("a", 2), Standing("b", 1), Standing("c", 1, byes=1)]
    assert pair_round(standings, 2) == Pairing((("a", "c"),), ("b",))


def test_four_seat_tables_minimize_repeats():
    standings = SimulatedEvent(8, 4, 0).play(pair_round, 1).build_standings()
    assert count_repeats(standings, pair_round(standings, 4).tables) == 4


def test_duel_pairing_finds_the_only_new_rival_at_any_distance():
    standings = build_initial_standings(60)
    standings[0] = Standing("p0", met={f"p{number}": 1 for number in range(1, 59)})
    assert pair_round(standings, 2).tables[0] == ("p0", "p59")


def enumerate_pairings(players):
    if not players:
        yield []
    for rival in players[1:]:
        for rest in enumerate_pairings([each for each in players[1:] if each != rival]):
            yield [(players[0], rival), *rest]


@pytest.mark.parametrize("seed", range(10))
def test_duel_pairing_minimizes_repeats(seed):
    rng, names = Random(seed), list("abcdefgh")
    met = {name: {} for name in names}
    for one, other in rng.sample(list(combinations(names, 2)), 19):
        met[one][other] = met[other][one] = 1
    standings = [Standing(name, 8 - index, met[name]) for index, name in enumerate(names)]
    min_repeats = min(count_repeats(standings, tables) for tables in enumerate_pairings(names))
    assert count_repeats(standings, pair_round(standings, 2).tables) == min_repeats


@pytest.mark.parametrize(("seats", "players"), list(product((2, 3, 4), (3, 5, 7, 10, 13, 22))))
def test_every_player_is_seated_once_and_byes_and_short_tables_rotate(seats, players):
    def pair_and_check(standings, seats):
        pairing = pair_round(standings, seats)
        seated = Counter(player for table in (*pairing.tables, pairing.byes) for player in table)
        assert seated == Counter(each.player for each in standings)
        return pairing

    event = SimulatedEvent(players, seats, seed=1)
    for _ in range(8):
        standings = event.play(pair_and_check, 1).build_standings()
        for counts in ([e.byes for e in standings], [e.short_tables for e in standings]):
            assert max(counts) - min(counts) <= 1
    assert pair_round(standings, seats) == pair_round(standings, seats)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_pairing_has_fewer_repeats_than_naive_and_keeps_scores_close(seats):
    ours, plain = (
        SimulatedEvent(50, seats, seed=2).play(method, 5) for method in (pair_round, pair_in_order)
    )
    assert ours.repeats <= plain.repeats / 4
    assert sum(ours.gaps) / len(ours.gaps) < 0.3  # Seating at random gives 0.7 to 1.


def test_solvers_are_imported_lazily():
    code = "import sys, goldtower_game.tournaments.pairing; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_points_are_the_share_of_rivals_beaten():
    assert compute_points([2, 1]) == [0, 1]
    assert compute_points([1, 2, 3, 4]) == [1, Fraction(2, 3), Fraction(1, 3), 0]
    assert compute_points([1, 3, 1]) == [Fraction(3, 4), 0, Fraction(3, 4)]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_points_average_one_half_for_every_ranking(seats):
    for places in product(range(1, seats + 1), repeat=seats):
        assert sum(compute_points(places)) == Fraction(seats, 2)
