"""Prompt for passwords, codes and links, from a terminal or one per line from a pipe."""

import getpass
import os
import re
import sys

from goldtower_backend.addresses import is_loopback
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.session.saved_players import normalize_server_address
from goldtower_engine.text import fold_text


class PasswordPrompt:
    """Reads passwords for `server`. Before the first, it warns of an unencrypted connection."""

    def __init__(self, screen: Screen, server: str) -> None:
        self._screen = screen
        self._server = server
        self._is_first = True

    def ask_password(self, prompt: str = "") -> str:
        if self._is_first:
            warn_if_unencrypted(self._screen, self._server)
            self._is_first = False
        return _read_password(prompt or tr("password.plain"))

    def ask_new_password(self) -> str:
        password = self.ask_password(tr("password.new"))
        if os.isatty(0) and self.ask_password(tr("password.again")) != password:
            exit_with_error(tr("password.differ"), EXIT_BAD_INPUT)
        return password


def warn_if_unencrypted(screen: Screen, server: str) -> None:
    if not is_private_connection(server):
        screen.print_warning(tr("password.unencrypted", server=sanitize_text(server)))


def is_private_connection(server: str) -> bool:
    """Whether the connection to `server` uses TLS, loopback or a Unix socket."""
    if re.match(r"(?i:https://|(wss|connect\+https)://[^,]*$)|unix(-abstract)?:", server):
        return True
    target = normalize_server_address(
        re.sub(r"(?i)^(http|ws|connect\+http)://", "", server).rstrip("/")
    )
    return is_loopback(re.sub(r":\d+$", "", target).strip("[]"))


def _read_password(prompt: str) -> str:
    try:
        password = getpass.getpass(f"{prompt}: ") if os.isatty(0) else _read_line()
        password.encode()
    except EOFError:
        password = ""
    except UnicodeError:
        exit_with_error(tr("password.not_text"), EXIT_BAD_INPUT)
    return password or exit_with_error(tr("password.missing"), EXIT_BAD_INPUT)


def ask_text(prompt: str) -> str:
    if os.isatty(0):
        print(f"{prompt}: ", end="", file=sys.stderr, flush=True)
    try:
        text = _read_line().strip()
    except UnicodeError:
        exit_with_error(tr("flags.not_text"), EXIT_BAD_INPUT)
    return text or exit_with_error(tr("recovery.missing", what=prompt), EXIT_BAD_INPUT)


def ask_confirmation(question: str) -> bool:
    print(f"{question} [y/N] ", end="" if os.isatty(0) else "\n", file=sys.stderr, flush=True)
    try:
        return fold_text(_read_line()) in ("y", "yes")
    except UnicodeError:
        return False


def _read_line() -> str:
    line = sys.stdin.buffer.readline().decode(sys.stdin.encoding) if sys.stdin else ""
    return line.removeprefix("\ufeff").rstrip("\r\n")
