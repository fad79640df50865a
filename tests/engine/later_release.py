"""Checks that `test_versions.py` runs on a copy of the source with one more item, the curse."""

import json
import math
from pathlib import Path
from random import Random

import pytest

from goldtower_ai.bots import BOTS
from goldtower_ai.search import Budget, search_moves
from goldtower_cli.terminal.rendering import guide
from goldtower_encoding.views import write_view
from goldtower_engine import (
    BadRecord,
    Game,
    HouseRules,
    Item,
    RandomChance,
    Record,
    SeededChance,
    Unreadable,
    parse_move,
    record_line,
)
from goldtower_engine.formats.snapshot import write_result
from goldtower_engine.records.verification import draw_seating, verify_record
from goldtower_engine.versions import NEWEST_VERSION
from goldtower_i18n import load_catalogue, translate_error
from goldtower_sdk.views import read_view
from tests.support.positions import GRASS, GameFixture, build_land, build_player, choose_random_move


def check_old_games_keep_version():
    files = list(Path(__file__).with_name("games").glob("*.json"))
    assert files
    for file in files:
        record = Record.parse(file.read_bytes())
        verify_record(record)
        message = write_view(Game.from_snapshot(record.start().snapshot()).view(0))
        imagined = Game.imagine(read_view(message), RandomChance(Random(0)))
        assert sorted(imagined.position()["item_deck"]) == sorted(record.position["item_deck"])
        message.rules.ClearField("version")  # As a server from before versions sends it.
        assert read_view(message).rules.version == 1
    with pytest.raises(BadRecord, match="version 1 of the rules has no curse"):
        GameFixture(build_player(items="curse"))


def check_bots_use_new_item():
    for seats in (2, 3):
        players = build_player(items="curse curse", money=4900), *[build_player()] * (seats - 1)
        table = GameFixture(*players, lands={GRASS: build_land(1, "F2")}, version=NEWEST_VERSION)
        view = read_view(write_view(table.game.view(0)))
        best = search_moves(view, Random(0), Budget(math.inf, worlds=6), keep=2)[0].move
        for move in (best, BOTS["easy"](view, Random(0)), BOTS["normal"](view, Random(0))):
            assert move.item is Item.CURSE
        assert table.play("use curse p1 @2").cash[:2] == [5000, 1900]
        assert table.get_player(1)["effects"] == ["curse"]


def check_new_item_is_translated():
    assert "a rival pays a toll" in guide.ITEM_DESCRIPTIONS[Item.CURSE]
    assert load_catalogue("ja", "page")["item.curse"] == "呪い"
    with pytest.raises(Unreadable) as rejection:
        parse_move("use curse")
    assert "「use curse p席 @マス目」" in translate_error("ja", rejection.value.wording)


def print_verified_game():
    chance, rng = SeededChance(b"seed"), Random(0)
    players = [{"id": each} for each in draw_seating("ab", chance)]
    game = Game.deal(2, chance)
    start, lines = game.position(), []
    while game.result is None:
        move = choose_random_move(game, rng)
        lines.append(record_line(move, game.play(move, chance)))
    assert any(line.startswith("use curse") for line in lines)
    proof = {"seed": chance.seed.hex(), "seed_hash": chance.seed_hash, "players": players}
    extras = proof | {"result": write_result(game.result)}
    text = Record(HouseRules(), start, tuple(lines), extras).to_json()
    verify_record(Record.parse(text))
    print(json.dumps({"record": text, "snapshot": game.snapshot()}))
