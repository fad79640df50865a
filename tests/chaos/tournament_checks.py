"""Tournament invariants, checked against streamed updates and archived seats."""

from collections import Counter, defaultdict
from math import isclose


def check_rounds_paired_once(chaos_history, archive):
    seated = _group_seats_by_match(archive)
    paired = set()
    for id_, shown in chaos_history.tournaments.items():
        final = _get_final_state(shown)
        rounds, entrants = (
            _extract_rounds(final),
            sorted(each.player.id for each in final.standings),
        )
        if not (
            final.finished and id_ in archive.tournament_ids and len(rounds) == final.round_count
        ):
            yield f"{id_} played {len(rounds)} rounds, and is not finished and archived"
        if any(seen != rounds[: len(seen)] for seen in map(_extract_rounds, shown)):
            yield f"{id_} showed a round that it later replaced"
        for tables, byes in rounds:
            paired |= tables.keys()
            if sorted([*byes, *(each for table in tables.values() for each in table)]) != entrants:
                yield f"{id_} did not give each entrant one table or a bye: {tables}, {byes}"
            for match_id, player_ids in tables.items():
                if {seat.player_id for seat in seated[match_id]} != player_ids:
                    yield f"{id_} has the table {match_id}, which is not archived with its players"
    played = {seat.match_id for seat in archive.seats if seat.mode == "tournament"}
    yield from (f"{match_id} is a table of no round" for match_id in played - paired)


def check_results_counted_once(chaos_history, archive):
    seated = _group_seats_by_match(archive)
    for id_, shown in chaos_history.tournaments.items():
        final, earned = _get_final_state(shown), Counter()
        for tables, byes in _extract_rounds(final):
            earned.update(byes)
            for seats in (seated[match_id] for match_id in tables):
                for player_seat, rival in ((a, b) for a in seats for b in seats if a is not b):
                    beaten = (player_seat.place < rival.place) + (
                        player_seat.place == rival.place
                    ) / 2
                    earned[player_seat.player_id] += beaten / (len(seats) - 1)
        for line in final.standings:
            if not isclose(line.points, expected := earned[line.player.id]):
                yield f"{id_} gave {line.player.id} {line.points} points, and not {expected}"


def _get_final_state(shown):
    return max(shown, key=lambda each: (each.finished, each.round))


def _extract_rounds(tournament):
    """Return, for each round, the player ids by match id, and the ids with a bye."""
    ids = [each.player.id for each in tournament.standings]
    return [
        (
            {table.match_id: {ids[seat.standing] for seat in table.seats} for table in each.tables},
            [ids[index] for index in each.byes],
        )
        for each in tournament.rounds
    ]


def _group_seats_by_match(archive):
    seated = defaultdict(list)
    for seat in archive.seats:
        seated[seat.match_id].append(seat)
    return seated
