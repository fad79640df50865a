"""Movement: rolling the dice, choosing a direction, walking and stopping on a cell."""

from typing import Final

from goldtower_engine import events
from goldtower_engine.actions.action import Action, MoveContext, make_constant_options
from goldtower_engine.actions.ending import end_game_if_over
from goldtower_engine.actions.transfers import draw_cards, end_effect
from goldtower_engine.board import LANDMARKS, Direction, Terrain
from goldtower_engine.items import LAP_EFFECTS, Item
from goldtower_engine.moves import Move, Verb
from goldtower_engine.state import Phase, State

# Looking up an enum's member is slow, even when compiled.
_ONE_STEP: Final = Item.ONE_STEP
_NITRO: Final = Item.NITRO
_PARALYSIS: Final = Item.PARALYSIS


def get_dice_shape(effects: set[Item]) -> tuple[int, int]:
    """Return the number of dice and the highest face for a player with `effects`."""
    if _ONE_STEP in effects:
        return 1, 1
    return 2 if _NITRO in effects else 1, 3 if _PARALYSIS in effects else 6


def _apply_roll(state: State, move: Move, context: MoveContext) -> None:
    player = state.actor
    count, faces = get_dice_shape(player.effects)
    dice = context.chance.roll(count, faces)
    if context.collects_events:
        context.emit(events.Rolled(state.turn, dice))
    if _ONE_STEP in player.effects:
        end_effect(state, context, _ONE_STEP)
    if player.direction is None:
        state.steps = sum(dice)
        state.prompt_seat(state.turn, Phase.DIRECTION)
    else:
        _move_pawn(state, context, player.direction, sum(dice))


def _apply_go(state: State, move: Move, context: MoveContext) -> None:
    assert move.direction is not None
    state.actor.direction = move.direction
    if context.collects_events:
        context.emit(events.DirectionChosen(state.turn, move.direction))
    steps, state.steps = state.steps, 0
    _move_pawn(state, context, move.direction, steps)


def _move_pawn(state: State, context: MoveContext, direction: Direction, steps: int) -> None:
    player = state.actor
    step = 1 if direction is Direction.CW else -1
    leg: list[int] = []
    for walked in range(1, steps + 1):
        player.cell = (player.cell + step) % len(state.rules.board)
        terrain = state.get_terrain(player.cell)
        is_landmark = terrain in LANDMARKS
        if context.collects_events:
            leg.append(player.cell)
            if is_landmark or walked == steps:
                context.emit(events.Walked(state.turn, tuple(leg), stopped=walked == steps))
                leg.clear()
        if is_landmark:
            _enter_landmark(state, context, terrain)
    if not end_game_if_over(state, context):
        _begin_stop(state)


def _enter_landmark(state: State, context: MoveContext, landmark: Terrain) -> None:
    reward = LANDMARKS[landmark]
    if reward.money:
        state.actor.money += reward.money
        if context.collects_events:
            context.emit(events.Earned(state.turn, reward.money, landmark=landmark))
    draw_cards(state, context, state.turn, reward.cards, reward.items)
    if reward.ends_lap and state.actor.effects:
        for effect in sorted(state.actor.effects & LAP_EFFECTS):
            end_effect(state, context, effect)


def _begin_stop(state: State) -> None:
    land = state.lands.get(state.current_cell)
    if state.get_terrain(state.current_cell) in LANDMARKS:
        state.prompt_seat(state.turn, Phase.LANDMARK)
    elif land is None:
        state.prompt_seat(state.turn, Phase.CLAIM)
    elif land.owner == state.turn:
        state.prompt_seat(state.turn, Phase.OWN_LAND)
    else:
        state.toll_due = state.compute_toll(state.current_cell)
        state.prompt_seat(state.turn, Phase.TOLL)


ROLL: Final[Action] = Action(make_constant_options(Move(Verb.ROLL)), _apply_roll)
GO: Final[Action] = Action(
    make_constant_options(*[Move(Verb.GO, direction=way) for way in Direction]), _apply_go
)
