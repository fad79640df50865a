import asyncio

import pytest

from tests.support import waiting


@pytest.fixture(autouse=True)
def short_timeout(monkeypatch):
    monkeypatch.setattr(waiting, "TIMEOUT_SECONDS", 0.01)


async def test_failed_wait_names_its_condition_and_last_value():
    open_tickets = []
    with pytest.raises(AssertionError, match=r"(?s)lambda: open_tickets.*last value: \[\]"):
        await waiting.wait_until(lambda: open_tickets)


async def test_failed_stream_wait_names_its_predicate_and_last_item():
    async def stall_after_one_item():
        yield "heartbeat"
        await asyncio.Event().wait()

    with pytest.raises(AssertionError, match=r"(?s)item == .step.*last value: 'heartbeat'"):
        await waiting.wait_for_item(stall_after_one_item(), lambda item: item == "step")
