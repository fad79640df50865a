"""Per-bot statistics of a contest: win rate, confidence interval and CPU time."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from goldtower_ai.arena.games import Outcome

Z_95: Final = 1.96
MIN_DEALS: Final = 30  # With fewer deals, the between-deal variance is too noisy to use.


@dataclass(frozen=True)
class Standing:
    name: str
    win_rate: float
    interval: tuple[float, float]  # The 95% confidence interval of `win_rate`.
    decisions: int
    seconds_per_decision: float  # Mean CPU time, including forced decisions.


def compute_standings(names: Sequence[str], outcomes: Sequence[Outcome]) -> list[Standing]:
    return [_compute_standing(name, entrant, outcomes) for entrant, name in enumerate(names)]


def _compute_standing(name: str, entrant: int, outcomes: Sequence[Outcome]) -> Standing:
    by_deal: defaultdict[int, list[float]] = defaultdict(list)
    for outcome in outcomes:
        by_deal[outcome.deal].append(outcome.wins[entrant])
    rate = sum(outcome.wins[entrant] for outcome in outcomes) / len(outcomes)
    decisions = sum(outcome.decisions[entrant] for outcome in outcomes)
    seconds = sum(outcome.seconds[entrant] for outcome in outcomes)
    interval = _compute_wilson_interval(
        rate, _compute_effective_sample_size(rate, list(by_deal.values()))
    )
    return Standing(name, rate, interval, decisions, seconds / max(1, decisions))


def _compute_effective_sample_size(rate: float, deals: list[list[float]]) -> float:
    """Return the effective sample size, given that the games of one deal are correlated."""
    games = sum(map(len, deals))
    spread = sum((sum(wins) - rate * len(wins)) ** 2 for wins in deals)
    if len(deals) < MIN_DEALS or math.isclose(spread, 0, abs_tol=1e-9):
        return games
    variance = spread / games**2 * len(deals) / (len(deals) - 1)
    return rate * (1 - rate) / variance


def _compute_wilson_interval(rate: float, games: float) -> tuple[float, float]:
    correction = Z_95**2 / games
    centre = (rate + correction / 2) / (1 + correction)
    half = math.sqrt(correction * rate * (1 - rate) + correction**2 / 4) / (1 + correction)
    return max(0.0, min(rate, centre - half)), min(1.0, max(rate, centre + half))
