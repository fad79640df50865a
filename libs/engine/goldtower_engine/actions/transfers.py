"""Transfers of money, cards, effects and lands. Each function emits the matching event."""

from goldtower_engine import events
from goldtower_engine.actions.action import MoveContext
from goldtower_engine.items import Item
from goldtower_engine.state import State


def earn_money(state: State, context: MoveContext, amount: int, item: Item) -> None:
    state.players[state.turn].money += amount
    if context.collects_events:
        context.emit(events.Earned(state.turn, amount, item=item))


def transfer_money(
    state: State,
    context: MoveContext,
    payer: int,
    payee: int,
    amount: int,
    item: Item | None = None,
) -> None:
    paid = min(amount, state.players[payer].money)
    state.players[payer].money -= paid
    state.players[payee].money += paid
    if context.collects_events:
        context.emit(events.Paid(payer, payee, paid, item))


def draw_cards(
    state: State, context: MoveContext, seat: int, card_count: int, item_count: int
) -> None:
    cards, items = state.deck[:card_count], state.item_deck[:item_count]
    state.deck, state.item_deck = state.deck[card_count:], state.item_deck[item_count:]
    state.players[seat].receive(cards, items)
    if context.collects_events and (cards or items):
        shown = tuple(sorted(cards)), tuple(sorted(items))
        context.emit(events.Drew(seat, len(cards), len(items), *shown))


def start_effect(state: State, context: MoveContext, seat: int, effect: Item) -> None:
    state.players[seat].effects.add(effect)
    if context.collects_events:
        context.emit(events.EffectStarted(seat, effect))


def end_effect(state: State, context: MoveContext, effect: Item) -> None:
    state.players[state.turn].effects.remove(effect)
    if context.collects_events:
        context.emit(events.EffectEnded(state.turn, effect))


def take_land(state: State, context: MoveContext, cell: int) -> None:
    land = state.lands[cell]
    if context.collects_events:
        context.emit(events.LandTaken(state.turn, cell, victim=land.owner))
    state.lands[cell] = land.replace_owner(state.turn)
