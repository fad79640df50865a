"""Enumeration of the melds that a hand can form.

This is the engine's hot path. Sets are memoized per number, and runs per element and starting
number, so a hand costs a few dozen cache lookups.
"""

from itertools import combinations
from typing import Final

from goldtower_engine.cards import DECLARED_WILDS, NUMBER_CARDS, Card
from goldtower_engine.melds import Meld, get_meld

_SUIT_COUNT: Final = 5
_MAX_NUMBER: Final = 16
_MAX_SET_SIZE: Final = 5
_MAX_RUN_LENGTH: Final = 6
_WINDOW_MASK: Final = 0b111111  # A bit for each number that one run can span.

_SET_CACHE: Final[dict[int, list[Meld]]] = {}
_RUN_CACHE: Final[dict[int, list[Meld]]] = {}


def list_melds(hand: list[Card], wilds: int) -> list[Meld]:
    """Return every meld that `hand` and `wilds` wild cards can form, without duplicates."""
    suits_held = [0] * (_MAX_NUMBER + 1)  # For each number, a bit for each suit.
    numbers_held = [0] * _SUIT_COUNT  # For each suit, a bit for each number.
    for card in hand:
        suits_held[card.number] |= 1 << card.suit
        numbers_held[card.suit] |= 1 << card.number

    melds: list[Meld] = []
    for number in range(1, _MAX_NUMBER + 1):
        if wilds or suits_held[number]:
            melds.extend(_list_sets(number, suits_held[number], wilds))
    for suit in range(_SUIT_COUNT):
        for first in range(1, _MAX_NUMBER):
            window = numbers_held[suit] >> first & _WINDOW_MASK
            if window & 0b11 == 0b11 or (wilds and window):
                melds.extend(_list_runs(suit, first, window, wilds))
    if wilds >= 2:  # A run of wilds alone has no element, so it is added separately.
        melds.extend(_WILD_RUNS)
    return melds


def list_extensions(meld: Meld, hand: list[Card], wilds: int) -> list[Meld]:
    """Return every larger meld that can be formed by adding cards of `hand` to `meld`."""
    naturals = [card for card in meld.cards if not card.is_wild]
    fitting = [card for card in hand if _can_extend(card, meld, naturals)]
    if not fitting and not wilds:
        return []
    return [
        longer
        for longer in list_melds(fitting + naturals, wilds + meld.wilds)
        if longer.size > meld.size
        and len(list_added_cards(longer, meld)) == longer.size - meld.size
    ]


def list_added_cards(longer: Meld, meld: Meld) -> tuple[Card, ...]:
    """Return the cards of `longer` that are not in `meld`. Both must be sorted."""
    added: list[Card] = []
    matched = 0
    for card in longer.cards:
        if matched < meld.size and card is meld.cards[matched]:
            matched += 1
        else:
            added.append(card)
    return tuple(added)


def _can_extend(card: Card, meld: Meld, naturals: list[Card]) -> bool:
    if card.number == meld.lowest == meld.highest:
        return True
    in_reach = meld.highest - _MAX_RUN_LENGTH < card.number < meld.lowest + _MAX_RUN_LENGTH
    return in_reach and (not naturals or naturals[0].suit == card.suit)


def _get_card(number: int, suit: int) -> Card:
    return NUMBER_CARDS[(number - 1) * _SUIT_COUNT + suit]


def _list_sets(number: int, suits: int, wilds: int) -> list[Meld]:
    key = (number << _SUIT_COUNT | suits) << 2 | wilds
    cached = _SET_CACHE.get(key)
    if cached is None:
        held = [_get_card(number, suit) for suit in range(_SUIT_COUNT) if suits >> suit & 1]
        cached = _SET_CACHE[key] = [
            get_meld(cards + (DECLARED_WILDS[number - 1],) * wilds_used)
            for wilds_used in range(wilds + 1)
            for count in range(len(held) + 1)
            for cards in combinations(held, count)
            if 1 <= count + wilds_used <= _MAX_SET_SIZE
        ]
    return cached


def _list_runs(suit: int, first: int, window: int, wilds: int) -> list[Meld]:
    """Return the runs that start at `first` and contain at least one number card."""
    key = ((first * _SUIT_COUNT + suit) << _MAX_RUN_LENGTH | window) << 2 | wilds
    cached = _RUN_CACHE.get(key)
    if cached is None:
        cached = _RUN_CACHE[key] = []
        _collect_runs((), suit, first, window, wilds, cached)
    return cached


def _collect_runs(
    run: tuple[Card, ...], suit: int, number: int, window: int, wilds: int, found: list[Meld]
) -> None:
    if len(run) >= 2 and not all(card.is_wild for card in run):
        found.append(get_meld(run))
    if number <= _MAX_NUMBER and len(run) < _MAX_RUN_LENGTH:
        if window & 1:
            _collect_runs(
                (*run, _get_card(number, suit)), suit, number + 1, window >> 1, wilds, found
            )
        if wilds:
            _collect_runs(
                (*run, DECLARED_WILDS[number - 1]), suit, number + 1, window >> 1, wilds - 1, found
            )


_WILD_RUNS: Final = [get_meld(DECLARED_WILDS[at : at + 2]) for at in range(_MAX_NUMBER - 1)]
