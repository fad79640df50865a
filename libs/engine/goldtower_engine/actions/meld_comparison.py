"""Comparison of two melds on a land, by strength and by the land's lock."""

from typing import Final

from goldtower_engine.board import Terrain
from goldtower_engine.errors import IllegalMove
from goldtower_engine.house_rules import LockRule
from goldtower_engine.melds import Meld, MeldKind
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.state import State

_PLURALS: Final = {
    MeldKind.SINGLE: "singles",
    MeldKind.PAIR: "pairs",
    MeldKind.TRIPLE: "triples",
    MeldKind.QUAD: "quads",
    MeldKind.FIVE: "fives",
}


def filter_winning_melds(state: State, cell: int, melds: list[Meld], against: Meld) -> list[Meld]:
    land, terrain, rule = state.lands[cell], state.get_terrain(cell), state.rules.lock
    return [
        meld for meld in melds if meld.beats(against, terrain) and land.accepts_meld(meld, rule)
    ]


def check_meld_wins(state: State, cell: int, meld: Meld, against: Meld) -> None:
    land = state.lands[cell]
    if land.lock and not land.accepts_meld(meld, state.rules.lock):
        if state.rules.lock is LockRule.COUNT:
            size = land.lock.size
            raise IllegalMove(
                MessageTemplate(
                    "lock_requires_size", "this locked land takes only {size}-card melds", size=size
                )
            )
        if kind := _PLURALS.get(land.lock):
            raise IllegalMove(
                MessageTemplate(
                    "lock_requires_kind", "this locked land takes only {kind}", kind=kind
                )
            )
        raise IllegalMove(
            MessageTemplate(
                "lock_requires_run",
                "this locked land takes only runs of {size}",
                size=land.lock.size,
            )
        )
    if not meld.beats(against, state.get_terrain(cell)):
        template = MessageTemplate(
            "meld_too_weak", "{meld} ({kind}) does not beat {other} ({other_kind})"
        )
        if state.get_terrain(cell) is Terrain.REVERSED:
            template = MessageTemplate(
                "meld_too_weak_reversed",
                "{meld} ({kind}) does not beat {other} ({other_kind}) "
                "on a reversed land, where low numbers are strong",
            )
        raise IllegalMove(
            template.fill(meld=meld, kind=meld.kind, other=against, other_kind=against.kind)
        )
