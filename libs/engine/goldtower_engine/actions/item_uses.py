"""The `use` move: each item's valid targets and its handler."""

from collections.abc import Callable, Sequence
from typing import Final, final

from goldtower_engine import events
from goldtower_engine.actions.action import Action, MoveContext
from goldtower_engine.actions.catapults import fire_catapult
from goldtower_engine.actions.ending import end_game_if_over
from goldtower_engine.actions.transfers import (
    draw_cards,
    earn_money,
    start_effect,
    take_land,
    transfer_money,
)
from goldtower_engine.actions.turns import TRIBUTE_INCOME
from goldtower_engine.errors import IllegalMove
from goldtower_engine.items import Item, TargetKind
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.moves import Move, Verb
from goldtower_engine.state import Janken, Phase, State


@final
class _Targets:
    """A `TargetKind`'s name for error messages, and a function that lists its seats or cells."""

    def __init__(self, name: str, choices: Callable[[State], Sequence[int | None]]) -> None:
        self.name = name
        self.choices = choices


_TARGETS: Final = {
    TargetKind.NOTHING: _Targets(MessageTemplate("noun_nothing", "nothing"), lambda state: [None]),
    TargetKind.ANYONE: _Targets(
        MessageTemplate("target_any_player", "a player at this table"),
        lambda state: range(len(state.players)),
    ),
    TargetKind.RIVAL: _Targets(
        MessageTemplate("target_rival", "another player"),
        lambda state: state.list_rivals(state.turn),
    ),
    TargetKind.ARMED_RIVAL: _Targets(
        MessageTemplate("target_rival_with_catapult", "another player with a loaded catapult"),
        lambda state: [
            seat for seat in state.list_rivals(state.turn) if state.players[seat].catapult
        ],
    ),
    TargetKind.ANY_LAND: _Targets(
        MessageTemplate("target_claimed_land", "a claimed land"), lambda state: sorted(state.lands)
    ),
    TargetKind.RIVAL_LAND: _Targets(
        MessageTemplate("target_rivals_land", "another player's land"),
        lambda state: state.list_rival_cells(state.turn),
    ),
}
_SEAT_TARGETS: Final[dict[Item, _Targets]] = {
    item: _TARGETS[item.rule.seat] for item in Item if item is not Item.WILD
}
_CELL_TARGETS: Final = {item: _TARGETS[item.rule.cell] for item in Item}


@final
class ItemUse:
    """The arguments of an item handler. `target` and `cell` default to the user's seat and cell."""

    def __init__(self, state: State, context: MoveContext, move: Move, item: Item) -> None:
        self.state = state
        self.context = context
        self.item = item
        self.rank = state.compute_rank(state.turn)
        self.target = state.turn if move.seat is None else move.seat
        self.cell = state.current_cell if move.cell is None else move.cell


_HANDLERS: Final[dict[Item, Callable[[ItemUse], None]]] = {}


def _register_handler(item: Item) -> Callable[[Callable[[ItemUse], None]], None]:
    """Return a decorator that registers `item`'s handler. Effect-only items need no handler."""
    return lambda handler: _HANDLERS.update({item: handler})


@_register_handler(Item.BASIC_INCOME)
def _apply_basic_income(use: ItemUse) -> None:
    earn_money(use.state, use.context, 200 * use.rank, use.item)


@_register_handler(Item.BLESSING)
def _apply_blessing(use: ItemUse) -> None:
    use.state.blessed = use.cell


@_register_handler(Item.GOD_HAND)
def _apply_god_hand(use: ItemUse) -> None:
    take_land(use.state, use.context, use.cell)


@_register_handler(Item.HACKING)
def _apply_hacking(use: ItemUse) -> None:
    fire_catapult(use.state, use.context, use.target, use.cell)


@_register_handler(Item.JANKEN)
def _apply_janken(use: ItemUse) -> None:
    use.state.janken = Janken(use.cell)
    use.state.prompt_seat(use.state.turn, Phase.JANKEN)


