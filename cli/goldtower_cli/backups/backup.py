"""Create a backup while the services are running."""

from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path

import msgpack
from redis.asyncio.connection import parse_url

from goldtower_backend import restoring
from goldtower_backend.errors import StartupError
from goldtower_cli.admin.stores import (
    check_database_exists,
    resolve_existing_site,
    verify_installation,
)
from goldtower_cli.backups import dump_tools
from goldtower_cli.backups.backup_file import (
    ENDED_MATCHES_FILE,
    MISSING_SECRETS_NOTE,
    SECRET_FILES,
    SQL_DUMP_FILE,
    Manifest,
    pack_backup,
)
from goldtower_cli.backups.scratch import create_scratch_directory
from goldtower_cli.backups.site import Site, open_site, open_stopped_site
from goldtower_cli.stack.data_directory import (
    SECRET_FILE,
    DirectoryInUseError,
    has_redis_files,
    resolve_data_directory,
)
from goldtower_cli.stack.disk_space import explain_full_disk
from goldtower_cli.stack.inventory import Inventory
from goldtower_cli.stack.settings import resolve_store_settings, uses_own_redis
from goldtower_game.sql import restoring as sql


async def create_backup(data: Path | None, file: Path) -> str:
    data_directory = resolve_data_directory(data)
    if file.exists():  # noqa: ASYNC240
        raise StartupError(f"{file} is there already: choose another name")
    if not file.parent.is_dir():
        raise StartupError(f"there is no directory {file.parent}")
    with (
        explain_full_disk(file.parent),
        create_scratch_directory(file.parent) as parts_directory,
        explain_full_disk(file.parent),  # Deleting the scratch directory frees the space.
    ):
        async with AsyncExitStack() as stack:
            manifest = await _dump_stores(
                await _open_source(stack, data, data_directory), parts_directory
            )
        inventory = Inventory(data_directory)
        secrets = {
            name: data_directory / name
            for name in SECRET_FILES
            if name in inventory.files_in_use and (data_directory / name).exists()
        }
        manifest.files.extend(secrets)
        pack_backup(parts_directory, secrets, manifest, file)
    return f"Backed up to {file}. " + (
        "It holds the secret: keep it safe." if SECRET_FILE in secrets else MISSING_SECRETS_NOTE
    )


async def _open_source(stack: AsyncExitStack, data: Path | None, data_directory: Path) -> Site:
    settings = resolve_store_settings(data_directory)
    check_database_exists(settings)
    if uses_own_redis(data_directory) and has_redis_files(data_directory):
        with suppress(DirectoryInUseError):
            return await stack.enter_async_context(open_stopped_site(settings, data_directory))
    return await stack.enter_async_context(open_site(resolve_existing_site(data)))


async def _dump_stores(site: Site, parts_directory: Path) -> Manifest:
    """Dump Redis before SQL, so that every match is in at least one dump.

    A match that is in both is recorded as ended.
    """
    settings, store, database = site
    made_at = datetime.now(UTC).isoformat(timespec="seconds")
    url = settings.redis_url.get_secret_value()
    if database.is_sqlite:
        database.check_file()
    await verify_installation(settings, store, database)
    serial = await database.read(sql.get_last_serial)
    for node_index, node in enumerate(await store.servers.list_primaries()):
        await dump_tools.dump_redis(url, node, parts_directory / f"redis-{node_index}.rdb")
    await dump_tools.dump_sql(database.engine.url, parts_directory / SQL_DUMP_FILE)
    ids = await database.read(sql.list_archived_after, serial)
    ended_matches = {each: await restoring.dump_match(store, each) for each in ids}
    (parts_directory / ENDED_MATCHES_FILE).write_bytes(msgpack.packb(ended_matches))
    names = sorted(each.name for each in parts_directory.iterdir())  # noqa: ASYNC240
    redis_db = int(parse_url(url).get("db", 0))
    return Manifest(made_at, settings.namespace, redis_db, database.engine.dialect.name, names)
