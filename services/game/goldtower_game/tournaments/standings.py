"""A tournament's standings, which follow from its rounds alone. Pure."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from itertools import permutations
from typing import Final

from goldtower_game.tournaments.model import (
    Entrant,
    Quit,
    Round,
    Status,
    Table,
    TieBreak,
    Tournament,
)
from goldtower_game.tournaments.pairing import Standing
from goldtower_game.tournaments.points import compute_points

# A table gives twelfths, and a mean over rivals divides by up to 3. Integers keep ties exact.
UNITS_PER_POINT: Final = 72
BYE_UNITS: Final = UNITS_PER_POINT
ABORTED_MATCH_UNITS: Final = UNITS_PER_POINT // 2


@dataclass
class StandingRow:
    """One entrant's line of the standings."""

    entrant: Entrant
    units_by_round: dict[int, int] = field(default_factory=dict)  # From round 1, where they scored.
    units: int = 0
    rivals_units: int = 0
    wins: int = 0
    place: int = 0
    met: Counter[str] = field(default_factory=Counter)
    byes: int = 0
    short_tables: int = 0

    @property
    def points(self) -> float:
        return self.units / UNITS_PER_POINT

    @property
    def rivals_points(self) -> float:
        return self.rivals_units / UNITS_PER_POINT

    @property
    def scores(self) -> tuple[int, int, int, int]:
        return self.units, self.byes, self.rivals_units, self.wins

    def compute_rank(self, tie_break: TieBreak) -> tuple[bool, int, int, int, int]:
        """Return the sort key of the standings. Lower is better."""
        is_last = self.entrant.status is Status.DISQUALIFIED
        byes = self.byes if tie_break is TieBreak.FEWEST_BYES else 0
        return is_last, -self.units, byes, -self.rivals_units, -self.wins

    def to_standing(self) -> Standing:
        return Standing(self.entrant.player.id, self.points, self.met, self.byes, self.short_tables)


def compute_standings(tournament: Tournament) -> list[StandingRow]:
    """Return the standings, best first. Ties are ordered by a hash of tournament and player ids."""
    lines = {player_id: StandingRow(entrant) for player_id, entrant in tournament.entrants.items()}
    for number, each in enumerate(tournament.rounds, start=1):
        _add_round(lines, number, each)
    for line in lines.values():
        line.units = sum(line.units_by_round.values())
        line.rivals_units = line.byes * line.units
    for table in (table for each in tournament.rounds for table in each.tables):
        seated = [lines[each] for each in table.player_ids] if table.places is not None else []
        total = sum(line.units for line in seated)
        for line in seated:
            line.rivals_units += (total - line.units) // (len(seated) - 1)

    def compute_lot(line: StandingRow) -> bytes:
        return hashlib.sha256(f"{tournament.id} {line.entrant.player.id}".encode()).digest()

    ordered = sorted(
        lines.values(),
        key=lambda line: (line.compute_rank(tournament.tie_break), compute_lot(line)),
    )
    places: dict[object, int] = {}
    for place, line in enumerate(ordered, start=1):
        line.place = places.setdefault(line.compute_rank(tournament.tie_break), place)
    return ordered


def score_table(table: Table) -> dict[str, int]:
    """Return the units that a table has given each of its players. Empty while it plays."""
    if not table.places:
        return {} if table.places is None else dict.fromkeys(table.player_ids, ABORTED_MATCH_UNITS)
    units = dict(zip(table.player_ids, _score_places(*table.places), strict=True))
    return units | {player_id: 0 for player_id, how in table.quits.items() if how is Quit.NO_SHOW}


@cache
def _score_places(*places: int) -> list[int]:
    return [int(each * UNITS_PER_POINT) for each in compute_points(places)]


def _add_round(lines: dict[str, StandingRow], number: int, played: Round) -> None:
    for player_id in played.byes:
        lines[player_id].units_by_round[number] = BYE_UNITS
        lines[player_id].byes += 1
    largest = max((len(table.player_ids) for table in played.tables), default=0)
    for table in played.tables:
        for player_id, rival_id in permutations(table.player_ids, 2):
            lines[player_id].met[rival_id] += 1
        for player_id in table.player_ids:
            lines[player_id].short_tables += len(table.player_ids) < largest
        for player_id, units in score_table(table).items():
            lines[player_id].units_by_round[number] = units
            lines[player_id].wins += units == UNITS_PER_POINT
