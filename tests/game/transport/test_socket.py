"""The WebSocket transport's envelope and limits."""

import asyncio
import json
from contextlib import AsyncExitStack, aclosing

import pytest
from aiohttp import WSCloseCode, WSMsgType, WSServerHandshakeError
from prometheus_client import REGISTRY

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.accounts_pb2 import SignInAsGuestRequest
from goldtower.v1.lobby_pb2 import WatchLobbyRequest
from goldtower.v1.socket_pb2 import SocketFrame
from goldtower_backend.rate_limit import BURST_SECONDS
from goldtower_game.transport import errors, socket_connection
from goldtower_game.transport.socket_call import MAX_QUEUED_REQUESTS
from goldtower_game.transport.socket_connection import MAX_OPEN_CALLS
from goldtower_sdk.protocol import MAX_REQUEST_BYTES
from tests.support.players import play_move, start_duel
from tests.support.transports import (
    get_path,
    open_connect_client,
    open_socket,
    open_socket_client,
    wait_for_close,
)
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until

SIGN_IN = {"method": get_path(SignInAsGuestRequest())}
WATCH_LOBBY = {"method": get_path(WatchLobbyRequest())}


def encode_frame(**fields):
    return SocketFrame(**fields).SerializeToString()


async def send_frames(socket, *frames):
    for frame in frames:
        await (socket.send_bytes if isinstance(frame, bytes) else socket.send_str)(frame)


def count_lobby_streams():
    return REGISTRY.get_sample_value("goldtower_open_streams", {"method": "WatchLobby"})


@pytest.mark.parametrize(
    ("frames", "expected"),
    [
        ([b"\xff"], "not a SocketFrame"),
        (["{"], "not a SocketFrame in JSON"),
        (["[]"], "not a SocketFrame in JSON: expected an object"),
        (['{"callID": 1}'], 'no field named "callID"'),
        ([json.dumps({"あ" * 100: 1})], "no field named"),
        ([b'{"callId": 1}'], "send JSON in a text message"),
        ([encode_frame(message=b"")], "above 0"),
        (['{"callId": -1}'], "not a SocketFrame in JSON"),
        (['{"callId": 1, "jsonMessage": 5}'], "not a SocketFrame in JSON"),
        (['{"callId": 1, "message": ""}'], "takes jsonMessage"),
        ([encode_frame(call_id=1, json_message={})], "takes message"),
        ([encode_frame(call_id=1)], "needs start"),
        ([encode_frame(call_id=1, status={})], "needs start"),
        ([encode_frame(start=SIGN_IN)], "above 0"),
        ([encode_frame(call_id=1, start=SIGN_IN)] * 2, "open call"),
    ],
)
async def test_invalid_frame_closes_the_socket_with_a_reason(shared_deployment, frames, expected):
    async with open_socket(shared_deployment) as socket:
        await send_frames(socket, *frames)
        code, reason = await wait_for_close(socket)
    assert code == WSCloseCode.POLICY_VIOLATION
    assert expected in reason


async def test_message_size_is_limited_and_compression_is_off(shared_deployment):
    def pad_frame(size):
        return json.dumps({"callId": 1, "start": {"method": "/unknown"}}).ljust(size)

    async with open_socket(shared_deployment, compress=15) as socket:
        assert not socket.compress
        await socket.send_str(pad_frame(MAX_REQUEST_BYTES))
        assert (await socket.receive_json())["status"]["code"] == 12
        await socket.send_str(pad_frame(MAX_REQUEST_BYTES + 1))
        assert (await wait_for_close(socket))[0] == WSCloseCode.MESSAGE_TOO_BIG


async def test_malformed_request_fails_only_its_call_and_the_id_is_reusable(shared_deployment):
    async with open_socket(shared_deployment) as socket:
        start = encode_frame(call_id=1, start=SIGN_IN)
        await send_frames(socket, start, encode_frame(call_id=1, message=b"\xff"))
        assert SocketFrame.FromString(await socket.receive_bytes()).status.reason == "BAD_REQUEST"

        await socket.send_json({"callId": 1, "cancel": {}})  # Ignored: the call has ended.
        await socket.send_json({"callId": 1, "start": SIGN_IN})
        await socket.send_json({"callId": 1, "jsonMessage": {"nmae": "Ada"}})
        assert "nmae" in (await socket.receive_json())["status"]["message"]

        await socket.send_json({"call_id": 1.0, "start": SIGN_IN})  # Godot has only floats.
        await socket.send_json({"call_id": 1.0, "json_message": {"name": "Ada"}})
        assert (await socket.receive_json())["jsonMessage"]["session"]["player"]["name"] == "Ada"
        assert await socket.receive_json() == {"callId": 1, "status": {}}


async def test_steps_continue_after_half_close(shared_deployment, connect):
    match_id, (p0, p1) = await start_duel(shared_deployment, connect, shared_deployment.address)
    watch = pb.AttendRequest(watch={"match_id": match_id})
    async with (
        open_socket_client(shared_deployment) as client,
        aclosing(client.stream(watch, p1.session)) as responses,
    ):
        await anext(responses)
        await client.send(call_id=1, half_close={})
        await play_move(p0, match_id, "roll")
        await wait_for_item(responses, lambda each: each.update.step.seq == 2)


