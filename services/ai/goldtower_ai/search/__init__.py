"""The search used by the `hard` bot, hints and reviews: ranks a view's moves by win probability."""

import math
from dataclasses import dataclass
from random import Random

from goldtower_engine import Move, RandomChance, View


@dataclass(frozen=True)
class Budget:
    """A search stops at whichever limit it reaches first. Only `worlds` is deterministic."""

    seconds: float = 0.5  # Of this thread's CPU time.
    worlds: float = math.inf


@dataclass(frozen=True)
class RankedMove:
    move: Move
    chance: float  # The win probability after the move, under the search's model of the players.
    is_tied: bool  # Whether the move is statistically tied with the best move.


def search_moves(
    view: View, rng: Random, budget: Budget, *, keep: int = 1, include: Move | None = None
) -> list[RankedMove]:
    """Return the best `keep` moves, best first, then `include` if it is not among them."""
    from goldtower_ai.search.racing import (
        race_candidates,  # NumPy would slow the start of other bots.
    )

    found = race_candidates(view, RandomChance(rng), budget.seconds, budget.worlds, keep, include)
    return [RankedMove(*each) for each in found]
