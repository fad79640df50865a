"""The table of item cards. Their handlers are in `actions.item_uses`."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Final, Self


class TargetKind(Enum):
    """The seats or the cells that an item may be used on."""

    NOTHING = auto()
    ANYONE = auto()
    RIVAL = auto()
    ARMED_RIVAL = auto()
    ANY_LAND = auto()
    RIVAL_LAND = auto()


class EffectDuration(Enum):
    """How long an item's effect stays on a player."""

    ONE_LAP = auto()
    UNTIL_SPENT = auto()


@dataclass(frozen=True)
class ItemRule:
    seat: TargetKind = TargetKind.NOTHING
    cell: TargetKind = TargetKind.NOTHING
    duration: EffectDuration | None = None
    is_random: bool = False  # Whether its outcome is random, and so recorded after `=`.
    copies: int = 1
    since: int = 1  # The first rules version that includes the item.


class Item(StrEnum):
    """An item card, or the lasting effect that it applies."""

    rule: ItemRule

    def __new__(cls, text: str, rule: ItemRule | None = None) -> Self:
        item = str.__new__(cls, text)
        item._value_, item.rule = text, rule or ItemRule()
        return item

    BASIC_INCOME = "basic-income"
    BLESSING = "blessing", ItemRule(cell=TargetKind.ANY_LAND)
    DICTATORSHIP = "dictatorship", ItemRule(duration=EffectDuration.ONE_LAP)
    DINE_AND_DASH = "dine-and-dash", ItemRule(duration=EffectDuration.ONE_LAP)
    GOD_HAND = "god-hand", ItemRule(cell=TargetKind.RIVAL_LAND)
    HACKING = "hacking", ItemRule(seat=TargetKind.ARMED_RIVAL, cell=TargetKind.ANY_LAND)
    JANKEN = "janken", ItemRule(cell=TargetKind.RIVAL_LAND)
    MAGIC_HAND = "magic-hand", ItemRule(seat=TargetKind.RIVAL, is_random=True)
    NITRO = "nitro", ItemRule(duration=EffectDuration.ONE_LAP)
    ONE_STEP = "one-step", ItemRule(seat=TargetKind.ANYONE, duration=EffectDuration.UNTIL_SPENT)
    PARALYSIS = "paralysis", ItemRule(seat=TargetKind.ANYONE, duration=EffectDuration.ONE_LAP)
    PLUNDER = "plunder"
    SNACK = "snack"
    SOUL_DRAKE = "soul-drake", ItemRule(seat=TargetKind.RIVAL)
    TECHNICIAN = "technician", ItemRule(seat=TargetKind.RIVAL, is_random=True)
    TOLL_DODGE = "toll-dodge", ItemRule(duration=EffectDuration.UNTIL_SPENT)
    TOYS = "toys"
    TRIBUTE = "tribute", ItemRule(duration=EffectDuration.ONE_LAP)
    WILD = "wild", ItemRule(copies=2)


LAP_EFFECTS: Final = frozenset(
    item for item in Item if item.rule.duration is EffectDuration.ONE_LAP
)
