"""Listed, invited and rated rooms, and the lobby that shows them."""

import asyncio
import time
from contextlib import AsyncExitStack, aclosing

import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.lobby_pb2 import WatchLobbyRequest
from goldtower.v1.notices_pb2 import WatchInboxRequest
from goldtower_engine import HouseRules
from goldtower_sdk import Client, ServiceError
from tests.support import raw
from tests.support.correspondence import (
    DECLINED,
    INVITED,
    create_accounts,
    read_open_notice_kinds,
    wait_for_notice,
    wait_for_notice_kinds,
)
from tests.support.players import order_by_seat, play_to_turn
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


def get_player_name(client):
    return client.session.player.name


async def find_listed_room(client, code):
    return next((room for room in await client.open_rooms() if room.code == code), None)


@pytest.mark.parametrize("clock", [{"turn_seconds": 900}, {"turn_days": 2}])
async def test_listed_room_starts_a_public_match_when_full(sql_deployment, connect, clock):
    host, joiner, stranger = await create_accounts(sql_deployment, connect, 3)
    joiner = await connect(sql_deployment.games[1].address, joiner.session)
    code = (await host.create_room(2, HouseRules(goal_money=3000), listed=True, **clock)).code
    room = await find_listed_room(joiner, code)
    assert (room.host_id, room.free_seats, room.rules.goal_money) == (
        host.session.player.id,
        1,
        3000,
    )
    assert (room.ratings[room.host_id].value, room.ratings[room.host_id].provisional) == (
        1500,
        True,
    )

    match_id = (await joiner.join_room(code)).match_id
    assert match_id in [each.match_id for each in await host.my_matches()]
    assert await find_listed_room(stranger, code) is None
    view = await stranger.view(match_id, spectate=True)
    assert (view.mode, view.rated, view.room_code) == (pb.MODE_ROOM, False, "")
    assert (await host.view(match_id)).room_code == code
    assert match_id in [each.match_id for each in (await stranger.public_matches(100)).matches]

    await host.resign(match_id)
    assert not (await stranger.summary(match_id)).seats[0].HasField("rating")
    (shown,) = (await stranger.history(player_id=host.session.player.id)).matches
    assert shown.match_id == match_id
    assert await stranger.record(match_id)


async def test_rated_room_updates_ratings_with_ranked_limits(sql_deployment, connect):
    host, rival = await create_accounts(sql_deployment, connect)
    code, changes = (
        (await host.create_room(2, rated=True, invite=[get_player_name(rival)])).code,
        [],
    )
    match_id = (await rival.join_room(code)).match_id
    for turn in (3, 0):
        assert (await host.view(match_id)).rated
        await play_to_turn(match_id, await order_by_seat(match_id, [host, rival]), turn)
        await rival.resign(match_id)
        summary = await host.summary(match_id)
        assert (summary.mode, summary.rated) == (pb.MODE_ROOM, True)
        changes += [seat.rating_change for seat in summary.seats if seat.place == 1]
        await host.rematch(code)
        match_id = (await rival.rematch(code)).match_id
    assert (changes[0] > 0, changes[1]) == (True, 0)
    assert (await host.profile()).rating.value == 1500 + changes[0]
    assert len((await host.history(rated_only=True)).matches) == 2

    record = (await host.profile(name=get_player_name(rival))).head_to_head
    assert (record.wins, record.losses, record.draws) == (2, 0, 0)
    assert [each.player for each in await rival.recent_opponents()] == [host.session.player]
    await rival.block(name=get_player_name(host))
    assert await rival.recent_opponents() == []


async def test_rated_room_requires_accounts_standard_rules_and_no_hints(shared_deployment, connect):
    (host,), guest = (
        await create_accounts(shared_deployment, connect, 1),
        await connect(shared_deployment.address),
    )
    code = (await host.create_room(3, rated=True)).code
    for bad in (
        host.create_room(2, rated=True, hints=True),
        host.create_room(2, HouseRules(goal_money=3000), rated=True),
        host.set_bots(code, ["easy"]),
    ):
        async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST", "rated room"):
            await bad
    for bad in (guest.join_room(code), guest.create_room(2, rated=True)):
        async with assert_rpc_error("PERMISSION_DENIED", "ACCOUNTS_ONLY"):
            await bad


async def test_invitation_reserves_a_seat_until_declined(shared_deployment, connect):
    host, invited, stranger = await create_accounts(shared_deployment, connect, 3)
    room = await host.create_room(2, invite=[get_player_name(invited).upper()])
    assert (list(room.invited), room.free_seats) == ([invited.session.player], 0)
    invitation = await wait_for_notice(invited, INVITED, "")
    assert (invitation.room_code, invitation.rivals[0].player) == (room.code, host.session.player)
    for taking in (stranger.join_room(room.code), host.set_bots(room.code, ["easy"])):
        async with assert_rpc_error("FAILED_PRECONDITION", "ROOM_FULL"):
            await taking

    await invited.leave_room(room.code)
    assert (await read_open_notice_kinds(invited), await read_open_notice_kinds(host)) == (
        [],
        [DECLINED],
    )
    await host.invite(room.code, [get_player_name(stranger)])
    assert (await stranger.join_room(room.code)).match_id == await host.live_match()
    assert INVITED not in await read_open_notice_kinds(stranger)


async def withdraw_invitation(deployment, host, invited, code):
    await host.withdraw_invitation(code, invited.session.player.id)


