"""The players' offline commands print no English in a Japanese locale."""

import json
import os
import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

from goldtower_cli.main import app
from tests.cli.commands.test_review import create_missed_win_record
from tests.cli.commands.test_verify import VALID_RECORD
from tests.support.japanese import LOCALE, find_english_words
from tests.support.positions import build_player, build_record_json

ROOT = Path(__file__).parents[2]
PLAYERS = [
    {"name": "Guest 8d02", "kind": "guest"},
    {"name": "Hard bot 2", "kind": "bot"},
    {"name": "Deleted player", "kind": "deleted"},
]
NAMED_PLAYERS = [seat | each for seat, each in zip(VALID_RECORD["players"], PLAYERS, strict=True)]
FILES = {
    "whole": VALID_RECORD | {"players": NAMED_PLAYERS},
    "missed": create_missed_win_record() | {"players": PLAYERS[:2]},
    "unfinished": build_record_json(build_player("F3", "nitro"), moves=["roll =2"]),
    "unplayed": build_record_json(),
    "illegal": build_record_json(moves=["roll =2", "pay"]),
    "impossible": build_record_json(build_player("F3 F3")),
}
COMMANDS_WITH_HELP = """
play matches rules watch leaderboard profile history record replay review verify account
rooms challenge decline block unblock report tournament bot contract
"""
ACCOUNT_SUBCOMMANDS = (
    "register sign-in sign-out password delete recovery-code recover forgot reset mail confirm push"
)
TOURNAMENT_SUBCOMMANDS = "list create show join follow withdraw start remove cancel export"
COMMAND_LINES = [
    *(f"tournament {command} --help" for command in TOURNAMENT_SUBCOMMANDS.split()),
    *("bot run --help", "bot run easy", "account become-bot --help", "account bot-token --help"),
    *("tournament create 北 --starts 北", "tournament cancel 00", "account become-bot"),
    *("", "--help", "rules", "account"),
    *(f"{command} --help" for command in COMMANDS_WITH_HELP.split()),
    *(f"account {command} --help" for command in ACCOUNT_SUBCOMMANDS.split()),
    *(f"{command} {file}.json" for command in ("replay", "verify") for file in FILES),
    *(f"review {file}.json --seat 0 --think 0.01" for file in FILES if file != "whole"),
    *("review whole.json", "review whole.json --seat 7", "review whole.json --think 0"),
    *("verify whole.json --hash 00", "replay absent.json", "replay ./", "replay cut.json"),
    *("play --ranked --queue", "play --ranked --lock count", "play --hints", "play --room -"),
    *("play --turn-seconds 9", "play --room A --seats 3", "play --goal-money 0"),
    *("play --board moon", "play --seats 9", "play --bot x", "play --x", "play --name", "play x"),
    *("play --name \udcff", "x", "--x", "account x", "account register", "account sign-in 北"),
    *("account sign-out", "account delete", "account register 北 --guest 南", "history"),
    *("play --turn-days 3", "play --new-room --turn-days 15", "play --new-room --reserve-days 1"),
    *("play --new-room --turn-days 1 --turn-seconds 9", "play --match 00 --queue", "matches"),
    *("matches --follow", "matches --name 北", "account mail --on --off", "account mail"),
    *("account recover 北", "account reset", "account confirm", "account forgot 北"),
    *("record 00 --name 北", "leaderboard", "replay"),
    *("play --rated", "play --listed --rated --hints", "play --invite 北 --invite 南 --seats 2"),
    *("play --invite=", "rooms", "decline", "block --name 北", "report x 北", "report name"),
]


def print_every_answer():
    outputs = {}
    for line in COMMAND_LINES:
        result = CliRunner().invoke(
            app, line.split(), prog_name="goldtower", catch_exceptions=False
        )
        outputs[line] = result.output
    print(json.dumps(outputs))


def test_no_command_prints_english(tmp_path):
    for name, document in FILES.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(document))
    (tmp_path / "cut.json").write_text('{"format": ')
    settings = {
        "LC_ALL": LOCALE,
        "PYTHONUTF8": "1",
        "PYTHONPATH": str(ROOT),
        "COLUMNS": "80",
        "XDG_DATA_HOME": str(tmp_path),
        "GOLDTOWER_SERVER": f"unix:{tmp_path}/none",
    }
    command = [sys.executable, "-c", f"import {__name__} as m; m.print_every_answer()"]
    stdout = subprocess.check_output(
        command, env=os.environ | settings, cwd=tmp_path, stdin=subprocess.DEVNULL
    )
    outputs = json.loads(stdout)
    assert {
        line: words for line, output in outputs.items() if (words := find_english_words(output))
    } == {}
    assert [line for line, output in outputs.items() if output.isascii() or "…" in output] == []
    for name in ("ゲスト 8d02（ゲスト）", "[つよいボット 2]", "[削除されたプレイヤー]"):
        assert name in outputs["replay whole.json"]
    assert "2～4" in outputs["play --seats 9"]
