"""The playout policy's valuation of cards and lands for one seat, in hundreds of mos.

For speed, it takes a complete `State`, but reads only what is visible to that seat.
"""

import math
from typing import Final, final

from goldtower_ai.playouts.weights import Weights
from goldtower_engine.board import Direction, Terrain
from goldtower_engine.cards import Card
from goldtower_engine.melds import Meld
from goldtower_engine.state import State

STEPS_PER_CARD: Final = 4.0  # On the standard board, a lap of 24 steps draws six cards.
STEPS_PER_ROLL: Final = 3.5
TYPICAL_HAND_SIZE: Final = 10.0


def compute_sigmoid(odds: float) -> float:
    return 1.0 / (1.0 + math.exp(-odds))


@final
class Valuator:
    def __init__(self, state: State, weights: Weights, seat: int) -> None:
        self.state = state
        self.weights = weights
        self.seat = seat
        self.hand = state.players[seat].hand
        rivals, rival_cards, richest = len(state.players) - 1, -len(self.hand), 0
        for player in state.players:
            rival_cards += len(player.hand)
            richest = max(richest, player.money)
        self.rival_hand = rival_cards / rivals / TYPICAL_HAND_SIZE - 1.0

        by_deck = len(state.deck) * STEPS_PER_CARD / (rivals + 1)
        by_goal = max(0, state.rules.goal_money - richest) / 10.0 * abs(weights.goal_horizon)
        self.steps_left = min(by_deck, by_goal)
        self.laps_left = min(self.steps_left / 24.0, abs(weights.max_laps))
        crowd = 1.0 + weights.each_rival * (rivals - 1)
        self._card_scale = weights.at_end + weights.each_lap * self.laps_left * crowd

    def estimate_visits(self, cell: int, owner: int) -> float:
        """Return the expected number of remaining stops on `cell` by rivals of `owner`."""
        size, passes = len(self.state.rules.board), 0.0
        for seat in range(len(self.state.players)):
            if seat != owner:
                player = self.state.players[seat]
                ahead = (
                    player.cell - cell if player.direction is Direction.CCW else cell - player.cell
                )
                distance = (ahead - 1) % size + 1
                passes += max(0.0, (self.steps_left - distance) / size + self.weights.pass_offset)
        return passes / STEPS_PER_ROLL

    def estimate_hold_probability(self, meld: Meld, terrain: Terrain) -> float:
        weights, number = self.weights, meld.get_best_number(terrain) / 16.0
        if terrain is Terrain.LOCKED:
            odds = weights.holds_locked[meld.rank] + weights.holds_locked_number * number
        else:
            odds = weights.holds[meld.rank] + weights.holds_number * number
        own_hand = len(self.hand) / TYPICAL_HAND_SIZE - 1.0
        return compute_sigmoid(
            odds + weights.holds_rival_hand * self.rival_hand + weights.own_hand * own_hand
        )

    def estimate_win_probability(self, meld: Meld, terrain: Terrain, rival_cards: int) -> float:
        weights = self.weights
        odds = weights.wins[meld.rank] + weights.wins_rival_hand * (
            rival_cards / TYPICAL_HAND_SIZE - 1.0
        )
        number = meld.get_best_number(terrain) / 16.0
        odds += number * (weights.wins_locked if terrain is Terrain.LOCKED else weights.wins_number)
        return compute_sigmoid(odds + (weights.wins_raised if self.state.attack else 0.0))

    def estimate_land_value(self, meld: Meld, terrain: Terrain, toll: int, visits: float) -> float:
        weights, holds, due = (
            self.weights,
            self.estimate_hold_probability(meld, terrain),
            toll / 100.0,
        )
        lost = weights.loss + weights.loss_toll * due * visits
        return 1.0 + visits * (weights.income * due * holds - (1.0 - holds) * lost)

    def estimate_current_land_value(self, cell: int, owner: int) -> float:
        state = self.state
        visits = self.estimate_visits(cell, owner)
        return self.estimate_land_value(
            state.lands[cell].meld, state.get_terrain(cell), state.compute_toll(cell), visits
        )

    def estimate_card_cost(self, cards: tuple[Card, ...], extra: float) -> float:
        """Return the opportunity cost of `cards`. Breaking up a potential meld costs more."""
        weights, total = self.weights, extra
        for card in cards:
            if card.is_wild:
                total += weights.wild
                continue
            total += weights.card + weights.high_card * card.number / 16.0
            for other in self.hand:
                if other.number == card.number:
                    total += 0.0 if _is_among(other, cards) else weights.set_partner
                elif other.suit == card.suit and abs(other.number - card.number) == 1:
                    total += 0.0 if _is_among(other, cards) else weights.run_partner
        kept = max(0, len(self.hand) - len(cards))
        return total * self._card_scale * (1.0 + weights.scarcity / (kept + 2))


def _is_among(card: Card, cards: tuple[Card, ...]) -> bool:
    return any(each is card for each in cards)
