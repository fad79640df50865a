"""Number cards and wilds."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Final, final

from goldtower_engine.errors import Unreadable
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import fold_text, quote_text

NUMBERS: Final = range(1, 17)
_LETTERS: Final = "FWEAN*"


class Element(IntEnum):
    """A card's element, in the order in which cards of one number sort."""

    FIRE = 0
    WATER = 1
    EARTH = 2
    AIR = 3
    NONE = 4
    WILD = 5


def format_card(number: int, element: Element) -> str:
    return f"{_LETTERS[element]}{number or ''}"


@final
class Card:
    """A number card, or a wild with its declared number (0 if it has none).

    Instances are interned: obtain them from `parse_card`.
    """

    def __init__(self, number: int, element: Element) -> None:
        self.number: Final = number
        self.element: Final = element
        self.is_wild: Final = element is Element.WILD
        self.suit: Final[int] = element.value  # A plain int, for fast indexing.
        self.order: Final[int] = number * len(Element) + element.value
        self.text: Final = format_card(number, element)

    def __repr__(self) -> str:
        return self.text

    def __lt__(self, other: Card) -> bool:
        return self.order < other.order

    def __reduce__(self) -> tuple[Callable[[str], Card], tuple[str]]:
        return parse_card, (self.text,)

    @property
    def face_down(self) -> Card:
        """The card's buried form: a wild loses its declared number."""
        return BLANK_WILD if self.is_wild else self


ELEMENTS: Final = tuple(element for element in Element if element is not Element.WILD)
NUMBER_CARDS: Final = tuple(Card(number, element) for number in NUMBERS for element in ELEMENTS)
BLANK_WILD: Final = Card(0, Element.WILD)
DECLARED_WILDS: Final = tuple(Card(number, Element.WILD) for number in NUMBERS)

_BY_TEXT: Final = {str(card): card for card in (*NUMBER_CARDS, *DECLARED_WILDS, BLANK_WILD)}


def insert_sorted(cards: list[Card], card: Card) -> None:
    index = len(cards)
    while index and card.order < cards[index - 1].order:
        index -= 1
    cards.insert(index, card)


def sort_cards(cards: tuple[Card, ...]) -> list[Card]:
    """Sort cards, faster than `sorted`, which calls back into `Card` for each comparison."""
    ordered: list[Card] = []
    for card in cards:
        insert_sorted(ordered, card)
    return ordered


def parse_card(text: str) -> Card:
    card = _BY_TEXT.get(text) or _BY_TEXT.get(fold_text(text).upper())
    if card is None:
        raise Unreadable(
            MessageTemplate(
                "card_invalid",
                "{text} is not a card (F, W, E, A, N or *, then 1 to 16, as in F7)",
                text=quote_text(text),
            )
        )
    return card


def format_cards(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))
