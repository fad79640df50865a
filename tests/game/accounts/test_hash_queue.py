import asyncio
import threading
from contextlib import asynccontextmanager
from functools import partial

import pytest

from goldtower_game.accounts import hash_queue
from goldtower_game.accounts.hash_queue import HashQueue
from goldtower_game.contract.errors import Reason, RequestError


@asynccontextmanager
async def block_queue():
    """Yield a function that submits jobs to a queue whose thread is blocked until the exit."""
    queue, release, tasks, completed = HashQueue(), threading.Event(), [], []

    async def submit_job(address, **options):
        job = partial(completed.append, address)
        tasks.append(asyncio.create_task(queue.run_job(job, address, **options)))
        await asyncio.sleep(0)
        return tasks[-1]

    tasks.append(asyncio.create_task(queue.run_job(release.wait, "blocker")))
    try:
        yield submit_job, completed
    finally:
        release.set()
        await asyncio.gather(*tasks, return_exceptions=True)


async def assert_busy(task):
    with pytest.raises(RequestError) as caught:
        await task
    assert caught.value.reason is Reason.TRY_AGAIN
    assert caught.value.metadata == {"retry_after_seconds": "1"}


async def test_addresses_are_served_round_robin():
    async with block_queue() as (submit_job, completed):
        for address in "aaaabc":
            await submit_job(address)
    assert "".join(completed) == "abcaaa"


async def test_length_is_bounded_per_address_and_in_total(monkeypatch):
    monkeypatch.setattr(hash_queue, "MAX_QUEUE_LENGTH", 4)
    monkeypatch.setattr(hash_queue, "MAX_QUEUE_LENGTH_PER_ADDRESS", 2)
    monkeypatch.setattr(hash_queue, "MAX_WAIT_SECONDS", None)
    async with block_queue() as (submit_job, completed):
        tasks = [await submit_job(address) for address in "aaabc"]
        await assert_busy(tasks[2])
        await assert_busy(tasks[4])
        tasks[3].cancel()
        await asyncio.wait([tasks[3]])
        await submit_job("d")
    assert sorted(completed) == ["a", "a", "d"]


async def test_wait_times_out_except_for_a_follow_up(monkeypatch):
    monkeypatch.setattr(hash_queue, "MAX_WAIT_SECONDS", 0.01)
    async with block_queue() as (submit_job, completed):
        await submit_job("follow-up", is_follow_up=True)
        await assert_busy(await submit_job("first"))
    assert completed == ["follow-up"]
