"""JSON serialization of house rules."""

from collections.abc import Callable
from typing import Any, Final

from goldtower_engine.board import Terrain
from goldtower_engine.formats.document import JsonNode
from goldtower_engine.house_rules import MAX_MONEY, HouseRules, LockRule
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.versions import FIRST_VERSION

MONEY_RANGE: Final = range(MAX_MONEY + 1)

_DEFAULTS: Final = HouseRules(version=FIRST_VERSION)
_READERS: Final[dict[str, Callable[[JsonNode], Any]]] = {
    "start_money": lambda node: node.read_int(MONEY_RANGE),
    "goal_money": lambda node: node.read_int(MONEY_RANGE),
    "board": lambda node: tuple(
        cell.read_enum(Terrain, MessageTemplate("noun_cell_kind", "a kind of cell"))
        for cell in node.read_list()
    ),
    "lock": lambda node: node.read_enum(LockRule, MessageTemplate("noun_lock_rule", "a lock rule")),
    "declare_goal": JsonNode.read_bool,
    "version": lambda node: node.read_int(range(FIRST_VERSION, 2**31)),
}


def read_rules(node: JsonNode) -> HouseRules:
    given: dict[str, Any] = {"version": FIRST_VERSION}
    for name, field in (node.read_optional(JsonNode.read_fields) or {}).items():
        # Unlike other extra keys, a misspelt rule would silently replay another game.
        if name not in _READERS:
            raise field.build_error(
                MessageTemplate(
                    "house_rule_unknown",
                    "this is not a house rule ({rules})",
                    rules=", ".join(_READERS),
                ),
                is_unknown=True,
            )
        if field.value is not None:
            given[name] = _READERS[name](field)
    return node.call_with_path(lambda: HouseRules(**given))


def rules_from_json(rules: dict[str, Any]) -> HouseRules:
    return read_rules(JsonNode(rules, "rules"))


def rules_to_json(rules: HouseRules) -> dict[str, Any]:
    """Return the fields that differ from version 1's defaults, which are frozen.

    Releases that have no `version` field can therefore read version 1, and reject later versions.
    """
    if rules == _DEFAULTS:
        return {}
    written = {
        "version": rules.version,
        "start_money": rules.start_money,
        "goal_money": rules.goal_money,
        "board": [terrain.value for terrain in rules.board],
        "lock": rules.lock.value,
        "declare_goal": rules.declare_goal,
    }
    return {
        name: value
        for name, value in written.items()
        if getattr(rules, name) != getattr(_DEFAULTS, name)
    }
