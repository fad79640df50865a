import asyncio

import pytest

from goldtower.v1.accounts_pb2 import Session
from goldtower_backend.lineup import Mode
from tests.support.commands import open_terminal
from tests.support.players import order_by_seat, start_match_for, wait_for_hint
from tests.support.positions import GameFixture, build_player
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


async def start_room_match(connect, address, hints):
    host, friend = await connect(address), await connect(address)
    room = await host.create_room(2, hints=hints)
    assert (await friend.join_room(room.code)).hints_allowed == hints
    match_id = await host.start_room(room.code)
    return match_id, await order_by_seat(match_id, [host, friend])


async def test_hint_returns_best_moves_to_the_seat_to_act(shared_deployment, connect):
    match_id, (p0, p1) = await start_room_match(connect, shared_deployment.address, hints=True)
    last_chance = GameFixture(
        build_player(money=5000), build_player(money=5000), declare_goal=True
    ).play("roll =2")
    shared_deployment.set_match_state(match_id, last_chance.game)
    view = await p0.view(match_id)
    assert view.hints_allowed
    async with assert_rpc_error("FAILED_PRECONDITION", "NOT_YOUR_TURN"):
        await p1.hint(view)
    async with assert_rpc_error("PERMISSION_DENIED", "NOT_IN_MATCH"):
        await (await connect(shared_deployment.address)).hint(view)

    best, other = await wait_for_hint(p0, view)
    assert (best.move.text, other.move.text) == ("declare", "pass")
    assert (best.chance, other.chance) == (1, 0)
    assert not best.level
    assert not other.level
    assert min(shared_deployment.read_hint_ttls(view.decision.id)) > 0

    await p0.play(view, best.move)
    async with assert_rpc_error("ABORTED", "STALE_DECISION"):
        await p0.hint(view)


@pytest.mark.parametrize("mode", [Mode.CASUAL, Mode.RANKED, Mode.ROOM])
async def test_hints_are_rejected_unless_allowed(shared_deployment, connect, mode):
    if mode is Mode.ROOM:
        match_id, (p0, _) = await start_room_match(connect, shared_deployment.address, hints=False)
    else:
        clients = await connect(shared_deployment.address), await connect(shared_deployment.address)
        match_id, (p0, _) = await start_match_for(shared_deployment, *clients, mode=mode)
    view = await p0.view(match_id)
    assert not view.hints_allowed
    async with assert_rpc_error("PERMISSION_DENIED", "HINTS_NOT_ALLOWED"):
        await p0.hint(view)


async def test_hint_task_is_read_only_rate_limited_and_has_no_cards(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process(hints_per_minute=1)
    match_id, (p0, _) = await start_room_match(connect, game.address, hints=True)
    view = await p0.view(match_id)
    asking = asyncio.gather(p0.hint(view), p0.hint(view), return_exceptions=True)
    task = (await wait_until(lambda: isolated_deployment.list_tasks("hints")))[0]["arguments"]
    assert set(task) == {"match_id", "seat", "decision_id", "credential"}

    adviser = await connect(game.address, Session(access_token=task["credential"]))
    assert (await adviser.view(match_id)).game == view.game
    for forbidden_call in (
        adviser.play(view, "roll"),
        adviser.hint(view),
        adviser.resign(match_id),
    ):
        async with assert_rpc_error("PERMISSION_DENIED", "PLAYERS_ONLY"):
            await forbidden_call

    # With no worker both calls time out, but the rate limit counts one.
    assert [error.reason for error in await asking] == ["HINT_NOT_READY"] * 2
    assert len(isolated_deployment.list_tasks("hints")) == 1
    await p0.play(view, "roll")
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "TOO_MANY_ATTEMPTS", "1 a minute") as caught:
        await p0.hint(await wait_for_item(p0.decisions(match_id)))
    assert 0 < int(caught.value.metadata["retry_after_seconds"]) <= 60


def test_terminal_shows_a_hint_in_a_bot_match(shared_deployment, tmp_path):
    arguments = "play", "--server", shared_deployment.address, "--pace", 0, "--bot", "easy"
    with open_terminal(tmp_path, *arguments) as terminal:
        terminal.expect(r'(?s)You sit down with \[Easy bot\].*type "hint"')
        terminal.expect(r"\n> ")
        terminal.sendline("hint")
        while terminal.expect([r"\d+% [= ] \w+", "not ready"]):
            terminal.sendline("hint")
