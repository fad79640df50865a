"""A removal event reaches every consumer at least once, whichever of them fails."""

from collections import Counter

import pytest

from goldtower_backend.access import AccessStore, Removal, RemovalStore, Revocation
from goldtower_game.accounts.removals import REDELIVERY_SECONDS, RemovalDispatcher

REMOVAL = Removal("player", added_at=1000.5)


class Replica:
    """A dispatcher with two consumers, on a manual clock."""

    def __init__(self, store):
        self.now = REMOVAL.added_at
        self.call_counts = Counter()
        self.failing = set()
        consumers = {name: self._build_consumer(name) for name in ("first", "second")}
        self._dispatcher = RemovalDispatcher(
            RemovalStore(store), AccessStore(store), consumers, lambda: self.now
        )

    async def poll_after(self, seconds):
        self.now += seconds
        await self._dispatcher.dispatch_pending()

    def _build_consumer(self, name):
        async def consume(player_id):
            assert player_id == REMOVAL.player_id
            if name in self.failing:
                raise RuntimeError(name)
            self.call_counts[name] += 1

        return consume


@pytest.fixture
async def store(isolated_deployment):
    async with isolated_deployment.create_store() as store:
        yield store


@pytest.fixture
async def removals(store):
    removals = RemovalStore(store)
    await removals.add(REMOVAL)
    return removals


async def revoke_tokens(store):
    await AccessStore(store).revoke(REMOVAL.player_id, Revocation(1, "banned"), 60_000)


async def test_event_is_delivered_after_the_revocation_and_once_more(store, removals):
    replica = Replica(store)
    await replica.poll_after(0)
    assert not replica.call_counts
    await revoke_tokens(store)
    for _ in range(2):
        await replica.poll_after(1)
        assert replica.call_counts == {"first": 1, "second": 1}
    await replica.poll_after(REDELIVERY_SECONDS)
    assert replica.call_counts == {"first": 2, "second": 2}
    assert await removals.list_pending() == []


async def test_failing_consumer_keeps_the_event_and_does_not_block_others(store, removals):
    replica = Replica(store)
    replica.failing.add("first")
    await replica.poll_after(REDELIVERY_SECONDS)
    assert replica.call_counts == {"second": 1}
    assert await removals.list_pending() == [REMOVAL]

    restarted = Replica(store)
    await restarted.poll_after(REDELIVERY_SECONDS)
    assert restarted.call_counts == {"first": 1, "second": 1}
    assert await removals.list_pending() == []
