"""The immutable view types: the information visible to one seat."""

from typing import NamedTuple

from goldtower_engine.board import Direction
from goldtower_engine.cards import Card
from goldtower_engine.house_rules import HouseRules
from goldtower_engine.items import Item
from goldtower_engine.lands import LandView
from goldtower_engine.melds import Meld
from goldtower_engine.moves import Move, Throw
from goldtower_engine.state import Phase, Result


class PlayerView(NamedTuple):
    money: int
    cell: int
    direction: Direction | None
    hand_size: int
    item_count: int
    catapult: Card | None
    effects: tuple[Item, ...]


class JankenView(NamedTuple):
    cell: int
    ties: int
    own_throw: Throw | None


class View(NamedTuple):
    """The game state visible to `seat`, or to a spectator if `seat` is None."""

    seat: int | None
    rules: HouseRules
    phase: Phase
    turn: int
    to_act: int | None
    players: tuple[PlayerView, ...]
    hand: tuple[Card, ...]
    items: tuple[Item, ...]
    lands: dict[int, LandView]
    blessed: int | None
    deck_size: int
    item_deck_size: int
    used_items: tuple[Item, ...]
    resigned: tuple[int, ...]
    edited: tuple[int, ...]
    steps: int
    toll_due: int
    attack: Meld | None
    janken: JankenView | None
    legal: tuple[Move, ...]
    result: Result | None