async def expire_invitation(deployment, host, invited, code):
    with deployment.edit_room(code) as room:
        room["participants"][invited.session.player.id]["expires"] = 1
    await host.room(code)
    await wait_until(lambda: deployment.read_room_due_seconds(code) > 60)


@pytest.mark.parametrize("end", [withdraw_invitation, expire_invitation])
async def test_ended_invitation_cannot_be_accepted(shared_deployment, connect, end):
    host, invited = await create_accounts(shared_deployment, connect)
    code = (await host.create_room(2, invite=get_player_name(invited), turn_days=1)).code
    await end(shared_deployment, host, invited, code)
    assert await read_open_notice_kinds(invited) == []
    async with assert_rpc_error("FAILED_PRECONDITION", "INVITATION_ENDED"):
        await invited.join_room(code)


async def test_invitation_ends_with_its_room(shared_deployment, connect):
    host, invited = await create_accounts(shared_deployment, connect)
    await host.leave_room((await host.create_room(2, invite=get_player_name(invited))).code)
    assert await read_open_notice_kinds(invited) == []
    code = (await host.create_room(2, invite=get_player_name(invited))).code
    await host.start_bot_match()
    async with assert_rpc_error("NOT_FOUND", "ROOM_NOT_FOUND", "has closed"):
        await invited.join_room(code)
    await wait_for_notice_kinds(invited, [])


async def test_concurrent_withdraw_and_accept_give_one_match_or_none(shared_deployment, connect):
    host, invited = await create_accounts(shared_deployment, connect)
    invited = await connect(shared_deployment.games[1].address, invited.session)
    for lag in range(12):
        code = (await host.create_room(2, invite=get_player_name(invited))).code
        joining = asyncio.create_task(invited.join_room(code))
        for _ in range(lag % 4):
            await host.live_match()
        match_id = (await host.withdraw_invitation(code, invited.session.player.id)).match_id
        (joined,) = await asyncio.gather(joining, return_exceptions=True)
        assert await host.live_match() == await invited.live_match() == (match_id or None)
        if match_id:
            assert joined.match_id == match_id
            await host.resign(match_id)
        else:
            assert joined.reason == "INVITATION_ENDED"


async def test_invitations_and_listings_are_limited(shared_deployment, connect):
    host, invited = await create_accounts(shared_deployment, connect)
    for names, reason in (
        (["nobody at all"], "PLAYER_NOT_FOUND"),
        ([get_player_name(host)], "BAD_REQUEST"),
    ):
        with pytest.raises(ServiceError) as caught:
            await host.create_room(2, invite=names)
        assert caught.value.reason == reason
    for _ in range(30):
        await host.create_room(2, invite=get_player_name(invited))
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "30 an hour"):
        await host.create_room(2, invite=get_player_name(invited))

    codes = [(await invited.create_room(2, turn_days=1, listed=True)).code for _ in range(3)]
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "3 for each host"):
        await invited.create_room(2, turn_days=1, listed=True)
    for code in codes:
        await invited.leave_room(code)


async def test_invitation_by_an_account_is_pushed(notifying_deployment, connect):
    host, invited = await create_accounts(notifying_deployment, connect)
    await (browser := notifying_deployment.push.create_subscriber()).subscribe(invited)
    code = (await host.create_room(2, invite=get_player_name(invited))).code
    (message,) = await wait_until(lambda: browser.messages)
    assert (message["path"], get_player_name(host) in message["body"]) == (f"#/room/{code}", True)


async def test_anonymous_visitor_receives_lobby_updates(isolated_deployment, connect):
    games = await asyncio.gather(
        isolated_deployment.start_game_in_process(), isolated_deployment.start_game_in_process()
    )
    host, searcher = await connect(games[0].address), await connect(games[0].address)
    async with Client(games[1].address) as visitor, aclosing(visitor.watch_lobby()) as lobbies:
        assert len((await anext(lobbies)).queues) == 6
        code = (await host.create_room(3, listed=True)).code
        searching = asyncio.create_task(searcher.find_match(4))
        lobby = await wait_for_item(
            lobbies, lambda each: each.online == 2 and any(q.waiting for q in each.queues)
        )
        assert [room.code for room in lobby.rooms] == [code]
        waiting = [(each.mode, each.seats, each.waiting) for each in lobby.queues if each.waiting]
        assert waiting == [(pb.MODE_CASUAL, 4, 1)]

        searching.cancel()
        await host.leave_room(code)
        await wait_for_item(lobbies, lambda each: not each.rooms and each.online == 1)


@pytest.mark.one_redis
async def test_redis_reads_do_not_grow_with_lobby_streams(isolated_deployment, connect):
    """Simulate 300 home pages of two streams each, and count reads over one heartbeat."""
    game = await isolated_deployment.start_game_in_process(streams_per_player=1000)
    client = await connect(game.address)
    await client.create_room(2, listed=True)
    async with AsyncExitStack() as stack:
        streams = [
            await stack.enter_async_context(aclosing(raw.open_stream(client, request)))
            for _ in range(300)
            for request in (WatchInboxRequest(), WatchLobbyRequest())
        ]
        await asyncio.gather(*map(anext, streams))
        before, started = isolated_deployment.count_inbox_and_lobby_reads(), time.monotonic()
        await asyncio.gather(*map(anext, streams))
        reads, seconds = (
            isolated_deployment.count_inbox_and_lobby_reads() - before,
            time.monotonic() - started,
        )
    assert reads <= 20 + 6 * (seconds + 1)  # Whatever the number of pages.
