"""Reading typed lines without blocking the event loop."""

import asyncio
import os
import select
import sys
import termios
import threading
from collections import deque
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, Final, Self

from goldtower_cli.terminal.console.screen import Screen
from goldtower_engine.text import fold_text

MAX_LINE_BYTES: Final = 1024
QUIT_GRACE_SECONDS: Final = 1.0
_READ_BUFFER_BYTES: Final = 4096
_LFLAG_INDEX: Final = 3  # The index of the local flags in `termios.tcgetattr`'s list.


class QuitError(Exception):
    """Raised when the player types "quit" or standard input reaches EOF."""


def is_menu_answer(line: str) -> bool:
    """Return whether `line` is empty or a number, so that its meaning depends on the prompt."""
    return not line.strip() or fold_text(line).isdecimal()


def split_command(line: str) -> tuple[str, str]:
    """Return the first word of `line`, case-folded, and the unmodified remainder."""
    verb, rest = [*line.split(maxsplit=1), "", ""][:2]
    return fold_text(verb), rest.strip()


def _is_quit_input(line: str | None) -> bool:
    return line is None or fold_text(line) in ("quit", "exit")


class Keyboard:
    """Reads lines from standard input. "quit" and EOF raise `QuitError`."""

    def __init__(self) -> None:
        self.is_terminal = os.isatty(0)
        self._loop = asyncio.get_running_loop()
        self._lines: deque[str | None] = deque()
        self._has_lines = asyncio.Event()
        self._quit_typed = asyncio.Event()

    def __enter__(self) -> Self:
        if self.is_terminal:
            self._loop.add_reader(0, self._read_terminal)
        else:
            threading.Thread(target=self._read_pipe, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self.is_terminal:
            self._loop.remove_reader(0)

    async def read_line(self) -> str:
        while not self._lines:
            self._has_lines.clear()
            await self._has_lines.wait()
        if (line := self._lines[0]) is None:
            raise QuitError
        self._lines.popleft()
        if not self.is_terminal:
            print(line if line.isprintable() else repr(line))  # As a terminal would echo it.
        if _is_quit_input(line):
            self._quit_typed.clear()
            raise QuitError
        return line

    async def read_line_until(
        self,
        event: asyncio.Event | None,
        timeout_seconds: float | None = None,
        *,
        has_prompt: bool = False,
    ) -> str | None:
        """Read a line, or return None if `event` is set or `timeout_seconds` pass first.

        Piped input is available all at once, so it is consumed only if `has_prompt` is true.
        """
        accepts_input = self.is_terminal or has_prompt
        if not (accepts_input and self._lines):
            self._has_lines.clear()
            wake_events = [event or asyncio.Event(), *[self._has_lines] * accepts_input]
            wait_state = [asyncio.create_task(wake_event.wait()) for wake_event in wake_events]
            try:
                await asyncio.wait(
                    wait_state, timeout=timeout_seconds, return_when="FIRST_COMPLETED"
                )
            finally:
                for wait in wait_state:
                    wait.cancel()
        return await self.read_line() if accepts_input and self._lines else None

    async def read_hidden_line(self, screen: Screen, prompt: str) -> str:
        """Prompt for a line with terminal echo disabled."""
        original_attributes, no_echo_attributes = termios.tcgetattr(0), termios.tcgetattr(0)
        no_echo_attributes[_LFLAG_INDEX] &= ~termios.ECHO
        termios.tcsetattr(0, termios.TCSANOW, no_echo_attributes)
        try:
            screen.show_prompt(prompt)
            return await self.read_line()
        finally:
            with suppress(termios.error):  # The terminal has been closed.
                termios.tcsetattr(0, termios.TCSANOW, original_attributes)
            screen.print_lines()

    def discard_stale_answers(self) -> bool:
        """Discard buffered menu answers and any partial line, typed for an earlier prompt.

        Return whether a menu answer was discarded.
        """
        if not self.is_terminal:
            return False
        self._read_terminal()
        with suppress(termios.error):  # The terminal has been closed.
            termios.tcflush(0, termios.TCIFLUSH)
        previous_lines = self._lines
        self._lines = deque(
            line for line in previous_lines if line is None or not is_menu_answer(line)
        )
        return len(self._lines) < len(previous_lines)

    async def confirm(self, screen: Screen, question: str, *, default: bool = False) -> bool:
        self.discard_stale_answers()
        screen.show_prompt(f"{question} {'[Y/n]' if default else '[y/N]'}")
        answer = fold_text(await self.read_line())
        screen.mark_prompt_answered()
        return answer in ("y", "yes") if answer else default

    async def run_until_quit(self, coroutine: Coroutine[Any, Any, None]) -> None:
        """Run `coroutine`, and cancel it if "quit" is not consumed, as when a call hangs."""
        main_task = asyncio.create_task(coroutine)
        quit_task = asyncio.create_task(self._wait_for_unhandled_quit())
        try:
            await asyncio.wait([main_task, quit_task], return_when="FIRST_COMPLETED")
        finally:
            quit_task.cancel()
            main_task.cancel()
            await asyncio.wait([main_task])
        if main_task.cancelled():
            raise QuitError
        main_task.result()

    async def _wait_for_unhandled_quit(self) -> None:
        while True:
            await self._quit_typed.wait()
            await asyncio.sleep(QUIT_GRACE_SECONDS)
            if self._quit_typed.is_set():
                return

    def _enqueue_line(self, data: bytes) -> None:
        encoding = sys.stdin.encoding if sys.stdin else "utf-8"
        line = data.decode(encoding, "replace").strip("\ufeff\r\n") if data else None
        self._lines.append(line)
        self._has_lines.set()
        if self.is_terminal and _is_quit_input(line):
            self._quit_typed.set()

    def _read_terminal(self) -> None:
        """Read every complete line. A terminal in canonical mode returns one per read."""
        while None not in self._lines and select.select([0], [], [], 0)[0]:
            try:
                data = os.read(0, _READ_BUFFER_BYTES)
            except OSError:
                data = b""
            self._enqueue_line(data)
            if not data:
                self._loop.remove_reader(0)

    def _read_pipe(self) -> None:
        # Unbuffered: a thread that holds a buffer's lock at exit would abort the interpreter.
        with suppress(RuntimeError):  # The loop has closed.
            with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as stream:
                while line := stream.readline(MAX_LINE_BYTES):
                    self._loop.call_soon_threadsafe(self._enqueue_line, line)
            self._loop.call_soon_threadsafe(self._enqueue_line, b"")
