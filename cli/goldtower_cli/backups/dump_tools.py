"""Wrappers for the stores' native dump and restore tools."""

import asyncio
import os
import shutil
import signal
import sqlite3
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

import sqlalchemy as sa
from redis.asyncio.connection import parse_url

from goldtower_backend.errors import StartupError
from goldtower_backend.redis.servers import Node
from goldtower_cli.backups.postgres_script import run_dump_script
from goldtower_cli.stack.child_process import bind_to_parent
from goldtower_cli.stack.ports import reserve_free_ports
from goldtower_cli.stack.redis_server import build_redis_url, create_redis_process, find_redis

_TLS_FLAGS = {"ssl_ca_certs": "--cacert", "ssl_certfile": "--cert", "ssl_keyfile": "--key"}
_SCRIPT_FLAGS = ("--no-owner", "--no-acl", "--no-tablespaces")
_ARCHIVE_MAGIC = b"PGDMP"


async def dump_redis(url: str, node: Node, file: Path) -> None:
    """Write a point-in-time RDB snapshot of `node` to `file`."""
    url_parts: Mapping[str, object] = parse_url(url)
    flags = {"username": "--user", **_TLS_FLAGS}
    options = [
        str(part) for name in flags if name in url_parts for part in (flags[name], url_parts[name])
    ]
    options += ["--tls"] if url.startswith("rediss:") else []
    password = {"REDISCLI_AUTH": str(url_parts["password"])} if "password" in url_parts else {}
    client = shutil.which("redis-cli") or shutil.which("valkey-cli")
    client = client or str((await find_redis(print)).with_name("redis-cli"))
    await _run_tool(
        client, "-h", node[0], "-p", str(node[1]), *options, "--rdb", str(file), **password
    )


@asynccontextmanager
async def serve_redis_dump(file: Path, db: int) -> AsyncIterator[str]:
    """Start a temporary Redis that loads the dump `file`, and yield its URL."""
    (port,), password, directory = reserve_free_ports(1), os.urandom(16).hex(), file.with_suffix("")
    redis = create_redis_process(await find_redis(print), directory, port, password)
    redis.command += ["--appendonly", "no", "--dir", str(file.parent), "--dbfilename", file.name]
    redis.command += ["--databases", str(max(16, db + 1))]
    redis.start()
    try:
        try:
            await redis.wait_until_ready()
        except StartupError as error:
            raise StartupError(
                f"{redis.command[0]} cannot load the backup: put a redis-server that is no older "
                f"than the backup's first on the PATH. {error}"
            ) from None
        yield f"{build_redis_url(port, password)}/{db}"
    finally:
        redis.kill()


async def dump_sql(url: sa.URL, file: Path) -> None:
    """Dump the database to `file`.

    A PostgreSQL dump is a script, since `pg_restore` cannot read a later version's archive.
    """
    if url.get_backend_name() == "sqlite":
        _copy_sqlite(Path(url.database or ""), file)
        return
    # Pass the password in the environment, because other users can read a command line.
    url_without_password = sa.URL.create(
        "postgresql", url.username, None, url.host, url.port, url.database, url.query
    )
    password = {"PGPASSWORD": url.password} if url.password else {}
    source = "--no-password", f"--dbname={url_without_password.render_as_string()}"
    await _run_tool("pg_dump", *source, *_SCRIPT_FLAGS, f"--file={file}", **password)


async def convert_to_script(dump: Path) -> None:
    """Replace a `pg_restore` archive, which a backup of format 1 has, with its SQL script."""
    with dump.open("rb") as stream:
        if stream.read(len(_ARCHIVE_MAGIC)) != _ARCHIVE_MAGIC:
            return
    script = dump.with_suffix(".sql")
    try:
        await _run_tool("pg_restore", *_SCRIPT_FLAGS, f"--file={script}", str(dump))
    except StartupError as error:
        raise StartupError(
            f"{error}. This backup needs a pg_restore that is no older than the pg_dump that made "
            "it, whatever the server's version. Nothing was changed."
        ) from None
    script.replace(dump)


def restore_sql(url: sa.URL, file: Path) -> None:
    """Restore the database at `url` from `file`, atomically."""
    if url.get_backend_name() == "sqlite":
        _copy_sqlite(file, Path(url.database or ""))
    else:
        run_dump_script(
            url.set(drivername="postgresql").render_as_string(hide_password=False), file
        )


def _copy_sqlite(source: Path, target: Path) -> None:
    try:
        with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(target)) as copy:
            original.backup(copy)
    except sqlite3.Error as error:
        raise StartupError(f"cannot copy {source} to {target}: {error}") from None


async def _run_tool(program: str, *arguments: str, **variables: str) -> None:
    name, path = Path(program).name, shutil.which(program)
    if not path:
        raise StartupError(f"{name} is not on the PATH: install it with your package manager")
    process = await asyncio.create_subprocess_exec(
        *bind_to_parent([path, *arguments]),
        env=os.environ | variables,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
        start_new_session=True,  # Otherwise Ctrl-C would be reported as the tool's failure.
    )
    try:
        _, stderr = await process.communicate()
    except asyncio.CancelledError:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
        raise
    if status := process.returncode:
        cause = signal.strsignal(-status) if status < 0 else stderr.decode(errors="replace").strip()
        raise StartupError(f"{name} failed: {cause}")
