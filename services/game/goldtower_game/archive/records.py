"""Builds a finished match's record and summary for the archive."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from goldtower.v1 import matches_pb2 as pb
from goldtower_backend.matches import StoredStep
from goldtower_engine import Record
from goldtower_engine.formats.snapshot import write_result
from goldtower_game.matches.match import Match, Seat
from goldtower_game.matches.steps import list_dropped_seats
from goldtower_game.ratings.rules import MIN_RATED_TURNS
from goldtower_game.sql.archive import SeatSummary, Summary


def build_record(match: Match, steps: Sequence[StoredStep]) -> Record:
    """Return the record of a whole log. It omits names, so that deletion need not rewrite it."""
    result = match.game.result
    assert result is not None
    opening, *lines = (step.record for step in steps if step.record)
    extras: dict[str, object] = {
        "match_id": match.id,
        "players": [{"id": seat.lot} for seat in match.seats],
        "seed": match.chance.seed.hex(),
        "seed_hash": match.chance.seed_hash,
        "result": write_result(result),
    }
    if dropped := list_dropped_seats(steps):
        extras["dropped"] = dropped
    return Record(match.game.rules, json.loads(opening), tuple(lines), extras)


def add_player_names(record: Record, seats: Sequence[Seat | SeatSummary]) -> Record:
    pairs = zip(record.extras["players"], seats, strict=True)
    players = [{**player, "name": seat.name, "kind": seat.kind} for player, seat in pairs]
    return replace(record, extras={**record.extras, "players": players})


def build_summary(match: Match, steps: Sequence[StoredStep]) -> Summary:
    result = match.game.result
    quitters = _find_early_quitters(steps)
    assert result is not None
    seats = tuple(
        SeatSummary(
            seat=index,
            player_id=seat.player.id if seat.player else None,
            name=seat.name,
            place=result.places[index],
            score=result.scores[index],
            resigned=index in match.game.resigned,
            kind=seat.kind,
            quit_early=index in quitters,
            level=None if seat.player else seat.bot,
        )
        for index, seat in enumerate(match.seats)
    )
    return Summary(
        match.id, match.mode, result.ending, match.ended_at, seats, match.listed, match.rated
    )


def _find_early_quitters(steps: Sequence[StoredStep]) -> set[int]:
    """Return the seats that resigned before starting `MIN_RATED_TURNS` turns."""
    turns: Counter[int] = Counter()
    quitters = set()
    for step in (pb.Step.FromString(each.public) for each in steps):
        resigns = step.cause in (pb.CAUSE_RESIGNATION, pb.CAUSE_ABSENCE)
        if resigns and turns[step.seat] < MIN_RATED_TURNS:
            quitters.add(step.seat)
        turns.update(
            each.turn_started.seat for each in step.events if each.HasField("turn_started")
        )
        if turns[0] > MIN_RATED_TURNS:
            break
    return quitters
