"""The `hard` bot, which chooses moves by search."""

from random import Random
from typing import Final

from goldtower_ai.search import Budget, search_moves
from goldtower_engine import Move, Phase, Verb, View

DEFAULT_BUDGET: Final = Budget()


def choose_move(view: View, rng: Random, budget: Budget = DEFAULT_BUDGET) -> Move:
    declarations = [move for move in view.legal if move.verb is Verb.DECLARE]
    # All throws have equal value, and a search would only make the choice predictable.
    if declarations or len(view.legal) == 1 or view.phase is Phase.JANKEN:
        return rng.choice(declarations or view.legal)
    return search_moves(view, rng, budget)[0].move