@_register_handler(Item.MAGIC_HAND)
def _apply_magic_hand(use: ItemUse) -> None:
    _steal_from_target(use, card_count=use.rank, item_count=0)


@_register_handler(Item.PLUNDER)
def _apply_plunder(use: ItemUse) -> None:
    for victim in use.state.list_rivals(use.state.turn):
        transfer_money(use.state, use.context, victim, use.state.turn, 100 * use.rank, use.item)


@_register_handler(Item.SNACK)
def _apply_snack(use: ItemUse) -> None:
    earn_money(use.state, use.context, 300, use.item)
    draw_cards(use.state, use.context, use.state.turn, card_count=3, item_count=0)


@_register_handler(Item.SOUL_DRAKE)
def _apply_soul_drake(use: ItemUse) -> None:
    transfer_money(use.state, use.context, use.target, use.state.turn, 100 * use.rank, use.item)


@_register_handler(Item.TECHNICIAN)
def _apply_technician(use: ItemUse) -> None:
    _steal_from_target(use, card_count=2, item_count=1)


@_register_handler(Item.TOYS)
def _apply_toys(use: ItemUse) -> None:
    draw_cards(use.state, use.context, use.state.turn, card_count=2, item_count=1)


@_register_handler(Item.TRIBUTE)
def _apply_tribute(use: ItemUse) -> None:
    earn_money(use.state, use.context, TRIBUTE_INCOME, use.item)


def _steal_from_target(use: ItemUse, card_count: int, item_count: int) -> None:
    victim = use.state.players[use.target]
    cards, items = use.context.chance.steal(
        victim.hand,
        min(card_count, len(victim.hand)),
        victim.items,
        min(item_count, len(victim.items)),
    )
    victim.spend(cards)
    for item in items:
        victim.items.remove(item)
    use.state.actor.receive(list(cards), list(items))
    if use.context.collects_events:
        use.context.emit(
            events.Stole(use.state.turn, use.target, len(cards), len(items), cards, items)
        )


def _list_item_uses(state: State) -> list[Move]:
    moves: list[Move] = []
    for item in state.actor.items:
        if seats := _SEAT_TARGETS.get(item):
            for seat in seats.choices(state):
                for cell in _CELL_TARGETS[item].choices(state):
                    moves.append(Move(Verb.USE, item=item, seat=seat, cell=cell))
    return moves


def _check_use(state: State, move: Move) -> None:
    if move.item is None or move.item not in state.actor.items:
        raise IllegalMove(MessageTemplate("item_not_held", "you hold no {item}", item=move.item))
    if move.item is Item.WILD:
        raise IllegalMove(
            MessageTemplate(
                "wild_used_alone", "a wild is not used on its own: play it as a card, as in *7"
            )
        )
    if move.seat not in _SEAT_TARGETS[move.item].choices(state):
        raise IllegalMove(
            _describe_invalid_target(move.item, _SEAT_TARGETS[move.item], f"p{move.seat}")
        )
    if move.cell not in _CELL_TARGETS[move.item].choices(state):
        raise IllegalMove(
            _describe_invalid_target(move.item, _CELL_TARGETS[move.item], f"@{move.cell}")
        )


def _describe_invalid_target(item: Item, targets: _Targets, target: str) -> str:
    return MessageTemplate(
        "item_target_invalid",
        "{item} needs {aim}, which {target} is not",
        item=item,
        aim=targets.name,
        target=target,
    )


def _apply_use(state: State, move: Move, context: MoveContext) -> None:
    assert move.item is not None
    if context.collects_events:
        context.emit(events.ItemUsed(state.turn, move.item, move.seat, move.cell))
    use = ItemUse(state, context, move, move.item)
    if handler := _HANDLERS.get(move.item):
        handler(use)
    if move.item.rule.duration:
        start_effect(state, context, use.target, move.item)
    # Discarded last, so that a record with an impossible theft changes nothing.
    state.actor.items.remove(move.item)
    state.used_items.append(move.item)
    end_game_if_over(state, context)


USE: Final[Action] = Action(_list_item_uses, _apply_use, _check_use)
