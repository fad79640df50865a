"""The `easy` bot. It imitates a beginner by spending its cards as early as possible."""

from random import Random
from typing import Final

from goldtower_ai.bots.items import score_item_use
from goldtower_engine import Move, Verb, View

SKIP_BATTLE_PROBABILITY: Final = 0.15  # The probability of skipping an available battle.


def choose_move(view: View, rng: Random) -> Move:
    skips_battle = view.toll_due > 0 and rng.random() < SKIP_BATTLE_PROBABILITY

    def score_move(move: Move) -> float:
        if move.verb is Verb.DECLARE:
            return 1e9
        if move.verb is Verb.USE:
            return score_item_use(view, move)
        if skips_battle or move.verb is Verb.TUCK:
            return -len(move.cards)
        wilds = sum(card.is_wild for card in move.cards)
        return len(move.cards) - wilds / 2 + (move.verb is Verb.FIRE)

    return max(view.legal, key=lambda move: (score_move(move), rng.random()))
