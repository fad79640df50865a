import asyncio
from contextlib import aclosing

import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1 import rooms_pb2
from goldtower.v1.rooms_pb2 import CreateRoomRequest
from goldtower_engine import HouseRules
from goldtower_sdk import ServiceError
from tests.support import raw
from tests.support.correspondence import DECLINED, REMATCH, read_open_notice_kinds, wait_for_notice
from tests.support.keyboards import to_full_width
from tests.support.players import (
    assert_complete_stream,
    play_all_to_end,
    register_client,
    start_match_for,
)
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


def list_ids(players):
    return [each.id for each in players]


async def create_filled_room(deployment, connect, count, **options):
    host, *guests = [await connect(deployment.games[n % 2].address) for n in range(count)]
    code = (await host.create_room(**options)).code
    for guest in guests:
        await guest.join_room(code)
    return code, host, *guests


async def test_room_is_joined_by_code_played_with_a_bot_and_rematched(shared_deployment, connect):
    rules = HouseRules(start_money=500, goal_money=1200)
    code, host = await create_filled_room(
        shared_deployment, connect, 1, rules=rules, turn_seconds=900, reserve_seconds=7
    )
    friend = await connect(shared_deployment.games[1].address)
    await friend.join_room(to_full_width(code.lower()))
    waiting = friend.watch_room(code)
    await anext(waiting)
    await host.set_bots(code, ["random"])
    assert (await anext(waiting)).bots == [pb.BOT_LEVEL_RANDOM]

    match_id = await host.start_room(code)
    assert (await anext(waiting)).match_id == match_id == await host.start_room(code)
    view = await friend.view(match_id)
    assert (view.mode, view.room_code, len(view.seats)) == (pb.MODE_ROOM, code, 3)
    assert (view.game.rules.goal_money, view.clock.per_decision.seconds) == (1200, 900)
    for updates in await play_all_to_end([host, friend], match_id):
        assert_complete_stream(updates)

    room = await friend.rematch(code)
    assert (room.match_id, list_ids(room.awaited)) == ("", [host.session.player.id])
    again = (await host.rematch(code)).match_id
    assert again == await friend.live_match() == (await host.rematch(code)).match_id != match_id
    assert len((await host.view(again)).seats) == 3


async def test_next_member_becomes_host_when_the_host_leaves(shared_deployment, connect):
    code, host, second, third = await create_filled_room(shared_deployment, connect, 3)
    async with assert_rpc_error("PERMISSION_DENIED", "HOST_ONLY"):
        await second.start_room(code)
    assert await host.leave_room(code) is None
    assert (await third.room()).host_id == second.session.player.id
    async with assert_rpc_error("FAILED_PRECONDITION", "NOT_IN_ROOM"):
        await host.set_bots(code, ["normal"])
    assert await second.start_room(code) == await third.leave_room(code)


async def test_concurrent_claims_for_the_last_seat_have_one_winner(shared_deployment, connect):
    code, host = await create_filled_room(shared_deployment, connect, 1, seats=2)
    rivals = [await connect(shared_deployment.games[n % 2].address) for n in range(10)]
    tries = [*(rival.join_room(code) for rival in rivals), host.set_bots(code, ["normal"])]
    outcomes = await asyncio.gather(*tries, return_exceptions=True)
    assert [each.reason for each in outcomes if isinstance(each, ServiceError)] == [
        "ROOM_FULL"
    ] * 10
    room = await host.room(code)
    assert len(room.members) + len(room.bots) == 2


async def test_absent_member_keeps_the_seat_but_is_not_dealt_in(isolated_deployment, connect):
    isolated_deployment.games = [
        await isolated_deployment.start_game_in_process(room_lease_seconds=3)
    ] * 2
    code, host, friend, third = await create_filled_room(isolated_deployment, connect, 3)
    async with aclosing(friend.watch_room(code)) as waiting:
        room = await wait_for_item(waiting, lambda room: len(room.absent_ids) == 2)
        assert (len(room.members), room.host_id) == (3, host.session.player.id)
        match_id = await host.start_room(code)
    dealt = {seat.player.id for seat in (await host.view(match_id)).seats}
    assert dealt == {host.session.player.id, friend.session.player.id}
    assert await third.my_matches() == []


