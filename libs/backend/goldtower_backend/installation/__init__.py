"""Redis's record of the installation that it belongs to, and of an unfinished restore."""

from typing import NamedTuple

from goldtower_backend.redis.store import Script, Store, decode_text


class InstallationRecord(NamedTuple):
    id: str  # Empty if Redis has none.
    restore_target: str  # Identifies the database of an unfinished restore. Otherwise empty.


class InstallationStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._set_id = Script(store, __name__, "set_id")
        self.key = store.build_key("0", "installation")  # A replica needs shard 0 to start anyway.

    async def read_record(self) -> InstallationRecord:
        values = await self._store.execute("HMGET", self.key, "id", "restore_target")
        return InstallationRecord(*map(decode_text, values))

    async def set_id_if_absent(self, installation_id: str) -> None:
        await self._set_id([self.key], [installation_id])

    async def begin_restore(self, restore_target: str) -> None:
        await self._store.execute("HSET", self.key, "restore_target", restore_target)

    async def replace_id(self, installation_id: str) -> None:
        """Store the id, and end any restore."""
        await self._set_id([self.key], [installation_id, "replace"])
