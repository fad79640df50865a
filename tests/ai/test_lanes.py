import asyncio

import psutil
import pytest

from goldtower_ai.worker.thinking_time import MIN_THINKING_SECONDS, compute_thinking_time
from goldtower_backend.lineup import BotLevel, Lineup, Mode, Player, generate_id
from goldtower_backend.lobby import ClaimStore, LobbyStore
from goldtower_backend.tasks.monitor import MIN_RETAINED_TASKS
from goldtower_cli.stack.ports import LOOPBACK, reserve_free_ports
from tests.support.commands import run_cli
from tests.support.players import assert_complete_stream, play_to_end
from tests.support.tasks import SPRINT_RULES, start_match_with_bot_to_act
from tests.support.waiting import wait_until


async def create_matches_with_bot_to_act(deployment, count):
    """Return `count` match ids. Claims are written directly to Redis, since RPCs are slower."""
    store, matches = deployment.create_store(), []
    lobby, bots = LobbyStore(store), (BotLevel.NORMAL,) * 3

    async def reserve_match(lineup):
        player_ids = [lineup.players[0].id]
        await lobby.update(player_ids, lambda state: state.reserve_bot_match(lineup, "request"))

    async def are_all_dealt():
        return not await ClaimStore(store).list_open()

    while missing := count - len(matches):
        players = [Player(generate_id(), "Guest") for _ in range(missing)]
        lineups = [Lineup(Mode.BOTS, (player,), bots, SPRINT_RULES) for player in players]
        for lineup in lineups:
            await reserve_match(lineup)
        await wait_until(are_all_dealt)
        dealt = [lineup.match_id for lineup in lineups]
        # The others wait for their players, and are left.
        matches += [each for each in dealt if deployment.read_snapshot(each)["seats"][0]["bot"]]
    await store.close()
    return matches


async def test_backlog_of_500_turns_is_searched_once_each(isolated_deployment):
    game = await isolated_deployment.start_game(log_level="warning")
    matches = await create_matches_with_bot_to_act(isolated_deployment, 500)
    await wait_until(
        lambda: (
            {task["arguments"]["match_id"] for task in isolated_deployment.list_tasks()}
            == set(matches)
        )
    )
    isolated_deployment.add_tasks(
        isolated_deployment.list_tasks() * 2
    )  # As reminders and redeliveries would.

    worker = await isolated_deployment.start_worker(
        game.address, workers=1, hard_workers=0, hint_workers=0
    )

    while (
        task_count := isolated_deployment.count_tasks()
    ):  # The timeout applies to progress, not to the backlog.
        limit = max(task_count - 100, 0)
        await wait_until(lambda limit=limit: isolated_deployment.count_tasks() <= limit)
    await wait_until(
        lambda: game.read_metric("goldtower_matches_ended_total", ending="goal") == 500
    )
    await wait_until(
        lambda: worker.read_metric("goldtower_bot_tasks_total", outcome="stale") >= 500
    )
    await wait_until(lambda: worker.read_metric("goldtower_bot_thinking_seconds_count") >= 2 * 500)
    assert worker.read_metric("goldtower_bot_thinking_seconds_count") == 2 * 500
    assert game.read_metric("goldtower_bot_fallbacks_total") == 0


async def test_task_queued_behind_an_older_one_is_not_resent(isolated_deployment, connect):
    game = await isolated_deployment.start_game()
    client = await connect(game.address)
    await start_match_with_bot_to_act(await connect(game.address), "normal")
    await wait_until(isolated_deployment.list_tasks)
    isolated_deployment.age_tasks("bots", 30)
    await wait_until(lambda: game.read_metric("goldtower_bot_queue_age_seconds", lane="quick") > 30)
    behind = await start_match_with_bot_to_act(client, "normal")
    await start_match_with_bot_to_act(await connect(game.address), "hard")

    def count_copies():
        return [task["arguments"]["match_id"] for task in isolated_deployment.list_tasks()].count(
            behind
        )

    await wait_until(
        lambda: isolated_deployment.count_tasks("hard-bots") >= 3
    )  # A later turn has had two reminders.
    assert count_copies() == 1
    isolated_deployment.delete_tasks("bots")
    await wait_until(count_copies)


