"""Run an operator's command on Redis and SQL, and report failures without a traceback."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from typing import Concatenate

from sqlalchemy import make_url

from goldtower_backend.errors import RedisUnavailableError, StartupError
from goldtower_backend.redis.store import Store
from goldtower_backend.settings import PREFIX
from goldtower_backend.upgrades import refuse_earlier_release
from goldtower_cli.runtime.failure import exit_with_error, sanitize_text
from goldtower_cli.stack.data_directory import has_redis_files, resolve_data_directory
from goldtower_cli.stack.settings import resolve_store_settings
from goldtower_game.contract.errors import RequestError
from goldtower_game.installation.identity import InstallationIdentity
from goldtower_game.settings import StorageSettings
from goldtower_game.sql import migrator
from goldtower_game.sql.database import Database, DatabaseUnavailableError
from goldtower_game.sql.restoring import list_tables


def run_and_print[**Given](
    data: Path | None,
    operation: Callable[Concatenate[Store, Database, Given], Awaitable[str]],
    *args: Given.args,
    **kwargs: Given.kwargs,
) -> None:
    print(sanitize_text(run_on_stores(data, operation, *args, **kwargs)))


def run_on_stores[**Given, Result](
    data: Path | None,
    operation: Callable[Concatenate[Store, Database, Given], Awaitable[Result]],
    *args: Given.args,
    **kwargs: Given.kwargs,
) -> Result:
    async def run(settings: StorageSettings) -> Result:
        async with open_stores(settings) as (store, database):
            with suppress(
                RedisUnavailableError, DatabaseUnavailableError
            ):  # `operation` may use only one.
                await verify_installation(settings, store, database)
            return await operation(store, database, *args, **kwargs)

    with exit_on_store_error():
        return asyncio.run(run(resolve_existing_site(data)))


def migrate_database(data: Path | None) -> None:
    with exit_on_store_error():
        settings = resolve_store_settings(resolve_data_directory(data))
        if "redis_url" in settings.model_fields_set:
            asyncio.run(refuse_earlier_release(settings))
        with closing(Database(settings.database_url.get_secret_value())) as database:
            is_changed = database.transact(True, migrator.migrate_schema)
    print("The tables are migrated." if is_changed else "The tables are up to date.")


def accept_loss(data: Path | None) -> None:
    async def pair_stores(settings: StorageSettings) -> str:
        async with open_stores(settings) as (store, database):
            return await InstallationIdentity(store, database).accept_loss()

    with exit_on_store_error():
        loss = asyncio.run(pair_stores(resolve_existing_site(data)))
    print(f"Accepted: {loss}." if loss else "Neither store was lost. Nothing was changed.")


def resolve_existing_site(data: Path | None) -> StorageSettings:
    """Resolve the settings for a command that must not create a store or use a default one."""
    data_directory = resolve_data_directory(data)
    settings = resolve_store_settings(data_directory)
    check_database_exists(settings)
    if "redis_url" not in settings.model_fields_set and (data or has_redis_files(data_directory)):
        raise StartupError(
            f"`goldtower up` has not run on {data_directory}: start it, or set {PREFIX}REDIS_URL"
        )
    return settings


def check_database_exists(settings: StorageSettings) -> None:
    url = make_url(settings.database_url.get_secret_value())
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").exists():
        raise StartupError(
            f"there is no database {url.database}: check --data and {PREFIX}DATABASE_URL"
        )


async def verify_installation(settings: StorageSettings, store: Store, database: Database) -> None:
    """Raise `StartupError` unless `store` and `database` belong to the same installation."""
    await InstallationIdentity(store, database, settings.accepted_redis_settings).verify()
    if not await database.read(list_tables):
        raise StartupError(
            f"the database has no tables: check {PREFIX}DATABASE_URL, or run `goldtower migrate`"
        )


@asynccontextmanager
async def open_stores(settings: StorageSettings) -> AsyncIterator[tuple[Store, Database]]:
    store, database = Store(settings), Database(settings.database_url.get_secret_value())
    try:
        yield store, database
    finally:
        database.close()
        await store.close()


@contextmanager
def exit_on_store_error() -> Iterator[None]:
    try:
        yield
    except (StartupError, RequestError) as error:
        exit_with_error(str(error))
    except RedisUnavailableError as error:
        exit_with_error(
            f"cannot reach Redis ({error}). Is the server up? Set {PREFIX}REDIS_URL or --data."
        )
    except DatabaseUnavailableError as error:
        exit_with_error(f"cannot use the database: {error}")
