import asyncio
import gc
import re
from contextlib import aclosing
from pathlib import Path
from textwrap import indent

import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower_sdk import Client
from tests.support import raw
from tests.support.players import assert_complete_stream, play_move, start_duel, start_match_for
from tests.support.proxy import Proxy
from tests.support.tasks import SPRINT_RULES
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


def is_step(update):
    return update.HasField("step")


async def play_over_attend(client, match_id):
    updates = []
    async with client.attend(match_id, from_start=True) as table:
        async for update in table:
            updates.append(update)
            if legal := update.view.game.legal_moves:
                assert await table.play(update.view, legal[-1]) == update.view.seq + 1
    return updates


async def test_attend_plays_a_match_with_the_same_steps_as_watch(shared_deployment, connect):
    clients = [await connect(game.address) for game in shared_deployment.games]
    match_id, seated = await start_match_for(shared_deployment, *clients)
    for client in seated:
        client._link.matches.Play = None
    updates_by_seat = await asyncio.gather(
        *(play_over_attend(client, match_id) for client in seated)
    )

    for client, updates in zip(seated, updates_by_seat, strict=True):
        assert_complete_stream(updates)
        watched = [update async for update in client.watch(match_id, from_start=True)]
        assert [each.step for each in updates if is_step(each)] == [each.step for each in watched]
        assert updates[-1].view == watched[-1].view


async def test_rejected_move_raises_and_keeps_the_stream_open(shared_deployment, connect):
    match_id, (p0, p1) = await start_duel(shared_deployment, connect, shared_deployment.address)
    async with p0.attend(match_id) as table, p1.attend(match_id) as rival:
        view = (await anext(table)).view
        await anext(rival)
        async with assert_rpc_error("FAILED_PRECONDITION", "NOT_YOUR_TURN"):
            await rival.play(view, "roll")
        async with assert_rpc_error("INVALID_ARGUMENT", "ILLEGAL_MOVE", "start phase takes roll"):
            await table.play(view, "pay")
        async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST", "this stream's match"):
            await table.play(pb.View(match_id="another", decision=view.decision), "roll")
        assert await asyncio.gather(*(table.play(view, "roll") for _ in range(5))) == [2] * 5
        assert (await wait_for_item(rival, is_step)).step.seq == 2


async def test_move_with_lost_reply_is_applied_once_and_stream_resumes(shared_deployment, connect):
    match_id, (p0, _) = await start_duel(shared_deployment, connect, shared_deployment.address)
    async with Proxy(shared_deployment.games[0].port) as proxy:
        client = await connect(proxy.address, p0.session)
        async with client.attend(match_id) as table:
            view = (await anext(table)).view
            proxy.drop_replies()
            playing = asyncio.create_task(table.play(view, "roll"))
            await wait_until(lambda: shared_deployment.read_snapshot(match_id)["seq"] == 2)
            proxy.cut()
            assert await playing == 2
            update = await wait_for_item(table, is_step)
            assert await table.play(update.view, "go cw") == 3
            assert (update.step.seq, (await wait_for_item(table, is_step)).step.seq) == (2, 3)


async def test_attend_rejects_non_participants_and_revoked_sessions(shared_deployment, connect):
    match_id, (p0, _) = await start_duel(shared_deployment, connect, shared_deployment.address)
    stranger = await connect(shared_deployment.address)
    async with (
        stranger.attend(match_id) as table,
        assert_rpc_error("PERMISSION_DENIED", "NOT_IN_MATCH"),
    ):
        await anext(table)

    async with p0.attend(match_id) as table:
        view = (await anext(table)).view
        await (await connect(shared_deployment.address, p0.session)).sign_out_everywhere()
        async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
            await table.play(view, "roll")
    assert shared_deployment.read_snapshot(match_id)["seq"] == 1


@pytest.mark.parametrize("kinds", ["", "play", "watch watch"])
async def test_attend_requires_one_watch_request_then_only_moves(shared_deployment, connect, kinds):
    match_id, (p0, _) = await start_duel(shared_deployment, connect, shared_deployment.address)
    requests = [pb.AttendRequest(**{kind: {"match_id": match_id}}) for kind in kinds.split()]
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST", "`watch`"):
        await wait_for_item(raw.open_attend_stream(p0, requests), lambda response: False)


async def test_steps_continue_after_client_half_close(shared_deployment, connect):
    match_id, (p0, p1) = await start_duel(shared_deployment, connect, shared_deployment.address)
    responses = raw.open_attend_stream(p1, [pb.AttendRequest(watch={"match_id": match_id})])
    await anext(responses)
    await play_move(p0, match_id, "roll")
    assert (await wait_for_item(responses, lambda each: is_step(each.update))).update.step.seq == 2


async def test_closing_a_client_after_streaming_closes_its_connection(
    shared_deployment, connect, request
):
    match_id, (p0, _) = await start_duel(shared_deployment, connect, shared_deployment.address)

    async def open_and_close_streams(address):
        async with Client(address, session=p0.session) as client, client.attend(match_id) as table:
            await anext(table)
            async with aclosing(client.watch(match_id)) as updates:
                await anext(updates)

    request.addfinalizer(gc.enable)
    gc.disable()
    async with Proxy(shared_deployment.games[0].port) as proxy:
        await open_and_close_streams(proxy.address)
        await wait_until(lambda: not proxy.is_used)


async def test_docs_attend_example_plays_a_match(shared_deployment, connect):
    page = (Path(__file__).parents[3] / "docs/clients/api.md").read_text()
    example, _ = re.findall(r"```py\n(.*?)```", page, re.DOTALL)
    client, names = await connect(shared_deployment.address), {}
    exec(f"async def example(client, match_id):\n{indent(example, ' ')}", names)
    match_id = await client.start_bot_match(rules=SPRINT_RULES)
    await names["example"](client, match_id)
    assert (await client.view(match_id)).game.result.places


async def test_stream_behind_a_proxy_ends_with_try_again_at_its_maximum_age(
    isolated_deployment, connect, monkeypatch
):
    monkeypatch.setattr("goldtower_game.rpc.attend.PROXIED_ATTEND_SECONDS", 0.2)
    game = await isolated_deployment.start_game_in_process(trusted_proxies=1)
    client = await connect(game.address, patience=0)
    async with (
        client.attend(await client.start_bot_match()) as attendance,
        assert_rpc_error("UNAVAILABLE", "TRY_AGAIN", "maximum age"),
    ):
        await wait_for_item(attendance, lambda update: False)
