"""The same scenarios over every transport."""

import asyncio
from contextlib import aclosing

import pytest

from goldtower.v1 import accounts_pb2, lobby_pb2
from goldtower.v1 import matches_pb2 as pb
from goldtower_backend.rate_limit import BURST_SECONDS
from goldtower_engine import Record
from goldtower_game.rpc.handlers.match_service import MatchHandlers
from goldtower_sdk import ServiceError
from goldtower_sdk.protocol import MAX_REQUEST_BYTES
from tests.support.hidden_information import compute_known_cards, find_cards_and_items
from tests.support.players import ban_player, play_move, play_moves, start_duel
from tests.support.transports import TRANSPORTS, ConnectClient
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until

SIGN_IN = accounts_pb2.SignInAsGuestRequest(name="塔の主")


@pytest.fixture(params=TRANSPORTS)
def open_transport(request):
    return TRANSPORTS[request.param]


@pytest.fixture
async def transport(open_transport, shared_deployment):
    async with open_transport(shared_deployment) as client:
        yield client


def has_step(update):
    return update.HasField("step")


async def read_to_end(stream):
    return [each async for each in stream]


async def test_errors_have_a_code_a_reason_and_a_translatable_message(transport):
    request = pb.GetViewRequest(match_id="x" * 65)
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await transport.call(request)
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await transport.call(pb.WatchRequest())

    session = (await transport.call(SIGN_IN)).session
    assert session.player.name == SIGN_IN.name
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST", "1 to 64") as caught:
        await transport.call(request, session)
    expected = {"message_id": "id_invalid", "field": "match_id", "maximum": "64"}
    assert expected.items() <= caught.value.metadata.items()
    async with assert_rpc_error("NOT_FOUND", "MATCH_NOT_FOUND"):
        await transport.call(pb.WatchRequest(match_id="unknown"), session)
    for request in (SIGN_IN, pb.WatchRequest()):
        async with assert_rpc_error("UNIMPLEMENTED", ""):
            await transport.call(request, path="/goldtower.v1.MatchService/Unknown")


async def test_stream_resumes_from_its_cursor(transport, shared_deployment, connect):
    match_id, seated = await start_duel(shared_deployment, connect, shared_deployment.address)
    session = seated[0].session
    async with aclosing(transport.stream(pb.WatchRequest(match_id=match_id), session)) as updates:
        cursor = (await anext(updates)).cursor
    await play_moves(match_id, seated, 2)

    updates = transport.stream(pb.WatchRequest(match_id=match_id, cursor=cursor), session)
    assert (await wait_for_item(updates, has_step)).step.seq == 2
    await seated[1].resign(match_id)
    remaining = await read_to_end(updates)
    assert [each.step.seq for each in remaining if has_step(each)] == [3, 4]
    assert remaining[-1].view.game.result.places


async def test_retried_calls_are_idempotent(transport, shared_deployment, connect):
    match_id, (p0, _) = await start_duel(shared_deployment, connect, shared_deployment.address)
    decision_id = (await p0.view(match_id)).decision.id
    move = pb.PlayRequest(match_id=match_id, decision_id=decision_id, text="roll")
    replies = await asyncio.gather(*(transport.call(move, p0.session) for _ in range(3)))
    assert [reply.seq for reply in replies] == [2] * 3
    move.text = "pass"
    async with assert_rpc_error("ABORTED", "STALE_DECISION"):
        await transport.call(move, p0.session)

    await p0.resign(match_id)
    session, start = (
        (await transport.call(SIGN_IN)).session,
        pb.StartBotMatchRequest(request_id="1"),
    )
    assert await transport.call(start, session) == await transport.call(start, session)


async def test_attend_carries_moves_where_the_transport_is_duplex(
    transport, shared_deployment, connect
):
    match_id, (p0, _) = await start_duel(shared_deployment, connect, shared_deployment.address)
    decision_id = (await p0.view(match_id)).decision.id
    moves = [pb.AttendRequest(play={"decision_id": decision_id, "text": t}) for t in ("?", "roll")]
    responses = transport.stream(pb.AttendRequest(watch={"match_id": match_id}), p0.session, *moves)
    if isinstance(transport, ConnectClient):
        async with assert_rpc_error("UNIMPLEMENTED", "", "use Watch and Play"):
            await anext(responses)
        return
    async with aclosing(responses):
        refused, played = [
            (await wait_for_item(responses, lambda each: each.HasField("reply"))).reply
            for _ in moves
        ]
    assert (refused.refusal.reason, played.played.seq) == ("UNREADABLE_MOVE", 2)


