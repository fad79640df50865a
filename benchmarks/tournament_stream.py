"""Measures `WatchTournament`'s bytes for each result of a full tournament's last round.

The last line is JSON, with the mean bytes for each form at each table size.
"""

import asyncio
import json
from copy import deepcopy
from random import Random
from statistics import fmean

from goldtower_backend.lineup import Clock, Player, generate_id
from goldtower_engine import HouseRules
from goldtower_game.rpc.handlers.tournament_messages import encode_response
from goldtower_game.tournaments.eligibility import Eligibility
from goldtower_game.tournaments.listing import ViewedSummary
from goldtower_game.tournaments.model import (
    MAX_ENTRANTS,
    MAX_ROUNDS,
    Table,
    TableResult,
    Tournament,
    TournamentOptions,
)
from goldtower_game.tournaments.pairing import pair_round
from goldtower_game.tournaments.reader import Snapshot
from goldtower_game.tournaments.standings import compute_standings
from goldtower_game.tournaments.summary import summarize_tournament


def finish_table(tournament: Tournament, table: Table, rng: Random) -> None:
    order = rng.sample(table.player_ids, len(table.player_ids))
    places = {player_id: place for place, player_id in enumerate(order, start=1)}
    tournament.apply_table_result(table.match_id, TableResult({}, places))


def play_until_last_round(seats: int, rng: Random) -> Tournament:
    options = TournamentOptions(
        "Cup", seats, MAX_ROUNDS, Clock(30_000, 0), HouseRules(), False, True, False
    )
    tournament = Tournament("0" * len(generate_id()), Player(generate_id(), "Host"), options, 1, 0)
    for index in range(MAX_ENTRANTS):
        tournament.join(Player(f"{index:0{len(tournament.id)}}", f"Entrant {index}"))
    for _ in range(MAX_ROUNDS):
        for table in tournament.playing:
            finish_table(tournament, table, rng)
        standings = [each.to_standing() for each in compute_standings(tournament)]
        tournament.begin_round(pair_round(standings, seats), busy=[])
    return tournament


def take_snapshot(tournament: Tournament) -> Snapshot:
    copy = deepcopy(tournament)
    return Snapshot("", copy, compute_standings(copy))


async def measure_sizes(seats: int) -> dict[str, list[int]]:
    rng = Random(seats)
    tournament = play_until_last_round(seats, rng)
    sizes: dict[str, list[int]] = {"whole": [], "change": []}
    previous = take_snapshot(tournament)
    for table in rng.sample(tournament.playing, len(tournament.playing)):
        finish_table(tournament, table, rng)
        snapshot = take_snapshot(tournament)
        viewed = ViewedSummary(summarize_tournament(tournament), None, Eligibility.CLOSED, 0)
        sizes["whole"].append(len(await encode_response(viewed, snapshot)))
        sizes["change"].append(len(await encode_response(viewed, snapshot, previous)))
        previous = snapshot
    return sizes


def main() -> None:
    means = {}
    print("seats  form      mean bytes  max bytes")
    for seats in (2, 4):
        for form, sizes in asyncio.run(measure_sizes(seats)).items():
            means[f"{form}_at_{seats}_seats"] = round(fmean(sizes))
            print(f"{seats:5}  {form:8}{fmean(sizes):12.0f}{max(sizes):11}")
    print(json.dumps(means))


if __name__ == "__main__":
    main()
