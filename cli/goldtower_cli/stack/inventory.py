"""Record the data directory's files and sizes, to detect data loss at the next start.

Redis and SQLite both treat a missing file as a new installation, and Redis loads a truncated
append-only file (AOF) without an error.
"""

import asyncio
import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final, NamedTuple, NoReturn

from goldtower_backend.errors import StartupError
from goldtower_backend.settings import PREFIX
from goldtower_cli.runtime.directories import write_private_file
from goldtower_cli.stack.data_directory import (
    DATABASE_FILE,
    PUSH_KEY_FILE,
    SECRET_FILE,
    build_sqlite_url,
    read_last_settings,
)
from goldtower_cli.stack.settings import load_configured_values
from goldtower_game.sql.database import Database, DatabaseCorruptError

FORMAT_VERSION: Final = 2  # Until format 2, `goldtower up` ignored the secrets directory.
INVENTORY_FILE: Final = "inventory.json"
AOF_DIRECTORY: Final = "redis/appendonlydir"
AOF_MANIFEST: Final = f"{AOF_DIRECTORY}/appendonly.aof.manifest"
RECORD_INTERVAL_SECONDS: Final = 0.5
FILE_DESCRIPTIONS: Final = {
    DATABASE_FILE: "every account, rating and finished match",
    AOF_MANIFEST: "every match, room and tournament under way",
    SECRET_FILE: "every session, and so every guest",
    PUSH_KEY_FILE: "every browser's push subscription",
}
OVERRIDING_SETTINGS: Final = {
    DATABASE_FILE: "database_url",
    AOF_MANIFEST: "redis_url",
    SECRET_FILE: "secret",
    PUSH_KEY_FILE: "push_key",
}


class DataLoss(NamedTuple):
    description: str
    quarantine_path: Path | None = None  # Must be moved aside before starting.


