"""The random outcomes that follow `=` in a record line: dice and stolen cards."""

from collections import Counter
from collections.abc import Iterable, Sequence

from goldtower_engine import events
from goldtower_engine.cards import Card, parse_card
from goldtower_engine.chance import Chance
from goldtower_engine.errors import IllegalMove, Unreadable
from goldtower_engine.items import Item
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.moves import Move, Verb, parse_move, split_tokens
from goldtower_engine.text import fold_text, parse_enum, quote_text


def record_line(move: Move, happened: Iterable[events.Event]) -> str:
    """Format `move` as a record line, including any random outcome found in the events."""
    for event in happened:
        if isinstance(event, events.Rolled):
            return f"{move} ={' '.join(map(str, event.dice))}"
        if isinstance(event, events.Stole):
            return f"{move} ={' '.join(map(str, [*event.cards, *event.items]))}"
    return str(move)


def format_line_location(index: int, line: str) -> str:
    """Return the location of move `index` in its record, for an error message."""
    return MessageTemplate(
        "move_position",
        "moves[{index}] (move {number}, {line})",
        index=index,
        number=index + 1,
        line=quote_text(line),
    )


def parse_line(line: str) -> tuple[Move, RecordedChance]:
    text, equals, outcome = fold_text(line).partition("=")
    move = parse_move(text)
    if equals and move.verb is not Verb.ROLL and not (move.item and move.item.rule.is_random):
        raise Unreadable(
            MessageTemplate(
                "outcome_unexpected",
                "chance has no part in {move}, so no = follows it",
                move=quote_text(str(move)),
            )
        )
    return move, RecordedChance(outcome if equals else None)


class RecordedChance(Chance):
    """A `Chance` that replays a recorded outcome, and raises `IllegalMove` if it is impossible."""

    def __init__(self, outcome: str | None) -> None:
        self._outcome = outcome

    def roll(self, dice: int, faces: int) -> tuple[int, ...]:
        shown = (self._outcome or "").replace(",", " ").split()
        if not shown:
            raise IllegalMove(
                MessageTemplate("dice_missing", "a roll needs its dice, as in roll =4")
            )
        if len(shown) != dice:
            raise IllegalMove(
                MessageTemplate("roll_has_one_die", "this roll has one die")
                if dice == 1
                else MessageTemplate("roll_has_two_dice", "this roll has two dice")
            )
        possible = [str(face) for face in range(1, faces + 1)]
        for face in shown:
            if face not in possible:
                if faces == 1:
                    raise IllegalMove(
                        MessageTemplate(
                            "die_face_not_one",
                            "this die shows only 1, not {face}",
                            face=quote_text(face),
                        )
                    )
                template = MessageTemplate(
                    "die_face_range", "this die shows 1 to {maximum}, not {face}"
                )
                raise IllegalMove(template.fill(maximum=faces, face=quote_text(face)))
        return tuple(map(int, shown))

    def steal(
        self, hand: Sequence[Card], card_count: int, items: Sequence[Item], item_count: int
    ) -> tuple[tuple[Card, ...], tuple[Item, ...]]:
        if self._outcome is None:
            raise IllegalMove(
                MessageTemplate(
                    "theft_outcome_missing",
                    "a theft needs what was stolen, as in =F3 W9, or = for nothing",
                )
            )
        tokens = split_tokens(self._outcome)
        cards = sorted(parse_card(token) for token in tokens if token[-1].isdigit())
        taken = [
            parse_enum(Item, token, MessageTemplate("noun_item", "an item"))
            for token in tokens
            if not token[-1].isdigit()
        ]
        if (len(cards), len(taken)) != (card_count, item_count):
            raise IllegalMove(
                MessageTemplate(
                    "theft_size",
                    "this theft takes {cards} card(s) and {items} item(s)",
                    cards=card_count,
                    items=item_count,
                )
            )
        if missing := Counter([*cards, *taken]) - Counter([*hand, *items]):
            lacking = " ".join(map(str, missing))
            raise IllegalMove(
                MessageTemplate(
                    "theft_cards_not_held", "the victim has no {cards} to steal", cards=lacking
                )
            )
        return tuple(cards), tuple(taken)
