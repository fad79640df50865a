"""Opening the stores that a backup reads or a restore writes."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from pydantic import SecretStr

from goldtower_backend.redis.store import Store
from goldtower_cli.admin.stores import open_stores
from goldtower_cli.stack.data_directory import lock_data_directory
from goldtower_cli.stack.inventory import Inventory
from goldtower_cli.stack.ports import reserve_free_ports
from goldtower_cli.stack.redis_server import run_redis
from goldtower_game.settings import StorageSettings
from goldtower_game.sql.database import Database


class Site(NamedTuple):
    settings: StorageSettings
    store: Store
    database: Database


@asynccontextmanager
async def open_site(settings: StorageSettings) -> AsyncIterator[Site]:
    async with open_stores(settings) as (store, database):
        yield Site(settings, store, database)


@asynccontextmanager
async def open_stopped_site(settings: StorageSettings, data_directory: Path) -> AsyncIterator[Site]:
    """Lock the directory and start its Redis. Raise `DirectoryInUseError` if `up` is running."""
    async with AsyncExitStack() as stack:
        lock = await stack.enter_async_context(lock_data_directory(data_directory))
        Inventory(data_directory).check()
        _, url = await stack.enter_async_context(
            run_redis(data_directory, reserve_free_ports(1)[0], print, lock)
        )
        settings = settings.model_copy(update={"redis_url": SecretStr(url)})
        yield await stack.enter_async_context(open_site(settings))
