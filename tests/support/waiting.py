"""Waiting for a condition. The timeout only turns a hang into a failure."""

import asyncio
import inspect
import time
from contextlib import asynccontextmanager, contextmanager

import pytest

from goldtower_sdk import ServiceError

TIMEOUT_SECONDS = 90


async def wait_until(condition):
    """Return the first true value of `condition()`. It backs off, to leave the CPU to others."""
    started, value = time.monotonic(), None
    with _fail_on_timeout(condition, lambda: value):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while True:
                result = condition()
                if value := await result if inspect.isawaitable(result) else result:
                    return value
                await asyncio.sleep(min(0.02 + (time.monotonic() - started) / 10, 0.3))


async def wait_for_item(stream, predicate=bool):
    """Return the next item of `stream` that satisfies `predicate`. The stream stays open."""
    item = None
    with _fail_on_timeout(predicate, lambda: item):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while not predicate(item := await anext(stream)):
                pass
            return item


@contextmanager
def _fail_on_timeout(condition, get_last_value):
    started = time.monotonic()
    try:
        yield
    except TimeoutError as error:
        rng = inspect.getsource(condition) if inspect.isfunction(condition) else repr(condition)
        raise AssertionError(
            f"timed out after {time.monotonic() - started:.0f} s waiting for:\n{rng.rstrip()}\n"
            f"last value: {get_last_value()!r:.1000}"
        ) from error


@asynccontextmanager
async def assert_rpc_error(code, reason, message=None):
    with pytest.raises(ServiceError, match=message) as caught:
        yield caught
    assert (caught.value.code.name, caught.value.reason) == (code, reason)
