"""The latency that many spectators add to a player's move."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Final

from benchmarks.server.site import run_child, run_deployment
from goldtower_backend.lifecycle import raise_open_file_limit
from goldtower_cli.load.duel import start_duel
from goldtower_cli.stack.child_process import ChildProcess
from goldtower_sdk import Client

SPECTATORS: Final = 500
ROUNDS: Final = 20
CONSECUTIVE_MOVES: Final = 4
PAUSE_SECONDS: Final = 1.5  # Long enough to send those moves to all spectators.


async def measure_spectator_delay() -> None:
    """Compare the move latency of a watched and an unwatched match on one replica."""
    async with AsyncExitStack() as exit_stack:
        (address,) = (await exit_stack.enter_async_context(run_deployment())).games
        duels = [
            await exit_stack.enter_async_context(start_duel([address], Random(0))) for _ in "ab"
        ]
        log = Path(exit_stack.enter_context(TemporaryDirectory()), "spectators.log")
        view = duels[1].view
        command = [sys.executable, "-u", "-m", __name__, address, view.match_id, view.room_code]

        def are_spectators_connected() -> bool:
            return "watching" in log.read_text()

        await exit_stack.enter_async_context(
            run_child(ChildProcess("spectators", command, log, are_spectators_connected))
        )
        rounds: list[list[list[float]]] = [[], []]
        for _ in range(ROUNDS):
            for duel, delays in zip(duels, rounds, strict=True):
                await asyncio.sleep(PAUSE_SECONDS)
                delays.append([await duel.play_move() for _ in range(CONSECUTIVE_MOVES)])

    print(f"From a move to the rival's view, with no spectator and with {SPECTATORS}")
    for name, part in ("after a pause", slice(1)), ("at once after another", slice(1, None)):
        alone, watched = (median(d for each in delays for d in each[part]) for delays in rounds)
        print(
            f"  {name}: {1e3 * alone:.1f} and {1e3 * watched:.1f} ms, {watched / alone:.2f} times"
        )


async def _run_spectators(address: str, match_id: str, room_code: str) -> None:
    """Run the spectators, each on its own connection, in a process separate from the players."""
    async with asyncio.TaskGroup() as spectators:
        for _ in range(SPECTATORS):
            client = Client(address)
            await client.sign_in_as_guest()
            updates = client.watch(match_id, room_code=room_code)
            await anext(updates)
            spectators.create_task(_drain_updates(updates))
        print("watching")


async def _drain_updates(updates: AsyncIterator[object]) -> None:
    async for _ in updates:
        pass


if __name__ == "__main__":
    raise_open_file_limit()
    asyncio.run(_run_spectators(*sys.argv[1:]))
