import json

import pytest

from goldtower_ai.arena import Outcome, compute_standings
from goldtower_engine import Ending, Record
from tests.support.commands import run_cli

CUSTOM_BOTS_SOURCE = """
import os

print("loading")
number = 3

def first(view, source):
    print("thinking")
    return view.legal[0] if view.phase != "janken" else source.choice(view.legal)

def raises(view, source):
    return 1 / 0

def cheats(view, source):
    return "pay"

def forgets(view, source):
    pass

def dies(view, source):
    os._exit(1)
"""


@pytest.fixture
def arena(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(CUSTOM_BOTS_SOURCE)
    monkeypatch.chdir(tmp_path)
    return lambda arguments: run_cli(tmp_path, "arena", *arguments.split())


def test_seed_gives_same_games_for_any_job_count(arena):
    arguments = "normal random easy --games 20 --seed 1 --goal-money 3500 --json --jobs"
    one, two = (json.loads(arena(f"{arguments} {jobs}").stdout) for jobs in (1, 2))
    rates = [bot["win_rate"] for bot in one["bots"]]
    assert rates == [bot["win_rate"] for bot in two["bots"]]
    assert sum(rates) == pytest.approx(1)
    assert one["games"] == sum(one["endings"].values()) == 20
    assert [bot["name"] for bot in one["bots"]] == ["normal", "random", "easy"]
    assert {"seconds_per_decision", "interval"} <= set(one["bots"][0])


def test_custom_bot_ties_with_itself_on_duplicate_deals(arena):
    report = json.loads(arena("mine:first mine:first --games 6 --json").stdout)
    assert [bot["win_rate"] for bot in report["bots"]] == [0.5, 0.5]


def test_saved_games_replay_to_the_reported_result_and_overwrite_nothing(arena, tmp_path):
    arguments = "normal random --games 4 --seed 1 --goal-money 3500 --jobs 1 --json --save a/b"
    report, wins = json.loads(arena(arguments).stdout), 0
    saved = {file: file.read_text() for file in sorted((tmp_path / "a/b").iterdir())}
    for record in map(Record.parse, saved.values()):
        *_, (game, _) = record.replay()
        assert record.rules.goal_money == 3500
        assert list(game.result.places) == record.extras["result"]["places"]
        wins += game.result.places[record.extras["names"].index("normal")] == 1
    assert (len(saved), wins / 4) == (4, report["bots"][0]["win_rate"])

    broken = arena("normal mine:raises --jobs 1 --save a/b")
    assert "The game so far is in a/b/game-000005.json" in broken.stderr
    assert "with mine:raises to act" in run_cli(tmp_path, "replay", "a/b/game-000005.json").stdout
    assert {file: file.read_text() for file in saved} == saved


def test_hard_bot_plays_on_small_budget_and_report_is_printed(arena):
    assert (
        "95% interval"
        in arena("hard random --games 1 --think 0.001 --start-money 1000 --goal-money 1100").stdout
    )


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("normal", 2, "2 to 4 seats, not 1"),
        ("normal best", 2, "'best' is not a bot"),
        ("normal nowhere:bot", 2, "No module named 'nowhere'"),
        ("normal mine:number", 2, "not a function"),
        ("normal hard --think nan", 2, "more than 0 seconds"),
        ("normal easy --save mine.py", 2, "cannot write mine.py"),
        ("normal mine:raises", 1, "mine:raises raised ZeroDivisionError: division by zero (mine"),
        ("normal mine:cheats", 1, "mine:cheats returned 'pay', which is not legal"),
        ("normal mine:forgets", 1, "mine:forgets returned None"),
        ("normal mine:dies", 1, "a process died"),
    ],
)
def test_error_is_reported_without_traceback(arena, arguments, status, message):
    result = arena(f"{arguments} --jobs 1")
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_confidence_interval_accounts_for_correlation_within_deals():
    def compute_interval(deals):
        outcomes = [
            Outcome(deal, Ending.GOAL, (win,), (1,), (0.0,))
            for deal, wins in enumerate(deals)
            for win in wins
        ]
        return compute_standings(["bot"], outcomes)[0].interval

    assert compute_interval([(1,), (0,)] * 50) == pytest.approx((0.404, 0.596), abs=0.001)
    assert compute_interval([(1, 1), (0, 0)] * 25)[0] < 0.38
    assert compute_interval([(1, 0)] * 48 + [(1, 1), (0, 0)])[0] > 0.46
