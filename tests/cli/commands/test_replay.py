import json

import pytest
from typer.testing import CliRunner

from goldtower_cli.main import app
from tests.support.positions import build_player, build_record_json


def run_replay(tmp_path, document, *flags):
    file = tmp_path / "game.json"
    file.write_text(json.dumps(document))
    return CliRunner().invoke(app, ["replay", str(file), *flags])


def test_replay_narrates_game_and_sanitizes_names(tmp_path):
    game = build_record_json(build_player("F3 W3"), moves=["roll =2", "claim F3 W3", "resign p1"])
    output = run_replay(tmp_path, {**game, "names": ["North", "South\x1b[2J"]}).stdout
    assert "North claimed @2 with F3 W3 (pair)." in output
    assert "1st  North: 2100" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(("dropped", "is_dropped"), [([1], True), ([], False), ("1", False)])
def test_dropped_seat_is_not_reported_as_resigned(tmp_path, dropped, is_dropped):
    output = run_replay(
        tmp_path, {**build_record_json(moves=["resign p1"]), "dropped": dropped}
    ).stdout
    assert (
        "p1 was dropped for absence" in output,
        "p1 resigned" in output or ", resigned" in output,
    ) == (
        is_dropped,
        not is_dropped,
    )


def test_json_has_a_line_for_the_start_and_for_each_move(tmp_path):
    result = run_replay(
        tmp_path, build_record_json(build_player("F3"), moves=["roll =2", "resign p1"]), "--json"
    )
    start, claim, end = map(json.loads, result.stdout.splitlines())
    assert (start["phase"], start["legal"], start["result"]) == ("start", ["roll"], None)
    assert (claim["to_act"], sorted(claim["legal"])) == (0, ["claim F3", "pass"])
    assert (end["phase"], end["to_act"], end["legal"]) == ("over", None, [])
    assert end["result"] == {"ending": "resignation", "scores": [2000, 2000], "places": [1, 2]}


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_illegal_move_exits_with_2_and_reports_its_index(tmp_path, flags):
    result = run_replay(tmp_path, build_record_json(moves=["roll =2", "pay"]), *flags)
    assert result.exit_code == 2
    assert "game.json: moves[1] (move 2, 'pay'): you cannot pay now" in result.stderr


def test_a_missing_file_exits_with_2(tmp_path):
    result = CliRunner().invoke(app, ["replay", str(tmp_path / "nothing.json")])
    assert result.exit_code == 2
    assert "No such file" in result.stderr
