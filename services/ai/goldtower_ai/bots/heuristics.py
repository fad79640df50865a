"""Heuristic values of cards and lands, in mos."""

from collections.abc import Iterable
from typing import Final

from goldtower_engine import Card, Meld, MeldKind, Terrain, View
from goldtower_engine.state import TOLL_PER_CARD

CARDS_DRAWN_PER_TURN: Final = 1.0
BASE_CARD_VALUE: Final = 150.0  # Per expected remaining visit to a land.
PARTNER_CARD_VALUE: Final = 40.0
WILD_CARD_VALUE: Final = 350.0

# The probability that a meld of each kind defeats a visitor's attack.
_HOLD_PROBABILITIES: Final = {
    MeldKind.SINGLE: 0.15,
    MeldKind.PAIR: 0.4,
    MeldKind.RUN2: 0.6,
    MeldKind.TRIPLE: 0.78,
    MeldKind.RUN3: 0.88,
}
_LARGE_MELD_HOLD_PROBABILITY: Final = 0.94


def estimate_remaining_visits(view: View) -> float:
    """Return the expected number of remaining rival stops on any one land."""
    seats = len(view.players)
    rival_turns = view.deck_size / CARDS_DRAWN_PER_TURN * (seats - 1) / seats
    return rival_turns / len(view.rules.board)


def estimate_hold_probability(view: View, cell: int, meld: Meld) -> float:
    """Return the probability that `meld` holds the land against one visitor."""
    terrain = view.rules.board[cell]
    number = meld.get_best_number(terrain)
    kind = _HOLD_PROBABILITIES.get(meld.kind, _LARGE_MELD_HOLD_PROBABILITY)
    # A locked land rejects stronger kinds, so the number has a much larger weight.
    weight = 0.85 if terrain is Terrain.LOCKED else 0.2
    return kind + (1 - kind) * weight * (number / 16) ** 2


def estimate_income(view: View, toll: int, hold_probability: float) -> float:
    """Return a land's expected future income, doubled because each toll is also a rival's loss."""
    return 2 * estimate_remaining_visits(view) * toll * hold_probability


def estimate_card_cost(view: View, cards: Iterable[Card]) -> float:
    """Return the opportunity cost of playing `cards`. Breaking up a potential meld costs more."""
    played = list(cards)
    kept = [card for card in view.hand if card not in played]
    cost = sum(
        WILD_CARD_VALUE
        if card.is_wild
        else BASE_CARD_VALUE + PARTNER_CARD_VALUE * _count_partner_cards(card, kept)
        for card in played
    )
    # The cost rises as the hand shrinks, because few cards remain for battles.
    return cost * estimate_remaining_visits(view) * (1 + 6 / (len(kept) + 2))


def score_catapult_shot(view: View, catapult_owner: int, cell: int) -> float:
    """Score a catapult shot, which raises the toll but may weaken the land's defence."""
    shot, land = view.players[catapult_owner].catapult, view.lands[cell]
    assert shot is not None
    before = estimate_income(view, land.toll, estimate_hold_probability(view, cell, land.meld))
    after = estimate_income(
        view, land.toll + TOLL_PER_CARD, estimate_hold_probability(view, cell, Meld.of([shot]))
    )
    return after - before if land.owner == view.seat else before - after


def _count_partner_cards(card: Card, others: Iterable[Card]) -> int:
    return sum(
        other.number == card.number
        or (other.element is card.element and abs(other.number - card.number) == 1)
        for other in others
    )
