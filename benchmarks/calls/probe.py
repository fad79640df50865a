"""A game replica that reports its CPU time and its longest event loop iteration."""

import asyncio
import gc
import json
import sys
import time
from selectors import DefaultSelector, SelectorKey

from cachebox import BaseCacheImpl

from goldtower_game.service import serve
from goldtower_game.settings import GameSettings


class TimingSelector(DefaultSelector):
    """Times the work between two polls, during which the loop can serve no other caller."""

    def __init__(self) -> None:
        super().__init__()
        self.max_blocking_seconds = 0.0
        self.restart_clocks()

    def restart_clocks(self) -> None:
        self._wall, self._cpu = time.perf_counter(), time.process_time()

    def select(self, timeout: float | None = None) -> list[tuple[SelectorKey, int]]:
        # Wall time includes waits for the GIL. CPU time caps it if the process was descheduled.
        seconds = min(time.perf_counter() - self._wall, time.process_time() - self._cpu)
        self.max_blocking_seconds = max(self.max_blocking_seconds, seconds)
        events = super().select(timeout)
        self.restart_clocks()
        return events


async def serve_with_probe(selector: TimingSelector, port: int) -> None:
    """Answer each line with the readings since the last. The line `reset` empties the caches."""

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        caches = [each for each in gc.get_objects() if isinstance(each, BaseCacheImpl)]
        started = 0.0
        async for line in reader:
            readings = time.process_time() - started, selector.max_blocking_seconds
            if line.strip() == b"reset":
                for cache in caches:
                    cache.clear()
                gc.collect()
            writer.write(json.dumps(readings).encode() + b"\n")
            selector.restart_clocks()
            started, selector.max_blocking_seconds = time.process_time(), 0.0

    async with await asyncio.start_server(answer, "127.0.0.1", port):
        await serve(GameSettings())


if __name__ == "__main__":
    timing_selector = TimingSelector()
    asyncio.run(
        serve_with_probe(timing_selector, int(sys.argv[1])),
        loop_factory=lambda: asyncio.SelectorEventLoop(timing_selector),
    )
