"""The limits in docs/clients/limits.md that no other test file covers."""

import asyncio
import re
from contextlib import asynccontextmanager
from pathlib import Path

import grpc
import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.matches_pb2_grpc import MatchServiceStub
from goldtower.v1.matchmaking_pb2 import FindMatchRequest
from goldtower_backend.rate_limit import BURST_SECONDS
from goldtower_game.settings import GameSettings
from goldtower_sdk import ServiceError
from tests.support import raw
from tests.support.players import (
    PASSWORD,
    assert_complete_stream,
    play_all_to_end,
    register_client,
    start_duel,
)
from tests.support.proxy import Proxy
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until

PAGE = (Path(__file__).parents[3] / "docs/clients/limits.md").read_text()
LIMITS = {
    "calls_per_second": 5,
    "streams_per_player": 2,
    "tables_per_minute": 3,
    "sign_ups_per_hour": 2,
    "wrong_codes_per_minute": 2,
}


@pytest.fixture(scope="module")
def strict_games(shared_deployment):
    async def start():
        return await asyncio.gather(
            shared_deployment.start_game(**LIMITS), shared_deployment.start_game(**LIMITS)
        )

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        games = runner.run(start())
    yield games
    for game in games:
        game.child.kill()


@pytest.fixture
def strict_addresses(strict_games):
    """The addresses of two replicas with low limits."""
    return [game.address for game in strict_games]


@asynccontextmanager
async def assert_limit_reached(limit, max_count=None):
    message = f"limited to {max_count or LIMITS[limit]} "
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED", message) as caught:
        yield caught
    assert caught.value.metadata["limit"] == limit


def test_documented_limits_match_the_defaults():
    rows = re.findall(r"\| (\d+)\b[^|]*\| `GOLDTOWER_(\w+)` \|", PAGE)
    documented = {name.lower(): int(max_count) for max_count, name in rows}
    assert documented.keys() >= LIMITS.keys()
    assert documented == {name: GameSettings.model_fields[name].default for name in documented}


async def test_oversized_request_error_states_the_limit(shared_deployment, connect):
    client = await connect(shared_deployment.address)
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "", "16384"):
        await raw.call_rpc(client, pb.PlayRequest(text="x" * 16384))
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "", "[Mm]etadata"):
        await raw.call_rpc(client, pb.GetLiveMatchRequest(), ("padding", "x" * 20_000))


async def test_call_rate_limit_is_per_player_and_recovers(strict_addresses, connect):
    flooder, other = await connect(strict_addresses[0]), await connect(strict_addresses[0])
    answered = 0
    async with assert_limit_reached("calls_per_second") as caught:
        while True:
            answered += len(await asyncio.gather(*(flooder.live_match() for _ in range(10))))
    assert answered >= LIMITS["calls_per_second"] * BURST_SECONDS - 10
    assert caught.value.metadata["retry_after_seconds"] == "1"
    assert await other.live_match() is None

    async def is_answered():
        (reply,) = await asyncio.gather(flooder.live_match(), return_exceptions=True)
        return reply is None

    await wait_until(is_answered)


async def test_rate_limit_counts_only_rejected_stream_moves(
    shared_deployment, strict_addresses, connect
):
    match_id, seated = await start_duel(shared_deployment, connect, strict_addresses[0])
    async with seated[1].attend(match_id) as table:
        view = (await anext(table)).view
        async with assert_limit_reached("calls_per_second"):
            while True:
                with pytest.raises(ServiceError) as caught:
                    await table.play(view, "roll")
                if caught.value.reason != "NOT_YOUR_TURN":
                    raise caught.value

    match_id, seated = await start_duel(shared_deployment, connect, strict_addresses[0])
    for updates in await play_all_to_end(seated, match_id):
        assert_complete_stream(updates)


async def test_stream_limit_counts_every_kind_and_evicts_the_oldest(
    shared_deployment, strict_games, connect
):
    game = strict_games[0]
    match_id, _ = await start_duel(shared_deployment, connect, game.address)
    client = await connect(game.address)
    watch = pb.WatchRequest(match_id=match_id, spectator={})
    streams = raw.open_stream(client, watch), raw.open_stream(client, FindMatchRequest(seats=4))
    for stream in streams:
        await anext(stream)
    newest = raw.open_attend_stream(client, [pb.AttendRequest(watch=watch)])
    assert (await anext(newest)).update.view.match_id == match_id
    async with assert_limit_reached("streams_per_player"):
        await wait_for_item(streams[0], lambda update: False)
    assert (await anext(streams[1])).HasField("progress")
    await client.cancel_search()


async def test_player_with_stalled_streams_can_reconnect(shared_deployment, strict_games, connect):
    game = strict_games[0]
    match_id, (client, _) = await start_duel(shared_deployment, connect, game.address)
    async with Proxy(game.port) as proxy:
        far = await connect(proxy.address, client.session)
        stalled = [raw.open_stream(far, pb.WatchRequest(match_id=match_id)) for _ in range(2)]
        await asyncio.gather(*map(anext, stalled))
        proxy.stall()
        assert (await anext(raw.open_stream(client, pb.WatchRequest(match_id=match_id)))).HasField(
            "view"
        )


