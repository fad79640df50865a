"""The web gateway's HTTP and WebSocket interface."""

import asyncio
import re
import secrets
import socket
import struct

import aiohttp
import pytest

from goldtower_backend.rate_limit import BURST_SECONDS
from goldtower_i18n import LANGUAGES, build_public_catalogue
from goldtower_web.calls import MAX_TEXT_LENGTH, MELD_KINDS_PER_SECOND
from goldtower_web.connection import MAX_MESSAGE_BYTES
from tests.support.commands import run_cli
from tests.support.players import PASSWORD
from tests.support.waiting import wait_until

BURST = MELD_KINDS_PER_SECOND * BURST_SECONDS


@pytest.fixture
async def http():
    async with aiohttp.ClientSession() as session:
        yield session


def open_tab(http, web, origin=None, **headers):
    origin = f"http://{web.address}" if origin is None else origin
    return http.ws_connect(f"http://{web.address}/socket", origin=origin or None, headers=headers)


async def call_gateway(tab, call, *, again=False, made_for=None, **arguments):
    message = {"call": call, "arguments": arguments, "again": again, "player_id": made_for}
    await tab.send_json({"id": 1, **message})
    while "id" not in (reply := await tab.receive_json()):
        pass
    return reply


async def get_handshake_status(connecting):
    with pytest.raises(aiohttp.WSServerHandshakeError) as caught:
        await connecting
    return caught.value.status


async def test_page_has_a_strict_csp_and_an_etag(http, gateway):
    page = await http.get(f"http://{gateway.address}/")
    policy = page.headers["Content-Security-Policy"]
    assert "Monjan Gold Tower" in await page.text()
    assert re.search("default-src 'self';.*frame-ancestors 'none'", policy)
    assert not re.search(r"unsafe|\*|data:", policy)
    again = await http.get(page.url, headers={"If-None-Match": page.headers["ETag"]})
    assert again.status == 304
    assert (await http.get(f"http://{gateway.address}/site.py")).status == 404


@pytest.mark.parametrize("origin", ["", "null", "http://elsewhere.example", "http://127.0.0.1:1"])
async def test_other_origins_are_refused(http, gateway, origin):
    assert await get_handshake_status(open_tab(http, gateway, origin)) == 403


@pytest.mark.parametrize(
    ("call", "arguments", "expected"),
    [
        ("close", {}, "there is no such call"),
        ("sign_in", {"name": "North"}, "password: Missing"),
        ("sign_in", {"name": "North", "password": [PASSWORD]}, "password: Input should be"),
        ("start_bot_match", {"bots": ["clever"]}, "'clever' is not a bot level"),
        ("create_room", {"request_id": "a", "seats": 2, "rules": {"lock": "x"}}, "lock: Input"),
        ("create_room", {"request_id": "a", "seats": 2, "rules": {"goal_money": 0}}, "must be 1"),
        ("send_phrase", {"match_id": "a", "phrase": "my own words"}, "is not a phrase"),
        ("meld_kinds", {"cards": ["*"] * 9}, "only 2 wilds"),
        ("meld_kinds", {"cards": ["F99"]}, "F99"),
        ("leaderboard", {"size": 2**70}, "out of range"),
        ("sign_in_as_guest", {"name": "x" * 25}, "24"),
        ("sign_in_as_guest", {"name": "x" * (MAX_TEXT_LENGTH + 1)}, "name: String should have at"),
        ("join_room", {"code": "x" * (MAX_TEXT_LENGTH + 1)}, "code: String should have at most"),
        ("start_bot_match", {"bots": ["x" * (MAX_TEXT_LENGTH + 1)]}, "String should have at most"),
    ],
)
async def test_invalid_call_returns_an_error_and_keeps_the_socket_open(
    http, gateway, call, arguments, expected
):
    async with open_tab(http, gateway) as tab:
        error = (await call_gateway(tab, call, **arguments))["error"]
        assert error["reason"] == "BAD_REQUEST"
        assert expected.lower() in error["message"].lower()
        assert PASSWORD not in error["message"]
        assert (await call_gateway(tab, "meld_kinds", cards=["F3"]))["result"] == ["single"]


