"""A racing algorithm over the network's best few moves.

The candidates are played out in batches of sampled worlds. Each is eliminated once it is
significantly worse than the best, so an easy decision takes little time.
"""

import time
from typing import Final

import numpy as np

from goldtower_ai.evaluation.moves import LEAD_WEIGHT, compute_win_bonus, evaluate_moves
from goldtower_ai.evaluation.network import Array, load_trained_layers
from goldtower_ai.search.candidates import select_candidates
from goldtower_ai.search.lookahead import FACES, sample_move_values
from goldtower_engine import Move, RandomChance, View
from goldtower_engine.worlds import sample_world

MAX_POLICY_MOVES: Final = 24
MAX_CANDIDATES: Final = 5
PRUNING_MARGIN: Final = 0.3  # In log-odds. The network is seldom wrong by more.
NETWORK_ERROR: Final = 0.06  # In log-odds: the typical error of the gap between two moves.
STANDARD_ERRORS: Final = 1.5
MIN_WORLDS: Final = 18  # With fewer worlds, the sample variance is unreliable.
NEGLIGIBLE_ERROR: Final = 0.015  # In log-odds: a standard error that justifies no more sampling.
TIE_MARGIN: Final = 0.01  # In win probability.


class _Estimates:
    """Each candidate's win probability and lead: the network's prior, updated by sampled worlds.

    The first candidate is the network's choice, and the others are measured against it. The higher
    a gap's sample variance, the more weight the prior gets.
    """

    def __init__(self, view: View, chance: RandomChance, keep: int, include: Move | None) -> None:
        world = sample_world(view, chance)
        offered = select_candidates(world, MAX_POLICY_MOVES)
        offered += [include] if include and include not in offered else []
        rated = evaluate_moves(load_trained_layers(), [world], [offered])
        near = int((rated.scores > rated.scores.max() - PRUNING_MARGIN).sum())
        count = max(keep, min(near, MAX_CANDIDATES))
        order = enumerate(_argsort_descending(rated.scores))
        kept = [index for rank, index in order if rank < count or offered[index] == include]

        self.moves = [offered[index] for index in kept]
        self._prior: Array = rated.forecasts[kept, :, 0].T
        self._bonus = compute_win_bonus(rated.rows[kept])
        self._samples: Array = np.empty((2, 0, len(kept)))
        best = float(self._prior[0, 0])
        per_log_odds = max(best * (1 - best), 1e-3)
        self._score_weights = np.array([1 / per_log_odds, LEAD_WEIGHT])

    @property
    def worlds(self) -> int:
        return len(self._samples[0])

    def add_samples(self, trials: Array) -> None:
        self._samples = np.concatenate([self._samples, trials], axis=1)

    def compute_means(self) -> Array:
        """Return two rows: the candidates' win probabilities, and their leads."""
        if not self.worlds:
            return self._prior
        trust, sampled = (
            1 - self._compute_standard_errors() ** 2 / NETWORK_ERROR**2,
            self._samples.mean(axis=1),
        )
        gaps = (1 - trust) * (self._prior - self._prior[:, :1]) + trust * (sampled - sampled[:, :1])
        share = self.worlds / (self.worlds + MIN_WORLDS)
        means: Array = (1 - share) * self._prior[:, :1] + share * sampled[:, :1] + gaps
        if self.worlds >= MIN_WORLDS:
            for ending in (0, 1):  # A win or a loss in every world is reported as certain.
                means[0, (self._samples[0] == ending).all(axis=0)] = ending
        return means

    def compute_scores(self) -> Array:
        scores: Array = self._score_weights @ self.compute_means() + self._bonus
        return scores

    def find_unresolved(self, index: int) -> Array:
        """Return a mask of candidates whose order relative to candidate `index` is uncertain."""
        standard_errors, scores = self._compute_standard_errors(), self.compute_scores()
        standard_errors = np.hypot(standard_errors, standard_errors[index])
        is_open: Array = (abs(scores - scores[index]) < STANDARD_ERRORS * standard_errors) & (
            standard_errors > NEGLIGIBLE_ERROR
        )
        return is_open

    def retain_candidates(self, indices: list[int]) -> None:
        kept = sorted({0, *indices})
        self.moves = [self.moves[index] for index in kept]
        self._prior, self._samples = self._prior[:, kept], self._samples[:, :, kept]
        self._bonus = self._bonus[kept]

    def _compute_standard_errors(self) -> Array:
        """Return the standard error of each candidate's score, relative to the first candidate."""
        standard_errors = np.full(len(self.moves), NETWORK_ERROR)
        if self.worlds:
            scores = np.tensordot(self._score_weights, self._samples, 1)
            # The added term keeps a small low-variance sample from implying certainty.
            spread = (scores - scores[:, :1]).var(axis=0) + 4 / self.worlds**2
            standard_errors = (1 / NETWORK_ERROR**2 + self.worlds / spread) ** -0.5
        standard_errors[0] = 0
        return standard_errors


def _argsort_descending(scores: Array) -> list[int]:
    return sorted(range(len(scores)), key=lambda index: -scores[index])


def race_candidates(
    view: View,
    chance: RandomChance,
    seconds: float,
    max_worlds: float,
    keep: int,
    include: Move | None,
) -> list[tuple[Move, float, bool]]:
    """Return (move, win probability, tied with best) for the best `keep` moves, then `include`."""
    now = time.thread_time()
    deadline, max_batch_seconds = now + seconds, 0.0
    estimates = _Estimates(view, chance, keep, include)
    while len(estimates.moves) > 1 and estimates.worlds + FACES <= max_worlds:
        last, now = now, time.thread_time()
        max_batch_seconds = max(max_batch_seconds, now - last)
        # With `include`, always sample `MIN_WORLDS`, so that noise is not reported as a mistake.
        if now + max_batch_seconds > deadline and (not include or estimates.worlds >= MIN_WORLDS):
            break
        estimates.add_samples(sample_move_values(view, estimates.moves, chance))
        if estimates.worlds >= MIN_WORLDS:
            order = _argsort_descending(estimates.compute_scores())
            rivals = [
                index
                for index in np.flatnonzero(estimates.find_unresolved(order[0])).tolist()
                if index != order[0]
            ]
            included = [index for index in order if estimates.moves[index] == include]
            if not rivals and not included:
                break
            estimates.retain_candidates([*order[:keep], *rivals, *included])

    order, chances = (
        _argsort_descending(estimates.compute_scores()),
        estimates.compute_means()[0].clip(0, 1).tolist(),
    )
    first, *others = order[:keep]
    shown = [first, *sorted(others, key=lambda index: -chances[index])]
    shown += [index for index in order[keep:] if estimates.moves[index] == include]
    is_open = estimates.find_unresolved(first)
    return [
        (
            estimates.moves[index],
            min(chances[index], chances[first]),
            index == first or bool(is_open[index]) or chances[first] - chances[index] < TIE_MARGIN,
        )
        for index in shown
    ]
