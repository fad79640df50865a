"""A restartable child process that leaves no orphans."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from goldtower_backend.errors import StartupError

POLL_SECONDS: Final = 0.05
START_TIMEOUT_SECONDS: Final = 90.0
STOP_TIMEOUT_SECONDS: Final = 10.0
MAX_LOG_BYTES: Final = 10 * 1024 * 1024

_LAUNCHER: Final = str(Path(__file__).with_name("exit_with_parent.py"))


def bind_to_parent(command: list[str]) -> list[str]:
    """Return a command that runs `command`, and ends it when this process dies."""
    return [sys.executable, "-I", "-S", _LAUNCHER, str(os.getpid()), *command]


@dataclass
class ChildProcess:
    name: str
    command: list[str]
    log: Path
    is_ready: Callable[[], bool]
    settings: dict[str, str] = field(default_factory=dict)  # Added to the environment.
    inherited_descriptors: tuple[int, ...] = ()
    _process: subprocess.Popen[bytes] | None = field(default=None, init=False)

    @property
    def pid(self) -> int:
        assert self._process is not None
        return self._process.pid

    @property
    def exit_status(self) -> int | None:
        return self._process.poll() if self._process else None

    def start(self) -> None:
        self.kill()
        self.log.parent.mkdir(exist_ok=True)
        if self.log.exists() and self.log.stat().st_size > MAX_LOG_BYTES:
            self.log.replace(self.log.with_suffix(".old"))
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                bind_to_parent(self.command),
                env=os.environ | self.settings,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=self.inherited_descriptors,
                start_new_session=True,  # Only the parent gets Ctrl-C; it orders shutdown.
            )

    async def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while not self.is_ready():
            if self.exit_status is not None or time.monotonic() > deadline:
                last_line = ["", *self.log.read_text(errors="replace").splitlines()][-1]
                reason = last_line.removeprefix("goldtower: ")
                raise StartupError(f"{self.name} did not start: {reason}")
            await asyncio.sleep(POLL_SECONDS)

    async def stop(self) -> int | None:
        """Send SIGTERM, then SIGKILL after a timeout. Return the status, or None if killed."""
        if self._process is None:
            return None
        self._process.terminate()
        deadline = time.monotonic() + STOP_TIMEOUT_SECONDS
        while (status := self.exit_status) is None and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
        self.kill()
        return status

    def kill(self) -> None:
        """Kill the process group immediately."""
        if self._process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None
