import asyncio

import pytest

from goldtower.v1 import game_pb2
from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.accounts_pb2 import Session
from goldtower_engine import HouseRules
from tests.support import raw
from tests.support.players import play_move, start_match_for
from tests.support.positions import GRASS, build_arrival
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


@pytest.fixture
async def duel(shared_deployment, connect):
    return await start_match_for(
        shared_deployment, *[await connect(game.address) for game in shared_deployment.games]
    )


async def test_invalid_moves_get_specific_errors_and_change_nothing(
    shared_deployment, connect, duel
):
    match_id, (p0, p1) = duel
    old = await p0.view(match_id)
    await p0.play(old, "roll")
    view = await p0.view(match_id)

    async with assert_rpc_error("PERMISSION_DENIED", "NOT_IN_MATCH"):
        await (await connect(shared_deployment.address)).play(view, "go cw")
    async with assert_rpc_error("FAILED_PRECONDITION", "NOT_YOUR_TURN"):
        await p1.play(view, "go cw")
    async with assert_rpc_error("INVALID_ARGUMENT", "ILLEGAL_MOVE", "direction phase takes go"):
        await p0.play(view, "pay")
    async with assert_rpc_error("INVALID_ARGUMENT", "ILLEGAL_MOVE", "call Resign"):
        await p0.play(view, "resign p1")
    async with assert_rpc_error(
        "INVALID_ARGUMENT", "UNREADABLE_MOVE", "'north' is not a direction"
    ):
        await p0.play(view, "go north")
    async with assert_rpc_error("ABORTED", "STALE_DECISION"):
        await p0.play(old, "go cw")
    assert (await p0.view(match_id)).cursor == view.cursor


async def test_repeated_move_is_idempotent(shared_deployment, connect, duel):
    match_id, (p0, _) = duel
    view = await p0.view(match_id)
    twins = [await connect(game.address, p0.session) for game in shared_deployment.games * 3]
    assert await asyncio.gather(*(twin.play(view, "roll") for twin in twins)) == [2] * 6
    await play_move(p0, match_id, "go cw")
    assert await p0.play(view, "ＲＯＬＬ") == 2
    assert (await p0.view(match_id)).seq == 3


async def test_move_retry_succeeds_across_steps_but_not_after_a_timeout(shared_deployment, connect):
    match_id, (p0, _, p2) = await start_match_for(
        shared_deployment, *[await connect(shared_deployment.address) for _ in range(3)]
    )
    opening = await p0.view(match_id)
    await p2.resign(match_id)
    assert await p0.play(opening, "roll") == 3
    missed = await p0.view(match_id)
    shared_deployment.expire_deadline(match_id)
    await wait_until(lambda: shared_deployment.read_snapshot(match_id)["seq"] > 3)

    assert await p0.play(opening, "ROLL") == 3
    for legal in missed.game.legal_moves:  # One of them is the safe move that was played.
        async with assert_rpc_error("ABORTED", "STALE_DECISION"):
            await p0.play(missed, legal)


async def test_structured_move_is_accepted(shared_deployment, duel):
    match_id, (p0, _) = duel
    shared_deployment.set_match_state(match_id, build_arrival(GRASS, hand="F3 W3").game)
    view = await p0.view(match_id)
    pair = next(legal for legal in view.game.legal_moves if legal.text == "claim F3 W3")
    assert pair.meld_kind == game_pb2.MELD_KIND_PAIR
    request = pb.PlayRequest(match_id=match_id, decision_id=view.decision.id, move=pair.move)

    request.move.cards[0].number = 99
    async with assert_rpc_error("INVALID_ARGUMENT", "UNREADABLE_MOVE", "not a card"):
        await raw.call_rpc(p0, request)
    request.move.CopyFrom(pair.move)
    await raw.call_rpc(p0, request)
    assert (await p0.view(match_id)).game.lands[GRASS].toll == 200


async def test_rival_resignation_keeps_the_decision_and_deadline(shared_deployment, connect):
    match_id, (p0, _, p2) = await start_match_for(
        shared_deployment, *[await connect(shared_deployment.address) for _ in range(3)]
    )
    thinking, deadline = (
        await p0.view(match_id),
        shared_deployment.read_snapshot(match_id)["deadline"],
    )
    await p2.resign(match_id)
    await p2.resign(match_id)

    assert shared_deployment.read_snapshot(match_id)["deadline"] == deadline
    assert await p0.play(thinking, "roll") == 3


