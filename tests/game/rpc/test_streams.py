import asyncio
import json

import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.matchmaking_pb2 import FindMatchRequest
from goldtower_cli.stack.redis_server import build_redis_url
from tests.support import raw
from tests.support.players import play_move, play_moves, start_duel
from tests.support.proxy import Proxy
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


def is_step(update):
    return update.HasField("step")


async def test_stream_resumes_from_cursor_with_a_view_only_on_the_last_step(
    shared_deployment, connect
):
    match_id, seated = await start_duel(shared_deployment, connect, shared_deployment.address)
    opening = await anext(seated[0].watch(match_id))
    assert opening.HasField("reset")
    assert not opening.reset.history_lost

    await play_moves(match_id, seated, 3)
    resumed = raw.open_stream(seated[0], pb.WatchRequest(match_id=match_id, cursor=opening.cursor))
    updates = [await anext(resumed) for _ in range(4)]
    assert [update.step.seq for update in updates] == [2, 3, 4, 0]
    assert [update.HasField("view") for update in updates] == [False, False, True, False]
    assert updates[3].heartbeat.decision.id == updates[2].view.decision.id


async def test_stream_resets_after_a_redis_rollback(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    match_id, seated = await start_duel(isolated_deployment, connect, game.address)
    await play_move(seated[0], match_id, "roll")
    restore = isolated_deployment.back_up_match(match_id)
    await play_moves(match_id, seated, 3)
    before = await seated[0].view(match_id)
    still_open = seated[0].watch(match_id)
    await anext(still_open)

    restore()
    await play_moves(match_id, seated, 3, choose=lambda legal: legal[-1])

    resumed = await anext(seated[0].watch(match_id, cursor=before.cursor))
    assert resumed.reset.history_lost
    assert resumed.view.seq == before.seq
    assert resumed.view.game == (await seated[0].view(match_id)).game != before.game
    assert (
        await wait_for_item(still_open, lambda update: update.HasField("view"))
    ).reset.history_lost


async def test_sdk_detects_a_stalled_connection_and_resumes_within_a_turn(
    isolated_deployment, connect
):
    game = await isolated_deployment.start_game_in_process(turn_seconds=60)
    match_id, (p0, p1) = await start_duel(isolated_deployment, connect, game.address)
    async with Proxy(game.port) as proxy:
        updates = (await connect(proxy.address, p1.session)).watch(match_id)
        await anext(updates)
        proxy.stall()
        await play_move(p0, match_id, "roll")
        update = await wait_for_item(updates, is_step)
    assert (update.step.seq, update.view.seq) == (2, 2)  # No time-out has followed it yet.


async def test_move_with_lost_reply_is_applied_once(shared_deployment, connect):
    match_id, (p0, _) = await start_duel(shared_deployment, connect, shared_deployment.address)
    async with Proxy(shared_deployment.games[0].port) as proxy:
        client = await connect(proxy.address, p0.session)
        view = await client.view(match_id)
        proxy.drop_replies()
        playing = asyncio.create_task(client.play(view, "roll"))
        await wait_until(lambda: shared_deployment.read_snapshot(match_id)["seq"] == 2)
        proxy.cut()
        assert await playing == 2
    assert shared_deployment.read_snapshot(match_id)["seq"] == 2


@pytest.mark.one_redis
async def test_watchers_get_steps_while_pubsub_is_stalled(isolated_deployment, connect):
    async with Proxy(isolated_deployment.redis_port) as proxy:
        proxied_game, other = await asyncio.gather(
            isolated_deployment.start_game_in_process(
                redis_url=build_redis_url(proxy.port, "password")
            ),
            isolated_deployment.start_game_in_process(),
        )
        match_id, (p0, p1) = await start_duel(isolated_deployment, connect, other.address)
        updates = (await connect(proxied_game.address, p1.session)).watch(match_id)
        await anext(updates)
        await wait_until(lambda: isolated_deployment.count_subscribers(match_id) == 1)

        proxy.stall(lambda sent: b"SUBSCRIBE" in sent)
        await play_move(p0, match_id, "roll")
        assert (await wait_for_item(updates, is_step)).step.seq == 2
        await wait_until(
            lambda: isolated_deployment.count_subscribers(match_id) == 2
        )  # It has noticed, and subscribed anew.

        assert isolated_deployment.redis.client_kill_filter(_type="pubsub")
        await play_move(p0, match_id, "go cw")
        assert (await wait_for_item(updates, is_step)).step.seq == 3


async def test_sigterm_ends_streams_and_stops_each_service_cleanly(isolated_deployment, connect):
    game, matchmaker = await asyncio.gather(
        isolated_deployment.start_game(), isolated_deployment.start_matchmaker()
    )
    worker = await isolated_deployment.start_worker(game.address)
    await wait_until(lambda: '"started"' in worker.read_log())
    match_id, (p0, _) = await start_duel(isolated_deployment, connect, game.address)
    streams = [
        raw.open_stream(p0, pb.WatchRequest(match_id=match_id)),
        raw.open_stream(await connect(game.address), FindMatchRequest()),
    ]
    for stream in streams:
        await anext(stream)

    services = game, matchmaker, worker
    assert await asyncio.gather(*(service.child.stop() for service in services)) == [0, 0, 0]
    for stream in streams:
        async with assert_rpc_error("UNAVAILABLE", "TRY_AGAIN", "stopping"):
            await wait_for_item(stream, lambda response: False)
    for service in services:
        lines = [json.loads(line) for line in service.read_log().splitlines()]
        assert (lines[-1]["event"], lines[-1]["service"]) == ("stopped", service.child.name)
        assert p0.session.access_token not in service.read_log()
