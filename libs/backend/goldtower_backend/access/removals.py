"""Removal events: the bans and deletions that are not yet fully consumed."""

from itertools import batched
from typing import NamedTuple

from goldtower_backend.redis.store import Store, decode_text


class Removal(NamedTuple):
    player_id: str
    added_at: float  # Unix time in seconds.


class RemovalStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._key = store.build_key("lobby", "removals")

    async def add(self, removal: Removal) -> None:
        await self._store.execute("ZADD", self._key, str(removal.added_at), removal.player_id)

    async def list_pending(self) -> list[Removal]:
        reply = await self._store.execute("ZRANGE", self._key, 0, -1, "WITHSCORES")
        # RESP3 nests each member with its score, and RESP2 does not.
        pairs = batched(reply, 2, strict=True) if reply and isinstance(reply[0], bytes) else reply
        return [Removal(decode_text(player_id), float(score)) for player_id, score in pairs]

    async def close(self, player_id: str) -> None:
        await self._store.execute("ZREM", self._key, player_id)
