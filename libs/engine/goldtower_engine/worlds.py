"""Determinization: sampling a complete state (a world) that is consistent with a view."""

from goldtower_engine.cards import BLANK_WILD, Card, sort_cards
from goldtower_engine.chance import UniformChance
from goldtower_engine.items import Item
from goldtower_engine.lands import Land
from goldtower_engine.moves import Throw
from goldtower_engine.state import Janken, Player, State
from goldtower_engine.versions import VERSIONS
from goldtower_engine.views import View


def sample_world(view: View, chance: UniformChance) -> State:
    cards, items = _list_unseen_cards(view)
    return build_world(view, chance.shuffle_copy(cards), chance.shuffle_copy(items), chance)


def build_world(view: View, cards: list[Card], items: list[Item], chance: UniformChance) -> State:
    """Return a state whose hidden cards and items are popped from `cards` and `items`."""
    players = []
    for seat, seen in enumerate(view.players):
        if seat == view.seat:
            player = Player(seen.money, list(view.hand), list(view.items))
        else:
            hand = sort_cards(tuple([cards.pop() for _ in range(seen.hand_size)]))
            player = Player(seen.money, hand, sorted([items.pop() for _ in range(seen.item_count)]))
        player.cell, player.direction, player.catapult = seen.cell, seen.direction, seen.catapult
        player.effects = set(seen.effects)
        players.append(player)

    deck = [cards.pop() for _ in range(view.deck_size)]
    state = State(view.rules, players, deck, items[: view.item_deck_size])
    for cell, known in view.lands.items():
        land = Land(known.owner, known.meld, known.lock, known.buried_seen)
        for _ in range(known.buried_count - len(known.buried_seen)):
            # Seat -1: the view does not identify who tucked the card.
            land = land.tuck_card(-1, cards.pop() if cards else BLANK_WILD)
        state.lands[cell] = land
    _copy_turn_state(view, state, chance)
    return state


def _list_unseen_cards(view: View) -> tuple[list[Card], list[Item]]:
    shown = list(view.hand)
    for player in view.players:
        if player.catapult:
            shown.append(player.catapult)
    for land in view.lands.values():
        shown += land.meld.cards + land.buried_seen
    if view.attack:
        shown += view.attack.cards
    version = VERSIONS[view.rules.version]
    items = list(version.items)
    for item in [*view.items, *view.used_items, *[Item.WILD for card in shown if card.is_wild]]:
        if item in items:
            items.remove(item)
    known = set(shown)
    return [card for card in version.cards if card not in known], items


def _copy_turn_state(view: View, state: State, chance: UniformChance) -> None:
    state.blessed, state.used_items = view.blessed, list(view.used_items)
    state.resigned, state.edited = list(view.resigned), set(view.edited)
    state.turn, state.steps, state.toll_due = view.turn, view.steps, view.toll_due
    state.attack, state.result = view.attack, view.result
    state.prompt_seat(view.turn if view.to_act is None else view.to_act, view.phase)
    if view.janken:
        first_throw = view.janken.own_throw
        if first_throw is None and state.to_act != state.turn:
            first_throw = list(Throw)[chance.draw_below(len(Throw))]
        state.janken = Janken(view.janken.cell, view.janken.ties, first_throw)