class Inventory:
    """The required files, and the minimum size of each Redis AOF file."""

    def __init__(self, data_directory: Path) -> None:
        self._data_directory = data_directory
        configured = load_configured_values()
        self.files_in_use = [
            name for name in FILE_DESCRIPTIONS if OVERRIDING_SETTINGS[name] not in configured
        ]
        self._format, self._sizes = self._read()

    def check(self, accepts_loss: bool = False) -> list[str]:
        """Raise `StartupError` on data loss, or with `accepts_loss` quarantine damaged files."""
        replaced = [*self._find_newly_replaced_files()]
        if replaced and not accepts_loss:
            raise StartupError(
                "\n".join(each.description for each in replaced)
                + "\nNothing was changed. Remove that setting to keep the data, or switch: "
                "`goldtower up --accept-loss`."
            )
        losses = [*replaced, *self.find_losses(), *self._find_corruption()]
        if losses and not accepts_loss:
            raise StartupError(
                "\n".join(each.description for each in losses)
                + "\nNothing was changed. Put the file back; or move the directory away, and run "
                "`goldtower restore FILE`; or go on with the rest: `goldtower up --accept-loss`."
            )
        for path in {each.quarantine_path for each in losses}:
            if path and path.exists():
                path.rename(f"{path}.damaged-{int(time.time())}")
        if losses:
            self._sizes = {}
            self._write()
        return [each.description for each in losses]

    def find_losses(self) -> Iterator[DataLoss]:
        for name in self.files_in_use:
            file = self._data_directory / name
            if _get_file_size(file) == 0 or (name in self._sizes and _get_file_size(file) is None):
                state = "empty" if file.exists() else "missing"
                quarantine_path = file.parent if name == AOF_MANIFEST else file
                if (
                    name in self._sizes or name != DATABASE_FILE
                ):  # A first start may have been killed.
                    yield DataLoss(
                        f"{file} is {state}. It held {FILE_DESCRIPTIONS[name]}.", quarantine_path
                    )
        for name in self._list_aof_files() if AOF_MANIFEST in self.files_in_use else ():
            file, recorded_size = self._data_directory / name, self._sizes.get(name, 0)
            if (size := _get_file_size(file)) is None:
                yield DataLoss(
                    f"{file} is missing. It held {FILE_DESCRIPTIONS[AOF_MANIFEST]}.", file.parent
                )
            elif size < recorded_size:
                description = f"{file} has {size:,} bytes, and had {recorded_size:,}"
                yield DataLoss(
                    f"{description}. The newest moves are lost, so matches would go back."
                )

    def record_sizes(self) -> None:
        self._merge_sizes(self._measure_sizes())

    async def record_sizes_periodically(self) -> NoReturn:
        while True:
            sizes = self._measure_sizes()
            await asyncio.sleep(
                RECORD_INTERVAL_SECONDS
            )  # Redis fsyncs the measured bytes meanwhile.
            with suppress(OSError):  # Redis reports a full disk.
                self._merge_sizes(sizes)

    def _find_newly_replaced_files(self) -> Iterator[DataLoss]:
        """Yield the files that were in use although the secrets directory replaces them."""
        for name in FILE_DESCRIPTIONS if self._format < FORMAT_VERSION else ():
            variable, file = PREFIX + OVERRIDING_SETTINGS[name].upper(), self._data_directory / name
            if (
                name in self._sizes
                and name not in self.files_in_use
                and not os.environ.get(variable)
            ):
                yield DataLoss(
                    f"The file {variable} in {PREFIX}SECRETS_DIR would replace {file}, which the "
                    f"last `goldtower up` used instead. That holds {FILE_DESCRIPTIONS[name]}."
                )

    def _find_corruption(self) -> Iterator[DataLoss]:
        if DATABASE_FILE in self.files_in_use and _get_file_size(
            file := self._data_directory / DATABASE_FILE
        ):
            database = Database(build_sqlite_url(self._data_directory))
            try:
                database.check_file()
            except DatabaseCorruptError as error:
                yield DataLoss(f"{error}.", file)
            finally:
                database.close()

    def _measure_sizes(self) -> dict[str, int]:
        sizes = {
            name: 1 for name in self.files_in_use if _get_file_size(self._data_directory / name)
        }
        logs = self._list_aof_files() if AOF_MANIFEST in self.files_in_use else []
        return sizes | {name: _get_file_size(self._data_directory / name) or 0 for name in logs}

    def _merge_sizes(self, measured: dict[str, int]) -> None:
        """Merge `measured` into the recorded sizes, which only grow.

        An entry is dropped only after Redis has rewritten its AOF.
        """
        retained_names = [
            name
            for name in self._sizes
            if name in FILE_DESCRIPTIONS or AOF_MANIFEST not in measured
        ]
        sizes = {
            name: max(self._sizes.get(name, 0), measured.get(name, 0))
            for name in [*retained_names, *measured]
        }
        if sizes != self._sizes or self._format < FORMAT_VERSION:
            self._sizes = sizes
            self._write()

    def _write(self) -> None:
        write_private_file(
            self._data_directory / INVENTORY_FILE,
            json.dumps({"format": FORMAT_VERSION, "sizes": self._sizes}),
        )
        self._format = FORMAT_VERSION

    def _read(self) -> tuple[int, dict[str, int]]:
        """Return the format and the sizes."""
        with suppress(OSError, LookupError, TypeError, ValueError):
            stored = json.loads((self._data_directory / INVENTORY_FILE).read_bytes())
            return int(stored["format"]), dict(stored["sizes"])
        last = read_last_settings(self._data_directory)  # Version 0.1.0 wrote no inventory.
        was_present = {
            DATABASE_FILE: last.get("database_url") == build_sqlite_url(self._data_directory),
            AOF_MANIFEST: "redis_url" in last and "redis_is_external" not in last,
        }
        return 0, {name: 1 for name in was_present if was_present[name]}

    def _list_aof_files(self) -> list[str]:
        """Return the AOF files in the manifest, except history files awaiting deletion."""
        with suppress(OSError, UnicodeError):
            entries = (
                line.split()
                for line in (self._data_directory / AOF_MANIFEST).read_text().splitlines()
            )
            return [
                f"{AOF_DIRECTORY}/{each[1]}" for each in entries if each[1:] and each[-1] != "h"
            ]
        return []


def _get_file_size(file: Path) -> int | None:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return None