async def test_listed_room_is_shown_and_starts_only_while_its_host_is_present(
    isolated_deployment, connect
):
    isolated_deployment.games = [
        await isolated_deployment.start_game_in_process(room_lease_seconds=3)
    ] * 2
    code, host = await create_filled_room(isolated_deployment, connect, 1, seats=2, listed=True)
    friend = await connect(isolated_deployment.games[0].address)

    async def is_unlisted():
        return await friend.open_rooms() == []

    await wait_until(is_unlisted)
    assert (await friend.join_room(code)).match_id == ""
    async with aclosing(friend.watch_room(code)) as waiting:
        await anext(waiting)
        assert (await host.room(code)).match_id == ""  # A query starts nothing: a sweep does.
        started = await wait_for_item(waiting, lambda room: room.match_id)
    assert started.match_id == await host.live_match()


async def test_abandoned_room_expires_and_reports_closed(isolated_deployment, connect):
    isolated_deployment.games = [
        await isolated_deployment.start_game_in_process(room_lease_seconds=3, room_seconds=6)
    ] * 2
    code, host, friend = await create_filled_room(isolated_deployment, connect, 2, listed=True)
    await wait_until(lambda: isolated_deployment.read_room_due_seconds(code) is None)
    async with assert_rpc_error("NOT_FOUND", "ROOM_NOT_FOUND", "has closed") as caught:
        await host.join_room(code)
    assert caught.value.metadata["closed"]
    async with assert_rpc_error("NOT_FOUND", "ROOM_NOT_FOUND", "no room has"):
        await host.join_room("ZZZZZZ")
    assert (await friend.my_matches(), isolated_deployment.list_keys_without_ttl()) == ([], [])


async def test_room_expires_after_its_match(shared_deployment, connect):
    code, host, friend = await create_filled_room(shared_deployment, connect, 2)
    await friend.resign(await host.start_room(code))
    await wait_until(lambda: 0 < shared_deployment.read_room_due_seconds(code) <= 600)
    assert (await host.room(code)).match_id == ""


async def test_player_is_in_one_room_or_match_at_a_time(shared_deployment, connect):
    code, host, friend = await create_filled_room(shared_deployment, connect, 2)
    waiting = friend.watch_room(code)
    await anext(waiting)
    await friend.start_bot_match()
    async with assert_rpc_error("FAILED_PRECONDITION", "NOT_IN_ROOM"):
        await wait_for_item(waiting, lambda room: False)
    for entry_call in (friend.join_room(code), friend.create_room()):
        async with assert_rpc_error("FAILED_PRECONDITION", "ALREADY_IN_MATCH"):
            await entry_call
    async with assert_rpc_error("FAILED_PRECONDITION", "TOO_FEW_PLAYERS"):
        await host.start_room(code)


async def test_room_creation_is_idempotent(shared_deployment, connect):
    client, request = await connect(shared_deployment.address), CreateRoomRequest(request_id="once")
    assert len({(await raw.call_rpc(client, request)).room.code for _ in range(2)}) == 1


@pytest.mark.parametrize(
    "options",
    [
        {"seats": 5},
        {"turn_seconds": 1},
        {"reserve_seconds": -1},
        {"rules": HouseRules(goal_money=3000)},
    ],
)
async def test_invalid_room_options_are_rejected(shared_deployment, connect, options):
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST"):
        await (await connect(shared_deployment.address)).create_room(**options)


async def test_private_match_is_unlisted_and_requires_its_code(shared_deployment, connect):
    code, host, _ = await create_filled_room(shared_deployment, connect, 2)
    match_id, stranger = await host.start_room(code), await connect(shared_deployment.address)
    against_bots = await (await connect(shared_deployment.address)).start_bot_match()

    assert match_id not in [each.match_id for each in (await stranger.public_matches()).matches]
    for private, guess in [(match_id, ""), (match_id, "塔"), (against_bots, "")]:
        async with assert_rpc_error("PERMISSION_DENIED", "PRIVATE_MATCH"):
            await stranger.view(private, spectate=True, room_code=guess)
    async with assert_rpc_error("FAILED_PRECONDITION", "ROOM_PLAYING"):
        await stranger.join_room(code)
    game = (await stranger.view((await stranger.room(code)).match_id, room_code=code.lower())).game
    assert (game.HasField("seat"), game.hand, game.legal_moves) == (False, [], [])


