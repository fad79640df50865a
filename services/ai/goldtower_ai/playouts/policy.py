"""The playout policy: a move's score is its gain minus its cards' cost. A safe move scores 0."""

from typing import Final

from goldtower_ai.playouts.shortlist import Shortlist
from goldtower_ai.playouts.targets import offer_catapult, offer_items
from goldtower_ai.playouts.valuation import Valuator
from goldtower_ai.playouts.weights import Weights
from goldtower_engine.actions.edits import get_opposing_melds, list_editable_cells
from goldtower_engine.actions.meld_comparison import filter_winning_melds
from goldtower_engine.cards import BLANK_WILD
from goldtower_engine.hands import list_added_cards, list_extensions, list_melds
from goldtower_engine.items import Item
from goldtower_engine.melds import Meld
from goldtower_engine.moves import Move, Verb
from goldtower_engine.phases import ACTIONS, PHASES
from goldtower_engine.state import TOLL_PER_CARD, Phase, State

_WINNING_SCORE: Final = 1e9
_SAFE_ACTIONS: Final = {phase: ACTIONS[verbs[0]] for phase, verbs in PHASES.items()}


def list_safe_moves(state: State) -> list[Move]:
    return _SAFE_ACTIONS[state.phase].options(state)


def select_best_moves(state: State, weights: Weights, count: int) -> list[Move]:
    shortlist, phase, actor = Shortlist(count), state.phase, state.actor
    for move in list_safe_moves(state):
        shortlist.offer(0.0, move)
    if state.rules.declare_goal and actor.money >= state.rules.goal_money:
        shortlist.offer(_WINNING_SCORE, Move(Verb.DECLARE))
    if phase is Phase.START and not actor.items and Item.DICTATORSHIP not in actor.effects:
        return shortlist.moves

    valuator = Valuator(state, weights, state.to_act)
    if phase is Phase.CLAIM:
        _offer_claims(valuator, shortlist)
    elif phase is Phase.TOLL or phase is Phase.BATTLE:
        _offer_battle_moves(valuator, shortlist)
    elif phase is Phase.CATAPULT:
        offer_catapult(valuator, shortlist)
    elif phase is not Phase.DIRECTION and phase is not Phase.JANKEN:
        _offer_edits(valuator, shortlist)
    if phase is Phase.START:
        offer_items(valuator, shortlist)
    elif phase is Phase.OWN_LAND:
        _offer_tucks(valuator, shortlist)
    return shortlist.moves


def _estimate_meld_cost(valuator: Valuator, meld: Meld) -> float:
    return valuator.estimate_card_cost(meld.cards, valuator.weights.meld_kept[meld.rank])


def _offer_claims(valuator: Valuator, shortlist: Shortlist) -> None:
    state = valuator.state
    terrain, visits = (
        state.get_terrain(state.current_cell),
        valuator.estimate_visits(state.current_cell, valuator.seat),
    )
    for meld in list_melds(valuator.hand, state.actor.wilds):
        gain = valuator.estimate_land_value(meld, terrain, TOLL_PER_CARD * meld.size, visits)
        score = valuator.weights.claim + gain - _estimate_meld_cost(valuator, meld)
        if score > shortlist.threshold:
            shortlist.offer(score, Move(Verb.CLAIM, cards=meld.cards))


