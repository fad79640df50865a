"""Compares ranked pairing with first-come-first-served and with a greedy widening window.

The last line is JSON:

spread_vs_greedy        Mean rating spread of a table, ours over greedy's at the same median wait;
                        the geometric mean of the six scenarios. Greedy's window is the best found
                        that keeps its p95 wait within ours.
spread_vs_plain_greedy  The same, against a window whose initial width is 0.
cost_at_10x             CPU time of a pass over 100,000 tickets, over that of 10,000; the worst of
                        four kinds of queue.
"""

import json
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean, geometric_mean
from typing import Final

from goldtower_backend.lineup import Player
from goldtower_backend.lobby import Ticket
from goldtower_matchmaker.casual import pair_by_arrival
from goldtower_matchmaker.ranked import OVERDUE_MS, pair_by_rating

type Pairing = Callable[[Sequence[Ticket], int, int], list[list[Ticket]]]

SPREAD_TARGET: Final = 0.8
COST_TARGET: Final = 15

SEED: Final = 1  # For reporting only. Tune the pairing's constants on another seed.
SEATS: Final = (2, 3, 4)
PASS_MS: Final = 250
NEVER_MS: Final = 10**12

NEW_RATING: Final = 1500
NEW_SHARE: Final = 0.1
SKILL_SD: Final = 120
RATING_ERROR_SD: Final = 50

OPENING_BISECTIONS: Final = 5
RATE_BISECTIONS: Final = 9
RATES: Final = (0.25, 256.0)
WAIT_TOLERANCE: Final = 1.01

QUEUE_SIZES: Final = (10_000, 100_000)
TIMED_QUEUES: Final = ((2, 1), (3, 1), (4, 1), (4, 4))  # (seats, tickets per last match)
TIMED_RUNS: Final = 3


@dataclass(frozen=True)
class Traffic:
    name: str
    per_second: float
    arrivals: int


TRAFFIC: Final = (Traffic("thin", 0.5, 4_000), Traffic("thick", 10, 8_000))


@dataclass(frozen=True)
class Scenario:
    seats: int
    arrivals: list[Ticket]
    skills: dict[Player, float]


