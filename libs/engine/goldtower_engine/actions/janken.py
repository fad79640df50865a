"""Rock-paper-scissors for a land."""

from typing import Final

from goldtower_engine import events
from goldtower_engine.actions.action import Action, MoveContext, make_constant_options
from goldtower_engine.actions.transfers import take_land
from goldtower_engine.moves import Move, Throw, Verb
from goldtower_engine.state import Phase, State

MAX_TIES: Final = 5


def _apply_throw(state: State, move: Move, context: MoveContext) -> None:
    janken, throw = state.janken, move.throw
    assert janken is not None
    assert throw is not None
    user, owner = state.turn, state.lands[janken.cell].owner
    first = janken.first_throw
    if first is None:
        janken.first_throw = throw
        if context.collects_events:
            context.emit(events.Threw(user, throw))
        state.prompt_seat(owner, Phase.JANKEN)
        return

    winner = None if first is throw else user if first.beats(throw) else owner
    janken.first_throw = None
    janken.ties += winner is None
    if context.collects_events:
        context.emit(events.ThrowsShown(user, first, owner, throw, janken.ties, winner))
    if winner == user:
        take_land(state, context, janken.cell)
    if winner is not None or janken.ties == MAX_TIES:
        state.janken = None
    state.prompt_seat(user, Phase.JANKEN if state.janken else Phase.START)


THROW: Final[Action] = Action(
    make_constant_options(*[Move(Verb.THROW, throw=throw) for throw in Throw]), _apply_throw
)