async def test_cancelling_a_call_or_closing_the_socket_ends_its_handlers(isolated_deployment):
    game = await isolated_deployment.start_game_in_process()
    async with open_socket_client(game) as client:
        cancelled, abandoned = (client.stream(WatchLobbyRequest()) for _ in range(2))
        await asyncio.gather(anext(cancelled), anext(abandoned))
        assert count_lobby_streams() == 2
        await cancelled.aclose()
        await wait_until(lambda: count_lobby_streams() == 1)
    await wait_until(lambda: count_lobby_streams() == 0)
    await abandoned.aclose()


async def test_open_calls_are_limited(shared_deployment):
    async with open_socket(shared_deployment) as socket:
        for call_id in range(1, MAX_OPEN_CALLS + 2):
            await socket.send_json({"callId": call_id, "start": SIGN_IN})
        reply = await socket.receive_json()
    assert reply["callId"] == MAX_OPEN_CALLS + 1
    assert reply["status"]["metadata"]["limit"] == "calls_per_socket"


async def test_queued_requests_are_limited(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    match_id, (p0, _) = await start_duel(isolated_deployment, connect, game.address)
    moves = [pb.AttendRequest(play={"decision_id": "1"})] * (2 * MAX_QUEUED_REQUESTS)
    async with (
        open_socket_client(game) as client,
        assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "unanswered requests"),
    ):
        responses = client.stream(
            pb.AttendRequest(watch={"match_id": match_id}), p0.session, *moves
        )
        await wait_for_item(responses, lambda _: False)


async def test_message_rate_counts_pings_too(isolated_deployment):
    game = await isolated_deployment.start_game_in_process(
        http_unlimited_networks="none", socket_messages_per_second=1
    )
    async with open_socket(game, autoping=False) as socket:
        await socket.ping(b"echo")
        assert (await socket.receive())[:2] == (WSMsgType.PONG, b"echo")
        for _ in range(2 * BURST_SECONDS):
            await socket.ping()
        code, reason = await wait_for_close(socket)
    assert (code, "too many messages" in reason) == (WSCloseCode.POLICY_VIOLATION, True)


async def test_sockets_and_connect_streams_share_limits_by_address_and_in_total(
    isolated_deployment,
):
    game = await isolated_deployment.start_game_in_process(
        trusted_proxies=1, sockets=3, sockets_per_address=2
    )
    first, second = ({"x-forwarded-for": f"203.0.113.{number}"} for number in (1, 2))
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(open_connect_client(game))
        socket = await stack.enter_async_context(open_socket(game, headers=first))
        for headers, expected in ((first, "sockets_per_address"), (second, "sockets")):
            stream = http.stream(WatchLobbyRequest(), metadata=headers)
            await anext(await stack.enter_async_context(aclosing(stream)))
            async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED") as caught:
                await http.call(WatchLobbyRequest(), metadata=headers)
            assert caught.value.metadata["limit"] == expected
            with pytest.raises(WSServerHandshakeError, match="429"):
                await stack.enter_async_context(open_socket(game, headers=headers))
        await socket.close()
        await wait_until(lambda: REGISTRY.get_sample_value("goldtower_open_sockets") == 2)
        await stack.enter_async_context(open_socket(game, headers=first))


async def test_idle_sockets_silent_clients_and_missing_requests_time_out(
    isolated_deployment, monkeypatch
):
    monkeypatch.setattr(socket_connection, "LIVENESS_INTERVAL_SECONDS", 0.1)
    monkeypatch.setattr(socket_connection, "MAX_SILENT_INTERVALS", 1000)
    monkeypatch.setattr(errors, "REQUEST_TIMEOUT_SECONDS", 0.01)
    game = await isolated_deployment.start_game_in_process()
    async with open_socket(game) as socket:
        await socket.send_json({"callId": 1, "start": SIGN_IN})
        assert "must arrive within" in (await socket.receive_json())["status"]["message"]
        assert await wait_for_close(socket) == (WSCloseCode.OK, "the socket has no open call")

    monkeypatch.setattr(socket_connection, "MAX_SILENT_INTERVALS", 2)
    async with open_socket(game, autoping=False) as socket:
        frames = encode_frame(call_id=1, start=WATCH_LOBBY), encode_frame(call_id=1, half_close={})
        await send_frames(socket, *frames)
        assert WSMsgType.PING in [message.type async for message in socket]
    await wait_until(lambda: count_lobby_streams() == 0)


async def test_shutdown_closes_sockets_with_service_restart(isolated_deployment):
    async with open_socket(await isolated_deployment.start_game_in_process()) as socket:
        await isolated_deployment.stop_in_process_services()
        assert (await wait_for_close(socket))[0] == WSCloseCode.SERVICE_RESTART
