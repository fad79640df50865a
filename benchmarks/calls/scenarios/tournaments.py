"""TournamentService."""

from benchmarks.calls.scenarios.registry import Call, register_query, register_scenario
from benchmarks.calls.seeding import (
    PAGE_SIZE,
    Seed,
    add_tournament,
)
from benchmarks.calls.site import Site, get_player
from goldtower.v1 import tournaments_pb2 as pb
from goldtower.v1.matches_pb2 import Page
from goldtower_backend.lineup import generate_id
from goldtower_game.tournaments.model import MAX_ROUNDS

register_query(
    "GetTournament", lambda seed: pb.GetTournamentRequest(tournament_id=seed.current_tournament_id)
)
register_query(
    "GetTournament",
    lambda seed: pb.GetTournamentRequest(tournament_id=seed.finished_tournament_id),
    "finished",
)
register_query(
    "WatchTournament",
    lambda seed: pb.WatchTournamentRequest(tournament_id=seed.current_tournament_id),
)
register_query(
    "ExportTournament",
    lambda seed: pb.ExportTournamentRequest(tournament_id=seed.finished_tournament_id),
)
register_query("ListTournaments", lambda seed: pb.ListTournamentsRequest())
register_query(
    "ListTournaments",
    lambda seed: pb.ListTournamentsRequest(finished=True, page=Page(size=PAGE_SIZE)),
    "finished",
)


@register_scenario("CreateTournament")
async def prepare_create_tournament(site: Site, seed: Seed) -> Call:
    return Call(
        await site.connect_account(),
        pb.CreateTournamentRequest(request_id=generate_id(), name="Cup"),
    )


@register_scenario("JoinTournament")
async def prepare_join_tournament(site: Site, seed: Seed) -> Call:
    request = pb.JoinTournamentRequest(tournament_id=await add_tournament(site, MAX_ROUNDS - 1))
    return Call(await site.connect_guest(), request)


@register_scenario("LeaveTournament")
async def prepare_leave_tournament(site: Site, seed: Seed) -> Call:
    client = await site.connect_guest()
    tournament_id = await add_tournament(site, MAX_ROUNDS - 1, entrant=get_player(client))
    return Call(client, pb.LeaveTournamentRequest(tournament_id=tournament_id))


@register_scenario("StartTournament")
async def prepare_start_tournament(site: Site, seed: Seed) -> Call:
    client = await site.connect_account()
    tournament_id = await add_tournament(site, 0, organiser=get_player(client))
    return Call(client, pb.StartTournamentRequest(tournament_id=tournament_id))


@register_scenario("CancelTournament")
async def prepare_cancel_tournament(site: Site, seed: Seed) -> Call:
    client = await site.connect_account()
    tournament_id = await add_tournament(site, MAX_ROUNDS - 1, organiser=get_player(client))
    return Call(client, pb.CancelTournamentRequest(tournament_id=tournament_id))
