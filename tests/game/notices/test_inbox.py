"""The inbox: which events post a notice, and which close it."""

import ast
import asyncio
import re
from contextlib import aclosing
from pathlib import Path

from goldtower.v1 import notices_pb2
from goldtower.v1.notices_pb2 import WatchInboxRequest
from goldtower_backend.background import run_in_background
from goldtower_backend.lineup import generate_id
from goldtower_game.admin.moderation import abort_match
from tests.support import raw
from tests.support.correspondence import (
    BEGAN,
    DROPPED,
    ENDED,
    YOUR_TURN,
    create_accounts,
    play_turn,
    read_open_notice_kinds,
    read_open_notices,
    start_day_match,
    start_match_with_turn,
    wait_for_notice,
)
from tests.support.players import play_move, start_duel, start_match_for
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


async def test_each_turn_posts_one_notice_without_cards_on_any_replica(shared_deployment, connect):
    match_id, seated = await start_day_match(*await create_accounts(shared_deployment, connect))
    elsewhere = [await connect(shared_deployment.games[1].address, each.session) for each in seated]
    inboxes, notices = [each.inbox() for each in elsewhere], []
    for _ in range(8):
        seat = (await seated[0].view(match_id)).decision.seat
        notices.append(await wait_for_item(inboxes[seat], lambda each: each.kind != BEGAN))
        assert (notices[-1].kind, notices[-1].match_id) == (YOUR_TURN, match_id)
        assert [each.player for each in notices[-1].rivals] == [seated[1 - seat].session.player]
        await play_move(seated[seat], match_id)
        await play_turn(seated[seat], match_id)

    await seated[0].resign(match_id)
    for seat, inbox in enumerate(inboxes):
        rest = [await wait_for_item(inbox, lambda each: each.kind != BEGAN)]
        rest += [await anext(inbox)] if rest[0].kind == YOUR_TURN else []
        assert (rest[-1].kind, rest[-1].place, rest[-1].dropped) == (ENDED, 2 - seat, False)
        assert await read_open_notice_kinds(seated[seat]) == [ENDED]
        await inbox.aclose()
    fields = {field.name for each in notices for field, _ in each.ListFields()}
    assert fields == {"id", "kind", "match_id", "room_code", "rivals", "created_at"}


async def test_inbox_starts_with_open_notices_and_resumes_from_a_cursor(shared_deployment, connect):
    player, rival = await create_accounts(shared_deployment, connect)
    match_id = await start_match_with_turn(player, rival)
    turn = await wait_for_notice(player, YOUR_TURN, match_id)
    assert sorted(await read_open_notice_kinds(player)) == [YOUR_TURN, BEGAN]

    assert await player.mark_seen(match_id) == 0
    seq = (await player.view(match_id)).seq
    assert [await player.mark_seen(match_id, each) for each in (seq, 1, 0)] == [seq] * 3
    await player.dismiss_notices([turn.id, "no such id"])
    assert await read_open_notices(player) == [turn]

    async with aclosing(player.inbox(cursor=turn.id)) as inbox:
        await rival.resign(match_id)
        ended = await anext(inbox)
    assert ended.kind == ENDED
    await player.dismiss_notices([ended.id])
    assert await read_open_notices(player) == []
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST"):
        await anext(player.inbox(cursor="-1"))


async def test_seen_match_end_posts_no_notice(shared_deployment, connect):
    match_id, (watcher, other) = await start_duel(
        shared_deployment, connect, shared_deployment.address
    )
    await watcher.mark_seen(match_id, 2)
    await other.resign(match_id)
    await wait_until(lambda: -1 not in shared_deployment.read_match_ttls(match_id))
    assert (await read_open_notice_kinds(watcher), await read_open_notice_kinds(other)) == (
        [],
        [ENDED],
    )


async def test_absent_player_gets_dropped_and_ended_notices(shared_deployment, connect):
    clients = [await connect(shared_deployment.address) for _ in range(3)]
    match_id, (gone, second, _) = await start_match_for(shared_deployment, *clients)
    seats = shared_deployment.read_snapshot(match_id)["seats"]
    shared_deployment.set_match_state(
        match_id, seats=[seats[0] | {"misses": 2, "away_since": 1}, *seats[1:]]
    )
    shared_deployment.expire_deadline(match_id)
    await wait_for_notice(gone, DROPPED, match_id)
    assert await read_open_notice_kinds(gone) == [DROPPED]

    await second.resign(match_id)
    ended = await wait_for_notice(gone, ENDED, match_id)
    assert (ended.place, ended.dropped) == (3, True)
    assert not (await wait_for_notice(second, ENDED, match_id)).dropped


async def test_aborted_match_posts_a_notice_and_closes_the_turn_notice(shared_deployment, connect):
    player, rival = await create_accounts(shared_deployment, connect)
    match_id = await start_match_with_turn(player, rival)
    await wait_for_notice(player, YOUR_TURN, match_id)
    await abort_match(store := shared_deployment.create_store(), match_id)
    await store.close()
    assert (await wait_for_notice(player, ENDED, match_id)).place == 0
    assert (await read_open_notice_kinds(player), await player.my_matches()) == ([ENDED], [])


async def test_inbox_is_bounded_and_keeps_turn_notices(shared_deployment, connect):
    player, rival = await create_accounts(shared_deployment, connect)
    await wait_for_notice(player, YOUR_TURN, await start_match_with_turn(player, rival))
    await asyncio.gather(*(player.mark_seen(generate_id(), 1) for _ in range(320)))
    assert shared_deployment.count_inbox_entries(player.session.player.id) <= 300
    assert await read_open_notice_kinds(player) == [YOUR_TURN]


async def test_inbox_stream_ends_with_its_session(shared_deployment, connect):
    client = await connect(shared_deployment.address)
    stream = raw.open_stream(client, WatchInboxRequest())
    await anext(stream)
    await (await connect(shared_deployment.games[1].address, client.session)).sign_out_everywhere()
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await wait_for_item(stream, lambda response: False)


async def test_docs_inbox_example_plays_notified_turns(shared_deployment, connect):
    page = (Path(__file__).parents[3] / "docs/clients/api.md").read_text()
    _, example = re.findall(r"```py\n(.*?)```", page, re.DOTALL)
    player, rival = await create_accounts(shared_deployment, connect)
    match_id = await start_match_with_turn(player, rival)
    code = compile(example, "clients.md", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    async with run_in_background(eval(code, {**vars(notices_pb2), "client": player})):
        for _ in range(2):
            async with aclosing(rival.decisions(match_id)) as decisions:
                await anext(decisions)
            await play_turn(rival, match_id)


async def test_inbox_write_failure_is_retried_without_aborting_the_match(
    shared_deployment, connect
):
    player, rival = await create_accounts(shared_deployment, connect)
    match_id = await start_match_with_turn(rival, player)
    shared_deployment.error_logs.allow(match_id=match_id)
    with shared_deployment.corrupt_inbox(player.session.player.id):
        await play_turn(rival, match_id)
        await wait_until(
            lambda: (
                shared_deployment.mark_due(match_id) or shared_deployment.count_sweeps(match_id) > 4
            )
        )
    shared_deployment.mark_due(match_id)
    await wait_for_notice(player, YOUR_TURN, match_id)
