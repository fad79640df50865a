"""Run many scripted matches concurrently, replacing each when it ends."""

import asyncio
from contextlib import AsyncExitStack
from random import Random
from typing import Final

from goldtower_cli.load.duel import start_duel
from goldtower_cli.load.load_statistics import LoadStatistics
from goldtower_sdk import ServiceError

MAX_CONCURRENT_SETUPS: Final = 32  # Real players do not all connect simultaneously.
MAX_ERROR_COUNT: Final = 100  # No new match starts after this many errors.


class LoadGenerator:
    """Runs concurrent duels. Each move is delayed by 0 to twice `think_seconds`."""

    def __init__(self, server: str, think_seconds: float) -> None:
        self.statistics = LoadStatistics()
        self._server = server
        self._think_seconds = think_seconds
        self._rng = Random()
        self._setup_semaphore = asyncio.Semaphore(MAX_CONCURRENT_SETUPS)

    async def play_matches(self, match_count: int, concurrency: int) -> None:
        pending_matches = iter(range(match_count))

        async def run_worker() -> None:
            for _ in pending_matches:
                try:
                    await self._play_match()
                except ServiceError as error:
                    self.statistics.errors[str(error)] += 1
                if self.statistics.errors.total() >= MAX_ERROR_COUNT:
                    return

        async with asyncio.TaskGroup() as group:
            for _ in range(min(match_count, concurrency)):
                group.create_task(run_worker())

    async def _play_match(self) -> None:
        async with AsyncExitStack() as exit_stack:
            async with self._setup_semaphore:
                duel = await exit_stack.enter_async_context(start_duel([self._server], self._rng))
            exit_stack.push_async_callback(duel.resign_if_unfinished)
            while not duel.is_over:
                if self._think_seconds:
                    await asyncio.sleep(self._rng.uniform(0, 2 * self._think_seconds))
                previous_progress = duel.progress
                self.statistics.record_move(await duel.play_move())
                self.statistics.progress += duel.progress - previous_progress
            self.statistics.match_count += 1
