"""Move previews, disconnection flags, and the guided first match."""

import json
from contextlib import aclosing

from goldtower.v1 import game_pb2
from goldtower.v1 import matches_pb2 as pb
from goldtower_engine import Record
from goldtower_engine.records.verification import verify_record
from tests.support import raw
from tests.support.players import play_move, start_duel, start_match_for, wait_for_hint
from tests.support.positions import GRASS, build_arrival, build_land
from tests.support.waiting import assert_rpc_error, wait_for_item


async def test_previews_are_sent_on_request_and_with_hints(shared_deployment, connect):
    client = await connect(shared_deployment.address)
    match_id = await client.start_bot_match(guided=True)
    table = build_arrival(GRASS, build_land(1, "E1 A1"), hand="F9 W9", effects="toll-dodge")
    shared_deployment.set_match_state(match_id, table.game)
    plain = await client.view(match_id)
    assert not any(each.HasField("preview") for each in plain.game.legal_moves)

    view = await client.view(match_id, previews=True)
    pay, attack = (each.preview for each in view.game.legal_moves)
    assert (pay.cash, pay.waived_by) == ([0, 0], game_pb2.ITEM_TOLL_DODGE)
    assert attack.stake == game_pb2.LandPreview(cell=GRASS, owner=0, toll=400)
    async with client.attend(match_id, previews=True) as stream:
        assert (await anext(stream)).view.game == view.game
    assert all(each.move in view.game.legal_moves for each in await wait_for_hint(client, plain))


async def test_guided_match_covers_every_lesson_and_is_won(shared_deployment, connect):
    client = await connect(shared_deployment.address)
    match_id, lessons = await client.start_bot_match(guided=True), []
    async for view in client.decisions(match_id):
        lessons.append(view.guidance.lesson)
        await client.play(view, view.guidance.move)
    assert (sorted(filter(None, lessons)), len(lessons)) == (pb.Lesson.values()[1:], 15)

    event_seats = {
        (kind, getattr(event, kind).seat if kind != "paid" else event.paid.payee)
        async for update in client.watch(match_id, from_start=True)
        for event in update.step.events
        if (kind := event.WhichOneof("kind")) != "game_ended"
    }
    assert {(kind, 0) for kind in ("claimed", "paid", "land_taken", "item_used")} <= event_seats
    result = (await client.view(match_id)).game.result
    assert (result.ending, result.places) == (game_pb2.ENDING_GOAL, [1, 2])
    verify_record(Record.parse(await client.record(match_id)))


async def test_guidance_ends_after_an_unscripted_move(shared_deployment, connect):
    client = await connect(shared_deployment.address)
    match_id = await client.start_bot_match(guided=True)
    for text in ("roll", "go cw", "pass"):
        await play_move(client, match_id, text)
    async with aclosing(client.decisions(match_id)) as decisions:
        assert not (await anext(decisions)).HasField("guidance")
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST"):
        await raw.call_rpc(client, pb.StartBotMatchRequest(guided=True, bots=[pb.BOT_LEVEL_HARD]))


def list_disconnected_flags(update):
    return [seat.disconnected for seat in update.view.seats]


async def test_player_is_disconnected_only_while_no_replica_has_their_stream(
    shared_deployment, connect
):
    match_id, (leaver, rival) = await start_duel(
        shared_deployment, connect, shared_deployment.address
    )
    elsewhere = await connect(shared_deployment.games[1].address, leaver.session)
    async with aclosing(rival.watch(match_id)) as seen:
        assert list_disconnected_flags(await anext(seen)) == [False, False]
        async with aclosing(leaver.watch(match_id)) as own_stream:
            await anext(own_stream)
        await wait_for_item(seen, lambda update: list_disconnected_flags(update) == [True, False])
        assert (await elsewhere.view(match_id)).seats[0].disconnected

        async with aclosing(elsewhere.watch(match_id)) as own_stream:
            assert list_disconnected_flags(await anext(own_stream)) == [False, False]
            await wait_for_item(
                seen, lambda update: list_disconnected_flags(update) == [False, False]
            )
        await wait_for_item(seen, lambda update: list_disconnected_flags(update) == [True, False])
        await play_move(leaver, match_id)
        await wait_for_item(seen, lambda update: list_disconnected_flags(update) == [False, False])


async def test_away_seat_reports_its_limit_and_is_recorded_as_dropped(shared_deployment, connect):
    clients = [await connect(shared_deployment.address) for _ in range(2)]
    match_id, (_, rival) = await start_match_for(shared_deployment, *clients)
    async with aclosing(rival.watch(match_id)) as seen:
        await anext(seen)
        for seq in (2, 3):
            shared_deployment.expire_deadline(match_id)
            view = (await wait_for_item(seen, lambda update, seq=seq: update.view.seq >= seq)).view
    assert (view.seats[0].away, 0 < view.seats[0].seat_kept_for.seconds <= 120) == (True, True)

    match_id, (_, rival) = await start_duel(shared_deployment, connect, shared_deployment.address)
    seats = shared_deployment.read_snapshot(match_id)["seats"]
    shared_deployment.set_match_state(
        match_id, seats=[seats[0] | {"misses": 2, "away_since": 1}, seats[1]]
    )
    shared_deployment.expire_deadline(match_id)
    await wait_for_item(rival.watch(match_id), lambda update: update.view.game.HasField("result"))
    assert json.loads(await rival.record(match_id))["dropped"] == [0]
