"""Redis faults: out of memory, killed, frozen, or restarted after a power loss."""

import asyncio
import os
import sqlite3
from contextlib import closing

import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.rooms_pb2 import CreateRoomRequest
from goldtower_cli.stack.data_directory import DATABASE_FILE
from goldtower_engine import Record
from goldtower_engine.records.verification import verify_record
from tests.support import raw
from tests.support.players import create_bot_client, play_move, play_moves, start_duel
from tests.support.proxy import Proxy
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


def build_roll_request(view):
    return pb.PlayRequest(match_id=view.match_id, decision_id=view.decision.id, text="roll")


async def test_full_redis_rejects_writes_atomically_and_archiving_frees_memory(
    isolated_deployment, connect
):
    game = await isolated_deployment.start_game(keep_finished_seconds=0.05)
    match_id, (p0, _) = await start_duel(isolated_deployment, connect, game.address)
    finished, (quitter, _) = await start_duel(isolated_deployment, connect, game.address)
    view, stored, newcomer = (
        await p0.view(match_id),
        isolated_deployment.read_snapshot(match_id),
        await connect(game.address),
    )
    with closing(sqlite3.connect(isolated_deployment.directory / DATABASE_FILE)) as database:
        database.execute("BEGIN IMMEDIATE")  # So that it is not archived before Redis is full.
        await quitter.resign(finished)
        isolated_deployment.redis.config_set("maxmemory", 1)

    for client, request in [
        (p0, build_roll_request(view)),
        (p0, pb.ResignRequest(match_id=match_id)),
        (newcomer, pb.StartBotMatchRequest()),
        (newcomer, CreateRoomRequest()),
    ]:
        async with assert_rpc_error("UNAVAILABLE", "TRY_AGAIN", "full"):
            await raw.call_rpc(client, request)
    assert isolated_deployment.read_snapshot(match_id) == stored
    assert (await anext(p0.watch(match_id, from_start=True))).view.game == view.game
    assert await newcomer.live_match() is None
    await wait_until(lambda: finished not in isolated_deployment.list_match_ids())
    verify_record(Record.parse(await quitter.record(finished)))

    playing = asyncio.create_task(p0.play(view, "roll"))
    isolated_deployment.redis.config_set("maxmemory", 0)
    assert await playing == 2


@pytest.mark.parametrize("fault", ["SIGKILL", "SIGSTOP"])
async def test_move_during_a_redis_outage_is_retried_and_applied_once(
    isolated_deployment, connect, fault
):
    game = await isolated_deployment.start_game()
    match_id, (p0, p1) = await start_duel(isolated_deployment, connect, game.address)
    view, watching = await p0.view(match_id), p1.watch(match_id)
    await anext(watching)

    for server in isolated_deployment.redis_servers:
        server.send_signal(fault)
    async with assert_rpc_error("UNAVAILABLE", "TRY_AGAIN", "cannot reach its store"):
        await raw.call_rpc(p0, build_roll_request(view))
    playing = asyncio.create_task(p0.play(view, "roll"))
    if fault == "SIGKILL":
        await isolated_deployment.restart_redis()
    for server in isolated_deployment.redis_servers:
        server.send_signal("SIGCONT")

    assert (await playing, await play_move(p0, match_id, "go cw")) == (2, 3)
    steps = [
        (await wait_for_item(watching, lambda each: each.HasField("step"))).step for _ in range(2)
    ]
    assert [(step.seq, step.cause) for step in steps] == [(2, pb.CAUSE_MOVE), (3, pb.CAUSE_MOVE)]


class SyncPoint:
    """Records the sizes of Redis's append-only files. A power loss truncates them to those."""

    def __init__(self, deployment):
        self._deployment = deployment
        self._sizes = {log: log.stat().st_size for log in deployment.directory.rglob("*.incr.aof")}

    async def simulate_power_loss(self):
        self._deployment.kill_redis()
        for log, size in self._sizes.items():
            os.truncate(log, size)
        await self._deployment.restart_redis()


async def test_decision_is_reissued_after_power_loss_rolls_back_steps(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    match_id, seated = await start_duel(isolated_deployment, connect, game.address)
    last_sync = SyncPoint(isolated_deployment)
    async with seated[0].attend(match_id) as table:
        decisions = table.decisions()
        opening = await anext(decisions)
        await table.play(opening, "roll")
        lost = await anext(decisions)

        await last_sync.simulate_power_loss()

        async with assert_rpc_error("ABORTED", "STALE_DECISION"):
            await table.play(lost, "go cw")
        again = await anext(decisions)
        assert (again.seq, again.decision.id) == (1, opening.decision.id)
        assert await table.play(again, "roll") == 2
        assert (await anext(decisions)).game == lost.game  # The dice are the seed's, as before.
    await play_moves(match_id, seated, 5)
    await seated[0].resign(match_id)
    verify_record(Record.parse(await seated[0].record(match_id)))


async def test_sdk_replays_a_lost_move_whose_step_was_not_received(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    match_id, (p0, _) = await start_duel(isolated_deployment, connect, game.address)
    last_sync = SyncPoint(isolated_deployment)
    async with Proxy(game.port) as proxy:
        client = await connect(proxy.address, p0.session)
        decisions = client.decisions(match_id)
        opening = await anext(decisions)
        proxy.cut()  # The stream resumes only when it is next read.
        assert await client.play(opening, "roll") == 2

        await last_sync.simulate_power_loss()

        assert (await p0.view(match_id)).seq == 1
        assert (await wait_for_item(decisions)).seq == 2


async def test_sdk_replays_a_lost_move_in_each_match(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    isolated_deployment.address = game.address
    bot = await create_bot_client(connect, isolated_deployment)
    asked = [await start_duel_with_turn(bot, await connect(game.address)) for _ in range(2)]
    last_sync = SyncPoint(isolated_deployment)
    async with Proxy(game.port) as proxy:
        client = await connect(proxy.address, bot.session)
        streams = [client.watch(view.match_id) for view in asked]
        for stream in streams:
            await anext(stream)
        proxy.cut()
        for view in asked:
            await client.play(view, view.game.legal_moves[0])

        await last_sync.simulate_power_loss()

        for view, stream in zip(asked, streams, strict=True):
            assert (await bot.view(view.match_id)).seq == view.seq
            made_again = await wait_for_item(stream, lambda update: update.HasField("step"))
            assert (made_again.step.seq, made_again.step.cause) == (view.seq + 1, pb.CAUSE_MOVE)


async def start_duel_with_turn(client, rival):
    code = (await client.create_room(2)).code
    await rival.join_room(code)
    match_id = await client.start_room(code)
    while not (view := await client.view(match_id)).game.legal_moves:
        await play_move(rival, match_id)
    return view


async def test_players_are_freed_when_power_loss_erases_their_match(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    last_sync = SyncPoint(isolated_deployment)
    match_id, (p0, _) = await start_duel(isolated_deployment, connect, game.address)
    watching = p0.watch(match_id)
    await anext(watching)

    await last_sync.simulate_power_loss()

    async with assert_rpc_error("NOT_FOUND", "MATCH_NOT_FOUND"):
        await wait_for_item(watching, lambda update: False)
    assert await p0.start_bot_match() != match_id
