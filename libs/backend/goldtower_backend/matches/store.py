"""Reads and appends to the matches' step logs. Steps and snapshots are opaque here."""

from collections.abc import Sequence
from typing import NamedTuple

from goldtower_backend.matches.keys import SHARD_COUNT, ShardKeys, compute_shard
from goldtower_backend.matches.steps import StoredStep, read_entry, write_entry
from goldtower_backend.redis.store import Script, Store, decode_text


class StoredMatch(NamedTuple):
    """A consistent read of a match: an optional snapshot, and the steps up to the newest."""

    now: int  # Service time, in milliseconds.
    cursor: str  # Of the newest step.
    aborted: str  # Why, if it was aborted.
    dodger: str  # The player whose missed first decision aborted it.
    snapshot: bytes | None  # None if the steps follow the reader's own cursor.
    start: str  # The cursor that the steps follow.
    steps: list[StoredStep]
    disconnected: str  # A digit for each such seat.


class Commit(NamedTuple):
    """A step, and the fields that are written atomically with it."""

    after: str  # The cursor that it follows. Empty for the deal.
    step: StoredStep
    due: int
    ends: bool
    snapshot: bytes | None
    lineup: str = ""  # With the deal.
    answer: tuple[str, str] | None = None  # The id and move of a decision asked in format 1.


class StoredEnd(NamedTuple):
    """The event that a match has ended or was aborted."""

    lineup: str
    dodger: str
    pending: Sequence[str]  # The consumers that have yet to acknowledge it.


class MatchStore:
    """The matches in Redis. A match that ends stays until each of `consumers` acknowledges it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.consumers: Sequence[str] = ()
        self._shards = [ShardKeys(store, shard) for shard in range(SHARD_COUNT)]
        self._read = Script(store, __package__, "read")
        self._append = Script(store, __package__, "append")
        self._steps = Script(store, __package__, "steps")
        self._now = Script(store, __package__, "now")
        self._abort = Script(store, __package__, "abort")
        self._mark_connected = Script(store, __package__, "mark_connected")
        self._replace = Script(store, __package__, "replace")
        self._acknowledge = Script(store, __package__, "acknowledge")

    def get_channel(self, match_id: str) -> str:
        """Return the sharded channel on which the match's steps are published."""
        return self._get_shard_keys(match_id).get_match_key(match_id)

    async def read(self, match_id: str, cursor: str = "") -> StoredMatch | None:
        """Return the changes since `cursor`, or None if there is no such match."""
        shard = self._get_shard_keys(match_id)
        keys = [shard.get_match_key(match_id), shard.get_steps_key(match_id), shard.clock]
        if (reply := await self._read(keys, [cursor])) is None:
            return None
        now, fields, snapshot, start, entries = reply
        newest, aborted, dodger, disconnected = map(decode_text, fields)
        snapshot = None if start.decode() == cursor and not snapshot else snapshot or b""
        steps = [read_entry(values) for _, values in entries]
        return StoredMatch(
            now, newest, aborted, dodger, snapshot, start.decode(), steps, disconnected
        )

    async def read_steps(self, match_id: str, first: int, last: int) -> list[StoredStep]:
        key = self._get_shard_keys(match_id).get_steps_key(match_id)
        return [read_entry(values) for _, values in await self._steps([key], [first, last])]

    async def read_service_time(self, match_id: str) -> int:
        """Return the service time of the match's shard. The match need not exist."""
        return int(await self._now([self._get_shard_keys(match_id).clock]))

    async def read_format_1_answer(self, match_id: str, decision_id: str) -> str:
        key = self._get_shard_keys(match_id).get_match_key(match_id)
        return decode_text(await self._store.execute("HGET", key, f"answer:{decision_id}"))

    async def append(self, match_id: str, commit: Commit) -> bool:
        """Store and publish a step. Return False if the compare-and-set on the cursor fails."""
        fields: list[str | bytes] = []
        if commit.snapshot:
            fields += ["snapshot", commit.snapshot, "snapshot_cursor", commit.step.cursor]
        if commit.lineup:
            fields += ["lineup", commit.lineup]
        if commit.answer:
            fields += [f"answer:{commit.answer[0]}", commit.answer[1]]
        if commit.ends:
            fields += ["pending", " ".join(self.consumers)]
        head = match_id, commit.after, commit.due, int(commit.ends), len(fields)
        keys = self._get_shard_keys(match_id).list_match_keys(match_id)
        return bool(await self._append(keys, [*head, *fields, *write_entry(commit.step)]))

    async def abort(self, match_id: str, cursor: str, reason: str, dodger: str = "") -> bool:
        """Abort the match if it is at `cursor`. An empty `cursor` matches any unfinished state."""
        shard = self._get_shard_keys(match_id)
        keys = [shard.get_match_key(match_id), shard.due, shard.ended]
        args = match_id, cursor, reason, dodger, self._store.broadcast_channel
        return bool(await self._abort(keys, args))

    async def mark_connected(self, match_id: str, seat: int, is_connected: bool) -> None:
        await self._mark_connected(
            [self._get_shard_keys(match_id).get_match_key(match_id)], [seat, int(is_connected)]
        )

    async def replace(self, match_id: str, cursor: str, snapshot: bytes, lineup: str) -> bool:
        """Overwrite the snapshot and lineup. Return False if the match is not at `cursor`."""
        args = match_id, cursor, snapshot, lineup, self._store.broadcast_channel
        return bool(
            await self._replace([self._get_shard_keys(match_id).get_match_key(match_id)], args)
        )

    async def list_active(self) -> list[str]:
        """Return the ids of all unfinished matches. It reads every shard in full."""
        ids = []
        for shard in self._shards:
            due, ended = [
                await self._store.execute("ZRANGE", key, 0, -1) for key in (shard.due, shard.ended)
            ]
            ids += [decode_text(each) for each in {*due} - {*ended}]
        return ids

    async def read_end(self, match_id: str) -> StoredEnd:
        key = self._get_shard_keys(match_id).get_match_key(match_id)
        lineup, dodger, pending = map(
            decode_text, await self._store.execute("HMGET", key, *StoredEnd._fields)
        )
        return StoredEnd(lineup, dodger, pending.split() or self.consumers)

    async def acknowledge_end(self, match_id: str, consumer: str, ttl_ms: int) -> None:
        args = match_id, consumer, " ".join(self.consumers), ttl_ms
        await self._acknowledge(self._get_shard_keys(match_id).list_match_keys(match_id), args)

    def _get_shard_keys(self, match_id: str) -> ShardKeys:
        return self._shards[compute_shard(match_id)]
