"""Land features: expected toll income for owners, and expected cost for visitors."""

from typing import Final, final

from goldtower_ai.evaluation.features.hand import (
    KIND_COUNT,
    HandFeatures,
    count_extending_cards,
    get_kind_index,
)
from goldtower_ai.evaluation.features.pawns import PawnForecast
from goldtower_ai.evaluation.features.unseen import UnknownHand, UnseenCards
from goldtower_engine.board import LANDMARKS, Terrain
from goldtower_engine.items import Item
from goldtower_engine.melds import Meld
from goldtower_engine.state import TOLL_PER_CARD, Player, State

TOLL_UNIT: Final = 400.0
_LOCKED_KINDS: Final = 4
_FEATURES_PER_KIND: Final = 6  # Features per meld kind, summed over an owner's lands.
_TYPICAL_HAND_SIZE: Final = 6.0  # A future hand's size is the mean of this and its current size.


@final
class LandTotals:
    """One player's sums over all lands. `soon` covers the next turn, `visits` all future turns."""

    def __init__(self, player: Player, pawn: PawnForecast, unseen: UnseenCards) -> None:
        self.pawn = pawn
        self.hand_now = UnknownHand(unseen, len(player.hand) + pawn.estimate_cards_drawn(0) / 2.0)
        self.hand_later = UnknownHand(unseen, (len(player.hand) + _TYPICAL_HAND_SIZE) / 2.0)
        effects = player.effects
        waived = bool(effects) and (Item.DINE_AND_DASH in effects or Item.TOLL_DODGE in effects)
        self.pays = 0.0 if waived else 1.0
        self.by_kind = [0.0] * ((KIND_COUNT + _LOCKED_KINDS) * _FEATURES_PER_KIND)
        # As an owner.
        self.lands = self.best_income = self.best_visits = 0.0
        self.lands_at_risk = self.income_at_risk = self.home_soon = self.home_visits = 0.0
        # As a visitor.
        self.tolls_soon = self.tolls = self.weak_tolls_soon = self.weak_tolls = 0.0
        self.weak_visits = self.free_soon = self.free_visits = 0.0
        # As an owner: tolls that visitors cannot contest, and melds that can be extended.
        self.safe_soon = self.safe_income = self.risk_soon = self.growth = 0.0

    def append_features(self, row: list[float]) -> None:
        row.extend(self.by_kind)
        row.extend([self.lands / 4.0, self.best_income, self.best_visits, self.lands_at_risk])
        row.extend([self.income_at_risk / 2.0, self.home_soon * 2.0, self.home_visits / 3.0])
        row.extend([self.tolls_soon * 2.0, self.tolls / 4.0, self.weak_tolls_soon * 2.0])
        row.extend([self.weak_tolls / 2.0, self.weak_visits / 2.0])
        row.extend([self.free_soon * 2.0, self.free_visits / 5.0])
        row.extend(
            [self.safe_soon * 2.0, self.safe_income / 2.0, self.risk_soon * 2.0, self.growth]
        )


