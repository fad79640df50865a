import random
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldtower_backend.lineup import Player
from goldtower_backend.lobby import Ticket
from goldtower_matchmaker.ranked import WINDOW_SIZE, pair_by_rating

NOW = 1_000_000
SEATS = st.integers(2, 4)
seeded = settings(derandomize=True, deadline=None, max_examples=200)
every_size = pytest.mark.parametrize("seats", [2, 3, 4])


def create_ticket(name, rating=1500, waited=1.0, last_match=""):
    return Ticket(
        Player(name, ""), NOW - round(waited * 1000), rating=rating, last_match=last_match
    )


def parse_queue(text, waited=1.0):
    """Parse tickets like "a1:1500 a2:1500 b:1540". The same letter means the same last match."""
    entries = [word.split(":") for word in text.split()]
    return [
        create_ticket(name, int(rating), waited, last_match=name[0]) for name, rating in entries
    ]


def pair_names(tickets, seats=2):
    return {
        " ".join(sorted(each.player.id for each in table))
        for table in pair_by_rating(tickets, seats, NOW)
    }


def build_queue_strategy(max_size, waits=(-5, 90), matches=("", "a", "b", "c"), min_size=0):
    ratings = st.just(1500) | st.integers(1450, 1550) | st.integers(800, 2400)
    rows = st.tuples(ratings, st.floats(*waits), st.sampled_from(matches))
    return st.lists(rows, min_size=min_size, max_size=max_size).map(
        lambda rows: [create_ticket(str(number), *row) for number, row in enumerate(rows)]
    )


def enumerate_assignments(tickets, seats):
    """Yield every assignment of any subset of `tickets` to full tables."""
    if len(tickets) < seats:
        yield []
        return
    first, *rest = tickets
    yield from enumerate_assignments(rest, seats)
    for others in combinations(rest, seats - 1):
        for assignment in enumerate_assignments(
            [each for each in rest if each not in others], seats
        ):
            yield [[first, *others], *assignment]


def compute_wait_bonus(rating, seconds):
    return 15 * min(1 + ((rating - 1500) / 200) ** 2, 5) * seconds ** (1 / 3)


def compute_gain(table):
    """Return the table's gain as docs/contributors/algorithms.md defines it."""
    rematch = sum(
        compute_wait_bonus(one.rating, 5) / (len(table) - 1)
        for one, other in permutations(table, 2)
        if one.last_match and one.last_match == other.last_match
    )
    waiting = sum(compute_wait_bonus(each.rating, (NOW - each.since) / 1000) for each in table)
    net = waiting - compute_total_spread([table]) - rematch
    return net / 10 if rematch and net > 0 else net


def compute_total_gain(assignment):
    return sum(compute_gain(table) for table in assignment)


def compute_total_spread(assignment):
    ratings = [[each.rating for each in table] for table in assignment]
    return sum(max(table) - min(table) for table in ratings)


def count_rematches(tickets, seats):
    assignment = pair_by_rating(tickets, seats, NOW)
    assert len(assignment) == len(tickets) // seats
    return sum(
        one.last_match == other.last_match
        for table in assignment
        for one, other in combinations(table, 2)
    )


def test_closest_ratings_are_paired():
    assert pair_names(parse_queue("a:1500 b:1600 c:1505 d:1610")) == {"a c", "b d"}


def test_the_closest_pair_is_split_when_that_seats_everyone():
    assert pair_names(parse_queue("a:1480 b:1499 c:1501 d:1520", waited=3)) == {"a b", "c d"}


@every_size
def test_equal_ratings_are_seated_in_first_pass(seats):
    assert pair_names([create_ticket(str(number), waited=0.25) for number in range(seats)], seats)


def test_the_allowed_spread_widens_with_waiting():
    assert not pair_names(parse_queue("a:1470 b:1530", waited=5))
    assert pair_names(parse_queue("a:1470 b:1530", waited=10))


def test_rare_rating_accepts_wider_spread():
    assert not pair_names(parse_queue("a:1450 b:1550", waited=5))
    assert pair_names(parse_queue("a:1750 b:1850", waited=5))


def test_newest_ticket_waits_when_ratings_are_equal():
    assert pair_names(
        [create_ticket("a", waited=1), create_ticket("b", waited=3), create_ticket("c", waited=2)]
    ) == {"b c"}


def test_future_ticket_is_not_seated_with_overdue_ticket():
    assert not pair_names([create_ticket("a", waited=100), create_ticket("b", waited=-0.001)])


def test_after_a_minute_the_oldest_is_seated_at_any_spread():
    others = [create_ticket("b", 1500), create_ticket("c", 1501)]
    assert pair_names([create_ticket("a", 3000, waited=59.999), *others]) == {"b c"}
    assert pair_names([create_ticket("a", 3000, waited=60), *others]) == {"a c"}


