"""Detect and report a full disk as the cause of a failure."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from goldtower_backend.errors import StartupError

MIN_FREE_BYTES: Final = 256 * 1024
_NO_SPACE_ERRORS: Final = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class DiskFullError(StartupError):
    pass


def describe_full_disk(directory: Path) -> str:
    """Return a description if the disk of `directory` is full, and otherwise an empty string."""
    existing = next(each for each in (directory, *directory.parents) if each.exists())
    free_bytes = shutil.disk_usage(existing).free
    if free_bytes >= MIN_FREE_BYTES:
        return ""
    return f"the disk that holds {directory} is full ({free_bytes:,} bytes free)"


@contextmanager
def explain_full_disk(*directories: Path) -> Iterator[None]:
    """Raise `DiskFullError` for a failure that a full disk explains.

    A full disk also appears as a failed tool, a Redis that has exited, or an SQLite error.
    """
    try:
        yield
    except DiskFullError:
        raise
    except Exception as error:
        cause = next(filter(None, map(describe_full_disk, directories)), "")
        if not cause and isinstance(error, OSError) and error.errno in _NO_SPACE_ERRORS:
            cause = f"cannot write {error.filename or 'in ' + ' or '.join(map(str, directories))}"
        if not cause:
            raise
        raise DiskFullError(f"{cause}: {error}") from None
