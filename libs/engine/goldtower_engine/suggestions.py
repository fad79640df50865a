"""Names and suggests melds, so that clients need no rules code."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import Final, final

from goldtower_engine.cards import BLANK_WILD, DECLARED_WILDS, Card
from goldtower_engine.errors import IllegalMove
from goldtower_engine.melds import Meld, MeldKind, get_meld
from goldtower_engine.moves import Move, Verb
from goldtower_engine.views import View

MAX_BLANK_WILDS: Final = 2  # The game has no more. Each multiplies the search by 16.
_MAX_MELD_SIZE: Final = max([kind.size for kind in MeldKind])
_KIND_COUNT: Final = len(MeldKind)


@final
class _Candidate:
    """A legal move that lays a meld of `strength`."""

    def __init__(self, index: int, move: Move, strength: int) -> None:
        self.index = index
        self.strength = strength
        self.card_count = len(move.cards)
        self.wild_count = 0
        for card in move.cards:
            self.wild_count += card.is_wild

    def is_better_than(self, other: _Candidate) -> bool:
        if self.wild_count != other.wild_count:
            return self.wild_count < other.wild_count
        if self.card_count != other.card_count:
            return self.card_count < other.card_count
        return self.strength > other.strength


def list_meld_kinds(cards: Sequence[Card]) -> list[MeldKind]:
    """Return each kind of meld that `cards` can form. A blank wild may take any number."""
    if len(cards) > _MAX_MELD_SIZE or cards.count(BLANK_WILD) > MAX_BLANK_WILDS:
        return []
    kinds = set()
    for declared in product(*[DECLARED_WILDS if each == BLANK_WILD else [each] for each in cards]):
        with suppress(IllegalMove):
            kinds.add(get_meld(declared).kind)
    return [kind for kind in MeldKind if kind in kinds]


def get_resulting_meld(view: View, move: Move) -> Meld | None:
    """Return the complete meld that the legal `move` would produce, or None for other verbs."""
    if move.verb is Verb.CLAIM or move.verb is Verb.ATTACK or move.verb is Verb.REPLACE:
        return get_meld(move.cards)
    if move.verb is not Verb.EXTEND or move.cell is None:
        return None
    own = view.attack if view.attack and view.seat == view.turn else view.lands[move.cell].meld
    return get_meld(move.cards + own.cards)


def suggest_melds(view: View) -> list[int]:
    """Return indexes into `view.legal`: for each land and meld kind, the cheapest strongest move.

    Moves with fewer wilds come first, and then the stronger ones.
    """
    best: dict[int, _Candidate] = {}  # By cell and meld kind.
    current_cell, board = view.players[view.turn].cell, view.rules.board
    for index, move in enumerate(view.legal):
        meld = get_resulting_meld(view, move)
        if meld is not None:
            cell = current_cell if move.cell is None else move.cell
            candidate = _Candidate(index, move, meld.compute_strength(board[cell]))
            key = cell * _KIND_COUNT + meld.rank
            rival = best.get(key)
            if rival is None or candidate.is_better_than(rival):
                best[key] = candidate
    ranked = sorted(best.values(), key=lambda each: (each.wild_count, -each.strength))
    return [each.index for each in ranked]
