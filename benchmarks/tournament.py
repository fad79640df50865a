"""Compares Swiss pairing with seating in standings order, in simulated events.

The last line is JSON:

repeats_vs_naive  Repeat meetings, ours over the naive seating's, in five-round events of 32 players
                  or more; the worst of the three table sizes.
second_byes       Byes given to a player while another had had none, in all events.
cost_at_10x       CPU time of pairing a fifth round of 250 players, over that of 25; the worst of
                  the three table sizes.
"""

import json
import math
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, islice
from random import Random
from statistics import fmean
from typing import Final

from goldtower_game.tournaments.pairing import Pairing, Standing, compute_table_sizes, pair_round
from goldtower_game.tournaments.points import compute_points

type Method = Callable[[Sequence[Standing], int], Pairing]

SEATS: Final = (2, 3, 4)
PLAYERS: Final = (5, 6, 7, 8, 10, 13, 16, 25, 32, 33, 50, 64, 101, 128, 250, 256)
ROUNDS: Final = 5
LARGE_EVENT_PLAYERS: Final = 32
LUCK_SD: Final = 2.0  # The standard deviation of a match's noise; that of skill is 1.
TIMED_RUNS: Final = 5
TARGETS: Final = {"repeats_vs_naive": 0.25, "second_byes": 0, "cost_at_10x": 150}


def pair_in_order(standings: Sequence[Standing], seats: int) -> Pairing:
    """Seat players in standings order, at tables of the same sizes as ours."""
    players = (each.player for each in standings)
    groups = [tuple(islice(players, size)) for size in compute_table_sizes(len(standings), seats)]
    return Pairing(
        tuple(group for group in groups if len(group) > 1),
        tuple(group[0] for group in groups if len(group) == 1),
    )


def pair_at_random(standings: Sequence[Standing], seats: int) -> Pairing:
    """Seat players at random: the baseline for the points gap without Swiss pairing."""
    return pair_in_order(Random(repr(standings)).sample(standings, len(standings)), seats)


@dataclass
class Entrant:
    name: str
    skill: float
    points: Fraction = Fraction(0)
    met: Counter[str] = field(default_factory=Counter)
    byes: int = 0
    short_tables: int = 0


class SimulatedEvent:
    """A simulated event, and a tally of how its rounds were paired."""

    def __init__(self, players: int, seats: int, seed: int) -> None:
        self.seats = seats
        self.rng = Random(f"{players} {seats} {seed}")
        names = [f"p{number}" for number in range(players)]
        self.entrants = {name: Entrant(name, self.rng.gauss()) for name in names}
        self.repeats = self.second_byes = 0
        self.gaps: list[float] = []  # Each table's maximum points minus its minimum.

    def build_standings(self) -> list[Standing]:
        return [
            Standing(each.name, float(each.points), dict(each.met), each.byes, each.short_tables)
            for each in sorted(self.entrants.values(), key=lambda each: -each.points)
        ]

    def play(self, method: Method, rounds: int) -> SimulatedEvent:
        for _ in range(rounds):
            pairing = method(self.build_standings(), self.seats)
            for name in pairing.byes:
                someone_has_none = any(not each.byes for each in self.entrants.values())
                self.second_byes += someone_has_none and self.entrants[name].byes > 0
                self.entrants[name].byes += 1
                self.entrants[name].points += 1
            largest = max(map(len, pairing.tables))
            for table in pairing.tables:
                self._play_table([self.entrants[name] for name in table], len(table) < largest)
        return self

    def _play_table(self, table: list[Entrant], short: bool) -> None:
        before = [each.points for each in table]
        self.gaps.append(float(max(before) - min(before)))
        for one, other in combinations(table, 2):
            self.repeats += one.met[other.name] > 0
            one.met[other.name] += 1
            other.met[one.name] += 1
        scores = [self.rng.gauss(each.skill, LUCK_SD) for each in table]
        places = [1 + sum(other > score for other in scores) for score in scores]
        for each, won in zip(table, compute_points(places), strict=True):
            each.points += won
            each.short_tables += short


def compare_methods(players: int, seats: int) -> tuple[list[SimulatedEvent], list[SimulatedEvent]]:
    """Simulate each method at one size, print a row, and return the Swiss and naive events."""
    seeds = range(max(2, min(20, 400 // players)))
    ours, plain, shuffled = (
        [SimulatedEvent(players, seats, seed).play(method, ROUNDS) for seed in seeds]
        for method in (pair_round, pair_in_order, pair_at_random)
    )
    repeats = "".join(f"{fmean(each.repeats for each in events):7.1f}" for events in (ours, plain))
    gaps = "".join(
        f"{fmean(gap for each in events for gap in each.gaps):7.2f}"
        for events in (ours, plain, shuffled)
    )
    shorts = [[each.short_tables for each in event.entrants.values()] for event in ours]
    uneven = max(max(each) - min(each) for each in shorts)
    print(f"{seats:5}{players:8}{len(seeds):7}  {repeats}  {gaps}{uneven:14}")
    return ours, plain


def measure_cost_at_10x(seats: int) -> float:
    fields = [
        SimulatedEvent(size, seats, 0).play(pair_round, ROUNDS - 1).build_standings()
        for size in (25, 250)
    ]
    best = [math.inf, math.inf]
    for _ in range(TIMED_RUNS):
        for index, standings in enumerate(fields):
            start = time.process_time()
            pair_round(standings, seats)
            best[index] = min(best[index], time.process_time() - start)
    small, large = best
    print(f"{seats:5}{small * 1e3:9.1f}{large * 1e3:9.1f}{large / small:7.1f}")
    return large / small


def main() -> None:
    print(f"{'':22}{'repeats':>14}  {'gap at a table':>21}{'short tables:':>14}")
    print("seats players events     ours  naive     ours  naive random  most - least")
    ratios, second_byes = {}, 0
    for seats in SEATS:
        repeats = naive_repeats = 0
        for players in PLAYERS:
            ours, plain = compare_methods(players, seats)
            second_byes += sum(each.second_byes for each in ours)
            if players >= LARGE_EVENT_PLAYERS:
                repeats += sum(each.repeats for each in ours)
                naive_repeats += sum(each.repeats for each in plain)
        ratios[seats] = repeats / naive_repeats
    print(f"\nRepeats over the naive seating's, from {LARGE_EVENT_PLAYERS} players:")
    print(", ".join(f"{ratio:.3f} at {seats} seats" for seats, ratio in ratios.items()))
    print("\nseats   25, ms  250, ms  ratio")
    results = {
        "repeats_vs_naive": round(max(ratios.values()), 3),
        "second_byes": second_byes,
        "cost_at_10x": round(max(map(measure_cost_at_10x, SEATS)), 1),
    }
    missed = [name for name, limit in TARGETS.items() if results[name] > limit]
    print(f"\nMISSED: {', '.join(missed)}." if missed else "\nEvery target is met.")
    print(json.dumps(results))
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
