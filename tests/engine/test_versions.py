"""Rules versions, and a later release that adds an item as in docs/contributors/development.md."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from goldtower_engine import BadRecord, BadRules, Game, HouseRules, Record, SeededChance
from goldtower_engine.formats.rules import rules_from_json, rules_to_json
from goldtower_engine.versions import NEWEST_VERSION

ROOT = Path(__file__).parents[2]
LATER = NEWEST_VERSION + 1
PACKAGES = ["cli", "libs/engine", "libs/sdk", "libs/i18n", "services/ai", "services/game"]

FUNCTION = """
@_register_handler(Item.CURSE)
def _curse(use: ItemUse) -> None:
    toll = use.state.compute_toll(use.cell)
    transfer_money(use.state, use.context, use.target, use.state.turn, toll, use.item)

"""
ROW = "seat=TargetKind.RIVAL, cell=TargetKind.ANY_LAND, duration=EffectDuration.ONE_LAP, copies=3"
# (file, anchor line, text to insert after the anchor line)
NEW_ITEM = [
    (
        "libs/engine/goldtower_engine/items.py",
        '    WILD = "wild", ItemRule(copies=2)',
        f'    CURSE = "curse", ItemRule({ROW}, since={LATER})',
    ),
    (
        "libs/engine/goldtower_engine/actions/item_uses.py",
        "    use.state.blessed = use.cell",
        FUNCTION,
    ),
    ("libs/i18n/goldtower_i18n/en/game.toml", "[item]", 'curse = "Curse"'),
    ("libs/i18n/goldtower_i18n/en/game.toml", "[item_does]", 'curse = "a rival pays a toll"'),
    ("libs/i18n/goldtower_i18n/ja/game.toml", "[item]", 'curse = "呪い"'),
    ("libs/i18n/goldtower_i18n/ja/game.toml", "[item_does]", 'curse = "通行料を取る"'),
    ("proto/goldtower/v1/game.proto", "  ITEM_WILD = 19;", "  ITEM_CURSE = 999;"),
]


def build_snapshot():
    return Game.deal(2, SeededChance(b"seed"), HouseRules(version=1)).snapshot()


def test_version_1_is_serialized_without_version_key():
    assert rules_to_json(HouseRules(version=1, goal_money=4000)) == {"goal_money": 4000}
    assert rules_from_json({}) == rules_from_json({"version": 1}) == HouseRules(version=1)


def test_unknown_rules_version_is_rejected():
    with pytest.raises(BadRules, match=f"up to version {NEWEST_VERSION}, not version {LATER}"):
        HouseRules(version=LATER)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rules": {"version": LATER}}, f"not version {LATER}"),
        ({"format": 2}, "reads snapshots of format 1"),
        ({"used_items": ["curse"]}, "'curse' is not an item"),
    ],
)
def test_snapshot_from_later_release_is_rejected_with_reason(change, message):
    with pytest.raises(BadRecord, match=message):
        Game.from_snapshot(build_snapshot() | change)


@pytest.fixture(scope="module")
def in_later_release(tmp_path_factory):
    """Runs a function of `later_release.py` on a copy of the source that has one more item."""
    copy = tmp_path_factory.mktemp("later")
    for directory in (*PACKAGES, "proto", "scripts"):
        shutil.copytree(
            ROOT / directory, copy / directory, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name, line, added in NEW_ITEM:
        before, after = (copy / name).read_text("utf-8").split(f"\n{line}\n")
        (copy / name).write_text(f"{before}\n{line}\n{added}\n{after}", "utf-8")
    subprocess.run([sys.executable, copy / "scripts/generate_proto.py"], check=True)
    path = os.pathsep.join(str(copy / package) for package in PACKAGES)
    env = os.environ | {"PYTHONPATH": path, "GOLDTOWER_COMPILE": "0", "LC_ALL": "C.UTF-8"}

    def run_function(function):
        code = f"from tests.engine.later_release import {function}; {function}()"
        return subprocess.check_output([sys.executable, "-c", code], env=env, cwd=ROOT)

    return run_function


@pytest.mark.parametrize(
    "check",
    ["check_old_games_keep_version", "check_bots_use_new_item", "check_new_item_is_translated"],
)
def test_new_item_needs_only_rule_handler_translations_and_proto_value(in_later_release, check):
    in_later_release(check)


def test_game_with_new_item_verifies_only_in_later_release(in_later_release):
    stored = json.loads(in_later_release("print_verified_game"))
    with pytest.raises(BadRecord, match=f"not version {LATER}"):
        Record.parse(stored["record"])
    with pytest.raises(BadRecord, match=f"not version {LATER}"):
        Game.from_snapshot(stored["snapshot"])
