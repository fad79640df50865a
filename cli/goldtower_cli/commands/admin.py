"""`goldtower admin` and `migrate`: the operator's commands on Redis and SQL."""

import json
import sys
from pathlib import Path
from typing import Annotated, Final

import typer

from goldtower_cli.flags.client_flags import validate_encodable
from goldtower_cli.flags.usage import InvalidValueError, LocalizedGroup
from goldtower_cli.runtime.localization import tr

DEFAULT_ROW_LIMIT: Final = 50
MAX_ROW_LIMIT: Final = 10_000
MAX_TEXT_LENGTH: Final = 500

app = typer.Typer(cls=LocalizedGroup, no_args_is_help=True, help=tr("help.command.admin"))


def _validate_text(argument: str) -> str:
    validate_encodable(argument)
    if len(argument) > MAX_TEXT_LENGTH:
        raise InvalidValueError(f"it has more than {MAX_TEXT_LENGTH} characters")
    return argument.strip()


DataDirectory = Annotated[
    Path | None,
    typer.Option(
        envvar="GOLDTOWER_DATA",
        help="The data directory of a `goldtower up`. Variables that name a store override it.",
    ),
]
SearchText = Annotated[
    str, typer.Argument(callback=_validate_text, help="What to look for. Default: all.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print a JSON array.")]
Limit = Annotated[int, typer.Option(min=1, max=MAX_ROW_LIMIT, help="The most rows.")]
Reason = Annotated[str, typer.Option(callback=_validate_text, help="Why. It is stored in the log.")]
PlayerNameOrId = Annotated[
    str, typer.Argument(callback=_validate_text, help="An account's or guest's name or id.")
]
Undo = Annotated[bool, typer.Option("--undo", help="Lift the ban.")]
OnlyId = Annotated[bool, typer.Option("--id", help="Never take it for a name.")]


def migrate(data: DataDirectory = None) -> None:
    """Bring the database's tables up to this version. Safe to run again, or twice at once."""
    from goldtower_cli.admin import stores

    stores.migrate_database(data)


@app.command()
def players(
    text: SearchText = "",
    as_json: AsJson = False,
    limit: Limit = DEFAULT_ROW_LIMIT,
    data: DataDirectory = None,
) -> None:
    """List players, by id or part of a name: first those who are playing or waiting."""
    _print_listing("players", text, as_json, limit, data)


@app.command()
def matches(
    text: SearchText = "",
    as_json: AsJson = False,
    limit: Limit = DEFAULT_ROW_LIMIT,
    data: DataDirectory = None,
) -> None:
    """List the matches under way, by the start of an id, a room's code, or a player."""
    _print_listing("matches", text, as_json, limit, data)


@app.command()
def rooms(
    text: SearchText = "",
    as_json: AsJson = False,
    limit: Limit = DEFAULT_ROW_LIMIT,
    data: DataDirectory = None,
) -> None:
    """List the rooms in which someone waits, by a code or a member."""
    _print_listing("rooms", text, as_json, limit, data)


@app.command()
def reports(
    text: SearchText = "",
    closed_too: Annotated[bool, typer.Option("--all", help="The closed ones too.")] = False,
    as_json: AsJson = False,
    limit: Limit = DEFAULT_ROW_LIMIT,
    data: DataDirectory = None,
) -> None:
    """List the open reports, newest first, by a name or an id."""
    _print_listing("all reports" if closed_too else "reports", text, as_json, limit, data)


@app.command()
def log(
    text: SearchText = "",
    as_json: AsJson = False,
    limit: Limit = DEFAULT_ROW_LIMIT,
    data: DataDirectory = None,
) -> None:
    """List what operators have done, newest first, with when and why."""
    _print_listing("log", text, as_json, limit, data)


@app.command()
def ban(
    player: PlayerNameOrId,
    undo: Undo = False,
    only_id: OnlyId = False,
    reason: Reason = "",
    data: DataDirectory = None,
) -> None:
    """Ban an account or a guest. A banned guest is gone for good."""
    from goldtower_cli.admin import moderation_actions, stores

    stores.run_and_print(data, moderation_actions.ban_player, player, undo, only_id, reason)


@app.command()
def rename(
    player: PlayerNameOrId,
    name: Annotated[
        str, typer.Argument(callback=_validate_text, help="Default: a plain one.")
    ] = "",
    only_id: OnlyId = False,
    reason: Reason = "",
    data: DataDirectory = None,
) -> None:
    """Replace a player's name. An account still signs in by its former name."""
    from goldtower_cli.admin import moderation_actions, stores

    stores.run_and_print(data, moderation_actions.rename_player, player, name, only_id, reason)


@app.command()
def abort(
    match_id: Annotated[
        str, typer.Argument(callback=_validate_text, help="Or the code of its room.")
    ],
    reason: Reason = "",
    data: DataDirectory = None,
) -> None:
    """Call a live match off, unrated, and free its players."""
    from goldtower_cli.admin import moderation_actions, stores

    stores.run_and_print(data, moderation_actions.abort_match, match_id, reason)


@app.command()
def close_report(
    number: Annotated[int, typer.Argument(min=1, max=2**31 - 1, help="Its id in the list.")],
    reason: Reason = "",
    data: DataDirectory = None,
) -> None:
    """Mark a report as dealt with."""
    from goldtower_cli.admin import moderation_actions, stores

    stores.run_and_print(data, moderation_actions.close_report, number, reason)


@app.command()
def accept_loss(data: DataDirectory = None) -> None:
    """Let the game start on Redis and SQL as they are, after one was lost or swapped."""
    from goldtower_cli.admin import stores

    stores.accept_loss(data)


def _print_listing(kind: str, text: str, as_json: bool, limit: int, data: Path | None) -> None:
    from goldtower_cli.admin import listings, stores, tables

    rows = stores.run_on_stores(data, listings.LISTINGS[kind], text, limit + 1)
    if as_json:
        print(json.dumps(rows[:limit], indent=2))
    else:
        print("\n".join(tables.format_table(rows[:limit])) if rows else "None.")
    if len(rows) > limit:
        print(f"There are more than {limit}: give a text to find, or --limit.", file=sys.stderr)
