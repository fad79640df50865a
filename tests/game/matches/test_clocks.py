import asyncio
from contextlib import aclosing
from itertools import count, cycle

import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower_sdk import ServiceError
from tests.support.players import extract_steps, play_move, start_duel
from tests.support.positions import (
    CATAPULT,
    GRASS,
    GameFixture,
    build_arrival,
    build_land,
    build_player,
)
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


def build_battle():
    return build_arrival(GRASS, build_land(1, "E1"), "F9", owner_hand="F12").play("attack F9")


def build_janken():
    return GameFixture(build_player(items="janken"), lands={GRASS: build_land(1, "F2")}).play(
        "use janken @2"
    )


# The position, the seat to act, and the first event of its safe move.
TIMEOUT_CASES = {
    "start": (GameFixture(), 0, "rolled"),
    "direction": (GameFixture(build_player(direction=None)).play("roll =1"), 0, "direction_chosen"),
    "landmark": (build_arrival(8), 0, "passed"),
    "claim": (build_arrival(GRASS, hand="F1"), 0, "passed"),
    "own-land": (build_arrival(GRASS, build_land(0, "E1"), "F9"), 0, "passed"),
    "toll": (build_arrival(GRASS, build_land(1, "E1"), "F9"), 0, "paid"),
    "battle, as the owner": (build_battle(), 1, "yielded"),
    "battle, as the attacker": (build_battle().play("replace @2 F12"), 0, "yielded"),
    "catapult": (build_arrival(CATAPULT, hand="F1").play("pass"), 0, "passed"),
    "janken, as the user": (build_janken(), 0, "threw"),
    "janken, as the owner": (build_janken().play("throw rock"), 1, "throws_shown"),
}


async def force_timeout(deployment, match_id, client):
    updates = client.watch(match_id, cursor=(await client.view(match_id)).cursor)
    deployment.expire_deadline(match_id)
    return await wait_for_item(updates, lambda update: update.HasField("step"))


@pytest.mark.parametrize(("table", "silent", "event"), TIMEOUT_CASES.values(), ids=TIMEOUT_CASES)
async def test_timeout_is_charged_only_to_the_seat_to_act(
    shared_deployment, connect, table, silent, event
):
    match_id, seated = await start_duel(shared_deployment, connect, shared_deployment.address)
    shared_deployment.set_match_state(match_id, table.game)
    step = (await force_timeout(shared_deployment, match_id, seated[1 - silent])).step

    assert (step.cause, step.seat) == (pb.CAUSE_TIME_OUT, silent)
    assert step.events[0].WhichOneof("kind") == event
    assert step.events[0].threw.throw == 0
    misses = [seat["misses"] for seat in shared_deployment.read_snapshot(match_id)["seats"]]
    assert misses == [silent == 0, silent == 1]


