"""Passes review requests and results between the game service and a worker, in expiring keys."""

from typing import Final, NamedTuple

from goldtower_backend.redis.store import Store, decode_text

REVIEW_TASK_SECONDS: Final = 60  # After that a task is dropped, and asking again sends another.
RECORD_TTL_SECONDS: Final = 3600
RESULT_TTL_SECONDS: Final = 24 * 3600  # Until someone asks again, and it is moved to SQL.
LEASE_SECONDS: Final = 10  # A worker's claim expires after this long without a progress report.


class ReviewState(NamedTuple):
    is_requested: bool  # Its record is here.
    progress: float | None  # None unless a worker has claimed it.
    result: bytes | None  # Empty if making it failed.


class ReviewStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def read_state(self, match_id: str) -> ReviewState:
        keys = (self._build_key(match_id, each) for each in ("progress", "result"))
        progress, result = await self._store.execute("MGET", *keys)
        is_requested = await self._store.execute("EXISTS", self._build_key(match_id, "record"))
        return ReviewState(bool(is_requested), progress and float(progress), result)

    async def store_request(self, match_id: str, record: str) -> None:
        key = self._build_key(match_id, "record")
        await self._store.execute("SET", key, record, "EX", RECORD_TTL_SECONDS)

    async def should_send(self, match_id: str) -> bool:
        """Return True to one caller in each half of `REVIEW_TASK_SECONDS`."""
        key = self._build_key(match_id, "sent")
        return bool(await self._store.execute("SET", key, 1, "NX", "EX", REVIEW_TASK_SECONDS // 2))

    async def claim(self, match_id: str) -> str:
        """Lease the review and return its record. Return "" if another worker has the lease."""
        key = self._build_key(match_id, "progress")
        if not await self._store.execute("SET", key, 0, "NX", "EX", LEASE_SECONDS):
            return ""
        await self._store.execute(
            "DEL", self._build_key(match_id, "sent")
        )  # In case this worker dies.
        return decode_text(await self._store.execute("GET", self._build_key(match_id, "record")))

    async def report_progress(self, match_id: str, progress: float) -> None:
        key = self._build_key(match_id, "progress")
        await self._store.execute("SET", key, str(progress), "EX", LEASE_SECONDS)

    async def finish(self, match_id: str, result: bytes) -> None:
        key, ttl_seconds = (
            self._build_key(match_id, "result"),
            RESULT_TTL_SECONDS if result else REVIEW_TASK_SECONDS,
        )
        await self._store.execute_pipelined(key, ("SET", key, result, "EX", ttl_seconds))
        await self._store.execute("DEL", self._build_key(match_id, "record"))

    async def expire_result(self, match_id: str) -> None:
        await self._store.execute(
            "EXPIRE", self._build_key(match_id, "result"), REVIEW_TASK_SECONDS
        )

    def _build_key(self, match_id: str, part: str) -> str:
        return self._store.build_key(match_id, "review", part)
