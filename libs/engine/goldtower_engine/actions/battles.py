"""Moves on a rival's land: paying the toll, attacking, and yielding a battle."""

from typing import Final

from goldtower_engine import events
from goldtower_engine.actions.action import Action, MoveContext, make_constant_options
from goldtower_engine.actions.meld_comparison import check_meld_wins, filter_winning_melds
from goldtower_engine.actions.transfers import end_effect, take_land, transfer_money
from goldtower_engine.actions.turns import finish_stop
from goldtower_engine.hands import list_melds
from goldtower_engine.items import Item
from goldtower_engine.melds import get_meld
from goldtower_engine.moves import Move, Verb
from goldtower_engine.state import Phase, State


def _settle_toll(state: State, context: MoveContext) -> None:
    effects = state.players[state.turn].effects
    if Item.DINE_AND_DASH in effects:
        if context.collects_events:
            context.emit(events.TollWaived(state.turn, state.toll_due, Item.DINE_AND_DASH))
    elif Item.TOLL_DODGE in effects:
        if context.collects_events:
            context.emit(events.TollWaived(state.turn, state.toll_due, Item.TOLL_DODGE))
        end_effect(state, context, Item.TOLL_DODGE)
    else:
        transfer_money(
            state, context, state.turn, state.lands[state.current_cell].owner, state.toll_due
        )


def _apply_pay(state: State, move: Move, context: MoveContext) -> None:
    _settle_toll(state, context)
    finish_stop(state, context)


def _list_attacks(state: State) -> list[Move]:
    melds = list_melds(state.actor.hand, state.actor.wilds)
    stronger = filter_winning_melds(
        state, state.current_cell, melds, state.lands[state.current_cell].meld
    )
    return [Move(Verb.ATTACK, cards=meld.cards) for meld in stronger]


def _check_attack(state: State, move: Move) -> None:
    state.actor.check_has_cards(move.cards)
    check_meld_wins(
        state, state.current_cell, get_meld(move.cards), state.lands[state.current_cell].meld
    )


def _apply_attack(state: State, move: Move, context: MoveContext) -> None:
    state.attack = get_meld(move.cards)
    state.actor.spend(move.cards)
    if context.collects_events:
        context.emit(events.Attacked(state.turn, state.current_cell, state.attack))
    state.prompt_seat(state.lands[state.current_cell].owner, Phase.BATTLE)


def _apply_yield(state: State, move: Move, context: MoveContext) -> None:
    assert state.attack is not None
    land = state.lands[state.current_cell]
    if context.collects_events:
        context.emit(events.Yielded(state.to_act, state.current_cell))
    if state.to_act == land.owner:
        state.lands[state.current_cell] = land.cover_with_meld(state.attack)
        take_land(state, context, state.current_cell)
    else:
        state.lands[state.current_cell] = land.bury_meld(state.attack)
        _settle_toll(state, context)
    state.attack = None
    finish_stop(state, context)


PAY: Final[Action] = Action(make_constant_options(Move(Verb.PAY)), _apply_pay)
ATTACK: Final[Action] = Action(_list_attacks, _apply_attack, _check_attack)
YIELD: Final[Action] = Action(make_constant_options(Move(Verb.YIELD)), _apply_yield)
