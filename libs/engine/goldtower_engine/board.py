"""Terrains, landmark rewards and the standard board layout."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Final


class Terrain(StrEnum):
    TOWER = "tower"
    CASTLE = "castle"
    COLOSSEUM = "colosseum"
    GRASSLAND = "grassland"
    TOWN = "town"
    DESERT = "desert"
    REVERSED = "reversed"
    LOCKED = "locked"
    CATAPULT = "catapult"


class Direction(StrEnum):
    CW = "cw"
    CCW = "ccw"

    @property
    def step(self) -> int:
        return 1 if self is Direction.CW else -1


@dataclass(frozen=True)
class Reward:
    money: int
    cards: int
    items: int
    ends_lap: bool


LANDMARKS: Final = {
    Terrain.TOWER: Reward(money=100, cards=1, items=1, ends_lap=True),
    Terrain.CASTLE: Reward(money=0, cards=3, items=0, ends_lap=False),
    Terrain.COLOSSEUM: Reward(money=100, cards=2, items=1, ends_lap=True),
}

_STANDARD_CELLS: Final = """
    tower     grassland grassland catapult grassland reversed grassland locked
    castle    town      catapult  town     reversed  town     catapult  town
    colosseum locked    desert    reversed desert    catapult desert    desert
"""
STANDARD_BOARD: Final = tuple(Terrain(name) for name in _STANDARD_CELLS.split())
