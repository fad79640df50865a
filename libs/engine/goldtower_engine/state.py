"""The complete game state, including hidden information. Players receive a `View` instead."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Final, final

from goldtower_engine.board import Direction, Terrain
from goldtower_engine.cards import Card, format_cards, insert_sorted
from goldtower_engine.errors import IllegalMove
from goldtower_engine.house_rules import HouseRules
from goldtower_engine.items import Item
from goldtower_engine.lands import Land
from goldtower_engine.melds import Meld
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.moves import Throw

TOLL_PER_CARD: Final = 100
BLESSING_TOLL: Final = 700
SCORE_PER_LAND: Final = 100
_WILD: Final = Item.WILD  # Looking up an enum's member is slow, even when compiled.


class Phase(StrEnum):
    START = "start"
    DIRECTION = "direction"
    LANDMARK = "landmark"
    CLAIM = "claim"
    OWN_LAND = "own-land"
    TOLL = "toll"
    BATTLE = "battle"
    CATAPULT = "catapult"
    JANKEN = "janken"
    OVER = "over"


class Ending(StrEnum):
    GOAL = "goal"
    DECK = "deck"
    RESIGNATION = "resignation"


@dataclass(frozen=True)
class Result:
    ending: Ending
    scores: tuple[int, ...]
    places: tuple[int, ...]


# Handwritten, because a dataclass's generated methods are not compiled.
@final
class Player:
    def __init__(self, money: int, hand: list[Card], items: list[Item]) -> None:
        self.money = money
        self.hand = hand  # Sorted.
        self.items = items  # Sorted. Wilds are held here.
        self.cell = 0
        self.direction: Direction | None = None
        self.catapult: Card | None = None
        self.effects: set[Item] = set()

    def __reduce__(self) -> tuple[object, ...]:
        return Player, (self.money, self.hand, self.items), self.__getstate__()

    @property
    def wilds(self) -> int:
        return len([item for item in self.items if item is _WILD])

    def copy(self) -> Player:
        clone = Player(self.money, self.hand.copy(), self.items.copy())
        clone.cell, clone.direction, clone.catapult = self.cell, self.direction, self.catapult
        if self.effects:
            clone.effects = set(self.effects)
        return clone

    def receive(self, cards: list[Card], items: list[Item]) -> None:
        for card in cards:
            insert_sorted(self.hand, card)
        if items:
            self.items = sorted(self.items + items)

    def check_has_cards(self, cards: tuple[Card, ...]) -> None:
        naturals = [card for card in cards if not card.is_wild]
        if missing := [card for card in naturals if card not in self.hand]:
            raise IllegalMove(
                MessageTemplate(
                    "cards_not_in_hand", "your hand has no {cards}", cards=format_cards(missing)
                )
            )
        if len(set(naturals)) < len(naturals):
            raise IllegalMove(MessageTemplate("card_repeated", "a card can be played only once"))
        if len(cards) - len(naturals) > self.wilds:
            too_few = MessageTemplate(
                "too_few_wilds", "you hold only {count} wild", count=self.wilds
            )
            raise IllegalMove(
                too_few if self.wilds else MessageTemplate("no_wild", "you hold no wild")
            )

    def spend(self, cards: tuple[Card, ...]) -> None:
        for card in cards:
            if card.is_wild:
                self.items.remove(Item.WILD)
            else:
                self.hand.remove(card)


@dataclass
class Janken:
    cell: int
    ties: int = 0
    first_throw: Throw | None = None


@final
class State:
    def __init__(
        self, rules: HouseRules, players: list[Player], deck: list[Card], item_deck: list[Item]
    ) -> None:
        self.rules = rules
        self.players = players
        self.deck = deck  # Top card first.
        self.item_deck = item_deck
        self.lands: dict[int, Land] = {}
        self.blessed: int | None = None
        self.used_items: list[Item] = []
        self.resigned: list[int] = []  # Earliest first.
        self.turn = 0
        self.phase = Phase.START
        self.to_act = 0  # Differs from `turn` only in a battle or in janken.
        self.edited: set[int] = set()  # Cells edited this turn under dictatorship.
        self.steps = 0  # The first roll's total, stored until a direction is chosen.
        self.toll_due = 0
        self.attack: Meld | None = None
        self.janken: Janken | None = None
        self.result: Result | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return State, (self.rules, self.players, self.deck, self.item_deck), self.__getstate__()

    @property
    def actor(self) -> Player:
        return self.players[self.to_act]

    @property
    def current_cell(self) -> int:
        """The cell of the player whose turn it is."""
        return self.players[self.turn].cell

    def copy(self) -> State:
        players = [player.copy() for player in self.players]
        clone = State(self.rules, players, self.deck.copy(), self.item_deck.copy())
        clone.lands, clone.blessed = self.lands.copy(), self.blessed
        clone.used_items, clone.resigned = self.used_items.copy(), self.resigned.copy()
        clone.turn, clone.phase, clone.to_act = self.turn, self.phase, self.to_act
        clone.steps, clone.toll_due = self.steps, self.toll_due
        clone.attack, clone.result = self.attack, self.result
        if self.edited:
            clone.edited = set(self.edited)
        if janken := self.janken:
            clone.janken = Janken(janken.cell, janken.ties, janken.first_throw)
        return clone

    def get_terrain(self, cell: int) -> Terrain:
        return self.rules.board[cell]

    def compute_toll(self, cell: int) -> int:
        land = self.lands[cell]
        blessing = BLESSING_TOLL if cell == self.blessed else 0
        return TOLL_PER_CARD * (land.meld.size + len(land.buried)) + blessing

    def compute_rank(self, seat: int) -> int:
        return 1 + sum(other.money > self.players[seat].money for other in self.players)

    def list_owned_cells(self, seat: int) -> list[int]:
        return sorted([cell for cell, land in self.lands.items() if land.owner == seat])

    def list_rival_cells(self, seat: int) -> list[int]:
        return sorted([cell for cell, land in self.lands.items() if land.owner != seat])

    def list_rivals(self, seat: int) -> list[int]:
        return [other for other in range(len(self.players)) if other != seat]

    def prompt_seat(self, seat: int, phase: Phase) -> None:
        self.to_act = seat
        self.phase = phase
