"""Runs the `goldtower` command as a process, with a home directory for each test."""

import os
import subprocess
import sys
import termios
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile

import pexpect
from pexpect.fdpexpect import fdspawn

from goldtower_cli.runtime.directories import get_cache_directory
from tests.support.fork_server import ForkedProcess
from tests.support.waiting import TIMEOUT_SECONDS

GOLDTOWER = str(Path(sys.executable).with_name("goldtower"))


def build_environment(home, **settings):
    variables = {name: value for name, value in os.environ.items() if "GOLDTOWER" not in name}
    variables |= {f"GOLDTOWER_{name.upper()}": str(value) for name, value in settings.items()}
    directories = {"XDG_DATA_HOME": str(home), "XDG_CACHE_HOME": str(get_cache_directory().parent)}
    return variables | directories | {"TERM": "dumb", "COLUMNS": "80"}


def run_cli(home, *arguments, input_text="", **settings):
    with TemporaryFile("w+") as stdin, TemporaryFile("w+") as out, TemporaryFile("w+") as errors:
        stdin.write(input_text)
        stdin.seek(0)
        streams = [each.fileno() for each in (stdin, out, errors)]
        process = ForkedProcess(arguments, build_environment(home, **settings), streams)
        status = process.wait(TIMEOUT_SECONDS)
        process.kill()
        out.seek(0)
        errors.seek(0)
        done = subprocess.CompletedProcess(arguments, status, out.read(), errors.read())
    assert status is not None, f"timed out after {TIMEOUT_SECONDS} s: {done}"
    return done


class Terminal(fdspawn):
    """The command on a pseudo-terminal of 24 rows and 80 columns."""

    def __init__(self, arguments, variables):
        master, slave = os.openpty()
        termios.tcsetwinsize(slave, (24, 80))
        self.process = ForkedProcess(arguments, variables, [slave] * 3)
        os.close(slave)
        super().__init__(master, timeout=TIMEOUT_SECONDS, encoding="utf-8", use_poll=True)
        self.pid = self.process.pid

    def sendintr(self):
        self.send("\x03")

    def close(self):
        """Hang up the terminal, and kill the process if it does not exit."""
        super().close()
        self.process.wait(0.1)
        self.process.kill()
        self.process.wait()


def open_terminal(home, *arguments, term="dumb", **settings):
    return closing(Terminal(arguments, build_environment(home, **settings) | {"TERM": term}))


def wait_for_exit_status(terminal):
    terminal.expect(pexpect.EOF)
    return terminal.process.wait()
