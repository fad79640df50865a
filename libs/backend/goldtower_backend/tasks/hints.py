"""Passes a hint from a worker to the game service, in short-lived keys named by decision id."""

from typing import Final

from goldtower_backend.redis.store import Store, translate_redis_errors
from goldtower_backend.settings import to_milliseconds

TTL_SECONDS: Final = 60


class HintStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def claim(self, decision_id: str, seconds: float) -> bool:
        """Acquire the right to send the hint's task for `seconds`. Return False if it is taken."""
        key = self._store.build_key(decision_id, "hint-asked")
        with translate_redis_errors():
            return bool(await self._store.redis.set(key, 1, nx=True, px=to_milliseconds(seconds)))

    async def release(self, decision_id: str) -> None:
        with translate_redis_errors():
            await self._store.redis.delete(self._store.build_key(decision_id, "hint-asked"))

    async def put(self, decision_id: str, answer: bytes) -> None:
        """Store a hint, and broadcast its decision's id. An empty `answer` means stale."""
        with translate_redis_errors():
            await self._store.redis.set(
                self._store.build_key(decision_id, "hint"), answer, TTL_SECONDS
            )
            await self._store.redis.publish(self._store.broadcast_channel, decision_id)

    async def get(self, decision_id: str) -> bytes | None:
        with translate_redis_errors():
            answer = await self._store.redis.get(self._store.build_key(decision_id, "hint"))
        return answer if isinstance(answer, bytes) else None
