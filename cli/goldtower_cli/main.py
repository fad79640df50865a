"""The Typer application, which registers every subcommand."""

import atexit
import gc
import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from goldtower_cli.commands import (
    account,
    admin,
    arena,
    backups,
    bot,
    contract,
    demo,
    load,
    matches,
    play,
    players,
    replay,
    review,
    rooms,
    rules,
    serve,
    social,
    status,
    tournament,
    up,
    verify,
    watch,
)
from goldtower_cli.flags.usage import LocalizedCommand, LocalizedGroup
from goldtower_cli.runtime.localization import tr

app = typer.Typer(
    cls=LocalizedGroup,
    help=tr("help.goldtower"),
    no_args_is_help=True,
    add_completion=False,
    # Typer's own tracebacks can print local variables: tokens and hands among them.
    pretty_exceptions_enable=False,
)


def _add_commands(panel: str, *commands: Callable[..., None]) -> None:
    """Add `commands` to a help panel. A command's docstring, if any, is its untranslated help."""
    for command in commands:
        summary = tr(f"help.command.{command.__name__}")
        app.command(
            cls=LocalizedCommand,
            help=command.__doc__ or summary,
            short_help=summary,
            rich_help_panel=tr(f"help.panel.{panel}"),
        )(command)


_add_commands("players", play.play, rooms.rooms, rooms.challenge, rooms.decline)
_add_commands("players", matches.matches, rules.rules, watch.watch)
_add_commands("players", players.leaderboard, players.profile, players.history)
_add_commands("players", social.block, social.unblock, social.report)
app.add_typer(tournament.app, name="tournament", rich_help_panel=tr("help.panel.players"))
app.add_typer(account.app, name="account", rich_help_panel=tr("help.panel.players"))
_add_commands("records", players.record, replay.replay, review.review, verify.verify)
_add_commands("bot_makers", arena.arena, contract.contract)
app.add_typer(bot.app, name="bot", rich_help_panel=tr("help.panel.bot_makers"))
_add_commands("operators", up.up, demo.demo, serve.serve, status.status, load.load)
_add_commands("operators", admin.migrate, backups.backup, backups.restore)
app.add_typer(admin.app, name="admin", rich_help_panel=tr("help.panel.operators"))


def _show_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        from goldtower_engine.build import is_compiled

        print(
            f"goldtower {version('goldtower')} ({'compiled' if is_compiled() else 'plain'} engine)"
        )
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help=tr("help.version")),
    ] = False,
) -> None:
    # Garbage collection would take much of a command's time, during its imports and at its exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # The encoding may lack a name's characters.
