"""A record: a position at the start of a turn, and the moves from it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Final

from goldtower_engine.actions.ending import list_seats_at_goal
from goldtower_engine.errors import BadRecord, GameError
from goldtower_engine.events import Event
from goldtower_engine.formats.document import JsonNode, read_document
from goldtower_engine.formats.position import read_position
from goldtower_engine.formats.rules import read_rules, rules_to_json
from goldtower_engine.game import Game
from goldtower_engine.house_rules import HouseRules
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.records.outcomes import format_line_location, parse_line

FORMAT: Final = 1
_STANDARD_KEYS: Final = ("format", "rules", "position", "moves")


@dataclass(frozen=True)
class Record:
    rules: HouseRules
    position: dict[str, Any]
    moves: tuple[str, ...]
    extras: dict[str, Any] = field(default_factory=dict)  # Such as names, or the seed.

    @staticmethod
    def parse(data: bytes | str) -> Record:
        """Parse a record, or raise `BadRecord`. Moves are validated later, by `replay`."""
        node = read_document(data)
        if node["format"].read_int(range(2**31)) != FORMAT:
            raise node["format"].build_error(
                MessageTemplate(
                    "record_format_unknown",
                    "this version reads records of format {format}",
                    format=FORMAT,
                )
            )
        rules = read_rules(node.get("rules"))
        return Record(
            rules,
            _read_initial_game(node["position"], rules).position(),
            tuple(move.read_string() for move in node["moves"].read_list()),
            {
                key: extra.value
                for key, extra in node.read_fields().items()
                if key not in _STANDARD_KEYS
            },
        )

    def to_json(self) -> str:
        document = {
            "format": FORMAT,
            **self.extras,
            "rules": rules_to_json(self.rules),
            "position": self.position,
            "moves": self.moves,
        }
        return json.dumps(document, ensure_ascii=False)

    def start(self) -> Game:
        return _read_initial_game(JsonNode(self.position, "position"), self.rules)

    def replay(self) -> Iterator[tuple[Game, list[Event]]]:
        """Yield the same `Game` at the start and after each move, with that move's events."""
        game = self.start()
        yield game, []
        for index, line in enumerate(self.moves):
            try:
                move_events = game.play(*parse_line(line))
            except GameError as error:
                raise BadRecord(format_line_location(index, line), error.wording) from None
            yield game, move_events


def _read_initial_game(node: JsonNode, rules: HouseRules) -> Game:
    state = read_position(node, rules)
    if not state.deck:
        raise node["deck"].build_error(
            MessageTemplate("deck_empty", "the deck is empty, so the game is already over")
        )
    if winners := list_seats_at_goal(state):
        money = node["players"].read_list()[winners[0]]["money"]
        raise money.build_error(
            MessageTemplate(
                "goal_already_reached",
                "this reaches the goal {goal}, so the game is already over",
                goal=rules.goal_money,
            )
        )
    return Game(state)
