"""Load a command's record argument from a file, standard input or the server."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any, Final, NoReturn

import typer

from goldtower_cli.formatting.display_names import DELETED_NAME, PlayerKind, format_table_names
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error
from goldtower_cli.runtime.localization import describe_game_error, describe_os_error, tr
from goldtower_engine import BadRecord, Record
from goldtower_engine.formats.document import MAX_RECORD_BYTES
from goldtower_engine.text import fold_text

MAX_NAME_LENGTH: Final = 40

RecordSource = Annotated[Path, typer.Argument(metavar="FILE|MATCH_ID", help=tr("help.source"))]


def read_record(source: Path, server: str, name: str) -> Record:
    """Read the record at `source`. An existing file takes precedence over a match id."""
    try:
        if re.fullmatch("[0-9a-f]{16,32}", fold_text(str(source))) and not source.exists():
            from goldtower_cli.terminal.players.profiles import fetch_record

            return Record.parse(fetch_record(server, name, str(source)))
        with sys.stdin.buffer if str(source) == "-" else source.open("rb") as stream:
            return Record.parse(stream.read(MAX_RECORD_BYTES + 1))
    except OSError as error:
        exit_with_error(
            tr("files.cannot_read", file=source, why=describe_os_error(error)), EXIT_BAD_INPUT
        )
    except BadRecord as error:
        exit_on_bad_record(source, error)


def exit_on_bad_record(source: Path, error: BadRecord) -> NoReturn:
    exit_with_error(f"{source}: {describe_game_error(error)}", EXIT_BAD_INPUT)


def extract_players(record: Record) -> list[dict[str, Any]]:
    """Return the record's `players` entry for each seat, or an empty dict if it has none."""
    return [
        each if isinstance(each, dict) else {} for each in _get_per_seat_values(record, "players")
    ]


def extract_seat_names(record: Record) -> list[str]:
    """Return each seat's display name, from the record's `names` or `players` if present."""
    values = _get_per_seat_values(record, "names" if record.extras.get("names") else "players")
    names = [each.get("name") if isinstance(each, dict) else each for each in values]
    if not all(isinstance(name, str) for name in names):
        return [f"p{seat}" for seat in range(len(names))]
    normalized_names = [" ".join(str(name).split())[:MAX_NAME_LENGTH] for name in names]
    return format_table_names(
        zip(normalized_names, map(infer_player_kind, extract_players(record)), strict=True)
    )


def extract_dropped_seats(record: Record) -> list[int]:
    """Return the seats that the server resigned because their players were absent."""
    values = record.extras.get("dropped")
    return [seat for seat in values if type(seat) is int] if isinstance(values, list) else []


def infer_player_kind(player: dict[str, Any]) -> PlayerKind:
    """Return a seat's kind. Older records omit it, so it is inferred from the id and name."""
    if player.get("kind") in list(PlayerKind):
        return PlayerKind(player["kind"])
    player_id, name = str(player.get("id")), player.get("name")
    if player_id.startswith("bot-"):
        return PlayerKind.BOT
    return {DELETED_NAME: PlayerKind.DELETED, f"Guest {player_id[:4]}": PlayerKind.GUEST}.get(
        str(name), PlayerKind.ACCOUNT
    )


def _get_per_seat_values(record: Record, key: str) -> list[Any]:
    values, seats = record.extras.get(key), len(record.position["players"])
    return values if isinstance(values, list) and len(values) == seats else [None] * seats
