"""Finishing a stop and advancing to the next turn."""

from typing import Final

from goldtower_engine import events
from goldtower_engine.actions.action import Action, MoveContext, make_constant_options
from goldtower_engine.actions.ending import end_game_if_over
from goldtower_engine.actions.transfers import earn_money
from goldtower_engine.board import Terrain
from goldtower_engine.items import Item
from goldtower_engine.moves import Move, Verb
from goldtower_engine.state import Phase, State

TRIBUTE_INCOME: Final = 100


def finish_stop(state: State, context: MoveContext) -> None:
    state.toll_due = 0
    if end_game_if_over(state, context):
        return
    if state.get_terrain(state.current_cell) is Terrain.CATAPULT:
        state.prompt_seat(state.turn, Phase.CATAPULT)
    else:
        start_next_turn(state, context)


def start_next_turn(state: State, context: MoveContext) -> None:
    state.turn = (state.turn + 1) % len(state.players)
    state.edited.clear()
    state.prompt_seat(state.turn, Phase.START)
    if context.collects_events:
        context.emit(events.TurnStarted(state.turn))
    if Item.TRIBUTE in state.actor.effects:
        earn_money(state, context, TRIBUTE_INCOME, Item.TRIBUTE)
        end_game_if_over(state, context)


def _apply_pass(state: State, move: Move, context: MoveContext) -> None:
    if context.collects_events:
        context.emit(events.Passed(state.to_act))
    if state.phase is Phase.CATAPULT:
        start_next_turn(state, context)
    else:
        finish_stop(state, context)


PASS: Final[Action] = Action(make_constant_options(Move(Verb.PASS)), _apply_pass)
