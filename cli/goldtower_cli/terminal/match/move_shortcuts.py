"""Resolve abbreviated moves: only the cards, only an item, or a wild without its number."""

import re
from collections.abc import Sequence

from goldtower_engine import Move, Unreadable
from goldtower_engine.moves import split_tokens


def find_matching_moves(user_input: str, legal: Sequence[Move]) -> list[Move]:
    """Return the `legal` moves that contain every input token, and no extra card."""
    try:
        tokens = split_tokens(user_input)
    except Unreadable:
        return []
    return [move for move in legal if tokens and _matches_tokens(tokens, move)]


def prepend_default_verb(user_input: str, legal: Sequence[Move]) -> str:
    """Prepend the likeliest verb to input that starts with a card. Return other input as is."""
    card_moves = [move for move in legal if move.cards]
    if not card_moves or not re.match(r"[fwean*] ?[0-9]|\*", user_input):
        return user_input
    return f"{card_moves[0].with_cards(())} {user_input}"


def _matches_tokens(tokens: list[str], move: Move) -> bool:
    remaining_tokens = split_tokens(str(move))
    for token in sorted(tokens, key=lambda token: token == "*"):  # Match numbered wilds first.
        matches = [
            each for each in remaining_tokens if each == token or (token == "*" and each[0] == "*")
        ]
        if not matches:
            return False
        remaining_tokens.remove(matches[0])
    untyped_cards = sum(str(card).lower() in remaining_tokens for card in move.cards)
    return untyped_cards in (0, len(move.cards))
