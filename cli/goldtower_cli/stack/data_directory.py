"""The data directory of `goldtower up`, which holds its stores, secrets and logs."""

import asyncio
import fcntl
import json
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Final
from urllib.parse import quote

from goldtower_backend.errors import StartupError
from goldtower_cli.runtime.directories import get_server_directory, write_private_file

DATABASE_FILE: Final = "goldtower.db"
SECRET_FILE: Final = "secret"
PUSH_KEY_FILE: Final = "push-key"
RESTORE_MARKER: Final = "restore-started"  # Covers the time until Redis can record the restore.
MIN_SECRET_LENGTH: Final = 32
LOCK_TIMEOUT_SECONDS: Final = 3.0  # After a run is killed, its Redis takes a moment to exit.


class DirectoryInUseError(StartupError):
    pass


def resolve_data_directory(data: Path | None) -> Path:
    """Return the directory of `--data`, which must exist, or else the default one."""
    data_directory = get_server_directory(data)
    if data and not data_directory.is_dir():
        raise StartupError(
            f"there is no directory {data_directory}: check --data and GOLDTOWER_DATA"
        )
    return data_directory


def has_redis_files(data_directory: Path) -> bool:
    return (data_directory / "redis").exists()


def build_sqlite_url(data_directory: Path) -> str:
    return f"sqlite:///{quote(str(data_directory / DATABASE_FILE))}"


@asynccontextmanager
async def lock_data_directory(data_directory: Path) -> AsyncIterator[int]:
    """Lock `data_directory` for as long as any process has the yielded descriptor open."""
    try:
        data_directory.mkdir(mode=0o700, parents=True, exist_ok=True)  # noqa: ASYNC240
        lock = (data_directory / "lock").open("w")
    except OSError as error:
        raise StartupError(
            f"cannot use the data directory {data_directory}: {error.strerror}"
        ) from None
    with lock:
        deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    message = (
                        f"another goldtower is using {data_directory}: stop it, or give --data"
                    )
                    raise DirectoryInUseError(message) from None
                await asyncio.sleep(0.1)
        yield lock.fileno()


def load_or_create_secret(data_directory: Path, name: str) -> str:
    """Return the secret `name`, persisted so that tokens and subscriptions survive a restart."""
    file = data_directory / name
    if not file.exists():
        write_private_file(file, secrets.token_hex(32))
    secret = file.read_text("utf-8-sig", errors="replace").strip()
    if len(secret) < MIN_SECRET_LENGTH:
        raise StartupError(
            f"{file} is too short to be the secret that was kept there. Put it back from a backup, "
            "or delete it and run `goldtower up --accept-loss`."
        )
    return secret


def read_last_settings(data_directory: Path) -> dict[str, str]:
    """Return the ports and store URLs of the last run in `data_directory`."""
    try:
        return dict(json.loads((data_directory / "settings.json").read_bytes()))
    except OSError, TypeError, ValueError:
        return {}


def save_last_settings(data_directory: Path, settings: dict[str, str]) -> None:
    write_private_file(data_directory / "settings.json", json.dumps(settings))
