"""Moves, and their notation: `verb [word] [pN] [@cell] [CARDS]`."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import Final, final

from goldtower_engine.board import Direction
from goldtower_engine.cards import Card, parse_card, sort_cards
from goldtower_engine.errors import Unreadable
from goldtower_engine.items import Item, TargetKind
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import normalize_keyword, parse_enum, quote_text

MAX_MOVE_LENGTH: Final = 200


class Verb(StrEnum):
    ROLL = "roll"
    GO = "go"
    PASS = "pass"
    CLAIM = "claim"
    REPLACE = "replace"
    EXTEND = "extend"
    TUCK = "tuck"
    PAY = "pay"
    ATTACK = "attack"
    YIELD = "yield"
    LOAD = "load"
    FIRE = "fire"
    USE = "use"
    THROW = "throw"
    DECLARE = "declare"
    RESIGN = "resign"


class Throw(StrEnum):
    ROCK = "rock"
    PAPER = "paper"
    SCISSORS = "scissors"

    def beats(self, other: Throw) -> bool:
        return _BEATEN_BY[self] is other


_BEATEN_BY: Final = {
    Throw.ROCK: Throw.SCISSORS,
    Throw.PAPER: Throw.ROCK,
    Throw.SCISSORS: Throw.PAPER,
}


@final
class Move:
    """One move, with its cards in sorted order. `str(move)` is its notation."""

    # Handwritten, because a dataclass's generated methods are not compiled.
    def __init__(
        self,
        verb: Verb,
        item: Item | None = None,
        direction: Direction | None = None,
        throw: Throw | None = None,
        seat: int | None = None,
        cell: int | None = None,
        cards: tuple[Card, ...] = (),
    ) -> None:
        self.verb: Final = verb
        self.item: Final = item
        self.direction: Final = direction
        self.throw: Final = throw
        self.seat: Final = seat
        self.cell: Final = cell
        self.cards: Final = cards

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self._to_tuple() == other._to_tuple()

    def __hash__(self) -> int:
        return hash(self._to_tuple())

    def __reduce__(self) -> tuple[object, object]:
        return Move, self._to_tuple()

    def with_cards(self, cards: Iterable[Card]) -> Move:
        ordered = tuple(sort_cards(tuple(cards)))
        return Move(self.verb, self.item, self.direction, self.throw, self.seat, self.cell, ordered)

    def _to_tuple(self) -> tuple[object, ...]:
        return self.verb, self.item, self.direction, self.throw, self.seat, self.cell, self.cards

    def __repr__(self) -> str:
        parts = (
            self.verb,
            self.item,
            self.direction,
            self.throw,
            None if self.seat is None else f"p{self.seat}",
            None if self.cell is None else f"@{self.cell}",
            *self.cards,
        )
        return " ".join([str(part) for part in parts if part is not None])


# Each verb's arguments. `use ITEM` is followed by the item's targets.
_SYNTAX: Final = {
    Verb.GO: "DIRECTION",
    Verb.CLAIM: "CARDS",
    Verb.REPLACE: "@cell CARDS",
    Verb.EXTEND: "@cell CARDS",
    Verb.TUCK: "CARD",
    Verb.ATTACK: "CARDS",
    Verb.LOAD: "CARD",
    Verb.FIRE: "@cell",
    Verb.USE: "ITEM",
    Verb.THROW: "THROW",
    Verb.RESIGN: "pN",
}
_FORMS: Final[dict[Verb, list[str]]] = {verb: _SYNTAX.get(verb, "").split() for verb in Verb}
_ITEM_FORMS: Final[dict[Item, list[str]]] = {
    item: _FORMS[Verb.USE]
    + [
        part
        for part, aim in (("pN", item.rule.seat), ("@cell", item.rule.cell))
        if aim is not TargetKind.NOTHING
    ]
    for item in Item
}


def check_syntax(move: Move) -> None:
    """Raise `Unreadable` if `move` has a missing or extra argument for its verb."""
    form = _ITEM_FORMS[move.item] if move.verb is Verb.USE and move.item else _FORMS[move.verb]
    is_valid = (
        (move.item is not None) == ("ITEM" in form)
        and (move.direction is not None) == ("DIRECTION" in form)
        and (move.throw is not None) == ("THROW" in form)
        and (move.seat is not None) == ("pN" in form)
        and (move.cell is not None) == ("@cell" in form)
        and (len(move.cards) == 1 if "CARD" in form else bool(move.cards) == ("CARDS" in form))
    )
    if not is_valid:
        raise Unreadable(_format_usage(move, form))


def _format_usage(move: Move, form: list[str]) -> str:
    """Return the usage message for `move`. Only its `parts` parameter is translated."""
    words = {"ITEM": move.item, "DIRECTION": "cw|ccw", "THROW": "|".join(Throw)}
    usage = " ".join([move.verb] + [word for part in form if (word := words.get(part))])
    typed, parts = quote_text(str(move)), " ".join([part for part in form if not words.get(part)])
    if not parts:
        return MessageTemplate(
            "move_usage", "{move} should be written: {usage}", move=typed, usage=usage
        )
    template = MessageTemplate("move_usage_with_parts", "{move} should be written: {usage} {parts}")
    return template.fill(move=typed, usage=usage, parts=parts)


_BARE_MOVES: Final = {verb.value: Move(verb) for verb in Verb if verb not in _SYNTAX}
_TOKEN: Final = re.compile(r"@ ?[0-9]+|p ?[0-9]+|[fwean*] ?[0-9]+|\*|[a-z-]+|[^ ,、]")


def split_tokens(text: str) -> list[str]:
    """Split `text` into word, seat, cell and card tokens, regardless of spacing."""
    if len(text) > MAX_MOVE_LENGTH:
        raise Unreadable(
            MessageTemplate(
                "move_too_long", "a move has at most {maximum} characters", maximum=MAX_MOVE_LENGTH
            )
        )
    return [token.replace(" ", "") for token in _TOKEN.findall(normalize_keyword(text))]


def parse_move(text: str) -> Move:
    """Parse a move in any letter case, spacing, card order or character width."""
    if bare := _BARE_MOVES.get(text):
        return bare
    tokens = split_tokens(text)
    if not tokens:
        raise Unreadable(MessageTemplate("move_empty", "the move is empty"))
    verb = parse_enum(Verb, tokens.pop(0), MessageTemplate("noun_move", "a move"))
    word = tokens.pop(0) if tokens and verb in (Verb.USE, Verb.GO, Verb.THROW) else None
    move = Move(
        verb,
        item=parse_enum(Item, word, MessageTemplate("noun_item", "an item"))
        if word and verb is Verb.USE
        else None,
        direction=parse_enum(Direction, word, MessageTemplate("noun_direction", "a direction"))
        if word and verb is Verb.GO
        else None,
        throw=parse_enum(Throw, word, MessageTemplate("noun_throw", "a throw"))
        if word and verb is Verb.THROW
        else None,
        seat=_pop_number(tokens, "p"),
        cell=_pop_number(tokens, "@"),
        cards=tuple(sort_cards(tuple([parse_card(token) for token in tokens]))),
    )
    check_syntax(move)
    return move


def _pop_number(tokens: list[str], prefix: str) -> int | None:
    for token in tokens:
        if token[0] == prefix and token[1:].isdecimal():
            tokens.remove(token)
            return int(token[1:])
    return None
