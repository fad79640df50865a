"""Folds the changes of a `WatchTournament` stream into a whole tournament."""

from goldtower.v1 import tournaments_pb2 as pb


def apply_tournament_change(previous: pb.Tournament, change: pb.TournamentChange) -> pb.Tournament:
    """Return the tournament that follows `previous`. Neither argument is modified."""
    tournament = pb.Tournament()
    tournament.CopyFrom(change.summary)
    new_indexes = _add_standings(tournament, previous, change)
    tournament.rounds.extend(previous.rounds)
    for round_ in tournament.rounds:
        round_.byes[:] = [new_indexes[each] for each in round_.byes]
        round_.busy[:] = [new_indexes[each] for each in round_.busy]
        for table in round_.tables:
            for seat in table.seats:
                seat.standing = new_indexes[seat.standing]
    for each in change.tables:
        tournament.rounds[each.round_index].tables[each.index].CopyFrom(each.table)
    tournament.rounds.extend(change.new_rounds)
    return tournament


def _add_standings(
    tournament: pb.Tournament, previous: pb.Tournament, change: pb.TournamentChange
) -> dict[int, int]:
    """Fill `tournament.standings`, and return each row's new index by its previous one."""
    changed = {each.index: each for each in change.standings}
    new_indexes = {
        each.previous_index: each.index
        for each in change.standings
        if each.HasField("previous_index")
    }
    replaced = {*new_indexes, *change.dropped_standings}
    unchanged = (index for index in range(len(previous.standings)) if index not in replaced)
    for index in range(tournament.entrant_count):
        row = tournament.standings.add()
        if each := changed.get(index):
            row.CopyFrom(each.standing)
            if not row.HasField("player"):
                row.player.CopyFrom(previous.standings[each.previous_index].player)
        else:
            previous_index = next(unchanged)
            new_indexes[previous_index] = index
            row.CopyFrom(previous.standings[previous_index])
            is_tied = row.place <= previous_index
            row.place = tournament.standings[index - 1].place if is_tied else index + 1
    return new_indexes
