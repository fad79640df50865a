"""Runs the `goldtower` command in processes forked from one that has imported its libraries.

Importing those takes about a CPU-second, which hundreds of tests would otherwise each spend. The
result is an ordinary process with its own session, environment and standard streams.
"""

import atexit
import ctypes
import gc
import multiprocessing
import os
import re
import runpy
import signal
import sys
import tempfile
import time
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait
from pathlib import Path
from threading import Lock

from goldtower_cli.stack.exit_with_parent import PR_SET_PDEATHSIG
from tests.support.password_hashing import use_cheap_password_hashes

PRELOADED_MODULES = """
    aiohttp.web celery.app.amqp celery.apps.worker celery.concurrency.prefork
    celery.worker.consumer kombu.transport.redis numpy psycopg pywebpush rich.progress rich.table
    sqlalchemy.dialects.postgresql sqlalchemy.dialects.sqlite typer.rich_utils
    goldtower_cli.main goldtower_cli.admin.moderation_actions goldtower_cli.terminal.play.play_loop
    goldtower_ai.search.racing goldtower_game.service
""".split()  # noqa: SIM905
# On import, these register the game service's metrics, which another service must not serve.
METRICS_PACKAGES = ("goldtower_backend", "goldtower_game", "prometheus_client")
STATIC_DIRECTORY_VARIABLE = "PYTEST_STATIC_DIRECTORY"  # Replaces the files that `serve web` serves.
# These take effect in a forked process. If any other variable
# differs from the fork server's, such as LD_PRELOAD, the command gets a new interpreter.
RUN_TIME_VARIABLES = re.compile(
    r"GOLDTOWER_(?!COMPILE)|XDG_|OTEL_|PYTEST_|LC_ALL=.*UTF-8"
    r"|(PATH|TMPDIR|TERM|COLUMNS|LINES|TZ|REQUESTS_CA_BUNDLE|no_proxy)="
)

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload([__name__, *PRELOADED_MODULES])
_POLL_LOCK = Lock()  # Of two threads that poll one process at once, one would read status 255.
_INITIAL_ENVIRONMENT = dict(os.environ)


class ForkedProcess:
    """The part of `subprocess.Popen` that the tests use. `streams` are three file descriptors."""

    def __init__(self, arguments, environment, streams):
        descriptors = [Connection(os.dup(each)) for each in streams]  # These can be pickled.
        call = [*map(str, arguments)], environment, Path.cwd(), descriptors
        self._process = _CONTEXT.Process(target=_run_command, args=call)
        with _POLL_LOCK:
            self._process.start()
        for descriptor in descriptors:
            descriptor.close()
        self.pid = self._process.pid
        with suppress(ProcessLookupError):
            while os.getpgid(self.pid) != self.pid:  # Until then, its group cannot be signalled.
                time.sleep(0.001)

    def poll(self):
        with _POLL_LOCK:
            return self._process.exitcode

    def wait(self, timeout=None):
        """Return the exit status, or None after `timeout` seconds."""
        wait([self._process.sentinel], timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run_command(arguments, environment, directory, descriptors):
    gc.freeze()  # A collection would copy every page of the preloaded modules.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor.fileno(), number)
        descriptor.close()
    if os.isatty(0):
        os.login_tty(os.dup(0))
    else:
        os.setsid()
    os.chdir(directory)
    os.environ.clear()
    os.environ.update(environment)
    command = [sys.executable, "-P", "-m", "goldtower_cli", *arguments]
    if _select_start_up_variables(environment) != _select_start_up_variables(_INITIAL_ENVIRONMENT):
        os.execv(sys.executable, command)

    time.tzset()
    tempfile.tempdir = None
    sys.stdin = sys.__stdin__ = os.fdopen(0, closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)
    if arguments[:1] == ["serve"] and arguments[1:] != ["game"]:
        _unload_packages(METRICS_PACKAGES)
    if environment.get("LC_ALL") != _INITIAL_ENVIRONMENT.get("LC_ALL"):
        _unload_packages(("goldtower_cli",))  # It reads the language on import.
    if static_directory := environment.get(STATIC_DIRECTORY_VARIABLE):
        import_module("goldtower_web.site").STATIC = Path(static_directory)
    use_cheap_password_hashes()
    sys.argv = ["goldtower", *arguments]
    runpy.run_module("goldtower_cli", run_name="__main__")


def _unload_packages(prefixes):
    for name in [name for name in sys.modules if name.startswith(prefixes)]:
        del sys.modules[name]


def _select_start_up_variables(environment):
    return {k: v for k, v in environment.items() if not RUN_TIME_VARIABLES.match(f"{k}={v}")}


@atexit.register
def _kill_remaining_processes():
    """Otherwise `multiprocessing` would wait at exit for any that a failed test left running."""
    for process in multiprocessing.active_children():
        process.kill()
