"""The shipped Traefik configuration, run in a real Traefik."""

import asyncio
import struct
from contextlib import AsyncExitStack

import aiohttp
import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from playwright.async_api import async_playwright

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.accounts_pb2 import SignInAsGuestRequest
from goldtower.v1.accounts_pb2_grpc import AccountServiceStub
from goldtower.v1.matches_pb2_grpc import MatchServiceStub
from goldtower_backend.background import run_in_background
from goldtower_cli.stack.ports import LOOPBACK
from goldtower_game.rpc.attend import PROXIED_ATTEND_SECONDS
from tests.browser.user import User
from tests.deploy.node import Balancer
from tests.deploy.public_site import DOMAIN, SIGN_UP_LIMIT, PublicSite
from tests.support.commands import run_cli
from tests.support.deployment import Deployment
from tests.support.players import assert_complete_stream, play_move, start_duel
from tests.support.programs import CHROMIUMS, find_program
from tests.support.transports import SocketClient, get_path
from tests.support.waiting import TIMEOUT_SECONDS, wait_for_item, wait_until

MAX_CONNECTIONS = 500
GRPC_WEB = {"content-type": "application/grpc-web+proto", "x-grpc-web": "1"}
# Makes a call from the page, and keeps its reader for NEXT_BYTES.
CALL = """async ([url, headers, bytes]) => {
  const reply = await fetch(url, {method: "POST", headers, body: new Uint8Array(bytes)});
  window.reader = reply.body?.getReader();
  return Object.fromEntries(reply.headers);
}"""
NEXT_BYTES = "async () => [...((await reader.read()).value ?? [])]"


@pytest.fixture(scope="module")
def public_site(tmp_path_factory):
    site = PublicSite(Deployment(tmp_path_factory.mktemp("public")))
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(site.start())
        yield site
        runner.run(site.deployment.close())


@pytest.fixture
async def page():
    found = find_program(*CHROMIUMS)
    async with async_playwright() as playwright:
        options = ["--disable-gpu", "--ignore-certificate-errors"]  # It cannot be given a root.
        browser = await playwright.chromium.launch(executable_path=found, args=options)
        page = await browser.new_page(
            locale="en-GB", reduced_motion="reduce", device_scale_factor=0.5
        )
        page.set_default_timeout(TIMEOUT_SECONDS * 1000)
        yield page
        await browser.close()


@pytest.fixture
async def visitor(public_site):
    """A factory of HTTP clients, each bound to a given loopback source address."""
    async with AsyncExitStack() as stack:

        async def visitor(address, origin=public_site.origin):
            connector = aiohttp.TCPConnector(ssl=public_site.tls, local_addr=(address, 0))
            session = aiohttp.ClientSession(origin, connector=connector)
            return await stack.enter_async_context(session)

        yield visitor


def encode_frame(message):
    return struct.pack(">BI", 0, message.ByteSize()) + message.SerializeToString()


async def decode_frames(chunks):
    """Yield the message frames of a gRPC-Web reply, and then its trailers."""
    held = b""
    async for chunk in chunks:
        held += chunk
        while len(held) >= (end := 5 + int.from_bytes(held[1:5])):
            yield held[5:end]
            held = held[end:]


async def read_chunks(page):
    while chunk := await page.evaluate(NEXT_BYTES):
        yield bytes(chunk)


def build_auth_header(client):
    return {"authorization": f"Bearer {client.session.access_token}"}


def has_step(frame):
    return pb.WatchResponse.FromString(frame).HasField("step")


async def call_gateway(tab, call):
    await tab.send_json({"id": 1, "call": call})
    return await wait_for_item(aiter(tab), lambda message: "id" in message.json())


async def test_plain_http_redirects_to_https_and_other_hosts_are_rejected(public_site, visitor):
    async with aiohttp.ClientSession() as http:
        reply = await http.get(f"http://{DOMAIN}:{public_site.plain_port}/a", allow_redirects=False)
    assert (reply.status, reply.headers["Location"]) == (301, f"https://{DOMAIN}/a")
    http = await visitor(LOOPBACK)
    reply = await http.get("/healthz")
    assert (reply.status, reply.headers["Strict-Transport-Security"]) == (200, "max-age=31536000")
    assert (await http.get("/metrics")).status == 404
    other = await http.get("/healthz", headers={"Host": "other.example"}, server_hostname=DOMAIN)
    assert other.status in (404, 421)