async def test_bot_takes_over_a_resigned_seat_and_frees_its_player(shared_deployment, connect):
    match_id, (p0, p1, _) = await start_match_for(
        shared_deployment, *[await connect(shared_deployment.address) for _ in range(3)]
    )
    await p0.resign(match_id)
    view = await wait_for_item(p1.decisions(match_id))

    assert (view.seats[0].bot, view.game.resigned) == (pb.BOT_LEVEL_NORMAL, [0])
    assert view.game.players[0].direction
    async with assert_rpc_error("FAILED_PRECONDITION", "RESIGNED"):
        await p0.play(view, "roll")
    assert await p0.start_bot_match() == await p0.live_match() != match_id


async def test_finished_match_frees_its_players_and_expires(shared_deployment, duel):
    match_id, (p0, p1) = duel
    await p1.resign(match_id)
    async with assert_rpc_error("FAILED_PRECONDITION", "MATCH_OVER"):
        await p0.resign(match_id)

    await wait_until(lambda: min(shared_deployment.read_match_ttls(match_id)) > 0)
    assert not shared_deployment.is_reserved(p0.session.player.id)
    assert (await p0.view(match_id)).game.result.places == [1, 2]


async def test_bot_match_start_is_idempotent_and_limited_to_one_live_match(
    shared_deployment, connect
):
    client = await connect(shared_deployment.address)
    request = pb.StartBotMatchRequest(request_id="once")
    replies = await asyncio.gather(*(raw.call_rpc(client, request) for _ in range(5)))
    (match_id,) = {reply.match_id for reply in replies}

    for entry_call in (client.start_bot_match, client.find_match):
        async with assert_rpc_error("FAILED_PRECONDITION", "ALREADY_IN_MATCH") as caught:
            await entry_call()
        assert caught.value.metadata == {"match_id": match_id, "message_id": "already_in_match"}


async def test_house_rules_are_validated_and_applied(shared_deployment, connect):
    client = await connect(shared_deployment.address)
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST", "not below the goal 1500"):
        await client.start_bot_match(rules=HouseRules(goal_money=1500))
    match_id = await client.start_bot_match(rules=HouseRules(start_money=0, goal_money=1500))
    game = (await client.view(match_id)).game
    assert (game.rules.goal_money, game.players[game.seat].money) == (1500, 0)


@pytest.mark.parametrize(
    ("request_", "code", "reason"),
    [
        (pb.GetViewRequest(), "INVALID_ARGUMENT", "BAD_REQUEST"),
        (pb.GetViewRequest(match_id="x" * 5000), "INVALID_ARGUMENT", "BAD_REQUEST"),
        (pb.GetViewRequest(match_id="{0}*"), "NOT_FOUND", "MATCH_NOT_FOUND"),
        (pb.GetRecordRequest(match_id="a\0"), "INVALID_ARGUMENT", "BAD_REQUEST"),
        (pb.PlayRequest(match_id="m", text="roll"), "INVALID_ARGUMENT", "BAD_REQUEST"),
        (pb.PlayRequest(text="x" * 20_000), "RESOURCE_EXHAUSTED", ""),
        (pb.StartBotMatchRequest(bots=[2] * 4), "INVALID_ARGUMENT", "BAD_REQUEST"),
        (pb.StartBotMatchRequest(bots=[77]), "INVALID_ARGUMENT", "BAD_REQUEST"),
        (pb.StartBotMatchRequest(rules={"board": [0] * 8}), "INVALID_ARGUMENT", "BAD_REQUEST"),
    ],
    ids=range(9),
)
async def test_invalid_request_gets_a_specific_error(
    shared_deployment, connect, request_, code, reason
):
    client = await connect(shared_deployment.address)
    async with assert_rpc_error(code, reason):
        await raw.call_rpc(client, request_)
    assert await client.live_match() is None


async def test_only_valid_access_tokens_authenticate(shared_deployment, connect):
    session = (await connect(shared_deployment.address)).session
    for token in ("", "nonsense", session.access_token[:-4], session.refresh_token):
        async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
            await (
                await connect(shared_deployment.address, Session(access_token=token))
            ).live_match()


async def test_guest_name_is_normalized_or_rejected(shared_deployment, connect):
    client = await connect(shared_deployment.address)
    assert (await client.sign_in_as_guest(" ｶﾞｰ　Ｔower ")).name == "ガー Tower"
    for name in ("x" * 25, "a\x1b[2J", "a\u202eb"):
        async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST", "a name"):
            await client.sign_in_as_guest(name)
