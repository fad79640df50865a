"""Each shard's due times, and its service clock."""

import time
from typing import Final, NamedTuple

from goldtower_backend.matches.keys import SHARD_COUNT, ShardKeys, compute_shard
from goldtower_backend.redis.store import Script, Store, decode_text

SWEEP_BATCH_SIZE: Final = 20
# After a sweep, service time advances for at least this long: see prelude.lua and sweep.lua.
CLOCK_VALIDITY_SECONDS: Final = 1.0


class DueMatch(NamedTuple):
    match_id: str
    attempt: int


class MatchCounts(NamedTuple):
    live: int
    unarchived: int
    max_unarchived_ms: int


class Schedule:
    """The time at which each match is next due for a sweep."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._shards = [ShardKeys(store, shard) for shard in range(SHARD_COUNT)]
        # For each shard: service time minus the monotonic clock, and that offset's expiry.
        self._offsets = [(0.0, 0.0)] * SHARD_COUNT
        self._sweep = Script(store, __package__, "sweep")
        self._postpone = Script(store, __package__, "postpone")
        self._count = Script(store, __package__, "count")

    def estimate_service_time(self, match_id: str) -> int | None:
        """Return the service time without a round trip, or None if an outage may have begun."""
        (offset, valid_until), now = self._offsets[compute_shard(match_id)], time.monotonic()
        return int(offset + now * 1000) if now < valid_until else None

    async def take_due(self, shard: int) -> list[DueMatch]:
        keys, requested_at = self._shards[shard], time.monotonic()
        now, taken = await self._sweep([keys.due, keys.attempts, keys.clock], [SWEEP_BATCH_SIZE])
        self._offsets[shard] = now - time.monotonic() * 1000, requested_at + CLOCK_VALIDITY_SECONDS
        return [DueMatch(match_id.decode(), attempt) for match_id, attempt in taken]

    async def list_ended(self, shard: int) -> list[str]:
        """Return the ids of the oldest ended matches. Unlike `take_due`, this is read-only."""
        ended = await self._store.execute(
            "ZRANGE", self._shards[shard].ended, 0, SWEEP_BATCH_SIZE - 1
        )
        return [decode_text(match_id) for match_id in ended]

    async def count_matches(self, shard: int) -> MatchCounts:
        keys = self._shards[shard]
        return MatchCounts(*await self._count([keys.due, keys.ended, keys.clock]))

    async def postpone(self, match_id: str, cursor: str, due: int) -> None:
        keys, args = self._shards[compute_shard(match_id)], (match_id, cursor, due)
        await self._postpone([keys.get_match_key(match_id), keys.due, keys.attempts], args)

    async def mark_due(self, match_id: str) -> None:
        """Make a match due now, unless it is already being retried with backoff."""
        keys = self._shards[compute_shard(match_id)]
        if not await self._store.execute("HEXISTS", keys.attempts, match_id):
            await self._store.execute("ZADD", keys.due, "XX", 0, match_id)
