"""Rooms and matches with a clock in days."""

import asyncio
from contextlib import aclosing

import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.rooms_pb2 import CreateRoomRequest
from goldtower_engine import HouseRules
from tests.support import raw
from tests.support.correspondence import (
    ENDED,
    TIME_SHORT,
    YOUR_TURN,
    create_accounts,
    play_turn,
    start_day_match,
    start_match_with_turn,
    wait_for_notice,
)
from tests.support.players import (
    PASSWORD,
    assert_complete_stream,
    create_account_client,
    play_all_to_end,
    play_move,
    register_client,
)
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until

DAY_SECONDS = 24 * 3600


async def test_day_room_starts_automatically_and_plays_to_the_end(shared_deployment, connect):
    host, friend = await create_accounts(shared_deployment, connect)
    rules = HouseRules(start_money=2000, goal_money=2400)
    room = await host.create_room(3, rules, turn_days=3, reserve_days=7)
    assert (room.clock.turn_days, room.clock.reserve_days) == (3, 7)
    assert 13 * DAY_SECONDS < shared_deployment.read_room_due_seconds(room.code) <= 14 * DAY_SECONDS
    await friend.join_room(room.code)
    (waiting,) = await friend.my_matches()
    assert (waiting.match_id, waiting.room_code, waiting.free_seats) == ("", room.code, 1)

    match_id = (await host.set_bots(room.code, ["easy"])).match_id
    assert match_id == (await friend.join_room(room.code)).match_id
    assert await friend.leave_room(room.code) == match_id
    view = await host.view(match_id)
    assert (view.clock.per_decision.seconds, view.clock.reserve.seconds) == (
        3 * DAY_SECONDS,
        7 * DAY_SECONDS,
    )
    for updates in await play_all_to_end([host, friend], match_id):
        assert_complete_stream(updates)
    assert (await host.summary(match_id)).mode == pb.MODE_ROOM
    assert await host.my_matches() == []

    await wait_until(lambda: shared_deployment.read_room_due_seconds(room.code) <= 14 * DAY_SECONDS)
    assert (await host.rematch(room.code)).match_id == ""
    assert (await friend.rematch(room.code)).match_id not in ("", match_id)


async def test_day_seat_coexists_with_live_rooms_and_matches(shared_deployment, connect):
    player, rival = await create_accounts(shared_deployment, connect)
    code = (await player.create_room(2, turn_days=1)).code
    match_id = await start_match_with_turn(player, rival)
    assert await player.live_match() is None

    await player.create_room(2)
    live = await player.start_bot_match()
    second = (await player.create_room(2, turn_days=1)).code
    assert await player.live_match() == live
    async with assert_rpc_error("FAILED_PRECONDITION", "ALREADY_IN_MATCH"):
        await player.create_room(2)
    listed = {each.match_id or each.room_code for each in await player.my_matches()}
    assert listed == {code, match_id, live, second}
    assert (await rival.join_room(code)).match_id
    assert await player.live_match() == live


async def test_guest_must_register_to_join_a_day_room(shared_deployment, connect):
    (host,), guest = (
        await create_accounts(shared_deployment, connect, 1),
        await connect(shared_deployment.address),
    )
    code, guest_id = (await host.create_room(2, turn_days=1)).code, guest.session.player.id
    for entry_call in (guest.join_room(code), guest.create_room(2, turn_days=1)):
        async with assert_rpc_error("PERMISSION_DENIED", "ACCOUNTS_ONLY"):
            await entry_call
    match_id = (await (await register_client(guest)).join_room(code)).match_id
    assert guest_id in {seat.player.id for seat in (await guest.view(match_id)).seats}


@pytest.mark.parametrize(
    "clock",
    [
        {"turn_days": 15},
        {"turn_days": -1},
        {"turn_days": 1, "reserve_days": 31},
        {"reserve_days": 1},
        {"turn_days": 1, "turn_seconds": 60},
    ],
)
async def test_out_of_range_day_clock_is_rejected(shared_deployment, connect, clock):
    (host,) = await create_accounts(shared_deployment, connect, 1)
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST", "days"):
        await host.create_room(2, **clock)


async def test_day_room_creation_is_idempotent(shared_deployment, connect):
    (host,) = await create_accounts(shared_deployment, connect, 1)
    request = CreateRoomRequest(request_id="once", clock=pb.Clock(turn_days=1))
    await asyncio.gather(*(raw.call_rpc(host, request) for _ in range(4)))
    assert len(await host.my_matches()) == 1


