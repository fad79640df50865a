"""Claiming a free land, and tucking a card under the player's own land."""

from typing import Final

from goldtower_engine import events
from goldtower_engine.actions.action import Action, MoveContext
from goldtower_engine.actions.turns import finish_stop
from goldtower_engine.board import Terrain
from goldtower_engine.cards import BLANK_WILD
from goldtower_engine.errors import IllegalMove
from goldtower_engine.hands import list_melds
from goldtower_engine.lands import Land
from goldtower_engine.melds import get_meld
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.moves import Move, Verb
from goldtower_engine.state import State


def _list_claims(state: State) -> list[Move]:
    melds = list_melds(state.actor.hand, state.actor.wilds)
    return [Move(Verb.CLAIM, cards=meld.cards) for meld in melds]


def _check_claim(state: State, move: Move) -> None:
    state.actor.check_has_cards(move.cards)
    get_meld(move.cards)


def _apply_claim(state: State, move: Move, context: MoveContext) -> None:
    meld = get_meld(move.cards)
    state.actor.spend(move.cards)
    lock = meld.kind if state.get_terrain(state.current_cell) is Terrain.LOCKED else None
    state.lands[state.current_cell] = Land(state.turn, meld, lock)
    if context.collects_events:
        context.emit(events.Claimed(state.turn, state.current_cell, meld))
    finish_stop(state, context)


def _list_tucks(state: State) -> list[Move]:
    cards = state.actor.hand + ([BLANK_WILD] if state.actor.wilds else [])
    return [Move(Verb.TUCK, cards=(card,)) for card in cards]


def _check_tuck(state: State, move: Move) -> None:
    state.actor.check_has_cards(move.cards)
    if move.cards[0] != move.cards[0].face_down:
        raise IllegalMove(
            MessageTemplate("tucked_wild_has_number", "a wild is tucked without a number: tuck *")
        )


def _apply_tuck(state: State, move: Move, context: MoveContext) -> None:
    state.actor.spend(move.cards)
    state.lands[state.current_cell] = state.lands[state.current_cell].tuck_card(
        state.turn, move.cards[0]
    )
    if context.collects_events:
        context.emit(events.Tucked(state.turn, state.current_cell, move.cards[0]))
    finish_stop(state, context)


CLAIM: Final[Action] = Action(_list_claims, _apply_claim, _check_claim)
TUCK: Final[Action] = Action(_list_tucks, _apply_tuck, _check_tuck)
