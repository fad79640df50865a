"""Run the full chaos test. Print a JSON summary last, and exit with 1 on any violation."""

import argparse
import asyncio
import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.chaos.faults import build_schedule
from tests.chaos.run import run_chaos
from tests.chaos.topology import run_topology
from tests.support.postgres import run_postgres

MAX_FAULT_SECONDS = 3


async def run_with_options(options, directory, postgres):
    planned = build_schedule(options.seed, options.faults, MAX_FAULT_SECONDS)
    async with run_topology(directory, postgres) as topology:
        return await run_chaos(topology, options.seed, planned, options.matches, options.crowds)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    parser.add_argument("--matches", type=int, default=1000)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--crowds", type=int, default=3, help="of 26 people each")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    directory = Path(tempfile.mkdtemp(prefix="goldtower-chaos-"))
    print(f"The logs are in {directory}, and stay there, with each violation, if any is found.")
    with run_postgres() as postgres:
        violations, matches, statistics = asyncio.run(
            run_with_options(options, directory, postgres)
        )
    for guarantee, detail in violations:
        print(f"BROKEN {guarantee}: {detail}")
    if not violations:
        shutil.rmtree(directory)
    print(json.dumps(statistics))
    print(json.dumps({"matches": matches, "faults": options.faults, "violations": len(violations)}))
    return 1 if violations else 0


sys.exit(main())
