"""A ban or deletion takes effect immediately in matches, rooms, queues and profiles."""

import asyncio

import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.accounts_pb2 import SEAT_KIND_DELETED
from goldtower.v1.matchmaking_pb2 import FindMatchRequest
from goldtower_backend.lineup import Mode
from tests.support import raw
from tests.support.commands import run_cli
from tests.support.players import PASSWORD, create_account_client, play_moves, start_match_for
from tests.support.waiting import assert_rpc_error, wait_for_item


@pytest.fixture(params=["banned", "deleted"])
def cause(request):
    return request.param


@pytest.fixture
def remove_player(cause, shared_deployment, connect, tmp_path):
    async def remove_player(client):
        if cause == "deleted":
            await (await connect(shared_deployment.address, client.session)).delete_account(
                PASSWORD
            )
        else:
            ban = "admin", "ban", client.session.player.id
            assert (
                await asyncio.to_thread(run_cli, tmp_path, *ban, **shared_deployment.settings)
            ).returncode == 0

    return remove_player


async def test_removed_player_seat_resigns(shared_deployment, connect, remove_player):
    player, rival = [await create_account_client(connect, shared_deployment) for _ in range(2)]
    match_id, seated = await start_match_for(shared_deployment, player, rival, mode=Mode.RANKED)
    await play_moves(match_id, seated, 8)
    await remove_player(player)
    last = [update async for update in rival.watch(match_id, from_start=True)][-1].step
    assert (last.cause, last.seat) == (pb.CAUSE_RESIGNATION, seated.index(player))


async def test_removed_host_leaves_the_room(shared_deployment, connect, remove_player):
    host, friend = (
        await create_account_client(connect, shared_deployment),
        await connect(shared_deployment.address),
    )
    code = (await host.create_room()).code
    await friend.join_room(code)
    await remove_player(host)
    room = await friend.set_bots(code, ["random"])
    assert list(room.members) == [friend.session.player]
    assert len((await friend.view(await friend.start_room(code))).seats) == 2


async def test_rematch_does_not_await_a_removed_player(shared_deployment, connect, remove_player):
    host, friend = (
        await create_account_client(connect, shared_deployment),
        await connect(shared_deployment.address),
    )
    code = (await host.create_room()).code
    await friend.join_room(code)
    await friend.resign(await host.start_room(code))
    await remove_player(host)
    assert list((await friend.rematch(code)).awaited) == []


async def test_removal_ends_a_search_with_its_cause(
    shared_deployment, connect, remove_player, cause
):
    player = await create_account_client(connect, shared_deployment)
    search = raw.open_stream(player, FindMatchRequest(mode=pb.MODE_RANKED, seats=4))
    await anext(search)
    await remove_player(player)
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN") as caught:
        await wait_for_item(search, lambda response: False)
    assert caught.value.metadata["cause"] == cause


async def test_removed_player_has_no_profile_or_history(shared_deployment, connect, remove_player):
    player, other = (
        await create_account_client(connect, shared_deployment),
        await connect(shared_deployment.address),
    )
    await remove_player(player)
    for ask in (other.profile, other.history):
        async with assert_rpc_error("NOT_FOUND", "PLAYER_NOT_FOUND"):
            await ask(player_id=player.session.player.id)


async def test_deleted_name_is_erased_from_live_and_ended_matches(shared_deployment, connect):
    leaver, rival, third = [
        await create_account_client(connect, shared_deployment) for _ in range(3)
    ]
    name = leaver.session.player.name
    ended, _ = await start_match_for(shared_deployment, leaver, rival)
    await rival.resign(ended)
    assert [await each.live_match() for each in (leaver, rival)] == [None, None]
    live, seated = await start_match_for(shared_deployment, leaver, rival, third)
    updates = rival.watch(live)
    await anext(updates)

    await leaver.delete_account(PASSWORD)
    update = await wait_for_item(updates, lambda update: update.view.game.resigned)
    assert update.view.seats[seated.index(leaver)].kind == SEAT_KIND_DELETED
    listed = (await rival.public_matches(100)).matches
    for shown in (update.view, await rival.view(ended), *listed):
        assert name not in [text for seat in shown.seats for text in (seat.name, seat.player.name)]
    assert name not in await rival.record(ended)
    await third.resign(live)
