"""A client that stops reading is disconnected, and delays nobody."""

from contextlib import aclosing

import aiohttp
import pytest
from prometheus_client import REGISTRY

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.accounts_pb2 import SignInAsGuestRequest
from goldtower.v1.socket_pb2 import SocketFrame
from goldtower_game.rpc.handlers.match_service import MatchHandlers
from goldtower_game.transport import flow_control, json_codec
from goldtower_sdk.connect_protocol import wrap_envelope
from tests.support.transports import TRANSPORTS, get_path, open_socket
from tests.support.waiting import wait_until

RESPONSE = pb.WatchResponse(cursor="x" * 2 * json_codec.MAX_INLINE_BYTES)
RESPONSE_COUNT = 500  # Far more than the kernel's buffers hold.
WATCH = get_path(pb.WatchRequest())


@pytest.fixture
async def game(isolated_deployment, monkeypatch):
    """A game whose `Watch` writes as fast as it may, and counts in `written_count`."""

    async def write_responses(self, request, context):
        for _ in range(RESPONSE_COUNT):
            await context.write(RESPONSE.SerializeToString())
            game.written_count += 1

    monkeypatch.setattr(MatchHandlers, "Watch", write_responses)
    game = await isolated_deployment.start_game_in_process()
    game.written_count = 0
    return game


def count_slow_readers():
    return REGISTRY.get_sample_value("goldtower_http_rejections_total", {"cause": "slow_reader"})


async def start_watch(socket, call_id):
    for fields in ({"start": {"method": WATCH}}, {"message": b""}):
        await socket.send_bytes(SocketFrame(call_id=call_id, **fields).SerializeToString())


async def test_slow_readers_are_disconnected_while_others_are_served(game, monkeypatch):
    monkeypatch.setattr(flow_control, "DRAIN_TIMEOUT_SECONDS", 0.3)
    expected_count = count_slow_readers() + 2
    async with open_socket(game) as socket, aiohttp.ClientSession() as http:
        await start_watch(socket, 1)
        response = await http.post(
            f"http://{game.http_address}{WATCH}",
            data=wrap_envelope(b""),
            headers={"content-type": "application/connect+proto"},
        )
        async with TRANSPORTS["socket_binary"](game) as other:
            assert (await other.call(SignInAsGuestRequest())).session.access_token
        await wait_until(lambda: count_slow_readers() == expected_count)
        await wait_until(lambda: not REGISTRY.get_sample_value("goldtower_open_sockets"))
        assert game.written_count < RESPONSE_COUNT
        with pytest.raises(aiohttp.ClientError):
            await response.read()


async def test_paused_reader_misses_nothing_when_another_blocked_call_is_cancelled(game):
    async with open_socket(game) as socket:
        await start_watch(socket, 1)
        await start_watch(socket, 2)
        await wait_until(lambda: game.written_count)
        await socket.send_bytes(SocketFrame(call_id=1, cancel={}).SerializeToString())
        call_ids = []
        while (frame := SocketFrame.FromString(await socket.receive_bytes())).message:
            call_ids.append(frame.call_id)
    assert (frame.call_id, frame.status.code) == (2, 0)
    assert call_ids.count(1) < call_ids.count(2) == RESPONSE_COUNT


@pytest.mark.parametrize("name", ["socket_json", "connect_json"])
async def test_large_response_is_converted_to_json(game, name):
    async with (
        TRANSPORTS[name](game) as client,
        aclosing(client.stream(pb.WatchRequest())) as stream,
    ):
        assert await anext(stream) == RESPONSE
