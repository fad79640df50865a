"""The per-user data and cache directories, and atomic file writes."""

import os
from pathlib import Path

from platformdirs import PlatformDirs

_PLATFORM_DIRECTORIES = PlatformDirs("goldtower", appauthor=False)


def get_server_directory(override: Path | None = None) -> Path:
    return (override or _PLATFORM_DIRECTORIES.user_data_path / "server").expanduser().absolute()


def get_player_directory() -> Path:
    return _PLATFORM_DIRECTORIES.user_data_path / "player"


def get_cache_directory() -> Path:
    return _PLATFORM_DIRECTORIES.user_cache_path


def write_private_file(file: Path, text: str) -> None:
    """Write `file` atomically, readable only by its owner."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    temporary_file = file.with_name(f"{file.name}.{os.getpid()}")
    try:
        temporary_file.touch(mode=0o600)
        temporary_file.write_text(text, "utf-8")
        temporary_file.replace(file)
    finally:
        temporary_file.unlink(missing_ok=True)


def sync_files(*paths: Path) -> None:
    """Flush files, or directories' entries, to the disk."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