@final
class LandFeatures:
    """Every player's `LandTotals`, and the strength of one seat's hand against each land."""

    def __init__(
        self,
        state: State,
        seat: int,
        hand: HandFeatures,
        pawns: list[PawnForecast],
        unseen: UnseenCards,
    ) -> None:
        self._board, self._seat, self._hand = state.rules.board, seat, hand
        self._unseen = unseen
        self.totals = [
            LandTotals(state.players[index], pawns[index], unseen) for index in range(len(pawns))
        ]
        self.attacks = [0.0] * 15  # For rivals' lands, grouped by `rate_advantage` level.
        self.defences = [0.0] * 12
        self.contested_income = 0.0  # Of the land in a battle or in janken.
        for cell in range(len(self._board)):
            if cell in state.lands:
                self._add_land(state, cell)
            elif self._board[cell] not in LANDMARKS:
                for totals in self.totals:
                    soon = totals.pawn.estimate_next_stop(cell)
                    totals.free_soon += soon
                    totals.free_visits += soon + totals.pawn.estimate_later_stops(cell)

    def _add_land(self, state: State, cell: int) -> None:
        """Add one land to every player's totals. A contested land counts half for each side."""
        land, toll = state.lands[cell], state.compute_toll(cell)
        if state.attack and cell == state.current_cell:
            toll += TOLL_PER_CARD * state.attack.size
            self._accumulate_land(cell, land.owner, land.meld, toll, 0.5)
            self.contested_income = self._accumulate_land(cell, state.turn, state.attack, toll, 0.5)
        elif state.janken and cell == state.janken.cell:
            self._accumulate_land(cell, land.owner, land.meld, toll, 0.5)
            self.contested_income = self._accumulate_land(cell, state.turn, land.meld, toll, 0.5)
        else:
            self._accumulate_land(cell, land.owner, land.meld, toll, 1.0)

    def _accumulate_land(self, cell: int, owner: int, meld: Meld, mos: int, share: float) -> float:
        terrain, kind, toll = self._board[cell], get_kind_index(meld), mos / TOLL_UNIT
        number, unseen = meld.get_best_number(terrain) / 16.0, self._unseen
        higher, lead = (
            unseen.count_higher_melds(meld, terrain),
            self._hand.rate_advantage(meld, terrain),
        )
        if terrain is Terrain.LOCKED:
            kind = KIND_COUNT + min(kind, _LOCKED_KINDS - 1)
        owner_totals = self.totals[owner]
        all_visits = all_soon = paying_soon = threat = threat_soon = own_soon = own_visits = 0.0
        for index in range(len(self.totals)):
            totals = self.totals[index]
            soon = totals.pawn.estimate_next_stop(cell) * share
            visits = soon + totals.pawn.estimate_later_stops(cell) * share
            if index == owner:
                owner_totals.home_soon += soon
                owner_totals.home_visits += visits
                continue
            beats_later = totals.hand_later.estimate_beat_probability(meld, terrain, higher)
            if index == self._seat:
                own_soon, own_visits, beats_now = soon, visits, 1.0 if lead else 0.0
                beats_later = (beats_later + beats_now) / 2.0
            else:
                beats_now = (
                    totals.hand_now.estimate_beat_probability(meld, terrain, higher)
                    if soon
                    else 0.0
                )
            weak_soon = soon * beats_now
            weak_visits = weak_soon + (visits - soon) * beats_later
            all_visits += visits
            all_soon += soon
            paying_soon += soon * totals.pays
            threat += weak_visits
            threat_soon += weak_soon
            owner_totals.safe_soon += (soon - weak_soon) * toll * totals.pays
            totals.tolls_soon += soon * toll * totals.pays
            totals.tolls += visits * toll
            totals.weak_tolls_soon += weak_soon * toll
            totals.weak_tolls += weak_visits * toll
            totals.weak_visits += weak_visits

        income, high = all_visits * toll, number * number
        owner_totals.lands += share
        owner_totals.lands_at_risk += threat
        owner_totals.income_at_risk += threat * toll
        owner_totals.best_income = max(owner_totals.best_income, income - threat * toll)
        owner_totals.best_visits = max(owner_totals.best_visits, all_visits - threat)
        owner_totals.safe_income += income - threat * toll
        owner_totals.risk_soon += threat_soon * (1.0 + income)
        outs = count_extending_cards(meld, terrain, unseen.of_number, unseen.of_suit)
        owner_totals.growth += (
            outs * owner_totals.hand_later.holds_one * threat * (1.0 + toll) / 2.0
        )
        index = kind * _FEATURES_PER_KIND
        _add_triple(owner_totals.by_kind, index, all_visits, income, all_visits * high)
        _add_triple(
            owner_totals.by_kind, index + 3, income * high, all_soon * 2.0, paying_soon * toll * 2.0
        )

        if owner == self._seat:
            ways = min(2, self._hand.count_extending_cards(meld, terrain)) + 0.0
            _add_triple(self.defences, 3 * lead, threat, threat * toll, threat_soon * toll)
            _add_triple(self.defences, 9, ways * all_visits, ways * threat, ways * threat * toll)
        else:
            _add_triple(self.attacks, 5 * lead, own_soon * 2, own_soon * toll * 2, own_visits / 2)
            self.attacks[5 * lead + 3] += own_visits * toll / 2.0
            self.attacks[5 * lead + 4] += own_visits * income / 2.0
        return income


def _add_triple(sums: list[float], index: int, first: float, second: float, third: float) -> None:
    sums[index] += first
    sums[index + 1] += second
    sums[index + 2] += third
