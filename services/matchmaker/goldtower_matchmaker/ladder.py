"""Pairing for the bot accounts' ladder. Pure: the time and the RNG are arguments."""

from collections.abc import Sequence
from random import Random
from statistics import mean
from typing import Final

from goldtower_backend.lineup import BUILT_IN_RATINGS, BotLevel
from goldtower_backend.lobby import Ticket
from goldtower_matchmaker.ranked import pair_by_rating

WEIGHT_HALVING_POINTS: Final = (
    100  # A level's weight halves for each this many points of rating gap.
)


def pair_ladder(tickets: Sequence[Ticket], seats: int, now: int) -> list[list[Ticket]]:
    """Pair by rating, then give each leftover ticket older than `bots_after` its own table."""
    tables = pair_by_rating(tickets, seats, now)
    seated = {ticket.player.id for table in tables for ticket in table}
    unseated = [ticket for ticket in tickets if ticket.player.id not in seated]
    return tables + [[ticket] for ticket in unseated if now - ticket.since >= ticket.bots_after]


def sample_bot_levels(table: Sequence[Ticket], count: int, rng: Random) -> tuple[BotLevel, ...]:
    """Sample `count` bot levels near the table's rating: an even match is the most informative."""
    rating = mean(ticket.rating for ticket in table)
    weights = [
        0.5 ** (abs(each - rating) / WEIGHT_HALVING_POINTS) for each in BUILT_IN_RATINGS.values()
    ]
    return tuple(rng.choices([*BUILT_IN_RATINGS], weights, k=count))