async def test_expired_tasks_are_trimmed_without_a_worker(isolated_deployment, connect):
    game = await isolated_deployment.start_game()
    await start_match_with_bot_to_act(await connect(game.address), "normal")
    fresh, *_ = await wait_until(isolated_deployment.list_tasks)
    expired = fresh | {"headers": fresh["headers"] | {"sent_at": 0}}
    game.send_signal("SIGSTOP")  # So that no reminder comes in between.
    isolated_deployment.delete_tasks()
    isolated_deployment.add_tasks([expired] * 500 + [fresh] * (MIN_RETAINED_TASKS + 20))
    game.send_signal("SIGCONT")
    await wait_until(
        lambda: all(task["headers"]["sent_at"] for task in isolated_deployment.list_tasks())
    )
    assert isolated_deployment.list_tasks().count(fresh) == MIN_RETAINED_TASKS + 20


async def test_quick_lane_bypasses_hard_backlog_and_late_searches_are_shortened(
    isolated_deployment, connect
):
    game = await isolated_deployment.start_game()
    slow, quick = await connect(game.address), await connect(game.address)
    waiting = await start_match_with_bot_to_act(slow, "hard")
    worker = await isolated_deployment.start_worker(
        game.address, workers=1, hard_workers=0, hint_workers=0
    )
    assert_complete_stream(
        await play_to_end(quick, await start_match_with_bot_to_act(quick, "easy"))
    )
    await wait_until(lambda: len(isolated_deployment.list_tasks("hard-bots")) == 2)
    assert (await slow.view(waiting)).seq == 1

    isolated_deployment.age_tasks("hard-bots", 30)
    await wait_until(lambda: game.read_metric("goldtower_bot_queue_age_seconds", lane="hard") > 30)
    pages = [f"127.0.0.1:{each.metrics_port}" for each in (game, worker)]
    status = await asyncio.to_thread(run_cli, isolated_deployment.directory, "status", *pages)
    assert "a hard bot's turn has waited" in status.stdout

    hard = await isolated_deployment.start_worker(
        game.address, workers=0, hard_workers=1, hint_workers=0
    )
    assert_complete_stream(await play_to_end(slow, waiting))
    assert hard.read_metric("goldtower_bot_hurried_searches_total") == 1


async def test_one_lane_skips_numpy_and_service_exits_with_any_lane(isolated_deployment):
    new_interpreter = {"PYTHONSAFEPATH": "1"}  # The fork server has NumPy loaded.
    address = f"{LOOPBACK}:{reserve_free_ports(1)[0]}"
    worker = await isolated_deployment.start_worker(
        address, new_interpreter, workers=1, hard_workers=1
    )
    await wait_until(lambda: worker.read_log().count('"started"') == 3)
    lanes = psutil.Process(worker.child.pid).children()
    has_numpy = [any("/numpy/" in each.path for each in lane.memory_maps()) for lane in lanes]
    assert sorted(has_numpy) == [False, True, True]

    isolated_deployment.error_logs.allow(event="a lane's worker has ended")
    lanes[0].kill()
    assert await wait_until(lambda: worker.child.exit_status) == 1


def test_service_without_lanes_does_not_start(tmp_path):
    result = run_cli(
        tmp_path, "serve", "ai", workers=0, hard_workers=0, hint_workers=0, review_workers=0
    )
    assert (result.returncode, "are all 0" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("waited", "time_left", "seconds"),
    [(0.2, 20, 0.5), (2, 18, 0.125), (0, 1, 0.1), (19, 0, MIN_THINKING_SECONDS)],
)
def test_search_time_shrinks_after_queueing_or_near_the_deadline(waited, time_left, seconds):
    assert compute_thinking_time(0.5, waited, time_left) == pytest.approx(seconds)
