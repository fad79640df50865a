"""LobbyService, MatchmakingService and RoomService."""

import asyncio

from benchmarks.calls.scenarios.registry import Call, register_query, register_scenario
from benchmarks.calls.seeding import (
    Seed,
)
from benchmarks.calls.site import Site, get_player
from goldtower.v1 import lobby_pb2, matches_pb2, matchmaking_pb2
from goldtower.v1 import rooms_pb2 as pb
from goldtower_backend.background import run_in_background
from goldtower_backend.lineup import generate_id
from goldtower_sdk import Client

register_query("GetLobby", lambda seed: lobby_pb2.GetLobbyRequest())
register_query("WatchLobby", lambda seed: lobby_pb2.WatchLobbyRequest())


async def open_room(site: Site) -> tuple[Client, Client, str]:
    """Seat two of a room's four players, and return the host, the member and the code."""
    host, member = await site.connect_account(), await site.connect_account()
    code = (await host.create_room()).code
    await member.join_room(code)
    return host, member, code


@register_scenario("FindMatch")
async def prepare_find_match(site: Site, seed: Seed) -> Call:
    request = matchmaking_pb2.FindMatchRequest(
        request_id=generate_id(), seats=2, mode=matches_pb2.MODE_CASUAL
    )
    return Call(await site.connect_guest(), request)


@register_scenario("CancelSearch")
async def prepare_cancel_search(site: Site, seed: Seed) -> Call:
    client, is_queued, request_id = await site.connect_guest(), asyncio.Event(), generate_id()
    async with run_in_background(
        client.find_match(on_progress=lambda _: is_queued.set(), request_id=request_id)
    ):
        await is_queued.wait()
    return Call(client, matchmaking_pb2.CancelSearchRequest(request_id=request_id))


@register_scenario("AnswerOffer")
async def prepare_answer_offer(site: Site, seed: Seed) -> Call:
    host, member = await site.connect_guest(), await site.connect_guest()
    await host.start_bot_match()
    room = await member.join_room(
        (await host.create_room(2, listed=True, ask_first=True)).code, ask_first=True
    )
    return Call(host, matchmaking_pb2.AnswerOfferRequest(offer_id=room.offer.id, accept=True))


@register_scenario("CreateRoom")
async def prepare_create_room(site: Site, seed: Seed) -> Call:
    return Call(
        await site.connect_guest(), pb.CreateRoomRequest(request_id=generate_id(), listed=True)
    )


@register_scenario("JoinRoom")
async def prepare_join_room(site: Site, seed: Seed) -> Call:
    *_, code = await open_room(site)
    return Call(await site.connect_guest(), pb.JoinRoomRequest(code=code))


@register_scenario("GetRoom")
async def prepare_get_room(site: Site, seed: Seed) -> Call:
    host, _, code = await open_room(site)
    return Call(host, pb.GetRoomRequest(code=code))


@register_scenario("WatchRoom")
async def prepare_watch_room(site: Site, seed: Seed) -> Call:
    host, _, code = await open_room(site)
    return Call(host, pb.WatchRoomRequest(code=code))


@register_scenario("SetBots")
async def prepare_set_bots(site: Site, seed: Seed) -> Call:
    host, _, code = await open_room(site)
    return Call(host, pb.SetBotsRequest(code=code, bots=[matches_pb2.BOT_LEVEL_EASY]))


@register_scenario("StartRoom")
async def prepare_start_room(site: Site, seed: Seed) -> Call:
    host, _, code = await open_room(site)
    return Call(host, pb.StartRoomRequest(code=code))


@register_scenario("LeaveRoom")
async def prepare_leave_room(site: Site, seed: Seed) -> Call:
    host, _, code = await open_room(site)
    return Call(host, pb.LeaveRoomRequest(code=code))


@register_scenario("Rematch")
async def prepare_rematch(site: Site, seed: Seed) -> Call:
    host, member, code = await open_room(site)
    await member.resign(await host.start_room(code))
    return Call(host, pb.RematchRequest(code=code))


@register_scenario("Invite")
async def prepare_invite(site: Site, seed: Seed) -> Call:
    host, _, code = await open_room(site)
    return Call(host, pb.InviteRequest(code=code, names=[each.name for each in seed.accounts[:2]]))


@register_scenario("WithdrawInvitation")
async def prepare_withdraw_invitation(site: Site, seed: Seed) -> Call:
    host, _, code = await open_room(site)
    await host.invite(code, [seed.accounts[0].name])
    return Call(host, pb.WithdrawInvitationRequest(code=code, player_id=seed.accounts[0].id))


@register_scenario("RemoveMember")
async def prepare_remove_member(site: Site, seed: Seed) -> Call:
    host, member, code = await open_room(site)
    return Call(host, pb.RemoveMemberRequest(code=code, player_id=get_player(member).id))


@register_scenario("SetListed")
async def prepare_set_listed(site: Site, seed: Seed) -> Call:
    host, _, code = await open_room(site)
    return Call(host, pb.SetListedRequest(code=code, listed=True))
