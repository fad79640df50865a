"""The checks that a game replica's stores must pass before, and while, it serves calls."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Final

import structlog

from goldtower_backend.errors import StartupError
from goldtower_backend.heartbeats import HeartbeatProbe
from goldtower_backend.redis import durability
from goldtower_backend.redis.store import Store
from goldtower_backend.upgrades import check_no_earlier_release
from goldtower_backend.upgrades.lobby import migrate_lobby
from goldtower_game.installation.identity import (
    InstallationIdentity,
    StoreMismatchError,
    UnfinishedRestoreError,
)
from goldtower_game.metrics import REDIS_UNSAFE_SETTING, STORE_FAULT
from goldtower_game.settings import StorageSettings
from goldtower_game.sql.database import Database, DatabaseUnavailableError

MONITOR_INTERVAL_SECONDS: Final = 1.0

log = structlog.get_logger()


class StoreGuard:
    """Blocks `store` until the start-up checks pass, and while the installation ids differ."""

    def __init__(self, store: Store, database: Database, settings: StorageSettings) -> None:
        store.is_blocked = True
        self._store, self._unblocked_store = store, Store(settings)
        self._accepted = settings.accepted_redis_settings
        self._probe = HeartbeatProbe(self._unblocked_store)
        self._identity = InstallationIdentity(self._unblocked_store, database, self._accepted)
        self._has_started = False
        self._logged_errors: dict[str, str] = {}

    async def start(self) -> None:
        """Unblock the store, or raise `StartupError`. If SQL is down, its check is deferred."""
        statuses = await self._check_nodes()
        await check_no_earlier_release(self._probe)
        with suppress(DatabaseUnavailableError):
            await self._check_identity()
        await migrate_lobby(self._unblocked_store)
        for status in statuses:
            if "appendfsync" not in status.settings:
                log.warning("Redis hides CONFIG: check `appendfsync always`", node=status.address)
        self._has_started, self._store.is_blocked = True, False

    async def monitor_nodes(self) -> None:
        """Retry a start that found Redis down, or report what has changed since the start."""
        with self._log_new_error("nodes"):
            await (self._check_nodes() if self._has_started else self.start())

    async def monitor_release(self) -> None:
        if self._has_started:
            with self._log_new_error("release"):
                await check_no_earlier_release(self._probe)

    async def monitor_identity(self) -> None:
        if self._has_started:
            with suppress(DatabaseUnavailableError), self._log_new_error("identity"):
                await self._check_identity()
                self._store.is_blocked = False

    async def close(self) -> None:
        await self._unblocked_store.close()

    async def _check_nodes(self) -> Sequence[durability.NodeStatus]:
        statuses = await durability.read_node_statuses(self._unblocked_store)
        accepted = durability.expand_accepted_settings(self._accepted)
        for name in durability.REQUIRED_SETTINGS:
            is_unsafe = any(name in status.unsafe_settings for status in statuses)
            REDIS_UNSAFE_SETTING.labels(name, str(name in accepted).lower()).set(is_unsafe)
        STORE_FAULT.labels("redis_disk").set(any(each.has_disk_error for each in statuses))
        STORE_FAULT.labels("redis_memory").set(any(each.is_out_of_memory for each in statuses))
        durability.check_durability(statuses, self._accepted)
        return statuses

    async def _check_identity(self) -> None:
        try:
            await self._identity.verify_or_adopt()
        except (StoreMismatchError, UnfinishedRestoreError) as error:
            self._store.is_blocked = True
            _report_identity(error)
            raise
        _report_identity(None)

    @contextmanager
    def _log_new_error(self, check_name: str) -> Iterator[None]:
        try:
            yield
        except StartupError as error:
            if self._logged_errors.get(check_name) != str(error):
                log.error(str(error))
            self._logged_errors[check_name] = str(error)
        else:
            self._logged_errors.pop(check_name, None)


def _report_identity(error: Exception | None) -> None:
    STORE_FAULT.labels("mismatch").set(isinstance(error, StoreMismatchError))
    STORE_FAULT.labels("unfinished_restore").set(isinstance(error, UnfinishedRestoreError))
