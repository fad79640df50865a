import asyncio
import hashlib
import sys
from pathlib import Path

import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower_engine import Record
from goldtower_engine.records.verification import verify_record
from goldtower_sdk import read_view
from tests.support.deployment import build_multi_address
from tests.support.players import (
    assert_complete_stream,
    extract_steps,
    play_all_to_end,
    play_to_end,
    start_match_for,
)


@pytest.mark.parametrize("seats", [2, 3])
async def test_clients_on_different_replicas_are_paired_and_finish(
    shared_deployment, connect, seats
):
    clients = [await connect(shared_deployment.games[seat % 2].address) for seat in range(seats)]
    (match_id,) = set(await asyncio.gather(*(client.find_match(seats) for client in clients)))
    for updates in await play_all_to_end(clients, match_id):
        assert_complete_stream(updates)
    assert [await client.live_match() for client in clients] == [None] * seats


async def test_bots_fill_a_four_seat_table_after_the_wait(shared_deployment, connect):
    quick_fill_game = await shared_deployment.start_game(bot_fill_seconds=0.5)
    client, reports = await connect(quick_fill_game.address), []
    match_id = await client.find_match(4, on_progress=reports.append)
    updates = await play_to_end(client, match_id)
    quick_fill_game.child.kill()

    assert (reports[0].players_waiting, reports[0].bots_in.ToMilliseconds()) == (1, 500)
    assert_complete_stream(updates)
    assert sorted(seat.bot for seat in updates[-1].view.seats) == [0, *[pb.BOT_LEVEL_NORMAL] * 3]
    assert {step.seat for step in extract_steps(updates)} == {0, 1, 2, 3}
    assert (
        shared_deployment.worker.read_metric("goldtower_bot_thinking_seconds_count", level="normal")
        > 0
    )
    assert shared_deployment.matchmaker.read_metric("goldtower_tables_total", seats="4") > 0


async def test_record_replays_to_the_result_and_verifies_against_the_seed(
    shared_deployment, connect
):
    client = await connect(shared_deployment.address)
    match_id = await client.start_bot_match(["random", "normal"])
    seed_hash = (await client.view(match_id)).seed_hash
    last = (await play_to_end(client, match_id))[-1].view

    record = Record.parse(await client.record(match_id))
    *_, (replayed, _) = record.replay()
    assert replayed.result == read_view(last.game).result

    assert hashlib.sha256(bytes.fromhex(last.seed)).hexdigest() == seed_hash
    verify_record(record, seed_hash)
    assert [each["name"] for each in record.extras["players"]] == [s.name for s in last.seats]


async def test_clients_fail_over_when_a_replica_is_killed(isolated_deployment, connect):
    killed_game, survivor = await asyncio.gather(
        isolated_deployment.start_game(), isolated_deployment.start_game()
    )
    survivor.send_signal("SIGSTOP")  # So that both clients start on the doomed one.
    clients = [await connect(build_multi_address(killed_game, survivor)) for _ in range(2)]
    survivor.send_signal("SIGCONT")
    match_id, _ = await start_match_for(isolated_deployment, *clients)

    def kill_mid_match(step):
        if step.seq == 20:
            killed_game.child.kill()

    for updates in await play_all_to_end(clients, match_id, kill_mid_match):
        assert_complete_stream(updates)
    # Moves alone: either replica may have found the claim first, and dealt.
    assert (
        0 < survivor.read_metric("goldtower_steps_total", cause="move") <= updates[-1].view.seq - 20
    )
    assert len(Record.parse(await clients[0].record(match_id)).moves) == updates[-1].view.seq - 1


async def test_example_bot_plays_a_match(shared_deployment):
    example = Path(__file__).parents[2] / "examples" / "bot.py"
    bot = await asyncio.create_subprocess_exec(
        sys.executable, example, shared_deployment.address, stdout=asyncio.subprocess.PIPE
    )
    output, _ = await bot.communicate()
    assert bot.returncode == 0
    assert output.startswith((b"Place 1, score", b"Place 2, score"))
