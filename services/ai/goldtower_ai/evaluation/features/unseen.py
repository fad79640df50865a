"""The cards that one seat has not seen, and the probability that a hand of them beats a meld."""

import math
from typing import Final, final

from goldtower_engine.board import Terrain
from goldtower_engine.cards import Card
from goldtower_engine.melds import Meld
from goldtower_engine.state import State

_SIZES: Final = [1, 2, 2, 3, 3, 4, 4]  # By rank, up to run4. Larger melds are too rare to count.
_RANK_COUNT: Final = 7
_NUMBERS: Final = 17


@final
class UnseenCards:
    """Counts of unseen cards. They are the same for all moves of a decision, which share them."""

    def __init__(self, state: State, seat: int) -> None:
        self.count = 0
        self.wilds_seen = state.players[seat].wilds + (state.attack.wilds if state.attack else 0)
        self.of_number = [0] * (_NUMBERS + 1)
        self.of_suit = [0] * 5  # A bit for each number.
        self._add_cards(state.deck)
        for index in range(len(state.players)):
            player = state.players[index]
            self.wilds_seen += 1 if player.catapult and player.catapult.is_wild else 0
            if index != seat:
                self._add_cards(player.hand)
        for land in state.lands.values():
            self.wilds_seen += land.meld.wilds
            for card in land.buried:
                self.wilds_seen += 1 if card.is_wild else 0
            for tucker, card in land.tucked:
                if tucker != seat and card.is_wild:
                    self.wilds_seen -= 1
                elif tucker != seat:
                    self._add_cards([card])
        # Prefix sums by rank and number: the melds of unseen cards that start at or below it.
        self._melds = [0] * (_RANK_COUNT * _NUMBERS)
        for number in range(1, _NUMBERS):
            self._count_melds(number)

    def _add_cards(self, cards: list[Card]) -> None:
        self.count += len(cards)
        for card in cards:
            self.of_number[card.number] += 1
            self.of_suit[card.suit] |= 1 << card.number

    def _count_melds(self, number: int) -> None:
        alike, twos, threes, fours = self.of_number[number], 0, 0, 0
        for held in self.of_suit:
            window = held >> number
            twos += 1 if window & 0b11 == 0b11 else 0
            threes += 1 if window & 0b111 == 0b111 else 0
            fours += 1 if window & 0b1111 == 0b1111 else 0
        pairs = alike * (alike - 1) // 2
        triples = pairs * (alike - 2) // 3
        counts = [alike, pairs, twos, triples, threes, triples * (alike - 3) // 4, fours]
        for rank in range(_RANK_COUNT):
            index = rank * _NUMBERS + number
            self._melds[index] = self._melds[index - 1] + counts[rank]

    def count_melds_of_rank(self, rank: int) -> int:
        return self._melds[rank * _NUMBERS + 16]

    def count_higher_melds(self, meld: Meld, terrain: Terrain) -> int:
        """Count the melds of unseen cards that have the same kind as `meld` and beat it."""
        if meld.rank >= _RANK_COUNT:
            return 0
        first, ties = meld.rank * _NUMBERS, 1 if meld.wilds else 0
        if terrain is Terrain.REVERSED:
            return self._melds[first + meld.lowest - 1 + ties]
        return self._melds[first + 16] - self._melds[first + meld.lowest - ties]


@final
class UnknownHand:
    """A probabilistic model of a hand of `size` cards drawn from the unseen cards."""

    def __init__(self, unseen: UnseenCards, size: float) -> None:
        self._unseen = unseen
        holds_all, chance = [1.0], 1.0
        for drawn in range(4):
            chance *= max(0.0, size - drawn) / max(size, unseen.count - drawn + 0.0, 1.0)
            holds_all.append(chance)
        self.holds_one = holds_all[1]
        self._holds = [holds_all[cards] for cards in _SIZES]
        # For each rank, the expected number of melds of a stronger kind in the hand.
        self._stronger, stronger = [0.0] * _RANK_COUNT, 0.0
        for rank in range(_RANK_COUNT - 1, -1, -1):
            self._stronger[rank] = stronger
            stronger += unseen.count_melds_of_rank(rank) * self._holds[rank]

    def estimate_beat_probability(self, meld: Meld, terrain: Terrain, higher: int) -> float:
        """Return the probability of beating `meld` without wilds, assuming independent melds."""
        if meld.rank >= _RANK_COUNT:
            return 0.0
        stronger = 0.0 if terrain is Terrain.LOCKED else self._stronger[meld.rank]
        return 1.0 - math.exp(-stronger - higher * self._holds[meld.rank])
