"""`goldtower backup` and `goldtower restore`."""

from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from goldtower_cli.commands.admin import DataDirectory
from goldtower_cli.runtime.failure import EXIT_INTERRUPTED, exit_with_error, sanitize_text


def backup(
    file: Annotated[Path, typer.Argument(help="A new file.")], data: DataDirectory = None
) -> None:
    """Copy Redis, SQL and a data directory's secrets into one private file, while people play."""
    from goldtower_cli.backups.backup import create_backup

    _run_operation(create_backup, data, file, "no backup was made")


def restore(
    file: Annotated[Path, typer.Argument(help="A backup.")],
    data: DataDirectory = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only check the file and the stores.")
    ] = False,
) -> None:
    """Bring a backup back on an empty installation, whose game service is stopped."""
    from goldtower_cli.backups.restore import restore_backup

    operation = partial(restore_backup, is_dry_run=dry_run)
    _run_operation(operation, data, file, "run `goldtower restore` again, which starts over")


def _run_operation(
    operation: Callable[[Path | None, Path], Coroutine[Any, Any, str]],
    data: Path | None,
    file: Path,
    interrupted_message: str,
) -> None:
    from goldtower_cli.admin.stores import exit_on_store_error
    from goldtower_cli.runtime.event_loop import run_until_signal

    async def run_and_print() -> None:
        print(sanitize_text(await operation(data, path)))

    path = file.expanduser().absolute()
    with exit_on_store_error():
        if not run_until_signal(run_and_print()):
            exit_with_error(f"interrupted: {interrupted_message}", EXIT_INTERRUPTED)
