"""Whole games, with what `goldtower replay --json` must print after each move.

Those in `games/` came from this engine, so they catch a change to version 1 of the rules. Between
them they use every verb and item. Any in `../shared/conformance` are checked too.
"""

import gzip
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from goldtower_cli.main import app

OWN = Path(__file__).with_name("games")
SHARED = Path(__file__).parents[3] / "shared" / "conformance"
GAMES = [OWN / f"{name}.json" for name in ("duel", "four-seats", "house-rules", "resignations")]


def expected_lines(file):
    if file.parent == OWN:
        return gzip.decompress(file.with_suffix(".jsonl.gz").read_bytes()).splitlines()
    return file.with_suffix(".jsonl").read_bytes().splitlines()


@pytest.mark.parametrize("file", GAMES + sorted(SHARED.glob("*.json")), ids=lambda file: file.stem)
def test_a_game_replays_to_its_known_positions(file):
    result = CliRunner().invoke(app, ["replay", str(file), "--json"])
    assert result.exit_code == 0, result.stderr
    lines = zip(result.stdout.splitlines(), expected_lines(file), strict=True)
    for number, pair in enumerate(lines):
        got, wanted = map(json.loads, pair)
        for position in (got, wanted):
            position["legal"].sort()
        assert {key: got[key] for key in wanted} == wanted, f"after move {number}"