async def test_repeated_timeouts_mark_a_seat_away_then_resign_it(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process(
        turn_seconds=0.3, away_turn_seconds=0.1, away_limit_seconds=1
    )
    match_id, (p0, _) = await start_duel(isolated_deployment, connect, game.address)
    updates = [update async for update in p0.watch(match_id, from_start=True)]

    _, *time_outs, last = extract_steps(updates)
    assert {step.cause for step in time_outs} == {pb.CAUSE_TIME_OUT}
    assert last.cause == pb.CAUSE_ABSENCE
    assert updates[-1].view.game.result.places[last.seat] == 2


async def test_come_back_restores_the_clock_of_an_away_seat(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process(away_turn_seconds=600)
    match_id, (p0, _) = await start_duel(isolated_deployment, connect, game.address)
    isolated_deployment.set_match_state(
        match_id, GameFixture(build_player(direction=None, effects="one-step")).game
    )
    assert not (await force_timeout(isolated_deployment, match_id, p0)).view.seats[0].away
    away = (await force_timeout(isolated_deployment, match_id, p0)).view
    assert away.seats[0].away
    assert away.decision.time_left.seconds <= 600

    await p0.come_back(match_id)
    back = await p0.view(match_id)
    assert not back.seats[0].away
    assert back.decision.id == away.decision.id
    assert back.decision.time_left.seconds > 600


async def test_move_racing_two_sweepers_is_either_stored_or_rejected(isolated_deployment, connect):
    game, _ = [await isolated_deployment.start_game_in_process() for _ in range(2)]
    outcomes, delays = set(), cycle(range(10))

    async def race_until_both_outcomes():
        match_id, (p0, _) = await start_duel(isolated_deployment, connect, game.address)
        view = await p0.view(match_id)
        isolated_deployment.set_time_left(match_id, 60)
        await asyncio.sleep(next(delays) * 0.035)  # From before the deadline to after a sweep.
        try:
            assert await p0.play(view, "roll") == 2
            cause = pb.CAUSE_MOVE
        except ServiceError as error:
            cause = {"STALE_DECISION": pb.CAUSE_TIME_OUT}[error.reason]
        async with aclosing(p0.watch(match_id, cursor=view.cursor)) as updates:
            update = await wait_for_item(updates, lambda each: each.HasField("step"))
        assert (update.step.cause, update.view.seq) == (cause, 2)
        outcomes.add(cause)
        return next(round_counter) >= 10 and outcomes == {pb.CAUSE_MOVE, pb.CAUSE_TIME_OUT}

    round_counter = count(1)
    await wait_until(race_until_both_outcomes)


async def test_time_left_is_relative_and_includes_the_reserve(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process(turn_seconds=600, reserve_seconds=1000)
    match_id, (p0, p1) = await start_duel(isolated_deployment, connect, game.address)
    fresh = await p1.view(match_id)
    assert 1000 < fresh.decision.time_left.seconds <= 1600
    assert fresh.decision.reserve.seconds == fresh.clock.reserve.seconds == 1000
    assert not fresh.DESCRIPTOR.file.serialized_pb.count(b"Timestamp")

    isolated_deployment.set_match_state(
        match_id, deadline=isolated_deployment.read_snapshot(match_id)["deadline"] - 900_000
    )  # As after 900 s.
    await play_move(p0, match_id, "roll")
    after = await p1.view(match_id)
    assert 400 < after.seats[0].reserve.seconds <= 700
    assert after.seats[1].reserve.seconds == 1000


async def test_single_player_against_bots_has_only_an_idle_limit(shared_deployment, connect):
    client = await connect(shared_deployment.address)
    match_id = await client.start_bot_match()
    view = await wait_for_item(client.decisions(match_id))
    assert not view.decision.HasField("time_left")
    assert (await force_timeout(shared_deployment, match_id, client)).step.cause == pb.CAUSE_ABSENCE


async def test_sweeper_plays_and_counts_bot_fallbacks_without_a_worker(
    isolated_deployment, connect
):
    game = await isolated_deployment.start_game(bot_turn_seconds=0.2)
    client = await connect(game.address)
    match_id = await client.start_bot_match()
    async for view in client.decisions(match_id):
        if view.game.players[1 - view.game.seat].direction:
            break
        await client.play(view, view.game.legal_moves[0])
    assert game.read_metric("goldtower_bot_fallbacks_total") >= 2


@pytest.mark.parametrize("part", ["game", "redis"])
async def test_service_downtime_is_not_charged_to_players(isolated_deployment, connect, part):
    game = await isolated_deployment.start_game(turn_seconds=8)
    match_id, (p0, _) = await start_duel(isolated_deployment, connect, game.address)
    await wait_until(lambda: isolated_deployment.read_downtime_ms(match_id) is not None)
    game.child.kill() if part == "game" else isolated_deployment.kill_redis()
    await asyncio.sleep(9)  # The outage itself.
    await (game.restart() if part == "game" else isolated_deployment.restart_redis())

    await p0.view(match_id)  # A cluster takes a moment more to open.
    await wait_until(lambda: isolated_deployment.read_downtime_ms(match_id) >= 9000)
    assert await play_move(p0, match_id, "roll") == 2


async def test_corrupt_match_is_aborted_without_affecting_others(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    (broken, (victim, rival)), *others = [
        await start_duel(isolated_deployment, connect, game.address) for _ in range(100)
    ]
    isolated_deployment.error_logs.allow(match_id=broken)
    isolated_deployment.corrupt_match(broken)

    async with assert_rpc_error("FAILED_PRECONDITION", "MATCH_ABORTED"):
        await victim.view(broken)
    assert await rival.start_bot_match() != broken
    assert await victim.live_match() is None
    assert [await play_move(p0, match_id, "roll") for match_id, (p0, _) in others] == [2] * 99
