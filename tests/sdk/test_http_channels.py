"""The Python SDK over WebSocket and Connect."""

import asyncio

import pytest
from prometheus_client import REGISTRY

from goldtower_cli.load.generator import LoadGenerator
from goldtower_cli.stack.ports import reserve_free_ports
from goldtower_sdk import Client, ServiceError
from goldtower_sdk.protocol import MAX_REQUEST_BYTES
from tests.support.players import start_duel
from tests.support.proxy import Proxy
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until

on_each_scheme = pytest.mark.parametrize("scheme", ["ws", "connect+http"])


@on_each_scheme
async def test_load_generator_plays_a_whole_match(shared_deployment, scheme):
    generator = LoadGenerator(f"{scheme}://{shared_deployment.http_address}", think_seconds=0)
    await generator.play_matches(match_count=1, concurrency=1)
    assert (generator.statistics.match_count, generator.statistics.errors.total()) == (1, 0)


@pytest.mark.parametrize(
    ("scheme", "path", "size_reason"),
    [("ws", "/v1/socket", ""), ("connect+http", "/", "LIMIT_REACHED")],
)
async def test_client_fails_over_and_raises_typed_errors(
    shared_deployment, connect, scheme, path, size_reason
):
    (closed_port,) = reserve_free_ports(1)
    urls = f"{scheme}://127.0.0.1:{closed_port},{scheme}://{shared_deployment.http_address}{path}"
    client = await connect(urls)
    async with assert_rpc_error("NOT_FOUND", "MATCH_NOT_FOUND") as caught:
        await client.view("unknown")
    assert caught.value.metadata["message_id"]
    async with assert_rpc_error("RESOURCE_EXHAUSTED", size_reason, str(MAX_REQUEST_BYTES)):
        await client.view("x" * MAX_REQUEST_BYTES)
    assert not await client.live_match()


async def test_http_address_of_the_http_port_suggests_ws(shared_deployment):
    async with Client(f"http://{shared_deployment.http_address}", patience=0) as client:
        with pytest.raises(ServiceError, match="use ws://"):
            await client.sign_in_as_guest()


@on_each_scheme
async def test_lost_reply_is_applied_once_and_the_stream_resumes(
    shared_deployment, connect, scheme
):
    match_id, (p0, _) = await start_duel(shared_deployment, connect, shared_deployment.address)
    async with Proxy(shared_deployment.games[0].http_port) as proxy:
        client = await connect(f"{scheme}://{proxy.address}", p0.session)
        async with client.attend(match_id) as attendance:
            view = (await anext(attendance)).view
            async with assert_rpc_error("INVALID_ARGUMENT", "UNREADABLE_MOVE"):
                await attendance.play(view, "unknown")
            proxy.drop_replies()
            playing = asyncio.create_task(attendance.play(view, "roll"))
            await wait_until(lambda: shared_deployment.read_snapshot(match_id)["seq"] == 2)
            proxy.cut()
            assert await playing == 2
            await wait_for_item(attendance, lambda update: update.step.seq == 2)


async def test_socket_limit_is_not_retried_and_close_frees_the_socket(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process(sockets=1)
    client = await connect(f"ws://{game.http_address}")
    with pytest.raises(ServiceError, match="limit on sockets"):
        await connect(f"ws://{game.http_address}")
    await client.close()
    await wait_until(lambda: REGISTRY.get_sample_value("goldtower_open_sockets") == 0)
