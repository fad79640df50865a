from collections import Counter
from random import Random

import pytest

from goldtower_backend.lineup import BotLevel, Player
from goldtower_backend.lobby import Ticket
from goldtower_matchmaker.ladder import pair_ladder, sample_bot_levels


def create_ticket(name, since=0, rating=1500):
    return Ticket(
        Player(name, name, guest=False, is_bot=True), since, bots_after=1500, rating=rating
    )


def test_bots_with_similar_ratings_are_paired():
    tickets = [create_ticket("a"), create_ticket("b")]
    assert pair_ladder(tickets, 2, now=2000) == [tickets]


def test_leftover_ticket_gets_own_table_after_timeout():
    tickets = [create_ticket("a", rating=1000), create_ticket("b", since=1000, rating=2000)]
    assert pair_ladder(tickets, 2, now=1000) == []
    assert pair_ladder(tickets, 2, now=2000) == [[tickets[0]]]


@pytest.mark.parametrize(
    ("rating", "expected_level"),
    [(900, "random"), (1200, "easy"), (1500, "normal"), (2400, "hard")],
)
def test_nearest_level_is_sampled_most_but_not_always(rating, expected_level):
    level_counts = Counter(sample_bot_levels([create_ticket("a", rating=rating)], 300, Random(1)))
    assert level_counts.most_common(1)[0][0] is BotLevel(expected_level)
    assert len(level_counts) > 1
