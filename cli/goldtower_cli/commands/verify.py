"""`goldtower verify`: check a finished match's dice."""

from typing import Annotated

import typer

from goldtower_cli.flags.client_flags import DEFAULT_SERVER, SavedPlayerName, Server
from goldtower_cli.records.loading import RecordSource, extract_seat_names, read_record
from goldtower_cli.runtime.failure import exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import describe_game_error, join_list, tr
from goldtower_engine import BadRecord
from goldtower_engine.records import verification


def verify(
    file: RecordSource,
    published: Annotated[str | None, typer.Option("--hash", help=tr("help.hash"))] = None,
    name: SavedPlayerName = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    record = read_record(file, server, name)
    try:
        verification.verify_record(record, published)
    except BadRecord as error:
        exit_with_error(tr("verify.failed", file=file, why=describe_game_error(error)))
    rolls = sum("roll" in line.lower() for line in record.moves)
    thefts = sum("=" in line for line in record.moves) - rolls
    print(
        tr("verify.passed", names=join_list(extract_seat_names(record)), rolls=rolls, thefts=thefts)
    )
    if published is None:
        print(tr("verify.compare"))
        print(f"  {sanitize_text(record.extras['seed_hash'])}")
