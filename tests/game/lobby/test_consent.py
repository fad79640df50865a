"""No match starts against a player's will. The offer and presence times are the shipped ones."""

import asyncio
from contextlib import aclosing

import pytest

from goldtower.v1 import rooms_pb2 as pb
from goldtower_backend.lineup import BotLevel, Lineup, Mode
from goldtower_backend.lobby import LobbyStore, Queue
from tests.game.lobby.test_queues import start_search
from tests.support import raw
from tests.support.correspondence import (
    DECLINED,
    INVITED,
    REMATCH,
    create_accounts,
    read_open_notice_kinds,
    wait_for_notice_kinds,
)
from tests.support.lobby_clock import LobbyClock
from tests.support.players import PASSWORD, ban_player, create_account_client, create_bot_client
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until

pytestmark = pytest.mark.one_redis
OFFER_SECONDS, PRESENCE_SECONDS = 20, 60


@pytest.fixture
async def clock(isolated_deployment, monkeypatch):
    clock = LobbyClock(isolated_deployment, monkeypatch)
    game = await isolated_deployment.start_game_in_process(room_lease_seconds=PRESENCE_SECONDS)
    isolated_deployment.games, isolated_deployment.address = [game], game.address
    return clock


@pytest.fixture
async def players(isolated_deployment, connect, clock):
    return await create_accounts(isolated_deployment, connect, 3)


def get_id(client):
    return client.session.player.id


def get_name(client):
    return client.session.player.name


async def wait_for_room(client, code, condition):
    async def read_if_ready():
        return (room := await client.room(code)) and condition(room) and room

    return await wait_until(read_if_ready)


async def test_retry_of_a_start_does_not_leave_out_a_member_who_missed_it(clock, players):
    host, member, _ = players
    code = (await host.create_room(3)).code
    await member.join_room(code, ask_first=True)
    await host.set_bots(code, ["easy"])
    request = pb.StartRoomRequest(code=code, request_id="once")
    starting = asyncio.create_task(raw.call_rpc(host, request))
    await wait_for_room(member, code, lambda room: room.offer.needs_answer)
    clock.advance(OFFER_SECONDS)
    for call in (starting, raw.call_rpc(host, request)):
        async with assert_rpc_error("FAILED_PRECONDITION", "TOO_FEW_PLAYERS"):
            await call
    room = await host.room(code)
    assert (room.state, len(room.members)) == (pb.ROOM_STATE_OPEN, 2)
    assert room.absent_ids == [get_id(member)]

    clock.advance(PRESENCE_SECONDS)
    async with assert_rpc_error("FAILED_PRECONDITION", "SEAT_HELD", get_name(member)):
        await raw.call_rpc(host, pb.StartRoomRequest(code=code))
    assert await host.live_match() is None
    assert len((await host.view(await host.start_room(code, [get_id(host)]))).seats) == 2


async def test_start_fails_if_the_members_are_not_those_that_it_names(players):
    host, friend, stranger = players
    code = (await host.create_room()).code
    await friend.join_room(code)
    await host.set_bots(code, ["easy"])
    for change in (stranger.join_room, stranger.leave_room, friend.leave_room):
        await change(code)
        if change != stranger.leave_room:
            async with assert_rpc_error("FAILED_PRECONDITION", "ROOM_CHANGED"):
                await host.start_room(code, [get_id(host), get_id(friend)])


async def test_start_counts_a_repeated_player_id_once(players):
    host = players[0]
    code = (await host.create_room()).code
    async with assert_rpc_error("FAILED_PRECONDITION", "TOO_FEW_PLAYERS"):
        await host.start_room(code, [get_id(host)] * 2)


async def test_rematch_awaits_a_player_who_resigned_early(clock, players):
    host, quitter, rival = players
    code = (await host.create_room(3)).code
    for each in (quitter, rival):
        await each.join_room(code)
    await quitter.resign(match_id := await host.start_room(code))
    clock.advance(PRESENCE_SECONDS + 1)
    await rival.resign(match_id)
    await host.rematch(code)
    room = await rival.rematch(code)
    assert (room.state, room.awaited) == (pb.ROOM_STATE_AWAITING_REMATCH, [quitter.session.player])
    assert REMATCH in await read_open_notice_kinds(quitter)
    async with assert_rpc_error("FAILED_PRECONDITION", "SEAT_HELD", get_name(quitter)):
        await host.start_room(code)
    async with assert_rpc_error("FAILED_PRECONDITION", "ROOM_FULL"):
        await host.set_bots(code, ["easy"])
    assert len((await host.view((await quitter.rematch(code)).match_id)).seats) == 3


