"""One installation id in both stores, so that a lost or swapped store is detected.

The id is written to SQL as pending, then to Redis, and is then confirmed in SQL. A process may be
killed between any two of those writes: only a confirmed id must also be in Redis.
"""

from collections.abc import Collection
from typing import Final

from goldtower_backend.errors import StartupError
from goldtower_backend.installation import InstallationRecord, InstallationStore
from goldtower_backend.redis.store import Store
from goldtower_backend.settings import PREFIX
from goldtower_game.sql import installation as sql
from goldtower_game.sql.database import Database, DatabaseUnavailableError
from goldtower_game.sql.migrator import migrate_schema

# An operator who accepts one of these has accepted that Redis loses keys, the id among them.
_KEY_LOSING_SETTINGS: Final = frozenset({"appendonly", "maxmemory-policy"})
_ACCEPT_COMMANDS: Final = "`goldtower admin accept-loss` or `goldtower up --accept-loss`"


class StoreMismatchError(StartupError):
    def __init__(self, redis_id: str, sql_id: str) -> None:
        if not redis_id:
            cause = "Redis was lost or replaced, with every live match, room and block list"
        elif not sql_id:
            cause = "the database was lost or replaced, with every account and finished match"
        else:
            cause = "Redis and the database belong to different installations"
        self.summary = (
            f"{cause} (installation id: {redis_id or 'none'} in Redis, {sql_id or 'none'} in SQL)"
        )
        super().__init__(
            f"{self.summary}. Check {PREFIX}REDIS_URL, {PREFIX}NAMESPACE, {PREFIX}DATABASE_URL and "
            "the volumes; or run `goldtower restore FILE` on two empty stores; or go on with "
            f"these stores as they are: {_ACCEPT_COMMANDS}"
        )


class UnfinishedRestoreError(StartupError):
    summary = "a restore has not finished, so the stores hold only part of a backup"

    def __init__(self) -> None:
        super().__init__(
            f"{self.summary}. Run `goldtower restore FILE` again, which starts over; or go on with "
            f"that part: {_ACCEPT_COMMANDS}"
        )


class InstallationIdentity:
    def __init__(self, store: Store, database: Database, accepted: Collection[str] = ()) -> None:
        """`accepted` are the unsafe Redis settings that the operator has accepted."""
        self._redis, self._database = InstallationStore(store), database
        self._may_lose_keys = not _KEY_LOSING_SETTINGS.isdisjoint(accepted)
        self._verified_id = ""

    async def verify(self) -> tuple[str, sql.StoredId]:
        """Return Redis's id and SQL's, or raise if they show a loss. It writes nothing."""
        redis_id = (await self._read_record()).id
        try:
            stored = await self._database.read(sql.read_id)
        except DatabaseUnavailableError:
            if self._verified_id:
                self._compare_ids(redis_id, sql.StoredId(self._verified_id, is_confirmed=True))
            raise
        if stored.is_confirmed and not redis_id:  # Another replica may have just written both.
            redis_id = (await self._read_record()).id
        self._compare_ids(redis_id, stored)
        return redis_id, stored

    async def verify_or_adopt(self) -> None:
        """As `verify`, but give an id to stores that have none. Safe beside other replicas."""
        redis_id, stored = await self.verify()
        if not stored.value:
            stored = await self._database.write(sql.get_or_create_id)
        if stored.value and not (redis_id and stored.is_confirmed):
            await self._redis.set_id_if_absent(stored.value)
            self._compare_ids((await self._read_record()).id, stored)
            await self._database.write(sql.confirm_id, stored.value)
        self._verified_id = stored.value

    async def accept_loss(self) -> str:
        """Pair the stores as they are. Return the loss, which is empty if there was none."""
        try:
            await self.verify()
        except (StoreMismatchError, UnfinishedRestoreError) as error:
            self._database.transact(True, migrate_schema)
            # A new id, so that the missing store is refused if it comes back with stale data.
            await self._database.write(sql.replace_id)
            await self.copy_id_to_redis()
            return error.summary
        return ""

    async def copy_id_to_redis(self) -> None:
        """Overwrite Redis's record with SQL's id, which also ends a restore."""
        stored = await self._database.write(sql.get_or_create_id)
        await self._redis.replace_id(stored.value)
        await self._database.write(sql.confirm_id, stored.value)

    async def _read_record(self) -> InstallationRecord:
        record = await self._redis.read_record()
        if record.restore_target:
            raise UnfinishedRestoreError
        return record

    def _compare_ids(self, redis_id: str, stored: sql.StoredId) -> None:
        may_be_absent = self._may_lose_keys or not stored.is_confirmed
        if redis_id != stored.value and (redis_id or not may_be_absent):
            raise StoreMismatchError(redis_id, stored.value)
