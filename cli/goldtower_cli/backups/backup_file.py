"""The backup file format: a ZIP archive of the stores' native dumps, with a manifest."""

import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from goldtower_backend.errors import StartupError
from goldtower_backend.settings import PREFIX
from goldtower_cli.runtime.directories import sync_files
from goldtower_cli.stack.data_directory import PUSH_KEY_FILE, SECRET_FILE

FORMAT_VERSION: Final = (
    2  # In format 1, a PostgreSQL dump is a `pg_restore` archive instead of a script.
)
MANIFEST_FILE: Final = "manifest.json"
SQL_DUMP_FILE: Final = "sql.dump"
ENDED_MATCHES_FILE: Final = (
    "ended-matches.msgpack"  # The matches that ended while the backup was taken.
)
SECRET_FILES: Final[tuple[str, ...]] = (SECRET_FILE, PUSH_KEY_FILE)
MISSING_SECRETS_NOTE: Final = (
    f"It lacks {PREFIX}SECRET and {PREFIX}PUSH_KEY, which the site needs too."
)


@dataclass(frozen=True)
class Manifest:
    made_at: str
    namespace: str
    redis_db: int
    sql: str  # "sqlite" or "postgresql".
    files: list[str]

    def to_json(self) -> str:
        stored = {
            "format": FORMAT_VERSION,
            "made_at": self.made_at,
            "namespace": self.namespace,
            "redis_db": self.redis_db,
            "sql": self.sql,
            "files": self.files,
        }
        return json.dumps(stored)

    @staticmethod
    def from_values(stored: dict[str, Any]) -> Manifest:
        return Manifest(
            stored["made_at"],
            stored["namespace"],
            stored["redis_db"],
            stored["sql"],
            stored["files"],
        )


def pack_backup(
    parts_directory: Path, secrets: dict[str, Path], manifest: Manifest, file: Path
) -> None:
    """Write `file` atomically, readable only by its owner."""
    temporary_file = parts_directory / "draft"
    temporary_file.touch(mode=0o600)
    with zipfile.ZipFile(temporary_file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr(MANIFEST_FILE, manifest.to_json())
        for name in manifest.files:
            archive.write(secrets.get(name, parts_directory / name), name)
    sync_files(temporary_file)
    temporary_file.rename(file)
    sync_files(file.parent)


def unpack_backup(file: Path, parts_directory: Path) -> tuple[Manifest, dict[str, str]]:
    """Verify the checksums and extract the dumps. Secrets are returned, not written."""
    with file.open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                stored = json.loads(archive.read(MANIFEST_FILE))
                if stored["format"] > FORMAT_VERSION:
                    raise StartupError(f"{file} was made by a later version of goldtower")
                manifest = Manifest.from_values(stored)
                archive.extractall(
                    parts_directory, [name for name in manifest.files if name not in SECRET_FILES]
                )
                names = [name for name in manifest.files if name in SECRET_FILES]
                return manifest, {name: archive.read(name).decode() for name in names}
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            LookupError,
            RuntimeError,
            TypeError,
            ValueError,
        ) as error:
            raise StartupError(
                f"{file} is damaged, or is no backup ({error}). Nothing was changed."
            ) from None
