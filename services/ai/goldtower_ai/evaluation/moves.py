"""Static evaluation of moves by the network, without search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from goldtower_ai.evaluation.features.rows import WON, encode_afterstates
from goldtower_ai.evaluation.network import Array, Layers, predict, stack_rows
from goldtower_engine import Move
from goldtower_engine.state import State

LEAD_WEIGHT: Final = 0.5  # Log-odds for 1,000 mos. It breaks ties once the odds are settled.
IMMEDIATE_WIN_BONUS: Final = 100.0  # In log-odds: an immediate win outranks a predicted one.
_PROBABILITY_EPSILON: Final = 1e-4


@dataclass(frozen=True)
class Evaluation:
    """The evaluated moves of a batch of positions. The arrays are indexed by move."""

    moves: list[Move]
    starts: list[int]  # The offset of each position's first move, then the total move count.
    rows: Array
    forecasts: Array
    scores: Array

    def find_best_indices(self, scores: Array | None = None) -> list[int]:
        """Return the index of each position's best move."""
        listed = (self.scores if scores is None else scores).tolist()
        spans = zip(self.starts, self.starts[1:], strict=False)
        return [max(range(start, end), key=listed.__getitem__) for start, end in spans]


def compute_win_bonus(rows: Array) -> Array:
    bonus: Array = IMMEDIATE_WIN_BONUS * (rows[:, WON] == 1)
    return bonus


def evaluate_moves(
    layers: Layers, states: Sequence[State], options: Sequence[list[Move]]
) -> Evaluation:
    """Evaluate each state's `options`. The states must all have the same number of seats."""
    moves: list[Move] = []
    rows, starts = [], [0]
    for state, offered in zip(states, options, strict=True):
        rows += encode_afterstates(state, offered)
        moves += offered
        starts.append(len(moves))
    array = stack_rows(rows)
    forecasts = predict(layers, array)
    chance, lead = (
        forecasts[:, 0, 0].clip(_PROBABILITY_EPSILON, 1 - _PROBABILITY_EPSILON),
        forecasts[:, 1, 0],
    )
    scores = np.log(chance / (1 - chance)) + LEAD_WEIGHT * lead + compute_win_bonus(array)
    return Evaluation(moves, starts, array, forecasts, scores)
