"""Luck: the win probability after a random outcome, minus its expectation over all outcomes.

Its mean is therefore zero for any player, regardless of the network's accuracy.
"""

from collections.abc import Sequence
from itertools import product
from typing import Final

import numpy as np

from goldtower_ai.evaluation.features.rows import encode_state
from goldtower_ai.evaluation.moves import evaluate_moves
from goldtower_ai.evaluation.network import Array, load_trained_layers, predict, stack_rows
from goldtower_ai.review.positions import (
    PlayedMove,
    normalize_over_active_seats,
    predict_pooled_chances,
)
from goldtower_ai.search.candidates import select_candidates
from goldtower_engine import Move, Phase, RandomChance, Verb
from goldtower_engine.actions.action import MoveContext
from goldtower_engine.actions.walking import get_dice_shape
from goldtower_engine.chance import Chance
from goldtower_engine.phases import apply_move, list_legal_moves
from goldtower_engine.records.outcomes import RecordedChance
from goldtower_engine.state import State
from goldtower_engine.view_builder import build_view
from goldtower_engine.worlds import sample_world

DEAL_SAMPLES: Final = 60
DRAW_SAMPLES: Final = 8  # Deck samples per dice outcome that draws a card.
REPLY_CANDIDATES: Final = 4


def compute_deal_luck(first: State, chance: RandomChance) -> tuple[Array, Array]:
    """Return each seat's win probability before the deal, and the change caused by the deal."""
    deals = [sample_world(build_view(first, None), chance) for _ in range(DEAL_SAMPLES)]
    actual, *others = predict_pooled_chances([first, *deals])
    start = np.mean(others, axis=0)
    return start, actual - start


def compute_move_luck(played: PlayedMove, chance: RandomChance) -> Array:
    """Return each seat's luck in one move, from the perspective of the seat whose turn it was."""
    outcomes, weights = _enumerate_outcomes(played, chance)
    if not outcomes:
        return np.zeros(len(played.before.players))
    actual, *others = _predict_chances_after_best_move(
        [played.after, *outcomes], played.before.turn
    )
    luck: Array = actual - np.average(others, axis=0, weights=weights)
    return luck


def _enumerate_outcomes(
    played: PlayedMove, chance: RandomChance
) -> tuple[list[State], list[float]]:
    """Return the move's possible successor states and weights: all dice, and sampled draws."""
    _, before, move, _ = played
    if move.verb is Verb.THROW and before.to_act != before.turn:
        throws = [each for each in list_legal_moves(before) if each.verb is Verb.THROW]
        return [_simulate_move(before, each, chance, chance) for each in throws], [1.0] * len(
            throws
        )
    outcome_sources: list[Chance] = [chance] if move.verb in (Verb.USE, Verb.GO) else []
    if move.verb is Verb.ROLL:
        count, faces = get_dice_shape(before.actor.effects)
        rolls = product(range(1, faces + 1), repeat=count)
        outcome_sources = [RecordedChance(" ".join(map(str, dice))) for dice in rolls]
    outcomes, weights = [], []
    for outcome_source in outcome_sources:
        first = _simulate_move(before, move, outcome_source, chance)
        own, was = first.players[before.turn], before.actor
        draws = own.hand != was.hand or len(own.items) + bool(move.item) > len(was.items)
        count = max(1, DRAW_SAMPLES * 6 // max(2, len(outcome_sources)) // 2) if draws else 1
        outcomes += [
            first,
            *(_simulate_move(before, move, outcome_source, chance) for _ in range(count - 1)),
        ]
        weights += [1 / count] * count
    return (outcomes, weights) if len(outcomes) > 1 else ([], [])


def _simulate_move(
    before: State, move: Move, outcome_source: Chance, shuffler: RandomChance
) -> State:
    state = before.copy()
    state.deck, state.item_deck = (
        shuffler.shuffle_copy(state.deck),
        shuffler.shuffle_copy(state.item_deck),
    )
    apply_move(state, move, MoveContext(outcome_source, collects_events=False))
    return state


def _predict_chances_after_best_move(states: Sequence[State], seat: int) -> Array:
    """Return all seats' win probabilities after the best move of `seat`, the seat to act."""
    layers, chances = load_trained_layers(), np.empty((len(states), len(states[0].players)))
    active_indices = [
        index for index, each in enumerate(states) if each.phase not in (Phase.OVER, Phase.JANKEN)
    ]
    if active_indices:
        positions = [states[index] for index in active_indices]
        rated = evaluate_moves(
            layers, positions, [select_candidates(each, REPLY_CANDIDATES) for each in positions]
        )
        chances[active_indices] = rated.forecasts[rated.find_best_indices(), 0]
    if rest := [index for index in range(len(states)) if index not in active_indices]:
        chances[rest] = predict(
            layers, stack_rows([encode_state(states[index], seat) for index in rest])
        )[:, 0]
    return normalize_over_active_seats(np.roll(chances, seat, axis=1), states)
