"""A tournament's standings as CSV."""

import csv
import io
import re
from typing import Final

from goldtower_game.sql.players import DELETED_NAME
from goldtower_game.tournaments.reader import Snapshot, get_seat_kind
from goldtower_game.tournaments.standings import UNITS_PER_POINT

BYTE_ORDER_MARK: Final = "\ufeff"  # Without it, Excel garbles any name that is not ASCII.
_MONTHS: Final = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# What a spreadsheet reads as a formula, a number, a date, a truth value or an error.
_NOT_TEXT: Final = re.compile(
    rf"[ -@\[-`{{-~¥€£−]|({_MONTHS})[a-z]*[ ./-]*\d|(true|false)$", re.IGNORECASE
)


def export_standings(snapshot: Snapshot) -> str:
    numbers = range(1, len(snapshot.tournament.rounds) + 1)
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    heading = ["place", "name", "kind", "status", "points", "rivals_points", "wins"]
    writer.writerow([*heading, *(f"round_{number}" for number in numbers)])
    for line in snapshot.standings:
        player = line.entrant.player
        who = escape_cell(player.name or DELETED_NAME), get_seat_kind(player), line.entrant.status
        totals = _format_points(line.units), _format_points(line.rivals_units), line.wins
        scored = line.units_by_round
        rounds = (_format_points(scored[n]) if n in scored else "" for n in numbers)
        writer.writerow([line.place, *who, *totals, *rounds])
    return BYTE_ORDER_MARK + file.getvalue()


def escape_cell(name: str) -> str:
    return f"'{name}" if _NOT_TEXT.match(name) else name


def _format_points(units: int) -> float:
    return round(units / UNITS_PER_POINT, 3)
