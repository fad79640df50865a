"""The features of a hand: the melds that it can form, beat and extend."""

from typing import Final, final

from goldtower_ai.evaluation.features.unseen import UnseenCards
from goldtower_engine.board import Terrain
from goldtower_engine.cards import Card
from goldtower_engine.hands import list_melds
from goldtower_engine.melds import Meld, get_meld

KIND_COUNT: Final = 6  # Single, pair, run2, triple, run3, and all the rare ones together.
_RANK_COUNT: Final = 10
_PLAIN: Final = Terrain.GRASSLAND


def get_kind_index(meld: Meld) -> int:
    return min(meld.rank, KIND_COUNT - 1)


def count_extending_cards(
    meld: Meld, terrain: Terrain, of_number: list[int], of_suit: list[int]
) -> int:
    """Count the cards, given by number and by suit, that would each extend `meld`."""
    if terrain is Terrain.LOCKED:
        return 0
    ways, suit = 0, min(meld.cards[0].suit, meld.cards[-1].suit)
    if meld.lowest == meld.highest:
        ways += of_number[meld.lowest]
    if suit < 5 and meld.highest - meld.lowest == meld.size - 1:
        held = of_suit[suit]
        ways += (held >> meld.highest + 1 & 1) + (held >> meld.lowest - 1 & 1)
    return ways


@final
class HandFeatures:
    def __init__(self, cards: list[Card], wilds: int) -> None:
        self._cards, self._wilds = cards, wilds
        self._of_number = [0] * 18
        self._of_suit = [0] * 5  # A bit for each number.
        for card in cards:
            self._of_number[card.number] += 1
            self._of_suit[card.suit] |= 1 << card.number
        # For each rank of meld, its best number on a plain land and on a reversed one.
        self._high, self._low = [0] * _RANK_COUNT, [0] * _RANK_COUNT
        self._naturals: list[Meld] = []
        self.top_rank = -1
        for meld in list_melds(cards, wilds):
            rank = meld.rank
            self._high[rank] = max(self._high[rank], meld.highest)
            self._low[rank] = max(self._low[rank], 17 - meld.lowest)
            self.top_rank = max(self.top_rank, rank)
            if rank and not meld.wilds:
                self._naturals.append(meld)
        self._counts = self._count_melds()

    def rate_advantage(self, meld: Meld, terrain: Terrain) -> int:
        """Return 0 if the hand cannot beat `meld`, 1 if it can narrowly, and 2 if by a margin."""
        best = (self._low if terrain is Terrain.REVERSED else self._high)[meld.rank]
        by_number = best > meld.get_best_number(terrain)
        if terrain is Terrain.LOCKED:
            return 0 if not by_number else 2 if best >= 14 else 1
        if self.top_rank >= max(3, meld.rank + 1):
            return 2
        return 1 if by_number or self.top_rank > meld.rank else 0

    def count_extending_cards(self, meld: Meld, terrain: Terrain) -> int:
        return count_extending_cards(meld, terrain, self._of_number, self._of_suit)

    def append_features(self, row: list[float]) -> None:
        for kind in range(KIND_COUNT):
            row.append(self._high[kind] / 16.0)
            row.append(self._low[kind] / 16.0)
            row.append(1.0 if self.top_rank > kind else 0.0)
        high, low, gaps, loose = 0, 0, 0, 0
        for card in self._cards:
            near = self._of_suit[card.suit] << 1 >> card.number
            high += max(0, card.number - 12)
            low += max(0, 5 - card.number)
            gaps += near >> 3 & 1
            loose += 1 if self._of_number[card.number] == 1 and not near & 0b101 else 0
        row.extend([high / 6.0, low / 6.0, gaps / 2.0, loose / 4.0, float(self._wilds)])
        row.extend(self._counts)

    def append_potential_features(
        self, unseen: UnseenCards, time_left: float, row: list[float]
    ) -> None:
        """Append features scaled by `time_left`: current melds, and draws that would add a meld."""
        starts = grows = 0
        for card in self._cards:
            starts += count_extending_cards(
                get_meld((card,)), _PLAIN, unseen.of_number, unseen.of_suit
            )
        for meld in self._naturals:
            grows += count_extending_cards(meld, _PLAIN, unseen.of_number, unseen.of_suit)
        share = time_left / max(10, unseen.count)
        row.extend([starts * share * 2.0, grows * share * 5.0, self._wilds * time_left])
        for kind in range(1, KIND_COUNT):
            row.append(self._counts[KIND_COUNT + kind] * time_left)
        row.extend([self._high[0] / 16.0 * time_left, self._low[0] / 16.0 * time_left])

    def _count_melds(self) -> list[float]:
        """Count melds per kind: first all of them, then with each card only in its best meld."""
        counts, spent = [0.0] * (2 * KIND_COUNT), [0] * 5
        for kind in range(KIND_COUNT - 1, 0, -1):
            for meld in self._naturals:
                if get_kind_index(meld) == kind:
                    counts[kind] += 0.3
                    if not any(spent[card.suit] >> card.number & 1 for card in meld.cards):
                        counts[KIND_COUNT + kind] += 1.0
                        for card in meld.cards:
                            spent[card.suit] |= 1 << card.number
        return counts
