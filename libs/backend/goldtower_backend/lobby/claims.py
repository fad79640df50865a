"""Claims, which hold lineups until they are dealt, and the lists of dealt matches."""

from goldtower_backend.lineup import Lineup
from goldtower_backend.lobby.keys import Keys
from goldtower_backend.redis.store import Script, Store, decode_text


class ClaimStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._keys = Keys(store)
        self._close = Script(store, __package__, "close_claim")

    async def list_open(self) -> list[str]:
        return [*map(decode_text, await self._store.execute("HKEYS", self._keys.claims))]

    async def read_lineup(self, match_id: str) -> Lineup | None:
        stored = await self._store.execute("HGET", self._keys.claims, match_id)
        return Lineup.from_json(stored) if stored else None

    async def list_displaced(self, match_id: str) -> list[str]:
        """Return the matches against bots that this one's players were in when it was claimed."""
        key = self._keys.get_displaced_key(match_id)
        return [*map(decode_text, await self._store.execute("SMEMBERS", key))]

    async def close(self, match_id: str, *, is_public: bool = False) -> None:
        keys = [self._keys.claims, self._keys.public_matches]
        await self._close(keys, [match_id, int(is_public)])

    async def list_public(self, before: int | None, count: int) -> list[tuple[str, int]]:
        """Return the public matches, newest first, each with the `before` of the next page."""
        newest = "+inf" if before is None else f"({before}"
        arguments = newest, "-inf", "WITHSCORES", "LIMIT", 0, count
        reply = await self._store.execute("ZREVRANGEBYSCORE", self._keys.public_matches, *arguments)
        return [
            (decode_text(id_), int(score)) for id_, score in zip(*[iter(reply)] * 2, strict=True)
        ]

    async def unlist(self, match_id: str) -> None:
        await self._store.execute("ZREM", self._keys.public_matches, match_id)
        await self._store.execute("SREM", self._keys.day_matches, match_id)

    async def count_day_matches(self) -> int:
        return int(await self._store.execute("SCARD", self._keys.day_matches))
