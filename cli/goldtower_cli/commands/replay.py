"""`goldtower replay`: narrate a recorded game."""

import json
from typing import Annotated

import typer

from goldtower_cli.flags.client_flags import DEFAULT_SERVER, SavedPlayerName, Server
from goldtower_cli.formatting.narration import Narrator
from goldtower_cli.formatting.standings import format_final_standings
from goldtower_cli.records.loading import (
    RecordSource,
    exit_on_bad_record,
    extract_dropped_seats,
    extract_seat_names,
    read_record,
)
from goldtower_cli.runtime.localization import format_hand, tr
from goldtower_engine import BadRecord, Item, Record, events
from goldtower_engine.formats.snapshot import write_result


def replay(
    file: RecordSource,
    as_json: Annotated[bool, typer.Option("--json", help=tr("help.json"))] = False,
    name: SavedPlayerName = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    record = read_record(file, server, name)
    try:
        if as_json:
            _print_positions(record)
        else:
            _print_narration(record)
    except BadRecord as error:
        exit_on_bad_record(file, error)


def _print_positions(record: Record) -> None:
    for game, _ in record.replay():
        line = {
            "phase": game.phase.value,
            "to_act": game.to_act,
            "legal": [str(move) for move in game.legal_moves()],
            "position": game.position(),
            "result": game.result and write_result(game.result),
        }
        print(json.dumps(line))


def _print_narration(record: Record) -> None:
    names, dropped = extract_seat_names(record), extract_dropped_seats(record)
    narrator = Narrator(names, record.rules.board, dropped=dropped)
    game = record.start()
    print(tr("replay.heading", seats=len(names), goal=record.rules.goal_money))
    for name, player in zip(names, record.position["players"], strict=True):
        hand_text = format_hand(player["hand"], map(Item, player["items"])) or tr("board.no_cards")
        print(f"  {tr('replay.has', name=name, amount=player['money'], holding=hand_text)}")
    print(*narrator.format_lines(events.TurnStarted(record.position["turn"])), sep="\n")
    for game, move_events in record.replay():  # noqa: B007 (the last game is read below)
        for event in move_events:
            for line in narrator.format_lines(event):
                print(line)
    for line in format_final_standings(game.view(None), names, dropped):
        print(line)
    if game.to_act is not None:
        phase = tr(f"phase_name.{game.phase}")
        print("", tr("replay.unfinished", name=names[game.to_act], phase=phase), sep="\n")