async def test_full_match_over_grpc(public_site, tmp_path, monkeypatch):
    async with public_site.open_grpc_channel() as channel:
        reply = await health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
    assert reply.status == reply.SERVING
    monkeypatch.setenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", str(public_site.root))
    played = run_cli(tmp_path, "load", "--matches", 1, "--server", public_site.origin)
    assert played.returncode == 0, played.stdout + played.stderr


async def test_full_match_in_the_browser(public_site, page, connect):
    await page.add_init_script("""localStorage["goldtower.pace"] = '"instant"'""")
    user = await User(page, public_site.origin).open()
    await page.get_by_label("Table").select_option("4")  # The shortest kind of match.
    await user.press("Play a bot")
    match_id = await user.wait_for_match_id()
    await user.get_move_button("roll").click()
    assert await user.play()
    assert not user.errors
    client = await connect(public_site.game.address, await user.session())
    assert_complete_stream([update async for update in client.watch(match_id, from_start=True)])


async def test_cross_origin_page_streams_over_grpc_web(public_site, page, connect):
    match_id, seated = await start_duel(public_site.deployment, connect, public_site.game.address)
    await page.goto(
        f"http://{LOOPBACK}:{public_site.game.metrics_port}/"
    )  # It has no content policy.
    url = f"{public_site.origin}/goldtower.v1.MatchService/Watch"
    request = [*encode_frame(pb.WatchRequest(match_id=match_id))]

    refusal = await page.evaluate(CALL, [url, GRPC_WEB, request])
    assert refusal["grpc-status"] == str(grpc.StatusCode.UNAUTHENTICATED.value[0])
    assert refusal["grpc-status-details-bin"]

    await page.evaluate(CALL, [url, GRPC_WEB | build_auth_header(seated[0]), request])
    stream = decode_frames(read_chunks(page))
    assert pb.WatchResponse.FromString(await anext(stream)).view.match_id == match_id
    await play_move(seated[0], match_id)
    await wait_for_item(stream, has_step)
    await seated[0].resign(match_id)
    assert b"grpc-status: 0" in [frame async for frame in stream][-1]


async def test_cross_origin_page_streams_over_connect(public_site, page, connect):
    match_id, (p0, _) = await start_duel(public_site.deployment, connect, public_site.game.address)
    await page.goto(f"http://{LOOPBACK}:{public_site.game.metrics_port}/")
    url = f"{public_site.origin}/goldtower.v1.MatchService/Watch"
    headers = {"content-type": "application/connect+proto", "connect-protocol-version": "1"}
    request = [*encode_frame(pb.WatchRequest(match_id=match_id))]
    await page.evaluate(CALL, [url, headers | build_auth_header(p0), request])
    stream = decode_frames(read_chunks(page))
    assert pb.WatchResponse.FromString(await anext(stream)).view.match_id == match_id
    await play_move(p0, match_id)
    await wait_for_item(stream, has_step)
    await p0.resign(match_id)
    assert [frame async for frame in stream][-1] == b"{}"


async def test_read_timeout_ends_stalled_requests_and_clients_play_on(
    public_site, visitor, connect, monkeypatch
):
    shipped = public_site.settings[
        "TRAEFIK_ENTRYPOINTS_HTTPS_TRANSPORT_RESPONDINGTIMEOUTS_READTIMEOUT"
    ]
    assert int(shipped.removesuffix("s")) > PROXIED_ATTEND_SECONDS
    match_id, (player, _) = await start_duel(
        public_site.deployment, connect, public_site.game.address
    )
    watch, origin = (
        pb.WatchRequest(match_id=match_id),
        f"https://{DOMAIN}:{public_site.short_timeout_port}",
    )
    http = await visitor("127.0.0.2", origin)
    tab = await http.ws_connect("/socket", origin=origin)
    socket = SocketClient(await http.ws_connect("/v1/socket"), is_json=False)
    by_web = await http.post(
        "/goldtower.v1.MatchService/Watch",
        data=encode_frame(watch),
        headers=GRPC_WEB | build_auth_header(player),
    )
    trust = grpc.ssl_channel_credentials(public_site.root.read_bytes())
    monkeypatch.setattr(grpc, "ssl_channel_credentials", lambda *_: trust)
    client = await connect(origin, player.session)

    async with (
        client.attend(match_id) as attendance,
        run_in_background(answer_pings(tab), socket.read_frames()),
    ):
        by_socket = socket.stream(watch, player.session)
        await anext(by_socket)
        view = (await wait_for_item(attendance)).view
        next_step = asyncio.create_task(
            wait_for_item(attendance, lambda update: update.HasField("step"))
        )
        reader, writer = await asyncio.open_connection(
            DOMAIN, public_site.short_timeout_port, ssl=public_site.tls
        )
        writer.write(f"GET / HTTP/1.1\r\nHost: {DOMAIN}\r\nContent-Length: 1\r\n\r\n".encode())
        await asyncio.wait_for(reader.read(), TIMEOUT_SECONDS)  # Returns when the proxy closes it.
        writer.close()
        async with public_site.open_grpc_channel(public_site.short_timeout_port) as channel:
            call = MatchServiceStub(channel).Attend(metadata=[*build_auth_header(player).items()])
            await call.write(pb.AttendRequest(watch=watch))
            with pytest.raises(grpc.aio.AioRpcError):
                await wait_for_item(aiter(call), lambda response: False)
        await attendance.play(view, "roll")
        await next_step
        await wait_for_item(by_socket, lambda update: update.HasField("step"))
        await by_socket.aclose()

    await wait_for_item(decode_frames(by_web.content.iter_any()), has_step)
    assert "result" in (await call_gateway(tab, "sign_in_as_guest")).json()
    by_web.close()


