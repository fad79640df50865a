"""JSON serialization of a snapshot: a position plus the state of the turn in progress."""

from typing import Any, Final

from goldtower_engine.formats.document import JsonNode
from goldtower_engine.formats.position import (
    read_item,
    read_position,
    write_position,
    write_strings,
)
from goldtower_engine.formats.rules import read_rules, rules_to_json
from goldtower_engine.lands import Land
from goldtower_engine.melds import Meld
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.moves import Throw
from goldtower_engine.state import Ending, Janken, Phase, Result, State

FORMAT: Final = 1
_COUNT_RANGE: Final = range(2**31)


def write_result(result: Result) -> dict[str, Any]:
    return {
        "ending": result.ending.value,
        "scores": list(result.scores),
        "places": list(result.places),
    }


def write_snapshot(state: State) -> dict[str, Any]:
    tucked: list[list[Any]] = [
        [cell, card.text, seat] for cell, land in state.lands.items() for seat, card in land.tucked
    ]
    return {
        "format": FORMAT,
        "rules": rules_to_json(state.rules),
        "position": write_position(state),
        "tucked": sorted(tucked),
        "used_items": write_strings(state.used_items),
        "resigned": list(state.resigned),
        "phase": str(state.phase),
        "to_act": state.to_act,
        "edited": sorted(state.edited),
        "steps": state.steps,
        "toll_due": state.toll_due,
        "attack": write_strings(state.attack.cards) if state.attack else None,
        "janken": _write_janken(state.janken) if state.janken else None,
        "result": write_result(state.result) if state.result else None,
    }


def _write_janken(janken: Janken) -> dict[str, Any]:
    first_throw = str(janken.first_throw) if janken.first_throw else None
    return {"cell": janken.cell, "ties": janken.ties, "first_throw": first_throw}


def read_snapshot(snapshot: dict[str, Any]) -> State:
    node = JsonNode(snapshot)
    if node["format"].value != FORMAT:
        raise node["format"].build_error(
            MessageTemplate(
                "snapshot_format_unknown",
                "this version reads snapshots of format {format}",
                format=FORMAT,
            ),
            is_unknown=True,
        )
    state = read_position(node["position"], read_rules(node["rules"]))
    seats = range(len(state.players))
    for tucked in node["tucked"].read_list():
        _mark_tucked(state, tucked)
    state.used_items = [read_item(item, state.rules) for item in node["used_items"].read_list()]
    state.resigned = [seat.read_int(seats) for seat in node["resigned"].read_list()]
    state.prompt_seat(
        node["to_act"].read_int(seats),
        node["phase"].read_enum(Phase, MessageTemplate("noun_phase", "a phase")),
    )
    state.edited = {cell.read_int(_COUNT_RANGE) for cell in node["edited"].read_list()}
    state.steps = node["steps"].read_int(_COUNT_RANGE)
    state.toll_due = node["toll_due"].read_int(_COUNT_RANGE)
    state.attack = node["attack"].read_optional(_read_meld)
    state.janken = node["janken"].read_optional(_read_janken)
    state.result = node["result"].read_optional(read_result)
    return state


def _mark_tucked(state: State, node: JsonNode) -> None:
    try:
        cell_node, card, seat = node.read_list()
        land = state.lands[cell := cell_node.read_int(_COUNT_RANGE)]
        tuck = seat.read_int(_COUNT_RANGE), land.buried[land.buried.index(card.read_card())]
        state.lands[cell] = Land(
            land.owner, land.meld, land.lock, land.buried, (*land.tucked, tuck)
        )
    except KeyError, ValueError:
        raise node.build_error(
            MessageTemplate("buried_card_missing", "this names no buried card")
        ) from None


def _read_meld(node: JsonNode) -> Meld:
    return node.call_with_path(lambda: Meld.of(card.read_card() for card in node.read_list()))


def _read_janken(node: JsonNode) -> Janken:
    first_throw = node["first_throw"].read_optional(
        lambda throw: throw.read_enum(Throw, MessageTemplate("noun_throw", "a throw"))
    )
    return Janken(
        node["cell"].read_int(_COUNT_RANGE), node["ties"].read_int(_COUNT_RANGE), first_throw
    )


def read_result(node: JsonNode) -> Result:
    return Result(
        node["ending"].read_enum(Ending, MessageTemplate("noun_ending", "an ending")),
        tuple(score.read_int(_COUNT_RANGE) for score in node["scores"].read_list()),
        tuple(place.read_int(_COUNT_RANGE) for place in node["places"].read_list()),
    )
