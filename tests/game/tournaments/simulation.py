"""Seeded random tournaments, with late entries, withdrawals, bans, draws and aborted tables."""

from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from random import Random

from goldtower.v1 import tournaments_pb2 as pb
from goldtower_backend.lineup import Player
from goldtower_game.rpc.handlers.tournament_messages import encode_response
from goldtower_game.tournaments.eligibility import Eligibility
from goldtower_game.tournaments.listing import ViewedSummary
from goldtower_game.tournaments.model import Quit, Status, TableResult
from goldtower_game.tournaments.pairing import pair_round
from goldtower_game.tournaments.reader import Snapshot
from goldtower_game.tournaments.standings import compute_standings
from goldtower_game.tournaments.summary import summarize_tournament
from tests.game.tournaments.test_model import build_tournament


def simulate_tournament(seed, seats):
    """Yield one tournament after each of its changes, until it is finished."""
    rng = Random(seed)
    tournament = build_tournament(map(str, range(rng.randint(3, 9))), rounds=rng.randint(1, 5))
    while not tournament.finished:
        if rng.random() < 0.25 and tournament.has_rounds_left:
            _change_entrant(tournament, rng)
        elif tournament.playing:
            table = rng.choice(tournament.playing)
            tournament.apply_table_result(table.match_id, _draw_result(table.player_ids, rng))
        else:
            busy = [each.id for each in tournament.active if rng.random() < 0.05]
            free = {each.id for each in tournament.active}.difference(busy)
            rows = [
                each for each in compute_standings(tournament) if each.entrant.player.id in free
            ]
            tournament.begin_round(pair_round([each.to_standing() for each in rows], seats), busy)
        tournament.advance(break_ms=0)
        yield tournament


async def simulate_stream(seed, seats):
    """Return each (previous whole tournament, change, next whole tournament) of a stream."""
    rng = Random(seed)
    snapshots = [
        take_snapshot(each) for each in simulate_tournament(seed, seats) if rng.random() < 0.7
    ]
    wholes = [(await build_response(each)).tournament for each in snapshots]
    return [
        (previous, (await build_response(new, old)).change, expected)
        for (old, new), (previous, expected) in zip(
            pairwise(snapshots), pairwise(wholes), strict=True
        )
    ]


def take_snapshot(tournament):
    copy = deepcopy(tournament)
    return Snapshot("", copy, compute_standings(copy))


async def build_response(snapshot, previous=None):
    viewed = ViewedSummary(summarize_tournament(snapshot.tournament), None, Eligibility.ALLOWED, 0)
    return pb.WatchTournamentResponse.FromString(await encode_response(viewed, snapshot, previous))


def _change_entrant(tournament, rng):
    entrant = tournament.entrants.get(player_id := str(rng.randrange(12)))
    if entrant is None:
        tournament.join(Player(player_id, f"Late {player_id}"))
    elif rng.random() < 0.3:
        entrant.player = replace(entrant.player, name=rng.choice(["", "Renamed"]))
    else:
        tournament.remove_entrant(player_id, rng.choice([Status.WITHDRAWN, Status.DISQUALIFIED]))


def _draw_result(player_ids, rng):
    if rng.random() < 0.1:
        return TableResult({}, {})
    if rng.random() < 0.1:
        return TableResult({rng.choice(player_ids): Quit.NO_SHOW}, None)
    scores = {each: rng.randrange(10) for each in player_ids}
    places = {
        id_: 1 + sum(each > score for each in scores.values()) for id_, score in scores.items()
    }
    return TableResult({}, places)