@pytest.mark.parametrize(
    ("messages", "code"),
    [(["{"], 1008), (["x" * (MAX_MESSAGE_BYTES + 1)], 1009), (['{"id": 1}'] * 20 * BURST, 1008)],
    ids=["garbage", "too large", "too many"],
)
async def test_socket_that_exceeds_a_limit_is_closed(http, gateway, messages, code):
    async with open_tab(http, gateway) as tab:
        for message in messages:
            await tab.send_str(message)
        async for _ in tab:
            pass
    assert tab.close_code == code


async def test_retried_call_succeeds_only_if_it_took_effect(http, gateway):
    async def call_from_new_tab(session, call, **arguments):
        async with open_tab(http, gateway) as tab:
            if session:
                kept = {key: session[key] for key in ("access_token", "refresh_token", "player")}
                await call_gateway(tab, "resume", **kept)
            return await call_gateway(tab, call, **arguments)

    async def call_twice(session, call, **arguments):
        first = await call_from_new_tab(session, call, **arguments)
        second = await call_from_new_tab(session, call, again=True, **arguments)
        assert second["result"] == first["result"]
        return second.get("session", session)

    async def get_error_reason(session, call, **arguments):
        reply = await call_from_new_tab(session, call, again=True, **arguments)
        assert "session" not in reply
        return reply["error"]["reason"]

    guest, other = [
        (await call_from_new_tab(None, "sign_in_as_guest"))["session"] for _ in range(2)
    ]
    name, fresh = f"North {secrets.token_hex(3)}", "battery staple"
    await call_twice(other, "start_bot_match", bots=["easy"])
    ended = await call_twice(guest, "register", name=name, password=PASSWORD)
    assert ended["player"] == {**guest["player"], "name": name, "guest": False}
    assert await get_error_reason(other, "register", name=name, password=PASSWORD) == "NAME_TAKEN"

    change = {"request_id": "once", "password": PASSWORD, "new_password": fresh}
    account = await call_twice(ended, "change_password", **change)
    wrong = {"password": PASSWORD, "new_password": "never chosen"}
    assert await get_error_reason(account, "change_password", **wrong) == "WRONG_PASSWORD"
    unchanged = {"password": "never chosen", "new_password": fresh}
    assert await get_error_reason(account, "change_password", **unchanged) == "WRONG_PASSWORD"
    assert await get_error_reason(account, "delete_account", password=PASSWORD) == "WRONG_PASSWORD"
    for password in (PASSWORD, fresh):
        assert await get_error_reason(ended, "delete_account", password=password) == "NOT_SIGNED_IN"
    assert await get_error_reason(ended, "sign_out_everywhere") == "NOT_SIGNED_IN"
    assert await call_twice(account, "delete_account", password=fresh) is None
    assert await get_error_reason(account, "sign_out_everywhere") == "NOT_SIGNED_IN"
    assert await call_twice(other, "sign_out_everywhere") is None
    guest = (await call_from_new_tab(None, "sign_in_as_guest"))["session"]
    assert await call_twice(guest, "delete_account") is None


@pytest.mark.parametrize("language", LANGUAGES)
async def test_manifest_lists_the_required_icons(http, gateway, language):
    reply = await http.get(f"http://{gateway.address}/{language}.webmanifest")
    manifest = await reply.json(content_type="application/manifest+json")
    assert (manifest["lang"], manifest["display"]) == (language, "standalone")
    icons = {each["src"]: each["sizes"] for each in manifest["icons"]}
    assert set(icons.values()) == {"192x192", "512x512"}
    for path, sizes in (icons | {"art/app-180.png": "180x180"}).items():
        icon = await http.get(f"http://{gateway.address}/{path}")
        assert icon.headers["Content-Type"] == "image/png"
        assert "{}x{}".format(*struct.unpack(">II", (await icon.read())[16:24])) == sizes


async def test_invalid_unsubscribe_link_is_rejected(http, gateway):
    link = f"http://{gateway.address}/unsubscribe/"
    for token, status in [("a.b.c", 400), ("a" * 600, 400), ("a" * 601, 404), ("a%0d%0ab", 404)]:
        assert (await http.post(link + token)).status == status


async def test_call_is_rejected_for_a_different_player(http, gateway):
    async with open_tab(http, gateway) as tab:
        first, second = [
            (await call_gateway(tab, "sign_in_as_guest"))["result"]["id"] for _ in range(2)
        ]
        refused = await call_gateway(tab, "sign_out_everywhere", made_for=first, again=True)
        assert refused["error"]["reason"] == "NOT_SIGNED_IN"
        assert (await call_gateway(tab, "profile", made_for=second))["result"]["player"][
            "id"
        ] == second


