"""A replica subscribes only to the matches that it streams, and applies their step logs."""

import asyncio
from contextlib import aclosing

from goldtower.v1 import matches_pb2 as pb
from goldtower_game.matches.steps import STEPS_PER_SNAPSHOT
from tests.support import raw
from tests.support.players import assert_complete_stream, play_all_to_end, play_moves, start_duel
from tests.support.waiting import wait_for_item, wait_until


async def test_replica_subscribes_to_a_match_only_while_streaming_it(shared_deployment, connect):
    match_id, seated = await start_duel(shared_deployment, connect, shared_deployment.address)
    await play_moves(match_id, seated, 3)
    assert shared_deployment.count_subscribers(match_id) == 0

    far = await connect(shared_deployment.games[1].address, seated[1].session)
    streams = [client.watch(match_id) for client in (*seated, far)]
    await asyncio.gather(*map(anext, streams))
    await wait_until(lambda: shared_deployment.count_subscribers(match_id) == 2)
    await streams.pop().aclose()
    await wait_until(lambda: shared_deployment.count_subscribers(match_id) == 1)
    for stream in streams:
        await stream.aclose()
    await wait_until(lambda: shared_deployment.count_subscribers(match_id) == 0)


async def test_other_replica_streams_every_step_between_snapshots(isolated_deployment, connect):
    near, far = await asyncio.gather(
        isolated_deployment.start_game_in_process(), isolated_deployment.start_game_in_process()
    )
    match_id, seated = await start_duel(isolated_deployment, connect, near.address)
    spectator = await connect(far.address)
    request = pb.WatchRequest(match_id=match_id, spectator={})
    async with aclosing(raw.open_stream(spectator, request)) as updates:
        await anext(updates)
        await wait_until(lambda: isolated_deployment.count_subscribers(match_id))
        snapshots, seq = set(), 1
        while seq <= 2 * STEPS_PER_SNAPSHOT:
            await play_moves(match_id, seated, 1)
            update = await wait_for_item(updates, lambda each: each.HasField("step"))
            seq = update.step.seq
            assert update.view.game == (await seated[0].view(match_id, spectate=True)).game
            snapshots.add(isolated_deployment.read_match_fields(match_id)[b"snapshot"])
    assert len(snapshots) == 3


async def test_replica_loading_between_snapshots_returns_the_same_view(shared_deployment, connect):
    match_id, seated = await start_duel(shared_deployment, connect, shared_deployment.address)
    await play_moves(match_id, seated, STEPS_PER_SNAPSHOT + 7, choose=lambda legal: legal[-1])
    for client in seated:
        here = await client.view(match_id)
        there = await (await connect(shared_deployment.games[1].address, client.session)).view(
            match_id
        )
        assert (there.game, there.cursor) == (here.game, here.cursor)
        assert there.decision.id == here.decision.id


async def test_concurrent_spectators_each_get_every_step(shared_deployment, connect):
    match_id, seated = await start_duel(shared_deployment, connect, shared_deployment.address)
    shared_deployment.shorten_deck(match_id)

    async def spectate_match(client):
        return [each async for each in client.watch(match_id, from_start=True, spectate=True)]

    clients = [await connect(game.address) for game in shared_deployment.games]
    *seen, _ = await asyncio.gather(
        *map(spectate_match, clients * 25), play_all_to_end(seated, match_id)
    )
    for updates in seen:
        assert_complete_stream(updates)


async def test_stream_follows_a_seat_change_after_a_reset(shared_deployment, connect):
    match_id, (p0, _) = await start_duel(shared_deployment, connect, shared_deployment.address)
    updates = p0.watch(match_id)
    assert (await anext(updates)).view.game.seat == 0
    shared_deployment.set_match_state(
        match_id, seats=shared_deployment.read_snapshot(match_id)["seats"][::-1]
    )
    reset = await wait_for_item(updates, lambda update: update.HasField("reset"))
    assert (reset.view.game.seat, reset.view.game) == (1, (await p0.view(match_id)).game)
