"""Computes the proto's `TournamentChange` between two versions of the standings and rounds."""

from collections.abc import Iterator, Sequence

from goldtower.v1 import tournaments_pb2 as pb
from goldtower_game.rpc.handlers.tournament_details import (
    encode_round,
    encode_standing,
    encode_table,
    index_standings,
)
from goldtower_game.tournaments.model import Round
from goldtower_game.tournaments.reader import Snapshot


def compute_change(old: Snapshot, new: Snapshot) -> pb.TournamentChange | None:
    """Return the change without its `summary`, or None if `new` does not follow from `old`."""
    old_rounds, new_rounds = old.tournament.rounds, new.tournament.rounds
    old_indexes, indexes = index_standings(old), index_standings(new)
    dropped = [index for player_id, index in old_indexes.items() if player_id not in indexes]
    if (  # These happen only if Redis has lost writes.
        _list_pairings(old_rounds) != _list_pairings(new_rounds[: len(old_rounds)])
        or (dropped and old_rounds)
    ):
        return None
    change = pb.TournamentChange(
        standings=_compute_standing_changes(old, new),
        dropped_standings=dropped,
        new_rounds=[encode_round(each, indexes) for each in new_rounds[len(old_rounds) :]],
    )
    for round_index, (before, after) in enumerate(zip(old_rounds, new_rounds, strict=False)):
        for index, table in enumerate(after.tables):
            if table != before.tables[index]:
                encoded = encode_table(table, indexes)
                change.tables.add(round_index=round_index, index=index, table=encoded)
    return change


def _list_pairings(rounds: Sequence[Round]) -> list[object]:
    return [([table.match_id for table in each.tables], each.byes, each.busy) for each in rounds]


def _compute_standing_changes(old: Snapshot, new: Snapshot) -> Iterator[pb.StandingChange]:
    """Yield the rows that a client cannot derive. Unchanged rows never swap with one another."""
    old_indexes = index_standings(old)
    for index, row in enumerate(new.standings):
        old_index = old_indexes.get(row.entrant.player.id)
        if old_index is None:
            yield pb.StandingChange(index=index, standing=encode_standing(row))
            continue
        old_row = old.standings[old_index]
        was_tied, is_tied = old_row.place <= old_index, row.place <= index
        if (row.entrant, row.scores, is_tied) != (old_row.entrant, old_row.scores, was_tied):
            standing = encode_standing(row)
            if row.entrant.player == old_row.entrant.player:
                standing.ClearField("player")
            yield pb.StandingChange(index=index, previous_index=old_index, standing=standing)
