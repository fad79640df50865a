"""The rule-based `normal` bot. It estimates each move's value in mos, relative to passing."""

from collections.abc import Callable
from random import Random
from typing import Final

from goldtower_ai.bots.heuristics import (
    estimate_card_cost,
    estimate_hold_probability,
    estimate_income,
    score_catapult_shot,
)
from goldtower_ai.bots.items import score_item_use
from goldtower_engine import Move, Phase, Verb, View
from goldtower_engine.state import SCORE_PER_LAND, TOLL_PER_CARD
from goldtower_engine.suggestions import get_resulting_meld

WINNING_SCORE: Final = 1e9


def choose_move(view: View, rng: Random) -> Move:
    def score_move(move: Move) -> float:
        scorer = _SCORERS.get(move.verb)
        return scorer(view, move) - estimate_card_cost(view, move.cards) if scorer else 0.0

    # Ties are broken at random, so that janken throws are unpredictable.
    return max(view.legal, key=lambda move: (score_move(move), rng.random()))


def _estimate_land_value(view: View, move: Move, cell: int, toll_before: int) -> float:
    """Return the value of the land at `cell` after `move` adds its cards."""
    toll = toll_before + TOLL_PER_CARD * len(move.cards)
    meld = get_resulting_meld(view, move) or view.lands[cell].meld
    return SCORE_PER_LAND + estimate_income(view, toll, estimate_hold_probability(view, cell, meld))


def _score_claim(view: View, move: Move) -> float:
    return _estimate_land_value(view, move, view.players[view.turn].cell, 0)


def _score_battle(view: View, move: Move) -> float:
    """Score a battle move: a win gains the land, denies it to the rival, and decides the toll."""
    cell = view.players[view.turn].cell
    meld = get_resulting_meld(view, move)
    assert meld is not None
    stake = 2 * _estimate_land_value(view, move, cell, view.lands[cell].toll) + view.toll_due
    return stake * estimate_hold_probability(view, cell, meld)


def _score_edit(view: View, move: Move) -> float:
    if view.phase is Phase.BATTLE:
        return _score_battle(view, move)
    cell = view.players[view.turn].cell if move.cell is None else move.cell
    land = view.lands[cell]
    before = SCORE_PER_LAND + estimate_income(
        view, land.toll, estimate_hold_probability(view, cell, land.meld)
    )
    return _estimate_land_value(view, move, cell, land.toll) - before


def _score_load(view: View, move: Move) -> float:
    return estimate_income(view, TOLL_PER_CARD, 0.5)


def _score_fire(view: View, move: Move) -> float:
    assert move.cell is not None
    return score_catapult_shot(view, view.turn, move.cell)


_SCORERS: Final[dict[Verb, Callable[[View, Move], float]]] = {
    Verb.DECLARE: lambda view, move: WINNING_SCORE,
    Verb.USE: score_item_use,
    Verb.CLAIM: _score_claim,
    Verb.ATTACK: _score_battle,
    Verb.REPLACE: _score_edit,
    Verb.EXTEND: _score_edit,
    Verb.TUCK: _score_edit,
    Verb.LOAD: _score_load,
    Verb.FIRE: _score_fire,
}
