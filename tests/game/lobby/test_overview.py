"""The lobby's stored listings, and its stream of changes."""

from contextlib import aclosing

import pytest

from goldtower.v1 import lobby_pb2 as pb
from goldtower_game.admin import moderation
from goldtower_game.admin.listings import find_players
from goldtower_game.sql.database import Database
from tests.support import raw
from tests.support.correspondence import create_accounts
from tests.support.lobby_clock import LobbyClock
from tests.support.players import ban_player
from tests.support.waiting import wait_for_item, wait_until

pytestmark = pytest.mark.one_redis


@pytest.fixture
async def clock(isolated_deployment, monkeypatch):
    clock = LobbyClock(isolated_deployment, monkeypatch)
    game = await isolated_deployment.start_game_in_process(room_lease_seconds=60)
    isolated_deployment.address = game.address
    return clock


@pytest.fixture
async def players(isolated_deployment, connect, clock):
    return await create_accounts(isolated_deployment, connect, 3)


async def wait_for_rooms(client, condition):
    async def is_satisfied():
        return condition(await client.open_rooms())

    await wait_until(is_satisfied)


async def test_stream_sends_only_what_changed(players):
    host, other, viewer = players
    code = (await host.create_room(listed=True)).code
    await other.create_room(listed=True)
    async with aclosing(raw.open_stream(viewer, pb.WatchLobbyRequest(send_changes=True))) as stream:
        assert len((await anext(stream)).lobby.rooms) == 2
        response = await wait_for_item(stream, lambda each: each.changed.online)
        assert response == pb.WatchLobbyResponse(changed=pb.Lobby(online=1))

        await host.set_bots(code, ["easy"])
        response = await wait_for_item(stream, lambda each: each.ByteSize())
        assert [(room.code, room.free_seats) for room in response.changed.rooms] == [(code, 2)]
        assert not response.HasField("lobby")
        assert not response.changed.queues

        await host.block(viewer.session.player.id, name="Viewer")
        response = await wait_for_item(stream, lambda each: each.ByteSize())
        assert (response.removed_codes, response.changed.rooms) == ([code], [])
        await host.unblock(viewer.session.player.id)
        response = await wait_for_item(stream, lambda each: each.ByteSize())
        assert [room.code for room in response.changed.rooms] == [code]


async def test_folded_changes_equal_the_whole_lobby(players):
    host, other, viewer = players
    code = (await host.create_room(listed=True)).code
    async with aclosing(viewer.watch_lobby()) as lobbies:
        (await anext(lobbies)).Clear()
        for each in players:
            await each.create_room(listed=True, turn_days=1)
        await other.create_room(listed=True)
        lobby = await wait_for_item(lobbies, lambda each: each.online and len(each.rooms) == 5)
        assert lobby == await viewer.lobby()
        await host.remove_member(code, viewer.session.player.id)
        assert await wait_for_item(lobbies, lambda e: len(e.rooms) == 4) == await viewer.lobby()


async def test_listing_follows_a_rename_and_a_ban(isolated_deployment, players):
    host, _, viewer = players
    await host.create_room(listed=True, turn_days=1)
    database = Database(isolated_deployment.database_url)
    async with isolated_deployment.create_store() as store:
        (row,) = await find_players(store, database, host.session.player.id)
        await moderation.rename_player(store, database, row, "Renamed")
    database.close()
    await wait_for_rooms(viewer, lambda rooms: rooms[0].members[0].name == "Renamed")
    await ban_player(isolated_deployment, host)
    await wait_for_rooms(viewer, lambda rooms: not rooms)


async def test_listing_follows_the_presence_of_a_member(clock, players):
    host, member, viewer = players
    code = (await host.create_room(listed=True)).code
    await member.join_room(code)
    clock.advance(31)
    await host.set_bots(code, ["easy"])
    clock.advance(31)
    await wait_for_rooms(viewer, lambda rooms: rooms[0].absent_ids == [member.session.player.id])
    await member.room(code)
    await wait_for_rooms(viewer, lambda rooms: not rooms[0].absent_ids)