async def test_revoked_token_does_not_consume_the_call_quota(strict_addresses, connect):
    owner = await connect(strict_addresses[0])
    thief = await connect(strict_addresses[0], owner.session)
    await register_client(owner)
    for _ in range(2 * LIMITS["calls_per_second"] * BURST_SECONDS):
        async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
            await thief.live_match()
    assert await asyncio.gather(*(owner.live_match() for _ in range(20))) == [None] * 20


async def test_concurrent_valid_room_codes_do_not_count_as_wrong(strict_addresses, connect):
    host, friend = await connect(strict_addresses[0]), await connect(strict_addresses[0])
    code = (await host.create_room()).code
    await host.set_bots(code, ["random"])
    match_id = await host.start_room(code)
    views = await asyncio.gather(*(friend.view(match_id, room_code=code) for _ in range(15)))
    rooms = await asyncio.gather(*(friend.room(code) for _ in range(15)))
    assert {each.match_id for each in views + rooms} == {match_id}
    for _ in range(2):
        async with assert_rpc_error("PERMISSION_DENIED", "PRIVATE_MATCH"):
            await friend.view(match_id, room_code="UUUUUU")
    async with assert_limit_reached("wrong_codes_per_minute") as caught:
        await friend.view(match_id, room_code=code)
    assert caught.value.wording == str(caught.value)
    assert caught.value.wording.parameters["rule"].parameters == {"maximum": "2"}


async def test_table_quota_is_shared_across_replicas(strict_addresses, connect):
    client = await connect(strict_addresses[0])
    twin = await connect(strict_addresses[1], client.session)
    match_id = await client.start_bot_match()
    for _ in range(4):  # What is refused for another reason is not counted.
        async with assert_rpc_error("FAILED_PRECONDITION", "ALREADY_IN_MATCH"):
            await twin.create_room()
    await client.resign(match_id)
    await twin.create_room()
    await client.create_room()
    for entry_call in (twin.create_room, twin.start_bot_match):
        async with assert_limit_reached("tables_per_minute") as caught:
            await entry_call()
        assert 0 < int(caught.value.metadata["retry_after_seconds"]) <= 60


async def test_sign_up_quota_uses_the_forwarded_address(strict_addresses, connect):
    guest = await connect(strict_addresses[0], forwarded_for="2001:db8::1")
    await connect(
        strict_addresses[1], forwarded_for="2001:db8::2"
    )  # One subscriber has the whole /64.
    async with assert_limit_reached("sign_ups_per_hour"):
        await connect(strict_addresses[0], forwarded_for="2001:db8::3")
    async with assert_limit_reached("sign_ups_per_hour"):
        await guest.register("One too many", PASSWORD)
    await connect(strict_addresses[0], forwarded_for="2001:db8:1::1")


async def test_wrong_room_codes_are_limited_per_player_and_address(strict_addresses, connect):
    host = await connect(strict_addresses[0])
    code = (await host.create_room()).code
    sessions = [(await connect(strict_addresses[0])).session for _ in range(11)]
    *guessers, last = [
        await connect(strict_addresses[1], s, forwarded_for="192.0.2.7") for s in sessions
    ]
    for guesser in guessers:
        assert (await guesser.room(code)).code == code
        for guess in (guesser.join_room, guesser.room):
            async with assert_rpc_error("NOT_FOUND", "ROOM_NOT_FOUND"):
                await guess("UUUUUU")
    async with assert_limit_reached(
        "wrong_codes_per_minute"
    ):  # Otherwise it would reveal valid codes.
        await guessers[0].join_room(code)
    async with assert_limit_reached("wrong_codes_per_minute", 20):
        await last.join_room(code)
    assert (await host.room(code)).code == code


async def test_slow_watcher_gets_every_step_and_blocks_no_player(shared_deployment, connect):
    match_id, seated = await start_duel(shared_deployment, connect, shared_deployment.address)
    # With the smallest window, the server's writes stop at once, not after some megabytes.
    narrow = ("grpc.http2.lookahead_bytes", 1), ("grpc.http2.bdp_probe", 0)
    options = [*narrow, ("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
    async with grpc.aio.insecure_channel(shared_deployment.address, options) as channel:
        token = [("authorization", f"Bearer {seated[0].session.access_token}")]
        request = pb.WatchRequest(match_id=match_id, from_start=True)
        stalled = MatchServiceStub(channel).Watch(request, metadata=token)
        updates = [await stalled.read()]

        await play_all_to_end(seated, match_id)

        while (update := await stalled.read()) is not grpc.aio.EOF:
            updates.append(update)
    assert_complete_stream(updates)
    # No view was rendered for the steps that queued up during the stall.
    assert sum(update.HasField("view") for update in updates) < len(updates) / 10
