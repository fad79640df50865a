"""Previews: the effects of each legal move, limited to what the acting seat can know.

Each move is applied to a state built from the view, with arbitrary hidden cards, and only effects
that do not depend on those are kept. So a preview duplicates no rules, and cannot leak a secret.
"""

from functools import cache
from itertools import product
from typing import Final, NamedTuple

from goldtower_engine import events
from goldtower_engine.actions.action import MoveContext
from goldtower_engine.actions.walking import get_dice_shape
from goldtower_engine.cards import Card
from goldtower_engine.chance import UniformChance
from goldtower_engine.items import Item
from goldtower_engine.moves import Move, Verb
from goldtower_engine.phases import apply_move
from goldtower_engine.state import Phase, Result, State
from goldtower_engine.versions import VERSIONS
from goldtower_engine.views import View
from goldtower_engine.worlds import build_world

_PAY: Final = Move(Verb.PAY)
_YIELD: Final = Move(Verb.YIELD)


class LandPreview(NamedTuple):
    """A land's state after a move. The view has its state before the move."""

    cell: int
    owner: int
    toll: int
    shot: Card | None = None  # The catapult's card, which is then its whole meld.


class Stop(NamedTuple):
    """A cell at which a walk may end."""

    cell: int
    chance: float
    toll: int  # The toll payable there, after any waiver.
    ends_game: bool


class Preview(NamedTuple):
    cash: tuple[int, ...]  # Each seat's change in cash.
    waived_by: Item | None = None
    cards_gained: int = 0
    items_gained: int = 0
    effect_on: int | None = None  # The seat that newly gains the item's effect.
    land: LandPreview | None = None
    stake: LandPreview | None = None  # The contested land's state if the challenger wins now.
    stops: tuple[Stop, ...] = ()
    is_wasted: bool = False  # An item that would change nothing.
    result: Result | None = None


class _FixedDice(UniformChance):
    """A deterministic `Chance`: every draw is 0, and every roll returns `dice`."""

    def __init__(self, dice: tuple[int, ...]) -> None:
        self._dice = dice

    def draw_below(self, bound: int) -> int:
        return 0

    def roll(self, dice: int, faces: int) -> tuple[int, ...]:
        return self._dice


_NO_DICE: Final = _FixedDice(())


def previews(view: View) -> list[Preview]:
    """Return a preview per legal move. Moves that differ only in their cards share an instance."""
    if not view.legal:
        return []
    version = VERSIONS[view.rules.version]
    world = build_world(view, list(version.cards), list(version.items), _NO_DICE)
    listed: list[Preview] = []
    by_card_count: dict[int, Preview] = {}
    previous = view.legal[0]
    for move in view.legal:
        if not (move.cards and move.verb is previous.verb and move.cell == previous.cell):
            by_card_count.clear()
        preview = by_card_count.get(len(move.cards))
        if preview is None:
            preview = by_card_count[len(move.cards)] = _build_preview(world, move)
        listed.append(preview)
        previous = move
    return listed


def _build_preview(before: State, move: Move) -> Preview:
    no_cash = (0,) * len(before.players)
    if move.verb is Verb.ROLL:
        return Preview(no_cash, stops=_list_roll_stops(before, move))
    if move.verb is Verb.THROW:  # The outcome depends on the opponent's hidden throw.
        return Preview(no_cash, stake=_preview_stake(before))
    after, move_events = _simulate_move(before, move)
    cash, card_count, item_count = list(no_cash), 0, 0
    waived_by: Item | None = None
    effect_on: int | None = None
    for event in move_events:
        if isinstance(event, events.TurnStarted):
            break
        if isinstance(event, events.Earned):
            cash[event.seat] += event.amount
        elif isinstance(event, events.Paid):
            cash[event.seat] -= event.amount
            cash[event.payee] += event.amount
        elif isinstance(event, (events.Drew, events.Stole)):
            card_count, item_count = card_count + event.card_count, item_count + event.item_count
        elif isinstance(event, events.TollWaived):
            waived_by = event.item
        elif isinstance(event, events.EffectStarted):
            effect_on = None if event.item in before.players[event.seat].effects else event.seat
    preview = Preview(
        tuple(cash),
        waived_by,
        card_count,
        item_count,
        effect_on,
        _find_changed_land(before, after, move_events),
        _preview_stake(after),
        (_settle_stop(after.copy(), 1.0),) if move.verb is Verb.GO else (),
        False,
        after.result,
    )
    return (
        Preview(no_cash, is_wasted=True) if move.item and preview == Preview(no_cash) else preview
    )


def _simulate_move(before: State, move: Move) -> tuple[State, list[events.Event]]:
    after, context = before.copy(), MoveContext(_NO_DICE, collects_events=True)
    apply_move(after, move, context)
    return after, context.events


def _find_changed_land(
    before: State, after: State, move_events: list[events.Event]
) -> LandPreview | None:
    if after.lands == before.lands and after.blessed == before.blessed:
        return None
    for cell, land in after.lands.items():
        if land is not before.lands.get(cell) or cell == after.blessed != before.blessed:
            shots = [event.card for event in move_events if isinstance(event, events.CatapultFired)]
            return LandPreview(
                cell, land.owner, after.compute_toll(cell), shots[0] if shots else None
            )
    return None


def _preview_stake(state: State) -> LandPreview | None:
    if state.result:
        return None
    if state.janken:
        return LandPreview(state.janken.cell, state.turn, state.compute_toll(state.janken.cell))
    if state.phase is Phase.BATTLE and state.to_act != state.turn:
        return LandPreview(
            state.current_cell,
            state.turn,
            _simulate_move(state, _YIELD)[0].compute_toll(state.current_cell),
        )
    return None


def _list_roll_stops(before: State, roll: Move) -> tuple[Stop, ...]:
    """Return the possible stops, nearest first; empty if the direction is not chosen yet."""
    if before.actor.direction is None:
        return ()
    count, faces = get_dice_shape(before.actor.effects)
    stops = []
    for context, chance in _list_roll_outcomes(count, faces):
        arrived = before.copy()
        apply_move(arrived, roll, context)
        stops.append(_settle_stop(arrived, chance))
    return tuple(stops)


@cache
def _list_roll_outcomes(count: int, faces: int) -> list[tuple[MoveContext, float]]:
    """Return a context that rolls each possible total, and that total's probability."""
    throws = list(product(range(1, faces + 1), repeat=count))
    rolls_by_total: dict[int, list[tuple[int, ...]]] = {}
    for dice in throws:
        rolls_by_total.setdefault(sum(dice), []).append(dice)
    return [
        (MoveContext(_FixedDice(rolls[0]), collects_events=False), len(rolls) / len(throws))
        for _, rolls in sorted(rolls_by_total.items())
    ]


def _settle_stop(arrived: State, chance: float) -> Stop:
    """Return the stop that `arrived` is at. It mutates `arrived`, by paying any toll."""
    walker, ends_game = arrived.players[arrived.turn], arrived.result is not None
    cash = walker.money
    if arrived.phase is Phase.TOLL:
        apply_move(arrived, _PAY, MoveContext(_NO_DICE, collects_events=False))
    return Stop(walker.cell, chance, cash - walker.money, ends_game)
