"""Token generations and attempt counters. Each player and each counter has its own hash tag."""

import hashlib
from typing import NamedTuple

from goldtower_backend.redis.store import Script, Store, decode_text, translate_redis_errors


class Revocation(NamedTuple):
    """A player's tokens below `generation` are revoked."""

    generation: int
    cause: str  # Empty if it is not known.
    name: str = ""  # Set if an operator has renamed the player since.


class AccessStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._revoke = Script(store, __package__, "revoke")
        self._attempt = Script(store, __package__, "attempt")

    async def read_revocation(self, player_id: str) -> Revocation:
        keys = self._build_revocation_keys(player_id)
        stored = await self._store.execute("MGET", *keys, self._store.build_key(player_id, "name"))
        generation, noted, named = map(decode_text, stored)
        (noted_at, _, cause), (named_at, _, name) = noted.partition(" "), named.partition(" ")
        current = int(generation or 0)
        return Revocation(
            current,
            cause if noted_at == generation else "",
            name if int(named_at or 0) >= current else "",
        )

    async def rename(self, player_id: str, name: str, ttl_ms: int) -> None:
        """Replace the name in a player's present tokens, and broadcast their id."""
        key, current = (
            self._store.build_key(player_id, "name"),
            await self.read_revocation(player_id),
        )
        await self._store.execute("SET", key, f"{current.generation} {name}", "PX", ttl_ms)
        await self._store.execute_pipelined(
            key, ("PUBLISH", self._store.broadcast_channel, player_id)
        )

    async def revoke(self, player_id: str, revocation: Revocation, ttl_ms: int) -> int:
        """Revoke a player's older tokens, broadcast the id, and return the current generation."""
        args = (
            revocation.generation,
            revocation.cause,
            ttl_ms,
            self._store.broadcast_channel,
            player_id,
        )
        return int(await self._revoke(self._build_revocation_keys(player_id), args))

    async def count_attempt(
        self, subject: str, max_count: int, window_ms: int, change: int = 1
    ) -> int:
        """Count an attempt. Returns 0, or at the limit, the milliseconds until the next one."""
        key = self._build_hashed_key(subject, "attempts")
        return int(await self._attempt([key], [change, max_count, window_ms]))

    async def mark_known(self, account: str, address: str, ttl_ms: int) -> None:
        with translate_redis_errors():
            await self._store.redis.set(self._build_known_key(account, address), 1, px=ttl_ms)

    async def is_known(self, account: str, address: str) -> bool:
        """Return whether `account` has recently signed in from `address`."""
        with translate_redis_errors():
            return bool(await self._store.redis.exists(self._build_known_key(account, address)))

    def _build_revocation_keys(self, player_id: str) -> list[str]:
        return [
            self._store.build_key(player_id, "generation"),
            self._store.build_key(player_id, "cause"),
        ]

    def _build_known_key(self, account: str, address: str) -> str:
        return self._build_hashed_key(f"{account} {address}", "known")

    def _build_hashed_key(self, subject: str, kind: str) -> str:
        return self._store.build_key(hashlib.sha256(subject.encode()).hexdigest()[:24], kind)
