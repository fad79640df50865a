"""Keeps one large request from holding the event loop while others wait."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from typing import Final

BATCH_SIZE: Final = 8
# How long the event loop waits for the GIL while another thread computes. The default is 5 ms.
SWITCH_INTERVAL_SECONDS: Final = 0.0002
_CPU_EXECUTOR: Final = ThreadPoolExecutor(1, "cpu")  # One, as each would compete for the GIL.


async def map_in_batches[Item, Result](
    function: Callable[[Item], Awaitable[Result]],
    items: Iterable[Item],
    batch_size: int = BATCH_SIZE,
) -> list[Result]:
    """Like `gather`, whose tasks would all resume in one iteration of the loop."""
    results: list[Result] = []
    for batch in batched(items, batch_size, strict=False):
        results += await asyncio.gather(*map(function, batch))
    return results


async def run_cpu_bound[*Arguments, Result](
    function: Callable[[*Arguments], Result], *arguments: *Arguments
) -> Result:
    """Run `function` on a thread. No task may change its arguments meanwhile."""
    return await asyncio.get_running_loop().run_in_executor(_CPU_EXECUTOR, function, *arguments)
