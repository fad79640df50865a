"""Run a command's coroutine, with cancellation on a signal and errors without a traceback."""

import asyncio
import signal
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from goldtower_backend.errors import StartupError
from goldtower_cli.runtime.directories import get_player_directory
from goldtower_cli.runtime.failure import EXIT_INTERRUPTED, exit_with_error
from goldtower_cli.runtime.localization import describe_os_error, tr
from goldtower_sdk import ServiceError


def run_until_signal(coroutine: Coroutine[Any, Any, None]) -> bool:
    """Run `coroutine` in an event loop. Return False if a signal cancelled it."""

    async def run_with_signal_handlers() -> None:
        task = asyncio.ensure_future(coroutine)

        def cancel_once() -> None:  # A second Ctrl-C must not interrupt the clean-up.
            if not task.cancelling():
                task.cancel()

        for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(signal_number, cancel_once)
        await task

    try:
        with exit_on_file_error():
            asyncio.run(run_with_signal_handlers())
    except asyncio.CancelledError:
        return False
    except (StartupError, ServiceError) as error:
        exit_with_error(str(error))
    return True


def run_or_exit(coroutine: Coroutine[Any, Any, None]) -> None:
    """Run `coroutine`, and exit with `EXIT_INTERRUPTED` if a signal cancels it."""
    if not run_until_signal(coroutine):
        raise typer.Exit(EXIT_INTERRUPTED)


@contextmanager
def exit_on_file_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.filename is None:
            raise
        is_in_data_directory = Path(error.filename).is_relative_to(get_player_directory().parent)
        message = tr("files.cannot_use", file=error.filename, why=describe_os_error(error))
        exit_with_error(message + tr("files.choose_directory") * is_in_data_directory)
