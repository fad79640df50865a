"""Meld validation and comparison."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import Final, final

from goldtower_engine.board import Terrain
from goldtower_engine.cards import Card, Element, format_cards
from goldtower_engine.errors import IllegalMove
from goldtower_engine.messages import MessageTemplate


class MeldKind(StrEnum):
    """The kinds of meld, from weak to strong."""

    SINGLE = "single"
    PAIR = "pair"
    RUN2 = "run2"
    TRIPLE = "triple"
    RUN3 = "run3"
    QUAD = "quad"
    RUN4 = "run4"
    FIVE = "five"
    RUN5 = "run5"
    RUN6 = "run6"

    @property
    def size(self) -> int:
        return _SIZES[self]


_SETS: Final = {
    1: MeldKind.SINGLE,
    2: MeldKind.PAIR,
    3: MeldKind.TRIPLE,
    4: MeldKind.QUAD,
    5: MeldKind.FIVE,
}
_RUNS: Final = {
    2: MeldKind.RUN2,
    3: MeldKind.RUN3,
    4: MeldKind.RUN4,
    5: MeldKind.RUN5,
    6: MeldKind.RUN6,
}
_SIZES: Final = {kind: size for shapes in (_SETS, _RUNS) for size, kind in shapes.items()}
_RANKS: Final = {kind: rank for rank, kind in enumerate(MeldKind)}


@final
class Meld:
    """A set or a run. Instances are interned: obtain them from `Meld.of`."""

    def __init__(self, kind: MeldKind, cards: tuple[Card, ...]) -> None:
        self.kind: Final = kind
        self.cards: Final = cards
        self.size: Final = len(cards)
        self.rank: Final = _RANKS[kind]
        self.wilds: Final[int] = len([card for card in cards if card.is_wild])
        self.lowest: Final[int] = cards[0].number
        self.highest: Final[int] = cards[-1].number

    def __repr__(self) -> str:
        return format_cards(self.cards)

    def __reduce__(self) -> tuple[Callable[[tuple[Card, ...]], Meld], tuple[tuple[Card, ...]]]:
        return get_meld, (self.cards,)

    @staticmethod
    def of(cards: Iterable[Card]) -> Meld:
        """Return the meld that `cards` form. Raises `IllegalMove` if they form none."""
        return get_meld(tuple(cards))

    def get_best_number(self, terrain: Terrain) -> int:
        """Return the strength of the meld's best number on `terrain`, from 1 (weakest) to 16."""
        return 17 - self.lowest if terrain is Terrain.REVERSED else self.highest

    def compute_strength(self, terrain: Terrain) -> int:
        """Return a sort key that orders melds by kind, then best number, then fewer wilds."""
        return 1000 * self.rank + 10 * self.get_best_number(terrain) - self.wilds

    def beats(self, other: Meld, terrain: Terrain) -> bool:
        return self.compute_strength(terrain) > other.compute_strength(terrain)


_MELD_CACHE: Final[dict[tuple[Card, ...], Meld]] = {}  # Bounded: the set of melds is finite.


def get_meld(cards: tuple[Card, ...]) -> Meld:
    meld = _MELD_CACHE.get(cards)
    if meld is not None:
        return meld
    ordered = tuple(sorted(cards))
    if any(card.number == 0 for card in ordered):
        raise IllegalMove(
            MessageTemplate("wild_needs_number", "a wild needs its number here, as in *7")
        )
    kind = _classify_meld(ordered)
    if kind is None:
        raise IllegalMove(
            MessageTemplate(
                "meld_invalid",
                "{cards} is no meld: play 1 to 5 cards of one "
                "number, or 2 to 6 consecutive numbers of one element",
                cards=format_cards(ordered) or MessageTemplate("noun_nothing", "nothing"),
            )
        )
    return _MELD_CACHE.get(ordered) or _MELD_CACHE.setdefault(ordered, Meld(kind, ordered))


def _classify_meld(ordered: Sequence[Card]) -> MeldKind | None:
    numbers = [card.number for card in ordered]
    if len(set(numbers)) <= 1:
        return _SETS.get(len(ordered))
    consecutive = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    one_element = len({card.element for card in ordered} - {Element.WILD}) <= 1
    return _RUNS.get(len(ordered)) if consecutive and one_element else None
