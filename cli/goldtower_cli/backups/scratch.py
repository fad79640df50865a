"""A private temporary directory that is deleted even if its process is killed."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

_PREFIX: Final = ".goldtower-scratch-"
_DELETE_AT_END_OF_INPUT: Final = 'read -r _; command -p rm -rf -- "$0"'


@contextmanager
def create_scratch_directory(parent: Path) -> Iterator[Path]:
    """Yield a temporary directory under `parent`.

    A child process deletes it when this process closes a pipe, which SIGKILL also does. If the
    child is killed too, as in a stopped container, the next call deletes it.
    """
    _delete_abandoned_directories(parent)
    directory = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    command = ["/bin/sh", "-c", _DELETE_AT_END_OF_INPUT, str(directory)]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True),
        _lock_directory(directory),
    ):
        yield directory


def _delete_abandoned_directories(parent: Path) -> None:
    for directory in parent.glob(f"{_PREFIX}*"):
        # An empty directory may be new and not yet locked. A locked directory raises OSError.
        with suppress(OSError):
            if any(directory.iterdir()):
                with _lock_directory(directory):
                    shutil.rmtree(directory)


@contextmanager
def _lock_directory(directory: Path) -> Iterator[None]:
    descriptor = os.open(directory, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
