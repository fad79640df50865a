"""Scores item uses for the rule-based bots. A negative score keeps the item for later."""

from collections.abc import Callable
from typing import Final

from goldtower_ai.bots.heuristics import (
    estimate_hold_probability,
    estimate_income,
    score_catapult_shot,
)
from goldtower_engine import Item, Move, View

KEEP_SCORE: Final = -1.0
ENDGAME_DECK_SIZE: Final = 10  # With fewer cards in the deck, no item is saved for later.
ENDGAME_GOAL_MARGIN: Final = 600
MIN_TARGET_TOLL: Final = 300


def score_item_use(view: View, move: Move) -> float:
    assert move.item is not None
    return _SCORERS.get(move.item, _score_immediate_use)(view, move)


def _score_immediate_use(view: View, move: Move) -> float:
    return 1.0


def _is_endgame(view: View) -> bool:
    richest = max(player.money for player in view.players)
    return (
        view.deck_size < ENDGAME_DECK_SIZE or richest >= view.rules.goal_money - ENDGAME_GOAL_MARGIN
    )


def _score_rank_item(view: View, move: Move) -> float:
    """Score an item that pays by rank: keep it while leading, and use it before income items."""
    own = view.players[view.turn].money
    if not _is_endgame(view) and all(player.money <= own for player in view.players):
        return KEEP_SCORE
    return 2.0 + (0 if move.seat is None else view.players[move.seat].money)


def _score_slowdown(view: View, move: Move) -> float:
    assert move.seat is not None
    return KEEP_SCORE if move.seat == view.seat else 1.0 + view.players[move.seat].money


def _score_theft(view: View, move: Move) -> float:
    assert move.seat is not None
    victim = view.players[move.seat]
    return victim.hand_size + 5 * victim.item_count or KEEP_SCORE


def _score_land_capture(view: View, move: Move) -> float:
    assert move.cell is not None
    land = view.lands[move.cell]
    if land.toll < MIN_TARGET_TOLL and not _is_endgame(view):
        return KEEP_SCORE
    return 1.0 + estimate_income(
        view, land.toll, estimate_hold_probability(view, move.cell, land.meld)
    )


def _score_blessing(view: View, move: Move) -> float:
    assert move.cell is not None
    land = view.lands[move.cell]
    hold_probability = estimate_hold_probability(view, move.cell, land.meld)
    return (
        hold_probability
        if land.owner == view.seat and (hold_probability > 0.6 or _is_endgame(view))
        else KEEP_SCORE
    )


def _score_hacking(view: View, move: Move) -> float:
    assert move.seat is not None
    assert move.cell is not None
    return score_catapult_shot(view, move.seat, move.cell)


_SCORERS: Final[dict[Item, Callable[[View, Move], float]]] = {
    Item.BASIC_INCOME: _score_rank_item,
    Item.PLUNDER: _score_rank_item,
    Item.SOUL_DRAKE: _score_rank_item,
    Item.ONE_STEP: _score_slowdown,
    Item.PARALYSIS: _score_slowdown,
    Item.MAGIC_HAND: _score_theft,
    Item.TECHNICIAN: _score_theft,
    Item.GOD_HAND: _score_land_capture,
    Item.JANKEN: _score_land_capture,
    Item.BLESSING: _score_blessing,
    Item.HACKING: _score_hacking,
}
