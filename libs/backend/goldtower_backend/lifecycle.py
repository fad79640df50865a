"""A service's periodic loops and signal handling."""

import asyncio
import resource
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final, NamedTuple, NoReturn

import structlog

from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.metrics import LOOP_FAILURES, LOOP_LAG

log = structlog.get_logger()

_FIRST_TICK: Final = time.monotonic()  # Differs by process, which staggers the replicas.


class PeriodicJob(NamedTuple):
    """The arguments of `run_periodically`."""

    name: str
    work: Callable[[], Awaitable[None]]
    period: float


def create_stop_event(*signals: signal.Signals) -> asyncio.Event:
    """Return an event that is set by SIGTERM, SIGINT or any of `signals`."""
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT, *signals):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


def raise_open_file_limit() -> int:
    """Raise the limit on open files, since the usual 1,024 is 500 duels, and return it."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


async def run_periodically(
    name: str, work: Callable[[], Awaitable[None]], period: float
) -> NoReturn:
    """Run `work` every `period` seconds, even after errors. A Redis outage is logged once."""
    redis_unavailable, failures = False, LOOP_FAILURES.labels(name)
    while True:
        try:
            await work()
            redis_unavailable = False
        except RedisUnavailableError as error:
            failures.inc()
            if not redis_unavailable:
                log.warning("redis is unavailable", loop=name, error=str(error))
            redis_unavailable = True
        except Exception:
            failures.inc()
            log.exception("loop failed", loop=name)
        await asyncio.sleep(compute_tick_delay(period, time.monotonic() - _FIRST_TICK))


def compute_tick_delay(period: float, now: float) -> float:
    """Return the delay until a multiple of `period`, so that loops share Redis round trips."""
    if not period:
        return 0
    wait = period - now % period
    return wait if wait > period / 10 else wait + period  # Slow work must still leave a pause.


async def measure_lag(service: str) -> NoReturn:
    pause = 0.25
    while True:
        due = time.monotonic() + pause
        await asyncio.sleep(pause)
        LOOP_LAG.labels(service).observe(max(0, time.monotonic() - due))
