"""Conversion of cards, melds, moves, rules and results to and from proto messages."""

from collections.abc import Iterable

from goldtower.v1 import game_pb2 as pb
from goldtower_engine import Card, HouseRules, Item, LockRule, Meld, Move, Result, parse_card
from goldtower_engine import cards as notation
from goldtower_engine.versions import NEWEST_VERSION
from goldtower_sdk import enums


def write_card(card: Card) -> pb.Card:
    return pb.Card(element=enums.ELEMENT.write(card.element), number=card.number)


def read_card(card: pb.Card) -> Card:
    # Parsing the notation rejects a card that does not exist.
    return parse_card(notation.format_card(card.number, enums.ELEMENT.read(card.element)))


def write_cards(cards: Iterable[Card]) -> list[pb.Card]:
    return [write_card(card) for card in cards]


def read_cards(cards: Iterable[pb.Card]) -> tuple[Card, ...]:
    return tuple(sorted(read_card(card) for card in cards))


def write_items(items: Iterable[Item]) -> list[pb.Item.ValueType]:
    return [enums.ITEM.write(item) for item in items]


def read_items(items: Iterable[int]) -> tuple[Item, ...]:
    return tuple(enums.ITEM.read(item) for item in items)


def write_meld(meld: Meld) -> pb.Meld:
    return pb.Meld(kind=enums.MELD_KIND.write(meld.kind), cards=write_cards(meld.cards))


def read_meld(meld: pb.Meld) -> Meld:
    return Meld.of(read_cards(meld.cards))


def read_move(move: pb.Move) -> Move:
    return Move(
        enums.VERB.read(move.verb),
        item=enums.ITEM.read_optional(move.item),
        direction=enums.DIRECTION.read_optional(move.direction),
        throw=enums.THROW.read_optional(move.throw),
        seat=move.seat if move.HasField("seat") else None,
        cell=move.cell if move.HasField("cell") else None,
        cards=read_cards(move.cards),
    )


def write_rules(rules: HouseRules) -> pb.HouseRules:
    return pb.HouseRules(
        start_money=rules.start_money,
        goal_money=rules.goal_money,
        board=[enums.TERRAIN.write(terrain) for terrain in rules.board],
        lock=enums.LOCK_RULE.write(rules.lock),
        declare_goal=rules.declare_goal,
        version=rules.version,
    )


def read_rules(rules: pb.HouseRules, default_version: int = NEWEST_VERSION) -> HouseRules:
    defaults = HouseRules()
    return HouseRules(
        start_money=rules.start_money if rules.HasField("start_money") else None,
        goal_money=rules.goal_money if rules.HasField("goal_money") else defaults.goal_money,
        board=tuple(enums.TERRAIN.read(terrain) for terrain in rules.board) or defaults.board,
        lock=enums.LOCK_RULE.read_optional(rules.lock) or LockRule.KIND,
        declare_goal=rules.declare_goal,
        version=rules.version if rules.HasField("version") else default_version,
    )


def write_result(result: Result) -> pb.Result:
    ending = enums.ENDING.write(result.ending)
    return pb.Result(ending=ending, scores=result.scores, places=result.places)


def read_result(result: pb.Result) -> Result:
    return Result(enums.ENDING.read(result.ending), tuple(result.scores), tuple(result.places))