@dataclass(frozen=True)
class Sample:
    mean: float
    median: float
    p95: float

    @staticmethod
    def from_values(values: Sequence[float]) -> Sample:
        ranked = sorted(values)
        return Sample(fmean(ranked), ranked[len(ranked) // 2], ranked[len(ranked) * 95 // 100])


@dataclass(frozen=True)
class Outcome:
    wait: Sample  # Seconds. Tickets left at the end count with their wait so far.
    spread: Sample
    skill_spread: Sample
    unseated_count: int


@dataclass(frozen=True)
class GreedyPairing:
    """The baseline: seats the oldest ticket at the narrowest table that fits its rating window.

    It has the same maximum wait as `pair_by_rating`. The simulation has no rematches.
    """

    opening: float  # Rating points.
    rate: float  # Rating points per second.

    def __call__(self, tickets: Sequence[Ticket], seats: int, now: int) -> list[list[Ticket]]:
        ordered = sorted(tickets, key=attrgetter("rating"))
        tables = []
        while (
            len(ordered) >= seats
            and (first := self._find_next_table(ordered, seats, now)) is not None
        ):
            tables.append(ordered[first : first + seats])
            del ordered[first : first + seats]
        return tables

    def _find_next_table(self, ordered: list[Ticket], seats: int, now: int) -> int | None:
        waits = [now - ticket.since for ticket in ordered]
        widest = self._compute_window(max(waits))
        fits = [
            (-wait, spread, first)
            for first in range(len(ordered) - seats + 1)
            if (spread := ordered[first + seats - 1].rating - ordered[first].rating) <= widest
            and spread <= self._compute_window(wait := max(waits[first : first + seats]))
        ]
        return min(fits)[2] if fits else None

    def _compute_window(self, wait_ms: int) -> float:
        return self.opening + self.rate * wait_ms / 1000 if wait_ms < OVERDUE_MS else math.inf

    def __str__(self) -> str:
        return f"{self.opening:.1f} + {self.rate:.1f}/s"


def draw_player(rng: random.Random) -> tuple[float, int]:
    """Return a true skill, and the rating that estimates it."""
    skill = rng.gauss(NEW_RATING, SKILL_SD)
    is_new = rng.random() < NEW_SHARE
    return skill, NEW_RATING if is_new else round(rng.gauss(skill, RATING_ERROR_SD))


def draw_scenario(traffic: Traffic, seats: int) -> Scenario:
    rng = random.Random(f"{SEED} {traffic.name} {seats}")
    scenario, clock = Scenario(seats, [], {}), 0.0
    for number in range(traffic.arrivals):
        clock += 1000 * rng.expovariate(traffic.per_second)
        player = Player(str(number), "")
        scenario.skills[player], rating = draw_player(rng)
        scenario.arrivals.append(Ticket(player, round(clock), NEVER_MS, rating))
    return scenario


def simulate_queue(pairing: Pairing, scenario: Scenario) -> Outcome:
    pending = scenario.arrivals[::-1]
    queue: list[Ticket] = []
    seated: list[list[Ticket]] = []
    waits: list[int] = []
    now = 0
    while pending:
        now += PASS_MS
        while pending and pending[-1].since <= now:
            queue.append(pending.pop())
        if tables := pairing(queue, scenario.seats, now):
            seated += tables
            seated_since = {ticket.player.id: ticket.since for table in tables for ticket in table}
            waits += [now - since for since in seated_since.values()]
            queue = [ticket for ticket in queue if ticket.player.id not in seated_since]
    waits += [now - ticket.since for ticket in queue]
    ratings = [[ticket.rating for ticket in table] for table in seated]
    skills = [[scenario.skills[ticket.player] for ticket in table] for table in seated]
    return Outcome(
        wait=Sample.from_values([wait / 1000 for wait in waits]),
        spread=Sample.from_values([max(table) - min(table) for table in ratings]),
        skill_spread=Sample.from_values([max(table) - min(table) for table in skills]),
        unseated_count=len(queue),
    )


def fit_rate(
    opening: float, scenario: Scenario, ours: Outcome
) -> tuple[GreedyPairing, Outcome] | None:
    """Bisect the widening rate to match our median wait. Any error favours the baseline."""
    slow, fast = RATES
    found = None
    for _ in range(RATE_BISECTIONS):
        greedy = GreedyPairing(opening, math.sqrt(slow * fast))
        outcome = simulate_queue(greedy, scenario)
        if outcome.wait.median < ours.wait.median:
            fast = greedy.rate
            continue
        slow, found = greedy.rate, (greedy, outcome)
        if outcome.wait.median <= ours.wait.median * WAIT_TOLERANCE:
            break
    return found


def fit_greedy(scenario: Scenario, ours: Outcome) -> list[tuple[GreedyPairing, Outcome]]:
    """Return baselines with our median wait: the plain baseline, then those within our p95 wait.

    At a fixed median wait, a wider but slower-growing window trades p95 wait for spread.
    """
    plain = fit_rate(0, scenario, ours)
    if plain is None:
        raise SystemExit("No plain greedy has our median wait: widen RATES.")
    fits = [plain]
    narrow, wide = 0.0, ours.spread.mean
    for _ in range(OPENING_BISECTIONS):
        opening = (narrow + wide) / 2
        fit = fit_rate(opening, scenario, ours)
        if fit is not None and fit[1].wait.p95 <= ours.wait.p95 * WAIT_TOLERANCE:
            narrow = opening
            fits.append(fit)
        else:
            wide = opening
    return fits


def compare_pairings(traffic: Traffic, seats: int) -> tuple[float, float]:
    """Print one scenario. Returns the ratios of our mean spread to tuned and plain greedy's."""
    scenario = draw_scenario(traffic, seats)
    ours = simulate_queue(pair_by_rating, scenario)
    fits = fit_greedy(scenario, ours)
    plain_window, plain = fits[0]
    window, greedy = min(fits, key=lambda fit: fit[1].spread.mean)
    print(f"\n{f'{traffic.name}, {seats} seats':28}    wait, s    rating spread  skill")
    print(f"{'':28} median   p95  mean median  p95   mean  left  our mean over this")
    for name, outcome in {
        "ours": ours,
        f"greedy {window}": greedy,
        f"plain greedy {plain_window}": plain,
        "first come": simulate_queue(pair_by_arrival, scenario),
    }.items():
        wait, spread = outcome.wait, outcome.spread
        print(
            f"{name:28}{wait.median:7.2f}{wait.p95:6.1f}"
            f"{spread.mean:6.1f}{spread.median:7.0f}{spread.p95:5.0f}"
            f"{outcome.skill_spread.mean:7.0f}{outcome.unseated_count:6}"
            f"{ours.spread.mean / spread.mean:6.2f}",
            flush=True,
        )
    return ours.spread.mean / greedy.spread.mean, ours.spread.mean / plain.spread.mean


def draw_queue(size: int, match_size: int) -> list[Ticket]:
    """Return tickets that have waited up to 30 s at time 0. Last opponents have close ratings."""
    rng = random.Random(f"{SEED} {size} {match_size}")
    rows = []
    for match in range(math.ceil(size / match_size)):
        _, rating = draw_player(rng)
        rows.append((rating, str(match)))
        rows += [(rating + rng.randint(-20, 20), str(match)) for _ in range(match_size - 1)]
    rng.shuffle(rows)
    return [
        Ticket(Player(str(number), ""), -rng.randrange(30_000), NEVER_MS, rating, last_match)
        for number, (rating, last_match) in enumerate(rows[:size])
    ]


def measure_cost_at_10x(seats: int, match_size: int) -> float:
    queues = [draw_queue(size, match_size) for size in QUEUE_SIZES]
    best = [math.inf] * len(queues)
    for _ in range(TIMED_RUNS):
        for index, queue in enumerate(queues):
            # Equalize run lengths, or only short runs could avoid background load.
            passes = max(QUEUE_SIZES) // len(queue)
            start = time.process_time()
            for _ in range(passes):
                pair_by_rating(queue, seats, 0)
            best[index] = min(best[index], (time.process_time() - start) / passes)
    small, large = best
    kind = "strangers" if match_size == 1 else "all just met"
    print(f"{f'{seats} seats, {kind}':28}{small * 1e3:7.0f}{large * 1e3:9.0f}{large / small:7.1f}")
    return large / small


def main() -> None:
    ratios = [compare_pairings(traffic, seats) for traffic in TRAFFIC for seats in SEATS]
    spread = geometric_mean(tuned for tuned, _ in ratios)
    print(f"\n{'CPU time of a pass, ms':28}{QUEUE_SIZES[0]:7,}{QUEUE_SIZES[1]:9,}  ratio")
    cost = max(measure_cost_at_10x(seats, match_size) for seats, match_size in TIMED_QUEUES)
    met = sum(tuned <= SPREAD_TARGET for tuned, _ in ratios)
    print(
        f"\nSpread at most {SPREAD_TARGET} of greedy's:",
        "met" if spread <= SPREAD_TARGET else "MISSED",
        f"overall, and met in {met} of {len(ratios)} scenarios.",
    )
    print(f"Cost at most {COST_TARGET} times:", "met." if cost <= COST_TARGET else "MISSED.")
    results = {
        "spread_vs_greedy": spread,
        "spread_vs_plain_greedy": geometric_mean(plain for _, plain in ratios),
        "cost_at_10x": cost,
    }
    print(json.dumps({name: round(figure, 3) for name, figure in results.items()}))


if __name__ == "__main__":
    main()
