"""Loading and firing a catapult."""

from typing import Final

from goldtower_engine import events
from goldtower_engine.actions.action import Action, MoveContext
from goldtower_engine.actions.turns import start_next_turn
from goldtower_engine.cards import DECLARED_WILDS
from goldtower_engine.errors import IllegalMove
from goldtower_engine.melds import get_meld
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.moves import Move, Verb
from goldtower_engine.state import State


def fire_catapult(state: State, context: MoveContext, owner: int, cell: int) -> None:
    """Fire a catapult. The shot becomes the land's whole meld, whatever its lock."""
    shot, state.players[owner].catapult = state.players[owner].catapult, None
    assert shot is not None
    state.lands[cell] = state.lands[cell].cover_with_meld(get_meld((shot,)))
    if context.collects_events:
        context.emit(events.CatapultFired(state.turn, owner, cell, shot))


def _list_loads(state: State) -> list[Move]:
    if state.actor.catapult:
        return []
    cards = [*state.actor.hand, *(DECLARED_WILDS if state.actor.wilds else ())]
    return [Move(Verb.LOAD, cards=(card,)) for card in cards]


def _check_load(state: State, move: Move) -> None:
    if state.actor.catapult:
        raise IllegalMove(MessageTemplate("catapult_loaded", "your catapult is already loaded"))
    state.actor.check_has_cards(move.cards)
    get_meld(move.cards)


def _apply_load(state: State, move: Move, context: MoveContext) -> None:
    state.actor.spend(move.cards)
    state.actor.catapult = move.cards[0]
    if context.collects_events:
        context.emit(events.CatapultLoaded(state.turn, move.cards[0]))
    start_next_turn(state, context)


def _list_shots(state: State) -> list[Move]:
    cells = state.list_rival_cells(state.turn) if state.actor.catapult else []
    return [Move(Verb.FIRE, cell=cell) for cell in cells]


def _check_fire(state: State, move: Move) -> None:
    if not state.actor.catapult:
        raise IllegalMove(MessageTemplate("catapult_empty", "your catapult is empty"))
    if move.cell not in state.list_rival_cells(state.turn):
        raise IllegalMove(
            MessageTemplate(
                "land_not_rivals", "@{cell} is not another player's land", cell=move.cell
            )
        )


def _apply_fire(state: State, move: Move, context: MoveContext) -> None:
    assert move.cell is not None
    fire_catapult(state, context, state.turn, move.cell)
    start_next_turn(state, context)


LOAD: Final[Action] = Action(_list_loads, _apply_load, _check_load)
FIRE: Final[Action] = Action(_list_shots, _apply_fire, _check_fire)
