"""Each player's block list. The lists are in Redis, so that a room never waits for SQL."""

from functools import partial
from typing import Final

from goldtower_backend.event_loop import map_in_batches
from goldtower_backend.lineup import Player
from goldtower_backend.redis.store import Script, Store, decode_text

MAX_BLOCKED_PLAYERS: Final = 200
GUEST_TTL_MS: Final = 90 * 24 * 3600 * 1000


class BlockStore:
    """The lists, and a reverse index by blocked player. An index may name a former blocker."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._block = Script(store, __package__, "block")
        self._index_block = Script(store, __package__, "index_block")

    async def add(self, player: Player, blocked_id: str, name: str) -> bool:
        """Return False if the list already has `MAX_BLOCKED_PLAYERS` other entries."""
        ttl_ms = GUEST_TTL_MS if player.guest else 0
        args = blocked_id, name, MAX_BLOCKED_PLAYERS, ttl_ms
        if is_added := bool(await self._block([self._build_key(player.id)], args)):
            await self._add_to_index(player.id, ttl_ms, blocked_id)
        return is_added

    async def remove(self, player_id: str, blocked_id: str) -> None:
        await self._store.execute("HDEL", self._build_key(player_id), blocked_id)
        await self._store.execute("SREM", self._build_index_key(blocked_id), player_id)

    async def remove_from_all_lists(self, blocked_id: str) -> None:
        blocker_ids = await self._store.execute("SMEMBERS", self._build_index_key(blocked_id))
        await map_in_batches(lambda each: self.remove(decode_text(each), blocked_id), blocker_ids)

    async def read_names(self, player_id: str) -> dict[str, str]:
        """Return the blocked players' names by id."""
        stored = await self._store.execute("HGETALL", self._build_key(player_id))
        pairs = (
            stored.items()
            if isinstance(stored, dict)
            else zip(stored[::2], stored[1::2], strict=True)
        )
        return {decode_text(id_): decode_text(name) for id_, name in pairs}

    async def is_blocked(self, player_id: str, other_id: str) -> bool:
        return bool(await self._store.execute("HEXISTS", self._build_key(player_id), other_id))

    async def persist(self, player_id: str) -> None:
        """Remove the list's TTL, after a guest registers."""
        await self._store.execute("PERSIST", self._build_key(player_id))
        await map_in_batches(
            partial(self._add_to_index, player_id, 0), await self.read_names(player_id)
        )

    async def erase(self, player_id: str) -> None:
        await map_in_batches(partial(self.remove, player_id), await self.read_names(player_id))

    async def _add_to_index(self, player_id: str, ttl_ms: int, blocked_id: str) -> None:
        await self._index_block([self._build_index_key(blocked_id)], [player_id, ttl_ms])

    def _build_key(self, player_id: str) -> str:
        return self._store.build_key(player_id, "blocks")

    def _build_index_key(self, blocked_id: str) -> str:
        return self._store.build_key(blocked_id, "blockers")