@every_size
@pytest.mark.parametrize("rating", [1500, 1900])
def test_equally_rated_recent_opponents_rematch_after_five_seconds(seats, rating):
    text = " ".join(f"a{number}:{rating}" for number in range(seats))
    assert not pair_names(parse_queue(text, waited=4.999), seats)
    assert pair_names(parse_queue(text, waited=5.001), seats)


@pytest.mark.parametrize("waited", [1, 10, 100])
@pytest.mark.parametrize(
    ("text", "seats"),
    [
        ("a1:1500 a2:1500 b1:1500 b2:1500", 2),
        ("a1:1500 a2:1501 b1:1510 b2:1511", 2),
        ("a1:1500 a2:1501 b:1510 c:1511", 2),
        ("a1:1500 a2:1501 a3:1502 a4:1503 b1:1504 b2:1505 b3:1506 b4:1507", 2),
        ("a1:1500 a2:1501 b1:1502 b2:1503 c1:1504 c2:1505", 3),
        ("a1:1500 a2:1501 b1:1502 b2:1503 c1:1504 c2:1505 d1:1506 d2:1507", 4),
    ],
)
def test_recent_opponents_are_seated_at_different_tables(text, seats, waited):
    assert count_rematches(parse_queue(text, waited), seats) == 0


def test_four_equally_rated_tables_are_regrouped_without_rematches():
    text = " ".join(f"{match}{number}:1500" for match in "abcd" for number in range(4))
    assert count_rematches(parse_queue(text), seats=4) == 0


@pytest.mark.parametrize("waited", [10, 30, 100])
def test_new_opponent_with_small_rating_gap_is_preferred_to_rematch(waited):
    assert count_rematches(parse_queue("a1:1500 a2:1500 b:1560", waited), seats=2) == 0


def test_only_two_queued_players_rematch_after_five_seconds():
    pair = "a1:1400 a2:1600"
    assert [pair_names(parse_queue(pair, waited)) for waited in (4, 5)] == [set(), {"a1 a2"}]


def test_a_rematch_is_preferred_to_a_mismatch():
    assert pair_names(parse_queue("a1:1500 a2:1500 b:1900", waited=10)) == {"a1 a2"}


@seeded
@given(build_queue_strategy(25), SEATS)
def test_tables_are_full_and_seat_an_eligible_ticket_at_most_once(tickets, seats):
    assignment = pair_by_rating(tickets, seats, NOW)
    seated = [each for table in assignment for each in table]
    assert all(len(table) == seats for table in assignment)
    assert len(set(seated)) == len(seated)
    assert all(each in tickets and each.since <= NOW for each in seated)


@seeded
@given(build_queue_strategy(25), SEATS, st.integers(0, 99))
def test_pairing_is_independent_of_ticket_order(tickets, seats, seed):
    shuffled = random.Random(seed).sample(tickets, len(tickets))
    assert pair_by_rating(iter(shuffled), seats, NOW) == pair_by_rating(tickets, seats, NOW)


@seeded
@given(
    build_queue_strategy(25, waits=(0, 90), min_size=3),
    SEATS,
    st.integers(0, 4000),
    st.sampled_from("az"),
)
def test_an_overdue_oldest_ticket_is_seated_whenever_a_table_can_be_filled(
    tickets, seats, rating, last_match
):
    oldest = create_ticket("oldest", rating, waited=91, last_match=last_match)
    assert any(oldest in table for table in pair_by_rating([*tickets, oldest], seats, NOW))


@seeded
@given(build_queue_strategy(8, waits=(0, 59), matches=[""]), SEATS)
def test_gain_is_optimal_among_contiguous_tables(tickets, seats):
    line = sorted(tickets, key=lambda each: (each.rating, each.since, each.player.id))
    neighbours = [line[first : first + seats] for first in range(len(line))]
    best = max(
        compute_total_gain(assignment)
        for assignment in enumerate_assignments(line, seats)
        if all(table in neighbours for table in assignment)
    )
    assert compute_total_gain(pair_by_rating(tickets, seats, NOW)) == pytest.approx(best)


@seeded
@given(build_queue_strategy(WINDOW_SIZE - 2, waits=(0, 59)), SEATS)
def test_gain_is_globally_optimal_near_rematch(tickets, seats):
    tickets = [*tickets, *parse_queue("z1:2401 z2:2402", waited=10)]
    best = max(
        compute_total_gain(assignment) for assignment in enumerate_assignments(tickets, seats)
    )
    assert compute_total_gain(pair_by_rating(tickets, seats, NOW)) == pytest.approx(best)


@seeded
@given(build_queue_strategy(8, waits=(0, 90), matches=[""]), SEATS)
def test_seated_players_have_minimal_total_spread(tickets, seats):
    chosen = pair_by_rating(tickets, seats, NOW)
    seated = [each for table in chosen for each in table]
    assert compute_total_spread(chosen) == min(
        compute_total_spread(assignment)
        for assignment in enumerate_assignments(seated, seats)
        if len(assignment) == len(chosen)
    )
