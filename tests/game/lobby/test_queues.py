import asyncio

import pytest

from goldtower.v1.matchmaking_pb2 import CancelSearchRequest, FindMatchRequest
from goldtower_backend.lineup import Lineup, Mode
from goldtower_backend.lobby import LobbyStore, Queue
from tests.support import raw
from tests.support.proxy import Proxy
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


async def start_search(client, **request):
    stream = raw.open_stream(client, FindMatchRequest(**request))
    assert (await anext(stream)).HasField("progress")
    return stream


async def wait_for_match_id(stream):
    return (await wait_for_item(stream, lambda response: response.HasField("found"))).found.match_id


async def test_second_search_replaces_the_first(shared_deployment, connect):
    player = await connect(shared_deployment.games[0].address)
    older = await start_search(player)
    newer = await start_search(await connect(shared_deployment.games[1].address, player.session))
    async with assert_rpc_error("ABORTED", "SEARCH_REPLACED"):
        await wait_for_match_id(older)
    assert shared_deployment.count_tickets() == 1

    rival = await connect(shared_deployment.address)
    match_id = await rival.find_match()
    assert await wait_for_match_id(newer) == match_id
    seated = {seat.player.id for seat in (await rival.view(match_id)).seats}
    assert seated == {player.session.player.id, rival.session.player.id}


