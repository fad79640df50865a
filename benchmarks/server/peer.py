"""Runs an external benchmark of boardgame.io, and converts its move cost to echoes."""

import asyncio
import json
import os
import subprocess
from typing import Final

_STORES: Final = {"peer_echoes_in_memory": "", "peer_echoes_with_files": "files"}


async def measure_peer(script: str, echo_seconds: float) -> dict[str, float]:
    """Run `script` once per `STORE`. It prints JSON that has `saturated.moves_per_cpu_s`."""
    results = {}
    for key, store in _STORES.items():
        output = await asyncio.to_thread(
            subprocess.check_output, [script], env=os.environ | {"STORE": store}
        )
        move_seconds = 1 / json.loads(output)["saturated"]["moves_per_cpu_s"]
        print(f"The peer, for {key}\n  a move: {1e6 * move_seconds:.0f} µs")
        results[key] = move_seconds / echo_seconds
    return results
