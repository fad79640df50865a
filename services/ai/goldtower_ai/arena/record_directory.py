"""The output directory for a contest's game records."""

import re
import tempfile
from pathlib import Path


class RecordDirectory:
    """Writes records as numbered files, continuing after existing files and never overwriting."""

    def __init__(self, path: Path) -> None:
        """Create the directory. Raises `OSError` immediately if it is not writable."""
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
        names = (re.fullmatch(r"game-([0-9]+)\.json", file.name) for file in path.iterdir())
        self._path = path
        self._number = max((int(name[1]) for name in names if name), default=0)

    def add(self, record: str) -> Path:
        while True:
            self._number += 1
            file = self._path / f"game-{self._number:06}.json"
            try:
                with file.open("x", encoding="utf-8") as stream:
                    stream.write(record + "\n")
            except FileExistsError:  # Another arena process is writing to this directory.
                continue
            return file