async def test_cancel_between_read_and_claim_fails_the_claim(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    clients = [await connect(game.address) for _ in range(5)]
    quitter, *stayers = [await start_search(client, seats=4) for client in clients[:4]]
    store = isolated_deployment.create_store()
    lobby, queue = LobbyStore(store), Queue(Mode.CASUAL, 4)

    read, _ = await lobby.list_waiting(queue)
    assert await clients[0].cancel_search() is None
    lineup = Lineup(Mode.CASUAL, tuple(ticket.player for ticket in read))
    assert not await lobby.claim_table(read, lineup)

    left, _ = await lobby.list_waiting(queue)
    await store.close()
    assert set(left) == {each for each in read if each.player.id != clients[0].session.player.id}
    async with assert_rpc_error("ABORTED", "SEARCH_CANCELLED"):
        await wait_for_match_id(quitter)
    await isolated_deployment.start_matchmaker_in_process()
    match_id = await clients[4].find_match(4)
    assert [await wait_for_match_id(stream) for stream in stayers] == [match_id] * 3
    assert await clients[1].cancel_search() == match_id


async def test_stalled_call_ticket_expires_and_keeps_its_wait_time(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    player = await connect(game.address)
    async with Proxy(game.port) as proxy:
        stalled = await start_search(await connect(proxy.address, player.session))
        proxy.stall()
        await wait_until(lambda: isolated_deployment.count_tickets() == 0)
        await stalled.aclose()
    again = await anext(raw.open_stream(player, FindMatchRequest()))
    assert again.progress.waited.seconds >= 4


async def test_tickets_of_a_killed_replica_expire(isolated_deployment, connect):
    game, _ = await asyncio.gather(
        isolated_deployment.start_game(), isolated_deployment.start_matchmaker()
    )
    stream = await start_search(await connect(game.address))
    game.child.kill()
    assert isolated_deployment.count_tickets() == 1
    await wait_until(lambda: isolated_deployment.count_tickets() == 0)
    await stream.aclose()


async def test_claim_survives_restarts_and_retry_returns_its_match(isolated_deployment, connect):
    game = await isolated_deployment.start_game()
    clients = [await connect(game.address) for _ in range(2)]
    streams = [await start_search(client, request_id="mine") for client in clients]
    store = isolated_deployment.create_store()
    lobby, queue = LobbyStore(store), Queue(Mode.CASUAL, 2)
    game.child.kill()
    tickets, _ = await lobby.list_waiting(queue)
    lineup = Lineup(Mode.CASUAL, tuple(ticket.player for ticket in tickets))
    assert await lobby.claim_table(tickets, lineup)
    assert await lobby.claim_table(tickets, lineup)  # As when its reply was lost.
    await store.close()

    await game.restart()
    await wait_until(lambda: lineup.match_id in isolated_deployment.list_match_ids())
    for client, stream in zip(clients, streams, strict=True):
        await stream.aclose()
        assert await client.live_match() == lineup.match_id
        retry = raw.open_stream(client, FindMatchRequest(request_id="mine"))
        assert await wait_for_match_id(retry) == lineup.match_id


async def test_two_matchmakers_seat_each_player_once(isolated_deployment, connect):
    game, *_ = await asyncio.gather(
        isolated_deployment.start_game_in_process(),
        isolated_deployment.start_matchmaker_in_process(),
        isolated_deployment.start_matchmaker_in_process(),
    )
    clients = [await connect(game.address) for _ in range(24)]
    matches = await asyncio.gather(*(client.find_match(3) for client in clients))
    assert [matches.count(match_id) for match_id in set(matches)] == [3] * 8
    assert len(isolated_deployment.list_match_ids()) == 8


async def test_bot_match_ends_the_search(shared_deployment, connect):
    client = await connect(shared_deployment.address)
    stream = await start_search(client)
    await client.start_bot_match()
    async with assert_rpc_error("ABORTED", "SEARCH_REPLACED"):
        await wait_for_match_id(stream)
    assert shared_deployment.count_tickets() == 0


async def test_five_seat_queue_is_rejected(shared_deployment, connect):
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST", "2 to 4 seats"):
        await (await connect(shared_deployment.address)).find_match(5)


async def test_cancel_that_arrives_before_its_search_ends_it(shared_deployment, connect):
    client = await connect(shared_deployment.address)
    assert not (await raw.call_rpc(client, CancelSearchRequest(request_id="late"))).match_id
    for _ in range(3):
        async with assert_rpc_error("ABORTED", "SEARCH_CANCELLED"):
            await start_search(client, request_id="late")


@pytest.mark.parametrize("replaced_by", [None, "search", "room"])
async def test_retry_of_a_cancelled_search_is_rejected(shared_deployment, connect, replaced_by):
    client = await connect(shared_deployment.address)
    await (await start_search(client, request_id="dropped", seats=4)).aclose()
    if replaced_by == "search":
        await (await start_search(client, seats=4)).aclose()
    elif replaced_by == "room":
        await client.leave_room((await client.create_room()).code)
    assert await client.cancel_search() is None
    async with assert_rpc_error(
        "ABORTED", "SEARCH_REPLACED" if replaced_by else "SEARCH_CANCELLED"
    ):
        await start_search(client, request_id="dropped", seats=4)


async def test_cancel_during_a_disconnect_precedes_the_search_retry(isolated_deployment, connect):
    game, _ = await asyncio.gather(
        isolated_deployment.start_game_in_process(),
        isolated_deployment.start_matchmaker_in_process(),
    )
    async with Proxy(game.port) as proxy:
        down = asyncio.Event()
        quitter = await connect(proxy.address, on_link=lambda is_up: down.set())
        search = asyncio.create_task(quitter.find_match())
        await wait_until(lambda: isolated_deployment.count_tickets() == 1)
        proxy.is_refusing = True
        proxy.cut()
        await down.wait()
        cancel = asyncio.create_task(quitter.cancel_search())
        await wait_until(lambda: isolated_deployment.count_tickets() == 0)
        rival = await start_search(await connect(game.address))
        proxy.is_refusing = False
        assert await cancel is None
        async with assert_rpc_error("ABORTED", "SEARCH_CANCELLED"):
            await search
    await rival.aclose()


async def test_cancel_returns_an_already_found_match_even_if_ended(shared_deployment, connect):
    slow, quick = await connect(shared_deployment.address), await connect(shared_deployment.address)
    stream = await start_search(slow, request_id="mine")
    match_id = await quick.find_match()
    await quick.resign(match_id)
    assert await slow.cancel_search(request_id="mine") == match_id
    assert await quick.cancel_search() is None  # `find_match` already returned that match.
    await stream.aclose()


async def test_late_duplicate_request_does_not_end_the_search(shared_deployment, connect):
    client, reports = await connect(shared_deployment.address), []
    waiting = asyncio.create_task(client.find_match(4, on_progress=reports.append, request_id="a"))
    await wait_until(lambda: reports)
    late = await start_search(client, seats=4, request_id="a")
    async with assert_rpc_error(
        "UNAVAILABLE", "TRY_AGAIN"
    ):  # The SDK's retry has retaken the ticket.
        await wait_for_item(late, lambda response: False)
    await client.cancel_search()
    async with assert_rpc_error("ABORTED", "SEARCH_CANCELLED"):
        await waiting
