"""Measures the review's calibration on held-out games. The last output line is JSON."""

import argparse
import json
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from random import Random
from statistics import fmean, stdev
from typing import Final, NamedTuple

from goldtower_ai.arena import Contest, count_usable_cores
from goldtower_ai.review import Review, review_game
from goldtower_engine import HouseRules, Record

LEVELS: Final = ("random", "easy", "normal", "hard")
THINK_SECONDS: Final = 0.001  # `hard` then plays by its network, with almost no search.
BIN_COUNT: Final = 10
# Each table, and its share of the games. The first bot's luck is the one that is averaged.
TABLES: Final = {
    ("hard", "hard"): 1,
    ("hard", "normal"): 2,
    ("normal", "normal"): 2,
    ("hard", "normal", "normal"): 2,
    ("hard", "hard", "hard", "hard"): 1,
    ("normal", "normal", "normal", "normal"): 2,
    ("hard", "normal", "easy", "random"): 2,
}


class ReviewedGame(NamedTuple):
    table: tuple[str, ...]
    deal: int
    first: int  # The seat of the table's first bot.
    names: list[str]  # By seat.
    review: Review


def play_and_review(table: tuple[str, ...], seed: int, number: int) -> ReviewedGame:
    outcome = Contest(table, HouseRules(), seed, THINK_SECONDS, keeps_records=True).play(number)
    record = Record.parse(outcome.record)
    reviewed = review_game(record, Random(f"{seed} {number}"), searched=[])
    return ReviewedGame(table, outcome.deal, -number % len(table), record.extras["names"], reviewed)


def compute_calibration_bins(games: list[ReviewedGame]) -> list[tuple[int, float, float]]:
    """Return (sample count, mean predicted probability, observed win rate) for each bin."""
    bins = defaultdict(list)
    for game in games:
        *before, end = game.review.points
        for point in before:
            for predicted, won in zip(point.chances, end.chances, strict=True):
                bins[min(int(predicted * BIN_COUNT), BIN_COUNT - 1)].append((predicted, won))
    return [
        (len(pairs), fmean(predicted for predicted, _ in pairs), fmean(won for _, won in pairs))
        for _, pairs in sorted(bins.items())
    ]


def compute_calibration_error(games: list[ReviewedGame]) -> float:
    """Return the mean absolute error over the bins, unweighted by their sample counts."""
    return fmean(abs(predicted - won) for _, predicted, won in compute_calibration_bins(games))


def summarize_first_bot_metric(games: list[ReviewedGame], metric: str) -> tuple[float, float]:
    """Return the mean and standard error of `metric` for the first bot, clustered by deal."""
    deals = defaultdict(list)
    for game in games:
        deals[game.table, game.deal].append(getattr(game.review.seats[game.first], metric))
    means = [*map(fmean, deals.values())]
    return fmean(means), stdev(means) / len(means) ** 0.5


def compute_loss_per_decision(games: list[ReviewedGame], level: str) -> float:
    seats = [
        seat
        for game in games
        for name, seat in zip(game.names, game.review.seats, strict=True)
        if name == level and {*game.table} == {*LEVELS}
    ]
    return sum(seat.lost for seat in seats) / sum(seat.choices for seat in seats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1296)
    parser.add_argument("--seed", type=int, default=9001)
    options = parser.parse_args()
    each = options.games // sum(TABLES.values())
    jobs = [
        (table, options.seed + index, number)
        for index, (table, share) in enumerate(TABLES.items())
        for number in range(each * share)
    ]
    with ProcessPoolExecutor(count_usable_cores()) as pool:
        games = list(pool.map(play_and_review, *zip(*jobs, strict=True), chunksize=4))

    print("chances  stated     won")
    for count, predicted, won in compute_calibration_bins(games):
        print(f"{count:7} {predicted:7.3f} {won:7.3f}")
    print(f"\n{'table':30} games  calibration  first bot's luck  and skill")
    for table in TABLES:
        own = [game for game in games if game.table == table]
        luck, skill = (
            "{:+.3f} ± {:.3f}".format(*summarize_first_bot_metric(own, name))
            for name in ("luck", "skill")
        )
        print(
            f"{' '.join(table):30} {len(own):5} {compute_calibration_error(own):12.3f}"
            f"  {luck}    {skill}"
        )
    lost = [compute_loss_per_decision(games, level) for level in LEVELS]
    print("\nlost for each decision:", *(f"{a} {b:.4f}" for a, b in zip(LEVELS, lost, strict=True)))
    luck_of_all, error = summarize_first_bot_metric(games, "luck")
    print(f"the first bots' luck: {luck_of_all:+.4f} ± {error:.4f}")
    results = {
        "calibration_error": round(compute_calibration_error(games), 4),
        "mean_luck": round(luck_of_all, 4),
        "ranks_levels": all(worse > better for worse, better in pairwise(lost)),
    }
    print(json.dumps(results))


if __name__ == "__main__":
    main()
