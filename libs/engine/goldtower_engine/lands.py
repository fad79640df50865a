"""Claimed cells and their per-seat views."""

from typing import Final, NamedTuple, final

from goldtower_engine.cards import Card
from goldtower_engine.house_rules import LockRule
from goldtower_engine.melds import Meld, MeldKind


class LandView(NamedTuple):
    owner: int
    meld: Meld
    buried_count: int
    buried_seen: tuple[Card, ...]
    lock: MeldKind | None
    toll: int


@final
class Land:
    """A claimed cell. It is immutable, so copies of a game share it and its public view."""

    def __init__(
        self,
        owner: int,
        meld: Meld,
        lock: MeldKind | None,
        buried: tuple[Card, ...] = (),
        tucked: tuple[tuple[int, Card], ...] = (),
    ) -> None:
        self.owner: Final = owner
        self.meld: Final = meld
        self.lock: Final = lock
        self.buried: Final = buried
        self.tucked: Final = tucked  # (seat, card) for each buried card that only one seat saw.
        self.public_view: LandView | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Land, (self.owner, self.meld, self.lock, self.buried, self.tucked)

    def replace_owner(self, seat: int) -> Land:
        return Land(seat, self.meld, self.lock, self.buried, self.tucked)

    def replace_meld(self, meld: Meld) -> Land:
        return Land(self.owner, meld, self.lock, self.buried, self.tucked)

    def bury_meld(self, meld: Meld) -> Land:
        buried = self.buried + tuple([card.face_down for card in meld.cards])
        return Land(self.owner, self.meld, self.lock, buried, self.tucked)

    def cover_with_meld(self, meld: Meld) -> Land:
        return self.bury_meld(self.meld).replace_meld(meld)

    def tuck_card(self, seat: int, card: Card) -> Land:
        tucked = (*self.tucked, (seat, card))
        return Land(self.owner, self.meld, self.lock, (*self.buried, card), tucked)

    def accepts_meld(self, meld: Meld, rule: LockRule) -> bool:
        if self.lock is None:
            return True
        return meld.kind is self.lock if rule is LockRule.KIND else meld.size == self.lock.size
