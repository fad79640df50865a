"""Scheduling of a service's periodic loops."""

import asyncio

import pytest

from goldtower_backend.background import run_in_background
from goldtower_backend.lifecycle import compute_tick_delay, run_periodically


@pytest.mark.parametrize(("period", "now"), [(0.25, 1.8), (0.5, 1.51), (1, 1.2), (2, 0)])
def test_loops_with_different_periods_share_ticks(period, now):
    assert now + compute_tick_delay(period, now) == pytest.approx(2)


def test_tick_delay_skips_an_imminent_tick():
    assert compute_tick_delay(0.25, 1.99) == pytest.approx(0.26)


async def test_hanging_loop_does_not_block_others():
    rounds = asyncio.Queue()
    hanging = run_periodically("hanging", asyncio.Event().wait, 0.01)
    async with run_in_background(
        hanging, run_periodically("going", lambda: rounds.put(None), 0.01)
    ):
        await asyncio.wait_for(asyncio.gather(*(rounds.get() for _ in range(3))), 30)
