import json
import re

import pytest

from goldtower_cli.records.plot import plot_win_chances
from tests.support.commands import run_cli
from tests.support.positions import build_player, build_record_json


def create_missed_win_record():
    """Return a record in which p0 could declare the goal but passes, and p1 declares."""
    players = build_player("W2", money=5000), build_player("F1", money=5000)
    return build_record_json(*players, moves=["roll =2", "pass", "declare"], declare_goal=True)


def run_review(tmp_path, document, flags, user_input=""):
    (file := tmp_path / "game.json").write_text(json.dumps(document))
    return run_cli(tmp_path, "review", file, *flags.split(), input_text=user_input)


def test_review_reports_worst_mistake_with_better_move(tmp_path):
    output = run_review(tmp_path, create_missed_win_record(), "--seat 0 --think 0.01").stdout
    for expected in (
        "100% |",
        "p0 took place 2 of 2",
        "Move 2 cost 100",
        "better   declare  (100%)",
    ):
        assert expected in output


def test_the_result_is_split_into_luck_and_skill(tmp_path):
    output = run_review(tmp_path, create_missed_win_record(), "--seat 0 --think 0.01").stdout
    splits = re.findall(
        r"(\d+) at the start, (\S+) by dice and draws, (\S+) by choices = (\d+)", output
    )
    assert [(sum(map(int, parts)), int(result)) for *parts, result in splits] == [
        (0, 0),
        (100, 100),
    ]


def test_retried_move_is_compared_with_played_move(tmp_path):
    user_input = "?\nnonsense\npay\nclaim w2\nＤＥＣＬＡＲＥ\n\n"
    output = run_review(
        tmp_path, create_missed_win_record(), "--seat 0 --think 0.01 --try-again", user_input
    ).stdout
    output = " ".join(output[output.index("Move 2 (") :].split())
    expected = "claim W2.*is not a move.*not legal.*0%: level with.*100%: as good.*better declare"
    assert re.search(expected, output)


@pytest.mark.parametrize(
    ("moves", "seat", "status", "message"),
    [([], 2, 2, "no seat 2"), (["pay"], 0, 2, "move 1"), ([], 0, 0, "made no decision")],
)
def test_unreviewable_record_is_reported(tmp_path, moves, seat, status, message):
    result = run_review(tmp_path, build_record_json(moves=moves), f"--seat {seat}")
    assert result.returncode == status
    assert message in result.stdout + result.stderr


def test_the_plot_fits_its_width_and_marks_a_mistake():
    lines = plot_win_chances([(1, 1.0), (150, 0.2), (300, 0.0)], {150}, 40)
    assert max(map(len, lines)) < 40
    assert lines[0].startswith("100% |***")
    assert "!" in lines[8]
