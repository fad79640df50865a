"""The review of a recorded game: each seat's chances, its luck, and its costliest decisions."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from random import Random
from typing import Final

from goldtower_ai.review.decisions import (
    Mistake,
    RatedDecision,
    confirm_mistake,
    rate_decision,
    select_costliest_decisions,
)
from goldtower_ai.review.luck import compute_deal_luck, compute_move_luck
from goldtower_ai.review.positions import predict_chances, replay_moves
from goldtower_ai.search import Budget
from goldtower_engine import RandomChance, Record

__all__ = ["DEFAULT_BUDGET", "ChancePoint", "Mistake", "Review", "SeatReview", "review_game"]

DEFAULT_BUDGET: Final = Budget(0.3)  # Per searched decision.
MAX_REPORTED_MISTAKES: Final = 5  # Per seat.


@dataclass(frozen=True)
class ChancePoint:
    """Every seat's win probability, at the start of a turn or at the game's end."""

    index: int  # How many of the record's moves have been played.
    chances: tuple[float, ...]


@dataclass(frozen=True)
class SeatReview:
    """One seat's game in units of win probability: `start + luck + skill` equals `result`."""

    start: float  # The win probability before the deal.
    luck: float  # From the deal, the dice, the draws, the thefts and janken.
    skill: float  # The remainder, attributed to this seat's and its rivals' decisions.
    result: float  # Its share of the win, or its last win probability if the game is unfinished.
    choices: int  # The number of its decisions with more than one legal move.
    lost: float  # The total win probability lost in those decisions, as the network estimates.
    mistakes: tuple[Mistake, ...]  # The costliest first.


@dataclass(frozen=True)
class Review:
    points: tuple[ChancePoint, ...]
    seats: tuple[SeatReview, ...]


def review_game(
    record: Record,
    rng: Random,
    searched: Collection[int],
    budget: Budget = DEFAULT_BUDGET,
    on_progress: Callable[[float], object] = lambda share: None,
) -> Review:
    """Review a game, and report the mistakes of the `searched` seats. Raises `BadRecord`.

    `on_progress` is called with the completed fraction, many times per second.
    """
    chance, (first, played) = RandomChance(rng), replay_moves(record)
    seats, first_share = range(len(first.players)), 1 / (1 + len(searched))
    start, luck = compute_deal_luck(first, chance)
    points, rated = [ChancePoint(0, predict_chances(first))], list[RatedDecision]()
    for move in played:
        luck += compute_move_luck(move, chance)
        rated += filter(None, [rate_decision(move, chance)])
        if move.after.turn != move.before.turn or move.after.result:
            points.append(ChancePoint(move.number + 1, predict_chances(move.after)))
        on_progress(first_share * (move.number + 1) / len(played))

    own = [[each for each in rated if each.seat == seat] for seat in seats]
    suspects = [each for seat in searched for each in select_costliest_decisions(own[seat])]
    mistakes: list[list[Mistake]] = [[] for _ in seats]
    for done, suspect in enumerate(suspects, start=1):
        mistakes[suspect.seat] += filter(None, [confirm_mistake(suspect, rng, budget)])
        on_progress(first_share + (1 - first_share) * done / len(suspects))

    def build_seat_review(seat: int) -> SeatReview:
        result, sorted_mistakes = (
            points[-1].chances[seat],
            sorted(mistakes[seat], key=lambda each: -each.cost),
        )
        skill, lost = result - start[seat] - luck[seat], sum(each.loss for each in own[seat])
        return SeatReview(
            float(start[seat]),
            float(luck[seat]),
            float(skill),
            result,
            len(own[seat]),
            lost,
            tuple(sorted_mistakes[:MAX_REPORTED_MISTAKES]),
        )

    return Review(tuple(points), tuple(map(build_seat_review, seats)))
