"""End-of-game conditions (goal, empty deck, resignation) and the final ranking."""

from typing import Final

from goldtower_engine import events
from goldtower_engine.actions.action import Action, MoveContext, make_constant_options
from goldtower_engine.errors import IllegalMove
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.moves import Move, Verb
from goldtower_engine.state import SCORE_PER_LAND, Ending, Phase, Result, State


def list_seats_at_goal(state: State) -> list[int]:
    """Return the seats whose cash has reached the goal; empty if the goal must be declared."""
    if state.rules.declare_goal:
        return []
    goal = state.rules.goal_money
    return [seat for seat, player in enumerate(state.players) if player.money >= goal]


def end_game_if_over(state: State, context: MoveContext) -> bool:
    if winners := list_seats_at_goal(state):
        _end_game(state, context, Ending.GOAL, winners)
    elif not state.deck:
        _end_game(state, context, Ending.DECK, [])
    return state.result is not None


def _end_game(state: State, context: MoveContext, ending: Ending, winners: list[int]) -> None:
    scores = tuple(
        player.money + SCORE_PER_LAND * len(state.list_owned_cells(seat))
        for seat, player in enumerate(state.players)
    )

    def get_ranking_key(seat: int) -> tuple[int, bool, int]:
        stayed_until = state.resigned.index(seat) if seat in state.resigned else len(scores)
        return stayed_until, seat in winners, scores[seat]

    keys = [get_ranking_key(seat) for seat in range(len(scores))]
    places = tuple(1 + sum(other > own for other in keys) for own in keys)
    state.result = Result(ending, scores, places)
    state.phase = Phase.OVER
    if context.collects_events:
        context.emit(events.GameEnded(state.result))


def _list_declarations(state: State) -> list[Move]:
    may_declare = state.rules.declare_goal and state.actor.money >= state.rules.goal_money
    return [Move(Verb.DECLARE)] if may_declare else []


def _check_declare(state: State, move: Move) -> None:
    if not state.rules.declare_goal:
        raise IllegalMove(
            MessageTemplate("declaration_not_needed", "the goal needs no declaring at this table")
        )
    if state.actor.money < state.rules.goal_money:
        goal = state.rules.goal_money
        raise IllegalMove(
            MessageTemplate(
                "declaration_needs_cash", "you need {goal} mos in cash to declare", goal=goal
            )
        )


def _apply_declare(state: State, move: Move, context: MoveContext) -> None:
    if context.collects_events:
        context.emit(events.Declared(state.to_act))
    _end_game(state, context, Ending.GOAL, [state.to_act])


def _check_resign(state: State, move: Move) -> None:
    if move.seat not in range(len(state.players)):
        raise IllegalMove(
            MessageTemplate("seat_not_found", "this table has no seat p{seat}", seat=move.seat)
        )
    if move.seat in state.resigned:
        raise IllegalMove(
            MessageTemplate("seat_already_resigned", "p{seat} has already resigned", seat=move.seat)
        )


def _apply_resign(state: State, move: Move, context: MoveContext) -> None:
    assert move.seat is not None
    state.resigned.append(move.seat)
    if context.collects_events:
        context.emit(events.Resigned(move.seat))
    if len(state.resigned) == len(state.players) - 1:
        _end_game(state, context, Ending.RESIGNATION, [])


DECLARE: Final[Action] = Action(_list_declarations, _apply_declare, _check_declare)
RESIGN: Final[Action] = Action(
    make_constant_options(), _apply_resign, _check_resign
)  # Allowed, but never listed.
