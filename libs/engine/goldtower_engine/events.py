"""The events that a move causes. Events with hidden information override `redact_for`."""

from dataclasses import dataclass

from goldtower_engine.board import Direction, Terrain
from goldtower_engine.cards import Card
from goldtower_engine.items import Item
from goldtower_engine.melds import Meld
from goldtower_engine.moves import Throw
from goldtower_engine.state import Result


@dataclass(frozen=True)
class Event:
    def redact_for(self, viewer: int | None) -> Event:
        """Return this event without the fields hidden from `viewer` (None for a spectator)."""
        return self


@dataclass(frozen=True)
class TurnStarted(Event):
    seat: int


@dataclass(frozen=True)
class Rolled(Event):
    seat: int
    dice: tuple[int, ...]


@dataclass(frozen=True)
class DirectionChosen(Event):
    seat: int
    direction: Direction


@dataclass(frozen=True)
class Walked(Event):
    """One leg of a walk: the cells entered, up to a landmark or the stop."""

    seat: int
    cells: tuple[int, ...]
    stopped: bool


@dataclass(frozen=True)
class Earned(Event):
    """A payment from the bank, for a landmark or an item."""

    seat: int
    amount: int
    landmark: Terrain | None = None
    item: Item | None = None


@dataclass(frozen=True)
class Drew(Event):
    seat: int
    card_count: int
    item_count: int
    cards: tuple[Card, ...] = ()
    items: tuple[Item, ...] = ()

    def redact_for(self, viewer: int | None) -> Event:
        return self if viewer == self.seat else Drew(self.seat, self.card_count, self.item_count)


@dataclass(frozen=True)
class Paid(Event):
    """A payment between players: a toll, or the effect of `item` if that is set."""

    seat: int
    payee: int
    amount: int
    item: Item | None = None


@dataclass(frozen=True)
class TollWaived(Event):
    seat: int
    amount: int
    item: Item


@dataclass(frozen=True)
class EffectStarted(Event):
    seat: int
    item: Item


@dataclass(frozen=True)
class EffectEnded(Event):
    seat: int
    item: Item


@dataclass(frozen=True)
class Passed(Event):
    seat: int


@dataclass(frozen=True)
class Claimed(Event):
    seat: int
    cell: int
    meld: Meld


@dataclass(frozen=True)
class Strengthened(Event):
    """An owner edited or defended a land. `meld` is the land's complete new meld."""

    seat: int
    cell: int
    meld: Meld


@dataclass(frozen=True)
class Tucked(Event):
    seat: int
    cell: int
    card: Card | None = None

    def redact_for(self, viewer: int | None) -> Event:
        return self if viewer == self.seat else Tucked(self.seat, self.cell)


@dataclass(frozen=True)
class Attacked(Event):
    """An attack began, or was strengthened. `meld` is the whole attacking meld."""

    seat: int
    cell: int
    meld: Meld


@dataclass(frozen=True)
class Yielded(Event):
    seat: int
    cell: int


@dataclass(frozen=True)
class LandTaken(Event):
    seat: int
    cell: int
    victim: int


@dataclass(frozen=True)
class CatapultLoaded(Event):
    seat: int
    card: Card


@dataclass(frozen=True)
class CatapultFired(Event):
    """`seat` fired the catapult of `owner`: the two differ after hacking."""

    seat: int
    owner: int
    cell: int
    card: Card


@dataclass(frozen=True)
class ItemUsed(Event):
    seat: int
    item: Item
    target: int | None = None
    cell: int | None = None


@dataclass(frozen=True)
class Stole(Event):
    seat: int
    victim: int
    card_count: int
    item_count: int
    cards: tuple[Card, ...] = ()
    items: tuple[Item, ...] = ()

    def redact_for(self, viewer: int | None) -> Event:
        if viewer in (self.seat, self.victim):
            return self
        return Stole(self.seat, self.victim, self.card_count, self.item_count)


@dataclass(frozen=True)
class Threw(Event):
    """The first throw of a janken round."""

    seat: int
    throw: Throw | None = None

    def redact_for(self, viewer: int | None) -> Event:
        return self if viewer == self.seat else Threw(self.seat)


@dataclass(frozen=True)
class ThrowsShown(Event):
    """Both throws of a janken round. `ties` includes this round if it is a tie."""

    seat: int
    throw: Throw
    owner: int
    owner_throw: Throw
    ties: int
    winner: int | None = None


@dataclass(frozen=True)
class Declared(Event):
    seat: int


@dataclass(frozen=True)
class Resigned(Event):
    seat: int


@dataclass(frozen=True)
class GameEnded(Event):
    result: Result
