"""Restoring a backup on an empty installation, or over a restore that did not finish."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Final

import msgpack
from pydantic import SecretStr
from redis import ResponseError

from goldtower_backend import restoring
from goldtower_backend.errors import StartupError
from goldtower_backend.heartbeats import HeartbeatProbe
from goldtower_backend.installation import InstallationStore
from goldtower_backend.redis.store import Store
from goldtower_backend.settings import PREFIX
from goldtower_cli.backups import dump_tools
from goldtower_cli.backups.backup_file import (
    ENDED_MATCHES_FILE,
    MISSING_SECRETS_NOTE,
    SQL_DUMP_FILE,
    Manifest,
    unpack_backup,
)
from goldtower_cli.backups.scratch import create_scratch_directory
from goldtower_cli.backups.site import Site, open_site, open_stopped_site
from goldtower_cli.runtime.directories import get_server_directory, sync_files, write_private_file
from goldtower_cli.stack.data_directory import RESTORE_MARKER, SECRET_FILE, has_redis_files
from goldtower_cli.stack.disk_space import explain_full_disk
from goldtower_cli.stack.inventory import Inventory
from goldtower_cli.stack.settings import resolve_store_settings, uses_own_redis
from goldtower_cli.stack.store_checks import check_redis
from goldtower_game.installation.identity import InstallationIdentity
from goldtower_game.sql import restoring as sql
from goldtower_game.sql.migrator import migrate_schema
from goldtower_game.sql.moderation import add_action

_UNDONE_CHANGES: Final = """\
Everything after that time ({age} ago) is undone:
- Accounts deleted since then are back. Their owners must delete them again.
- Passwords, recovery codes, bot tokens and mail addresses are the old ones.
- Sessions that were signed out since then work again.
- Later bans and renames are lifted: repeat them with `goldtower admin`. Lifted bans are back.
- Later accounts, matches, ratings, tournaments, blocks and reports are gone.
Tell the players, above all anyone who changed a stolen password."""


async def restore_backup(data: Path | None, file: Path, is_dry_run: bool = False) -> str:
    report = ""
    try:
        async with AsyncExitStack() as stack:
            report = await _run_restore(stack, get_server_directory(data), file, is_dry_run)
    except asyncio.CancelledError:
        if not report:  # Otherwise only the clean-up was interrupted.
            raise
    return report


async def _run_restore(
    stack: AsyncExitStack, data_directory: Path, file: Path, is_dry_run: bool
) -> str:
    temporary_directory = Path(tempfile.gettempdir())
    stack.enter_context(explain_full_disk(temporary_directory))
    parts_directory = stack.enter_context(create_scratch_directory(temporary_directory))
    # Again, since deleting the scratch directory frees the space.
    stack.enter_context(explain_full_disk(temporary_directory, data_directory))
    manifest, secrets = unpack_backup(file, parts_directory)
    if manifest.sql == "postgresql":
        await dump_tools.convert_to_script(parts_directory / SQL_DUMP_FILE)

    settings, marker = resolve_store_settings(data_directory), data_directory / RESTORE_MARKER
    if uses_own_redis(data_directory):
        if not (is_dry_run or has_redis_files(data_directory)):
            write_private_file(marker, "")
        site = await stack.enter_async_context(open_stopped_site(settings, data_directory))
    else:
        site = await stack.enter_async_context(open_site(settings))
    try:
        await _check_target(manifest, site)
    except StartupError:
        marker.unlink(missing_ok=True)
        raise
    if is_dry_run:
        return f"The backup of {manifest.made_at} is whole, and these stores can take it."

    # From here until `copy_id_to_redis`, no game service starts on these stores.
    await InstallationStore(site.store).begin_restore(_identify_database(site))
    marker.unlink(missing_ok=True)
    await _restore_redis(manifest, parts_directory, site)
    _restore_sql(manifest, parts_directory, site)
    for name, secret in secrets.items():
        write_private_file(data_directory / name, secret)
    if data_directory.exists():  # noqa: ASYNC240
        Inventory(data_directory).record_sizes()
        sync_files(data_directory, *(data_directory / name for name in secrets))
    await InstallationIdentity(site.store, site.database).copy_id_to_redis()

    age = datetime.now(UTC).replace(microsecond=0) - datetime.fromisoformat(manifest.made_at)
    secret_note = (
        f"Its secret is in {data_directory}." if SECRET_FILE in secrets else MISSING_SECRETS_NOTE
    )
    undone = _UNDONE_CHANGES.format(age=age)
    return f"Restored the backup of {manifest.made_at}. {secret_note}\n{undone}"


def _identify_database(site: Site) -> str:
    """Return the database's identity: a retried restore may erase only its original target."""
    url = site.database.engine.url
    if site.database.is_sqlite:
        return str(Path(url.database or "").resolve())
    return url.render_as_string(hide_password=True).partition("?")[0]


async def _check_target(manifest: Manifest, site: Site) -> None:
    settings, store, database = site
    await check_redis(store, settings)
    unfinished_target = (await InstallationStore(store).read_record()).restore_target
    has_redis_data = not unfinished_target and await restoring.has_data(store)
    has_sql_data = unfinished_target != _identify_database(site) and await database.read(
        sql.has_data
    )
    is_running = await HeartbeatProbe(store).is_replica_running()
    checks = {
        f"it is of {manifest.sql}, so {PREFIX}DATABASE_URL must be too": manifest.sql
        != database.engine.dialect.name,
        f"it needs {PREFIX}NAMESPACE={manifest.namespace}": manifest.namespace
        != settings.namespace,
        "the target's Redis is not empty": has_redis_data,
        "the target's database is not empty": has_sql_data,
        "the game service is running: stop it first": is_running,
    }
    if failures := [message for message in checks if checks[message]]:
        raise StartupError(
            f"cannot restore that backup: {'; '.join(failures)}. Nothing was changed."
        )


async def _restore_redis(manifest: Manifest, parts_directory: Path, site: Site) -> None:
    ended = msgpack.unpackb((parts_directory / ENDED_MATCHES_FILE).read_bytes())
    try:
        await restoring.delete_keys(site.store)
        async with AsyncExitStack() as stack:
            for dump in (
                parts_directory / name for name in manifest.files if name.endswith(".rdb")
            ):
                url = await stack.enter_async_context(
                    dump_tools.serve_redis_dump(dump, manifest.redis_db)
                )
                overrides = {"redis_url": SecretStr(url), "redis_cluster": False}
                source = Store(site.settings.model_copy(update=overrides))
                await restoring.copy_keys(await stack.enter_async_context(source), site.store)
            for match_id, dumps in ended.items():
                if dumps:
                    await restoring.restore_finished_match(source, site.store, match_id, dumps)
    except ResponseError as error:
        raise StartupError(f"Redis refused the data: {error}") from None


def _restore_sql(manifest: Manifest, parts_directory: Path, site: Site) -> None:
    site.database.transact(True, sql.drop_tables)
    dump_tools.restore_sql(site.database.engine.url, parts_directory / SQL_DUMP_FILE)
    site.database.transact(True, migrate_schema)
    detail = f"undid everything after {manifest.made_at}"
    site.database.transact(True, lambda each: add_action(each, "restore", "", detail, ""))