async def test_limits_behind_a_proxy_are_per_address_and_logs_have_no_secrets(
    http, shared_deployment
):
    origin = "https://play.example.com"
    settings = {"web_origin": origin, "web_trusted_proxies": 1, "web_tabs_per_address": 1}
    web = await shared_deployment.start_web(
        shared_deployment.address, log_level="debug", **settings
    )

    def open_tab_from(hops):
        return open_tab(http, web, origin, **{"X-Forwarded-For": hops})

    async def request_meld_kinds(hops):
        """Make `BURST` calls from a new tab, which is within the per-tab limit."""
        await wait_until(lambda: web.read_metric("goldtower_web_tabs") == 0)
        async with open_tab_from(hops) as tab:
            replies = [await call_gateway(tab, "meld_kinds", cards=["F3"]) for _ in range(BURST)]
        return [reply.get("result") or reply["error"] for reply in replies]

    refusals = []

    async def is_limited():
        refusals.extend(
            each for each in await request_meld_kinds("192.0.2.4") if each != ["single"]
        )
        return bool(refusals)

    await wait_until(is_limited)
    assert refusals[0]["reason"] == "LIMIT_REACHED"
    assert f"1秒に{MELD_KINDS_PER_SECOND}回まで" in refusals[0]["translations"]["ja"]
    assert await request_meld_kinds("192.0.2.5") == [["single"]] * BURST

    assert await get_handshake_status(open_tab(http, web)) == 403
    async with open_tab_from("192.0.2.1") as tab, open_tab_from("2001:db8::1") as other:
        assert (
            await get_handshake_status(open_tab_from("2001:db8::2")) == 429
        )  # A whole /64 counts as one.
        assert await get_handshake_status(open_tab_from("192.0.2.3, 192.0.2.1")) == 429
        assert "eyJ" in (await call_gateway(tab, "sign_in_as_guest"))["session"]["access_token"]
        assert "error" in await call_gateway(
            other, "sign_in", name="Nobody at all", password=PASSWORD
        )
    await wait_until(lambda: web.read_metric("goldtower_web_tabs") == 0)
    async with open_tab_from("192.0.2.1") as tab:
        stopping = asyncio.create_task(web.child.stop())
        async for _ in tab:
            pass
        assert (tab.close_code, await stopping) == (aiohttp.WSCloseCode.SERVICE_RESTART, 0)
    assert not re.search(f"eyJ|{PASSWORD}", web.read_log())


async def test_undeclared_proxy_on_loopback_is_limited_as_one_address(
    http, isolated_deployment, connect
):
    game = await isolated_deployment.start_game_in_process(sign_ups_per_hour=2)
    web = await isolated_deployment.start_web(game.address)
    replies = []
    for headers in ({}, {"X-Forwarded-For": "192.0.2.1"}, {"X-Forwarded-For": "192.0.2.2"}):
        async with open_tab(http, web, **headers) as tab:
            replies.append(await call_gateway(tab, "sign_in_as_guest"))

    assert ["result" in reply for reply in replies] == [True, True, False]
    assert replies[-1]["error"]["reason"] == "LIMIT_REACHED"
    assert web.read_log().count("GOLDTOWER_WEB_TRUSTED_PROXIES") == 1
    assert (await connect(game.address)).session  # A direct caller on loopback is exempt.


def test_busy_port_is_reported(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as occupied_socket:
        web = run_cli(
            tmp_path, "serve", "web", web_port=occupied_socket.getsockname()[1], metrics_port=0
        )
    assert web.returncode == 1
    assert "Choose another port with GOLDTOWER_WEB_PORT" in web.stderr


async def test_cors_is_allowed_only_for_the_catalogue(http, gateway):
    for language in LANGUAGES:
        words = await http.get(f"http://{gateway.address}/catalogue/{language}.json")
        assert await words.json() == build_public_catalogue(language)
        assert words.headers["Access-Control-Allow-Origin"] == "*"
        assert words.headers["Cross-Origin-Resource-Policy"] == "cross-origin"
    page = await http.get(f"http://{gateway.address}/")
    assert "Access-Control-Allow-Origin" not in page.headers
