"""The playout policy's scores for item uses and catapult moves, per target."""

from typing import Final

from goldtower_ai.playouts.shortlist import Shortlist
from goldtower_ai.playouts.valuation import Valuator
from goldtower_engine.actions import catapults, item_uses
from goldtower_engine.board import Direction
from goldtower_engine.items import Item
from goldtower_engine.melds import get_meld
from goldtower_engine.moves import Move
from goldtower_engine.state import BLESSING_TOLL, TOLL_PER_CARD

_USELESS_SCORE: Final = -20.0
_RANK_SCALED_ITEMS: Final = frozenset(
    {Item.BASIC_INCOME, Item.MAGIC_HAND, Item.PLUNDER, Item.SOUL_DRAKE}
)


def offer_catapult(valuator: Valuator, shortlist: Shortlist) -> None:
    for move in catapults.LOAD.options(valuator.state):
        shortlist.offer(
            valuator.weights.load * valuator.laps_left
            - valuator.estimate_card_cost(move.cards, 0.0),
            move,
        )
    for move in catapults.FIRE.options(valuator.state):
        shortlist.offer(
            valuator.weights.fire + _score_catapult_shot(valuator, valuator.seat, move.cell or 0),
            move,
        )


def offer_items(valuator: Valuator, shortlist: Shortlist) -> None:
    weights = valuator.weights
    for move in item_uses.USE.options(valuator.state):
        item = move.item
        assert item is not None
        score = weights.item_now[item] + weights.item_each_lap[item] * valuator.laps_left
        if item in _RANK_SCALED_ITEMS:
            score += weights.item_rank * (valuator.state.compute_rank(valuator.seat) - 1)
        if move.cell is not None:
            score += weights.item_land * _score_land_target(valuator, move, move.cell)
        elif move.seat is not None:
            score += _score_player_target(valuator, item, move.seat)
        shortlist.offer(score, move)


def _score_land_target(valuator: Valuator, move: Move, cell: int) -> float:
    if move.item is Item.HACKING and move.seat is not None:
        return _score_catapult_shot(valuator, move.seat, cell)
    state, land = valuator.state, valuator.state.lands[cell]
    if move.item is not Item.BLESSING:
        return valuator.estimate_current_land_value(cell, valuator.seat)
    if land.owner != valuator.seat:
        return _USELESS_SCORE
    toll, visits = (
        state.compute_toll(cell) + BLESSING_TOLL,
        valuator.estimate_visits(cell, land.owner),
    )
    blessed = valuator.estimate_land_value(land.meld, state.get_terrain(cell), toll, visits)
    return blessed - valuator.estimate_current_land_value(cell, land.owner)


def _score_player_target(valuator: Valuator, item: Item, seat: int) -> float:
    state, target = valuator.state, valuator.state.players[seat]
    if seat == valuator.seat:
        return _USELESS_SCORE
    if item is Item.TECHNICIAN:
        return min(len(target.items), 1) + target.money / 5000.0
    if item is Item.ONE_STEP and target.direction is not None:
        ahead = 1 if target.direction is Direction.CW else -1
        cell = (target.cell + ahead) % len(state.rules.board)
        land = state.lands.get(cell)
        if land is not None and land.owner == valuator.seat:
            return (
                (2.0 * valuator.estimate_hold_probability(land.meld, state.get_terrain(cell)) - 1.0)
                * state.compute_toll(cell)
                / 100.0
            )
    return target.money / 5000.0  # Prefer the richest rival.


def _score_catapult_shot(valuator: Valuator, catapult_owner: int, cell: int) -> float:
    state, land = valuator.state, valuator.state.lands[cell]
    shot = state.players[catapult_owner].catapult
    assert shot is not None
    toll, visits = (
        state.compute_toll(cell) + TOLL_PER_CARD,
        valuator.estimate_visits(cell, land.owner),
    )
    after = valuator.estimate_land_value(get_meld((shot,)), state.get_terrain(cell), toll, visits)
    gain = after - valuator.estimate_current_land_value(cell, land.owner)
    return gain if land.owner == valuator.seat else -gain