async def test_ban_ends_an_open_stream(transport, shared_deployment, connect):
    match_id, (p0, _) = await start_duel(shared_deployment, connect, shared_deployment.address)
    spectator = await connect(shared_deployment.address)  # A player's ban would end the match.
    updates = transport.stream(pb.WatchRequest(match_id=match_id, spectator={}), spectator.session)
    await anext(updates)
    await ban_player(shared_deployment, spectator)

    async def is_refused():
        try:
            await spectator.live_match()
        except ServiceError:
            return True

    await wait_until(is_refused)
    await play_move(p0, match_id, "roll")
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN") as caught:
        await wait_for_item(updates, has_step)
    assert caught.value.metadata["cause"] == "banned"


async def test_received_bytes_hold_no_hidden_card(transport, shared_deployment, connect):
    match_id, seated = await start_duel(shared_deployment, connect, shared_deployment.address)
    request = pb.WatchRequest(match_id=match_id, from_start=True)
    updates = transport.stream(request, seated[0].session)
    await anext(updates)
    await play_moves(match_id, seated, 12)
    await wait_for_item(updates, lambda update: update.view.seq == 13)
    await updates.aclose()
    await seated[1].resign(match_id)
    record = Record.parse(await seated[0].record(match_id))

    known, seen = compute_known_cards(record, 0), set()
    for data in transport.received:
        update = transport.decode(pb.WatchResponse, data)  # It keeps or rejects unknown fields.
        seen.update(find_cards_and_items(update))
        assert seen <= known[int(update.cursor.partition("-")[0])]
        assert record.extras["seed"].encode() not in data
    assert seen >= set(record.position["players"][0]["hand"])


async def test_limits_apply_and_a_caller_cannot_name_its_address(
    open_transport, isolated_deployment
):
    game = await isolated_deployment.start_game_in_process(
        unlimited_networks="none",
        http_unlimited_networks="none",
        sign_ups_per_hour=1,
        streams_per_player=1,
        calls_per_second=1,
    )
    async with open_transport(game) as transport:
        session = (await transport.call(SIGN_IN)).session
        async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED") as caught:
            await transport.call(SIGN_IN, metadata={"x-forwarded-for": "203.0.113.1"})
        assert int(caught.value.metadata["retry_after_seconds"]) > 0

        oldest, newest = (transport.stream(lobby_pb2.WatchLobbyRequest(), session) for _ in "12")
        await anext(oldest)
        async with (
            aclosing(newest),
            assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "oldest"),
        ):
            await anext(newest)
            await read_to_end(oldest)

        async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "1 a second"):
            for _ in range(10 * BURST_SECONDS):
                await transport.call(pb.GetLiveMatchRequest(), session)


@pytest.mark.parametrize("name", ["grpc", "connect_binary", "connect_json"])
async def test_oversized_request_is_refused(shared_deployment, name):
    """A WebSocket is closed instead: see test_socket.py."""
    async with TRANSPORTS[name](shared_deployment) as transport:
        with pytest.raises(ServiceError, match=str(MAX_REQUEST_BYTES)) as caught:
            await transport.call(pb.GetViewRequest(match_id="x" * MAX_REQUEST_BYTES))
    assert caught.value.code.name == "RESOURCE_EXHAUSTED"


async def test_fault_is_logged_and_its_text_is_not_sent(
    open_transport, isolated_deployment, monkeypatch
):
    async def fail(*_):
        raise KeyError("F7")

    monkeypatch.setattr(MatchHandlers, "GetView", fail)
    async with (
        open_transport(await isolated_deployment.start_game_in_process()) as transport,
        assert_rpc_error("INTERNAL", "SERVER_FAULT") as caught,
    ):
        await transport.call(pb.GetViewRequest())
    assert "F7" not in f"{caught.value} {caught.value.metadata}"
    assert len(isolated_deployment.error_logs.list_unexpected()) == 1
    isolated_deployment.error_logs.allow(event="call failed")


async def test_shutdown_ends_streams_with_try_again(open_transport, isolated_deployment):
    async with open_transport(await isolated_deployment.start_game_in_process()) as transport:
        session = (await transport.call(SIGN_IN)).session
        match_id = (await transport.call(pb.StartBotMatchRequest(), session)).match_id
        streams = [
            transport.stream(request, session)
            for request in (pb.WatchRequest(match_id=match_id), lobby_pb2.WatchLobbyRequest())
        ]
        for stream in streams:
            await anext(stream)
        await isolated_deployment.stop_in_process_services()
        for stream in streams:
            async with assert_rpc_error("UNAVAILABLE", "TRY_AGAIN", "stopping"):
                await read_to_end(stream)
