"""Fuzz tests: a mutated move or record is either accepted or rejected with a `GameError`."""

import json
from collections import Counter
from random import Random

import pytest

from goldtower_engine import (
    BadRecord,
    Game,
    GameError,
    HouseRules,
    RandomChance,
    Record,
    record_line,
)
from goldtower_engine.formats.document import MAX_RECORD_DEPTH
from tests.support.fuzz import mutate_data


def build_short_record(rng):
    chance = RandomChance(rng)
    game, lines = Game.deal(3, chance), []
    opening = game.position()
    for _ in range(30):
        move = rng.choice(game.legal_moves())
        lines.append(record_line(move, game.play(move, chance)))
    return Record(HouseRules(), opening, tuple(lines))


def test_mutated_move_is_applied_or_leaves_state_unchanged():
    rng, outcomes = Random(7), Counter()
    chance = RandomChance(rng)
    game = Game.deal(3, chance)
    for _ in range(4000):
        game = Game.deal(3, chance) if game.result else game
        move, before = rng.choice(game.legal_moves()), game.snapshot()
        try:
            game.play(mutate_data(str(move), rng), chance)
            outcomes["played"] += 1
        except GameError as rejection:
            outcomes[type(rejection).__name__, str(rejection).isprintable()] += 1
            outcomes["changed"] += game.snapshot() != before
            game.play(move, chance)
    assert set(+outcomes) == {"played", ("Unreadable", True), ("IllegalMove", True)}


def test_mutated_record_replays_or_is_rejected():
    rng, outcomes = Random(7), Counter()
    whole = build_short_record(rng).to_json().encode()
    for _ in range(1500):
        try:
            record = Record.parse(mutate_data(whole, rng))
            outcomes["replayed"] += bool([*record.replay()] and record.to_json())
        except BadRecord as rejection:
            outcomes["refused", str(rejection).isprintable()] += 1
    assert set(outcomes) == {"replayed", ("refused", True)}


def test_record_nesting_depth_is_limited():
    def build_nested_record(levels):
        notes = json.loads("[" * (levels - 1) + "]" * (levels - 1))
        return json.dumps(json.loads(build_short_record(Random(7)).to_json()) | {"notes": notes})

    assert Record.parse(build_nested_record(MAX_RECORD_DEPTH)).extras["notes"]
    with pytest.raises(BadRecord, match="at most 100 levels"):
        Record.parse(build_nested_record(MAX_RECORD_DEPTH + 1))