def _offer_edits(valuator: Valuator, shortlist: Shortlist) -> None:
    state, wilds = valuator.state, valuator.state.actor.wilds
    cells = list_editable_cells(state)
    melds = list_melds(valuator.hand, wilds) if cells else []
    for cell in cells:
        own, terrain, toll = (
            state.lands[cell].meld,
            state.get_terrain(cell),
            state.compute_toll(cell),
        )
        visits = valuator.estimate_visits(cell, valuator.seat)
        before = valuator.estimate_land_value(own, terrain, toll, visits) - valuator.weights.edit
        for meld in filter_winning_melds(state, cell, melds, own):
            after = valuator.estimate_land_value(
                meld, terrain, toll + TOLL_PER_CARD * meld.size, visits
            )
            score = after - before - _estimate_meld_cost(valuator, meld)
            if score > shortlist.threshold:
                shortlist.offer(score, Move(Verb.REPLACE, cell=cell, cards=meld.cards))
        for meld in filter_winning_melds(
            state, cell, list_extensions(own, valuator.hand, wilds), own
        ):
            added = list_added_cards(meld, own)
            after = valuator.estimate_land_value(
                meld, terrain, toll + TOLL_PER_CARD * len(added), visits
            )
            score = after - before - valuator.estimate_card_cost(added, 0.0)
            shortlist.offer(score, Move(Verb.EXTEND, cell=cell, cards=added))


def _offer_tucks(valuator: Valuator, shortlist: Shortlist) -> None:
    state = valuator.state
    meld, terrain, toll = (
        state.lands[state.current_cell].meld,
        state.get_terrain(state.current_cell),
        state.compute_toll(state.current_cell),
    )
    visits = valuator.estimate_visits(state.current_cell, valuator.seat)
    gain = (
        valuator.estimate_land_value(meld, terrain, toll + TOLL_PER_CARD, visits)
        + valuator.weights.tuck
    )
    gain -= valuator.estimate_land_value(meld, terrain, toll, visits)
    for card in valuator.hand + ([BLANK_WILD] if state.actor.wilds else []):
        shortlist.offer(
            gain - valuator.estimate_card_cost((card,), 0.0), Move(Verb.TUCK, cards=(card,))
        )


def _offer_battle_moves(valuator: Valuator, shortlist: Shortlist) -> None:
    state, wilds = valuator.state, valuator.state.actor.wilds
    cell, in_battle = state.current_cell, state.phase is Phase.BATTLE
    own, to_beat = get_opposing_melds(state, cell)
    for meld in filter_winning_melds(state, cell, list_melds(valuator.hand, wilds), to_beat):
        score = _score_battle(valuator, meld, meld.size) - _estimate_meld_cost(valuator, meld)
        if score > shortlist.threshold and in_battle:
            shortlist.offer(score, Move(Verb.REPLACE, cell=cell, cards=meld.cards))
        elif score > shortlist.threshold:
            shortlist.offer(score + valuator.weights.attack, Move(Verb.ATTACK, cards=meld.cards))
    if in_battle:
        for meld in filter_winning_melds(
            state, cell, list_extensions(own, valuator.hand, wilds), to_beat
        ):
            added = list_added_cards(meld, own)
            score = _score_battle(valuator, meld, len(added)) - valuator.estimate_card_cost(
                added, 0.0
            )
            shortlist.offer(score, Move(Verb.EXTEND, cell=cell, cards=added))


def _score_battle(valuator: Valuator, meld: Meld, cards_added: int) -> float:
    """Score a battle move. A win gains the land and decides the toll; a loss raises the toll."""
    state, weights = valuator.state, valuator.weights
    cell, owner = state.current_cell, state.lands[state.current_cell].owner
    defending, terrain = valuator.seat == owner, state.get_terrain(cell)
    rival = state.turn if defending else owner
    effects = state.players[state.turn].effects
    waived = Item.DINE_AND_DASH in effects or (defending and Item.TOLL_DODGE in effects)
    due = 0 if waived else min(state.toll_due, state.players[state.turn].money)

    toll = state.compute_toll(cell) + TOLL_PER_CARD * (
        cards_added + (state.attack.size if state.attack else 0)
    )
    land = valuator.estimate_land_value(
        meld, terrain, toll, valuator.estimate_visits(cell, valuator.seat)
    )
    won = land * (weights.defence_stake if defending else weights.stake)
    won += weights.toll_saved * due / 100.0
    lost = weights.feeding * cards_added * valuator.estimate_visits(cell, rival)
    wins = valuator.estimate_win_probability(meld, terrain, len(state.players[rival].hand))
    return wins * won - (1.0 - wins) * lost
