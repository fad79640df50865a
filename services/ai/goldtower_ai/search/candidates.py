"""Selection of candidate moves for the search."""

from goldtower_ai.playouts.policy import list_safe_moves, select_best_moves
from goldtower_ai.playouts.weights import load_trained_weights
from goldtower_engine import Move, Verb
from goldtower_engine.state import State


def select_candidates(state: State, count: int) -> list[Move]:
    """Return the policy's best `count` moves, then the safe moves, without duplicates."""
    moves = select_best_moves(state, load_trained_weights(), count)
    moves += [move for move in list_safe_moves(state) if move not in moves]
    # At four seats the network passes on free lands too often, so passing is excluded.
    if len(state.players) == 4 and any(move.verb is Verb.CLAIM for move in moves):
        return [move for move in moves if move.verb is not Verb.PASS]
    return moves