@pytest.mark.parametrize("is_listed", [False, True])
async def test_host_who_misses_the_offer_keeps_the_seat_and_is_asked_again(
    clock, players, is_listed
):
    host, friend, _ = players
    invited = [] if is_listed else [get_name(friend)]
    code = (await host.create_room(2, invite=invited, listed=is_listed, ask_first=True)).code
    missed = (await friend.join_room(code)).offer
    clock.advance(OFFER_SECONDS)
    room = await wait_for_room(friend, code, lambda room: room.state == pb.ROOM_STATE_OPEN)
    assert (room.host_id, room.absent_ids) == (get_id(host), [get_id(host)])
    async with assert_rpc_error("ABORTED", "OFFER_MISSED"):
        await host.answer_offer(missed.id)

    async with aclosing(friend.watch_room(code)) as seen_by_friend:
        for _ in range(2):
            await wait_for_room(friend, code, lambda room: not room.offer.id)
            clock.advance(PRESENCE_SECONDS // 2 + 1)
        await anext(seen_by_friend)
        offer = (await wait_for_room(host, code, lambda room: room.offer.needs_answer)).offer
        match_id = await host.answer_offer(offer.id)
        assert (
            await wait_for_item(seen_by_friend, lambda room: room.match_id)
        ).match_id == match_id


async def test_rematch_of_a_private_match_does_not_start_as_a_public_one(players):
    host, friend, _ = players
    code = (await host.create_room(3)).code
    await friend.join_room(code)
    await friend.resign(await host.start_room(code))
    await host.rematch(code)
    await host.set_listed(code, True)
    assert not (await friend.rematch(code)).match_id


async def test_block_ends_an_invitation_and_prevents_another(players):
    host, invited, _ = players
    code = (await host.create_room(2, invite=get_name(invited))).code
    await host.block(name=get_name(invited))
    assert (await host.room(code)).invited == []
    assert await read_open_notice_kinds(invited) == []
    for call in (
        host.invite(code, [get_name(invited)]),
        host.create_room(invite=get_name(invited)),
    ):
        async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST", "unblock"):
            await call


@pytest.mark.parametrize("end", ["invite", "leave"])
async def test_refusal_notice_closes_with_its_subject(players, end):
    host, invited, _ = players
    code = (await host.create_room(2, invite=get_name(invited))).code
    await invited.leave_room(code)
    assert await read_open_notice_kinds(host) == [DECLINED]
    await (host.invite(code, [get_name(invited)]) if end == "invite" else host.leave_room(code))
    assert await read_open_notice_kinds(host) == []


async def test_challenges_close_when_their_senders_are_deleted_or_banned(
    isolated_deployment, connect, players
):
    challenged, banned, _ = players
    deleted = await create_account_client(connect, isolated_deployment)
    for each in (deleted, banned):
        await each.create_room(2, invite=get_name(challenged), turn_days=1)
    assert await read_open_notice_kinds(challenged) == [INVITED] * 2
    await deleted.delete_account(PASSWORD)
    await ban_player(isolated_deployment, banned)
    await wait_for_notice_kinds(challenged, [])


async def test_cancel_returns_a_dealt_match_to_a_bot_account(isolated_deployment, connect, clock):
    bot = await create_bot_client(connect, isolated_deployment)
    stream = await start_search(bot, mode="MODE_LADDER", request_id="mine")
    async with isolated_deployment.create_store() as store:
        lobby = LobbyStore(store)
        (ticket,), _ = await lobby.list_waiting(Queue(Mode.LADDER, 2))
        await stream.aclose()
        await wait_until(lambda: not isolated_deployment.count_tickets(mode="ladder"))
        await lobby.renew_ticket(ticket)
        assert await lobby.claim_table(
            [ticket], Lineup(Mode.LADDER, (ticket.player,), (BotLevel.EASY,))
        )
    assert (await bot.view(await bot.cancel_search(request_id="mine"))).seq == 1