async def test_live_public_matches_are_listed_in_pages_until_they_end(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    tables = [
        await start_match_for(
            isolated_deployment, await connect(game.address), await connect(game.address)
        )
        for _ in range(3)
    ]
    oldest, (player, _) = tables[0]
    page = await player.public_matches(2)
    rest = await player.public_matches(2, page.next_cursor)
    assert [each.match_id for each in [*page.matches, *rest.matches]] == [
        t[0] for t in tables[::-1]
    ]
    assert (rest.next_cursor, rest.matches[0].deck_size) == ("", 60)

    await player.resign(oldest)
    assert len((await player.public_matches()).matches) == 2


async def test_rematch_does_not_await_a_member_who_declined(shared_deployment, connect):
    code, host, friend = await create_filled_room(shared_deployment, connect, 2)
    await friend.resign(await host.start_room(code))
    await friend.leave_room(code)
    await register_client(host)
    room = await host.rematch(code)
    assert (room.match_id, room.awaited, room.members) == ("", [], [host.session.player])


async def test_room_link_is_parsed_and_guest_can_rename_in_the_room(shared_deployment, connect):
    code, host = await create_filled_room(shared_deployment, connect, 1, seats=2)
    friend = await connect(shared_deployment.address)
    await friend.join_room(f" https://{'club.' * 20}example/#/room/{code.lower()}\n")
    player = await friend.rename_guest("Ｆｒｉｅｎｄ")
    assert list((await friend.join_room(code)).members) == [host.session.player, player]
    assert player.name == "Friend"


async def test_link_followed_by_a_full_stop_finds_its_room(shared_deployment, connect):
    host, friend = (
        await connect(shared_deployment.address),
        await connect(shared_deployment.address),
    )
    code = (await host.create_room()).code
    assert (await friend.join_room(f"https://tower.example/#/room/{code}.")).code == code


async def test_removed_member_cannot_rejoin_and_host_can_unlist(shared_deployment, connect):
    code, host, offender = await create_filled_room(shared_deployment, connect, 2, listed=True)
    waiting = offender.watch_room(code)
    await anext(waiting)
    async with assert_rpc_error("PERMISSION_DENIED", "HOST_ONLY"):
        await offender.remove_member(code, host.session.player.id)
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST"):
        await host.remove_member(code, f"{offender.session.player.id}:present")
    await host.remove_member(code, offender.session.player.id)
    for rejoin_call in (wait_for_item(waiting, lambda room: False), offender.join_room(code)):
        async with assert_rpc_error("PERMISSION_DENIED", "REMOVED_FROM_ROOM"):
            await rejoin_call
    assert (await offender.room(code)).standing == rooms_pb2.ROOM_STANDING_REMOVED
    assert code not in [room.code for room in await offender.open_rooms()]
    assert code in [room.code for room in await host.open_rooms()]
    await host.set_listed(code, False)
    assert code not in [room.code for room in await host.open_rooms()]


async def test_rematch_request_notifies_the_rival_and_reserves_the_seat(shared_deployment, connect):
    code, host, friend = await create_filled_room(shared_deployment, connect, 2, seats=2)
    spectator = await connect(shared_deployment.address)
    looking_on = spectator.watch_room(code, look_on=True)
    await anext(looking_on)
    match_id = await host.start_room(code)
    assert [room.match_id async for room in looking_on] == [match_id]
    await friend.resign(match_id)

    async with aclosing(friend.watch_room(code)) as seen_by_friend:
        assert (await anext(seen_by_friend)).last_match_id == match_id
        await host.rematch(code)
        assert list((await anext(seen_by_friend)).members) == [host.session.player]
    assert (await wait_for_notice(friend, REMATCH, "")).room_code == code
    async with assert_rpc_error("FAILED_PRECONDITION", "ROOM_FULL"):
        await spectator.join_room(code)

    await friend.leave_room(code)
    assert list((await host.room(code)).declined) == [friend.session.player]
    assert (await wait_for_notice(host, DECLINED, "")).rivals[0].player == friend.session.player
    assert REMATCH not in await read_open_notice_kinds(friend)
    await spectator.join_room(code)


async def test_rematch_does_not_await_a_player_who_resigned_and_left(shared_deployment, connect):
    code, host, friend, quitter = await create_filled_room(shared_deployment, connect, 3)
    await quitter.resign(match_id := await host.start_room(code))
    assert await quitter.leave_room(code) is None
    await friend.resign(match_id)
    assert list_ids((await host.rematch(code)).awaited) == [friend.session.player.id]
    assert not (await friend.rematch(code)).match_id  # It is another table, so the host starts it.
    assert await host.start_room(code)
