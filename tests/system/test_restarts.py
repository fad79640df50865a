import asyncio
import re

import pytest

from goldtower_engine import SeededChance
from goldtower_sdk import read_view
from tests.support.players import assert_complete_stream, play_move, play_to_end, start_match_for
from tests.support.positions import GRASS, GameFixture, build_arrival, build_land, build_player
from tests.support.tasks import start_match_with_bot_to_act
from tests.support.waiting import wait_until

INTERRUPTED = {
    "mid-battle": (build_arrival(GRASS, build_land(1, "E1"), "F9", owner_hand="F12"), "attack F9"),
    "between two throws": (
        GameFixture(build_player(items="janken"), lands={GRASS: build_land(1, "F2")}).play(
            "use janken @2"
        ),
        "throw paper",
    ),
}


@pytest.mark.parametrize(("table", "last_move"), INTERRUPTED.values(), ids=INTERRUPTED)
async def test_play_after_a_full_restart_equals_an_uninterrupted_run(
    isolated_deployment, connect, table, last_move
):
    game = await isolated_deployment.start_game()
    match_id, seated = await start_match_for(
        isolated_deployment, await connect(game.address), await connect(game.address)
    )
    isolated_deployment.set_match_state(match_id, table.game)
    stored = isolated_deployment.read_snapshot(match_id)
    reference_game = table.game.copy()
    chance = SeededChance(bytes.fromhex(stored["seed"]), stored["drawn"])
    await play_move(seated[0], match_id, last_move)
    reference_game.play(last_move, chance)

    game.child.kill()
    isolated_deployment.kill_redis()
    await asyncio.gather(isolated_deployment.restart_redis(), game.restart())

    for _ in range(30):
        seat = reference_game.to_act
        view = await seated[seat].view(match_id)
        assert read_view(view.game) == reference_game.view(seat)
        await seated[seat].play(view, view.game.legal_moves[0])
        reference_game.play(view.game.legal_moves[0].text, chance)


async def test_token_expiring_mid_match_is_refreshed(isolated_deployment, connect):
    game = await isolated_deployment.start_game(token_seconds=1)
    match_id, (p0, _) = await start_match_for(
        isolated_deployment, await connect(game.address), await connect(game.address)
    )
    first_token = p0.session.access_token

    async def is_refreshed():
        await p0.view(match_id)
        return p0.session.access_token != first_token

    await wait_until(is_refreshed)
    assert await play_move(p0, match_id, "roll") == 2
    assert game.read_metric("goldtower_calls_total", code="UNAUTHENTICATED") > 0


async def test_worker_with_a_backlog_survives_a_redis_restart(isolated_deployment, connect):
    game = await isolated_deployment.start_game()
    worker = await isolated_deployment.start_worker(game.address, workers=1)
    clients = [await connect(game.address) for _ in range(6)]
    matches = [await client.start_bot_match(["random"] * 3) for client in clients]
    playing = asyncio.gather(*map(play_to_end, clients, matches, strict=False))
    await wait_until(lambda: game.read_metric("goldtower_steps_total") > 60)
    await wait_until(lambda: isolated_deployment.count_tasks() > 1)

    await isolated_deployment.restart_redis()

    for updates in await playing:
        assert_complete_stream(updates)
    assert worker.child.exit_status is None


async def test_worker_reconnect_delay_is_constant(isolated_deployment, connect):
    game = await isolated_deployment.start_game()
    worker = await isolated_deployment.start_worker(
        game.address, workers=1, hard_workers=0, hint_workers=0
    )
    await wait_until(lambda: '"started"' in worker.read_log())
    isolated_deployment.kill_redis()
    await wait_until(lambda: worker.read_log().count("Trying again in") >= 3)
    assert set(re.findall(r"Trying again in ([\d.]+)", worker.read_log())) == {"1.00"}

    await isolated_deployment.restart_redis()
    client = await connect(game.address)
    assert_complete_stream(
        await play_to_end(client, await start_match_with_bot_to_act(client, "random"))
    )


async def test_lost_task_is_resent(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    client = await connect(game.address)
    playing = asyncio.create_task(play_to_end(client, await client.start_bot_match()))
    await wait_until(isolated_deployment.delete_tasks)
    await isolated_deployment.start_worker(game.address)
    assert_complete_stream(await playing)
