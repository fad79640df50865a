"""The TypeScript SDK folds the changes that the server computes."""

import asyncio
import json
import subprocess
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from tests.game.tournaments.simulation import simulate_stream
from tests.support.programs import find_program

SCRIPT = Path(__file__).parents[2] / "clients" / "typescript" / "test" / "fold-changes.ts"


def test_each_change_gives_the_next_whole_tournament():
    cases = [
        [*map(MessageToDict, case)]
        for seed in range(12)
        for case in asyncio.run(simulate_stream(seed, seats=2))
    ]
    subprocess.run([find_program("node"), SCRIPT], input=json.dumps(cases), text=True, check=True)