async def test_day_matches_are_listed_by_deadline_and_limited_to_30(shared_deployment, connect):
    player, *rivals = await create_accounts(shared_deployment, connect, 3)
    days = {}
    for number in range(30):
        turn_days = 14 - number % 14
        days[await start_match_with_turn(player, rivals[number % 2], turn_days=turn_days)] = (
            turn_days
        )
    listed = await player.my_matches()
    assert [days[each.match_id] for each in listed] == sorted(days.values())
    assert all(each.your_turn for each in listed)

    code = (await rivals[0].create_room(3, turn_days=1)).code
    for entry_call in (player.join_room(code), player.create_room(2, turn_days=1)):
        async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "30"):
            await entry_call
    await player.start_bot_match()
    await play_turn(player, listed[0].match_id)
    assert not next(
        m for m in await player.my_matches() if m.match_id == listed[0].match_id
    ).your_turn

    await player.resign(listed[1].match_id)
    await player.join_room(code)
    shared_deployment.expire_room(code)
    await player.create_room(2, turn_days=1)


async def test_concurrent_joins_for_the_last_seat_have_one_winner(shared_deployment, connect):
    host, *others = await create_accounts(shared_deployment, connect, 6)
    rivals = [
        await connect(shared_deployment.games[n % 2].address, c.session)
        for n, c in enumerate(others)
    ]
    code = (await host.create_room(2, turn_days=1)).code
    await asyncio.gather(*(each.join_room(code) for each in rivals), return_exceptions=True)
    assert sorted([len(await each.my_matches()) for each in rivals]) == [0, 0, 0, 0, 1]


async def test_first_missed_turn_plays_safe_moves_and_second_resigns(shared_deployment, connect):
    match_id, (late, other) = await start_day_match(
        *await create_accounts(shared_deployment, connect)
    )
    await play_move(late, match_id, "roll")
    shared_deployment.expire_deadline(match_id)
    await wait_for_notice(other, YOUR_TURN, match_id)
    await late.come_back(match_id)
    view = await late.view(match_id)
    assert [seat.missed_turn for seat in view.seats] == [True, False]
    assert not view.seats[0].away

    await play_turn(other, match_id)
    assert (await late.view(match_id)).decision.time_left.seconds > 13 * DAY_SECONDS
    shared_deployment.expire_deadline(match_id)
    ended = await wait_for_notice(late, ENDED, match_id)
    assert (ended.place, ended.dropped) == (2, True)
    causes = [update.step.cause async for update in late.watch(match_id, from_start=True)]
    assert (causes[2:4], causes[-1]) == ([pb.CAUSE_TIME_OUT] * 2, pb.CAUSE_ABSENCE)


async def test_single_player_against_bots_keeps_the_day_clock(shared_deployment, connect):
    (player,) = await create_accounts(shared_deployment, connect, 1)
    code = (await player.create_room(2, turn_days=2)).code
    match_id = (await player.set_bots(code, ["easy"])).match_id
    await wait_for_notice(player, YOUR_TURN, match_id)
    assert (await player.view(match_id)).decision.time_left.seconds > DAY_SECONDS


async def test_reminder_replaces_the_turn_notice(shared_deployment, connect):
    player, rival = await create_accounts(shared_deployment, connect)
    match_id = await start_match_with_turn(player, rival, turn_days=4)
    await player.mark_seen(match_id, 1)
    async with aclosing(player.watch_inbox()) as inbox:
        await wait_for_item(inbox, lambda notices: [each.kind for each in notices] == [YOUR_TURN])
        shared_deployment.set_time_left(match_id, DAY_SECONDS * 1000 + 1500)
        assert [each.kind for each in await anext(inbox)] == [TIME_SHORT]
        await play_turn(player, match_id)
        assert await anext(inbox) == []


async def test_day_clock_expires_after_a_restart_without_charging_downtime(
    isolated_deployment, connect
):
    game = await isolated_deployment.start_game(day_seconds=1)
    isolated_deployment.address = game.address
    match_id, (late, _) = await start_day_match(
        *await create_accounts(isolated_deployment, connect), turn_days=2
    )
    game.child.kill()
    await wait_until(lambda: isolated_deployment.read_heartbeat_age_ms(match_id) > 3000)
    await game.restart()

    assert (await wait_for_notice(late, ENDED, match_id)).dropped
    assert await late.my_matches() == []
    assert isolated_deployment.read_downtime_ms(match_id) > 3000


async def test_account_deletion_resigns_matches_and_leaves_rooms(shared_deployment, connect):
    leaver, (rival,) = (
        await create_account_client(connect, shared_deployment),
        await create_accounts(shared_deployment, connect, 1),
    )
    match_ids = [(await start_day_match(leaver, rival))[0] for _ in range(2)]
    code = (await leaver.create_room(3, turn_days=1)).code
    await rival.join_room(code)
    await leaver.delete_account(PASSWORD)
    for match_id in match_ids:
        ended = await wait_for_notice(rival, ENDED, match_id)
        assert (ended.place, ended.rivals[0].name) == (1, "Deleted player")
    assert list((await rival.room(code)).members) == [rival.session.player]