@pytest.mark.parametrize("port_name", ["port", "plain_port"])
async def test_connections_are_capped_for_each_address(public_site, visitor, port_name):
    async with AsyncExitStack() as stack:
        reads = []
        for _ in range(MAX_CONNECTIONS + 1):
            reader, writer = await asyncio.open_connection(
                LOOPBACK, getattr(public_site, port_name), local_addr=("127.0.0.5", 0)
            )
            reads.append(asyncio.create_task(reader.read()))
            stack.callback(writer.close)
            stack.callback(reads[-1].cancel)
        await wait_until(lambda: any(read.done() for read in reads))
        assert (await (await visitor("127.0.0.6")).get("/healthz")).status == 200
        assert sum(read.done() for read in reads) == 1


async def answer_pings(tab):
    async for _ in tab:
        pass


async def test_limits_ignore_forged_forwarding_headers(public_site, visitor):
    def claim(number):
        return {"x-forwarded-for": f"203.0.113.{number}", "x-real-ip": f"203.0.113.{number}"}

    async def by_grpc(address, number):
        relay = Balancer(source=address)  # A channel cannot choose its own address.
        relay.ports.append(public_site.port)
        await relay.open()
        async with public_site.open_grpc_channel(relay.address.partition(":")[2]) as channel:
            sign_in = AccountServiceStub(channel).SignInAsGuest
            code = await sign_in(SignInAsGuestRequest(), metadata=[*claim(number).items()]).code()
        await relay.close()
        return code == grpc.StatusCode.OK

    async def by_grpc_web(address, number):
        body, headers = encode_frame(SignInAsGuestRequest()), GRPC_WEB | claim(number)
        http, path = await visitor(address), "/goldtower.v1.AccountService/SignInAsGuest"
        async with http.post(path, data=body, headers=headers) as reply:
            return b"grpc-status: 0" in await reply.read()

    async def by_the_page(address, number):
        http = await visitor(address)
        async with http.ws_connect(
            "/socket", origin=public_site.origin, headers=claim(number)
        ) as tab:
            return "result" in (await call_gateway(tab, "sign_in_as_guest")).json()

    async def by_connect(address, number):
        http, path = await visitor(address), "/goldtower.v1.AccountService/SignInAsGuest"
        async with http.post(path, json={}, headers=claim(number)) as reply:
            return "session" in await reply.json()

    async def by_socket(address, number):
        http, origin = await visitor(address), "https://other.example"
        async with http.ws_connect("/v1/socket", origin=origin, headers=claim(number)) as socket:
            start = {"method": get_path(SignInAsGuestRequest()), "metadata": claim(number)}
            await socket.send_json({"callId": 1, "start": start})
            await socket.send_json({"callId": 1, "jsonMessage": {}})
            return "jsonMessage" in await socket.receive_json()

    ways = [by_grpc, by_grpc_web, by_the_page, by_connect, by_socket]
    let_in = [await ways[number % 5]("127.0.0.3", number) for number in range(SIGN_UP_LIMIT + 5)]
    assert let_in == [True] * SIGN_UP_LIMIT + [False] * 5
    assert [await way("127.0.0.4", 0) for way in ways] == [True] * 5
