"""The Connect transport's headers, bodies and errors."""

import asyncio
import json

import aiohttp
import pytest

from goldtower_game.transport import errors
from goldtower_game.transport.http_server import MAX_HEADER_BYTES
from goldtower_sdk.connect_protocol import wrap_envelope

SIGN_IN = "/goldtower.v1.AccountService/SignInAsGuest"
WATCH_LOBBY = "/goldtower.v1.LobbyService/WatchLobby"
JSON = {"content-type": "application/json"}
STREAM_JSON = {"content-type": "application/connect+json"}


@pytest.fixture
async def http(shared_deployment):
    async with aiohttp.ClientSession(f"http://{shared_deployment.http_address}") as session:
        yield session


@pytest.mark.parametrize(
    ("headers", "body", "status", "expected"),
    [
        (JSON, b"{", 400, "not a valid SignInAsGuestRequest in JSON"),
        (JSON, b"[]", 400, "expected an object"),
        (JSON, b'{"nmae": "Ada"}', 400, "nmae"),
        (JSON, b'{"name": 5}', 400, "name"),
        (JSON, b"[" * 5000, 400, "in JSON"),
        ({"content-type": "application/proto"}, b"\xff", 400, "not a valid SignInAsGuestRequest"),
        ({"content-type": "text/plain"}, b"{}", 415, "application/json"),
        (STREAM_JSON, b"{}", 415, "application/json"),
        (JSON | {"content-encoding": "gzip"}, b"{}", 400, "identity"),
        (JSON | {"connect-protocol-version": "2"}, b"{}", 400, "Connect-Protocol-Version"),
        (JSON | {"connect-timeout-ms": "-1"}, b"{}", 400, "Connect-Timeout-Ms"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_invalid_unary_request_gets_a_json_error(http, headers, body, status, expected):
    response = await http.post(SIGN_IN, data=body, headers=headers)
    error = await response.json()
    assert (response.status, error["code"]) == (status, "invalid_argument")
    assert expected in error["message"]
    assert error["details"][0]["debug"]["reason"] == "BAD_REQUEST"


@pytest.mark.parametrize(
    "body", [b"", b"{}", wrap_envelope(b"{}") * 2, b"\x01" + wrap_envelope(b"{}")[1:]]
)
async def test_stream_request_must_be_one_uncompressed_envelope(http, body):
    response = await http.post(WATCH_LOBBY, data=body, headers=STREAM_JSON)
    reply = await response.read()
    assert (response.status, reply[0]) == (200, 2)
    assert "one envelope" in json.loads(reply[5:])["error"]["message"]


async def test_stream_ends_at_the_callers_timeout(http):
    headers = STREAM_JSON | {"connect-timeout-ms": "20"}
    response = await http.post(WATCH_LOBBY, data=wrap_envelope(b"{}"), headers=headers)
    assert b'{"error":{"code":"deadline_exceeded"' in await response.read()


@pytest.mark.parametrize(
    ("http_method", "path", "status", "expected"),
    [
        ("GET", SIGN_IN, 405, "must be a POST, got 'GET'"),
        ("POST", f"{SIGN_IN}/", 501, "no method"),
        ("POST", "/goldtower.v1.AccountService.SignInAsGuest", 501, "no method"),
        ("POST", "/goldtower.v1.MatchService/Attend", 501, "use Watch and Play"),
    ],
)
async def test_unserved_method_gets_a_json_error(http, http_method, path, status, expected):
    response = await http.request(http_method, path, data=b"{}", headers=JSON)
    assert response.status == status
    assert expected in (await response.json())["message"]


async def test_token_that_is_not_utf8_is_rejected(shared_deployment):
    reader, writer = await asyncio.open_connection(
        "127.0.0.1", shared_deployment.games[0].http_port
    )
    writer.write(
        b"POST /goldtower.v1.MatchService/StartBotMatch HTTP/1.1\r\nHost: localhost\r\n"
        b"Content-Type: application/proto\r\nAuthorization: Bearer \xff\r\n\r\n"
    )
    assert b" 401 " in await reader.readline()
    writer.close()


async def test_other_paths_are_not_served_and_a_charset_is_accepted(http):
    assert (await http.get("/")).status == 404
    headers = {"content-type": "application/json; charset=utf-8"}
    assert "session" in await (await http.post(SIGN_IN, data=b"{}", headers=headers)).json()


async def test_stalled_body_and_malformed_http_are_refused_and_not_logged(
    isolated_deployment, monkeypatch
):
    monkeypatch.setattr(errors, "REQUEST_TIMEOUT_SECONDS", 0.01)
    game = await isolated_deployment.start_game_in_process()
    head = f"POST {SIGN_IN} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    for request in (
        f"{head}Content-Length: 2\r\n\r\n",
        f"{head}Authorization: {'x' * 2 * MAX_HEADER_BYTES}\r\n\r\n",
        "GET /v1/socket HTTP/1.1\r\nHost: localhost\r\n\r\n",
        "not HTTP\r\n\r\n",
    ):
        reader, writer = await asyncio.open_connection("127.0.0.1", game.http_port)
        writer.write(request.encode())
        assert b" 400 " in await reader.readline()
        writer.close()
    assert not isolated_deployment.error_logs.list_unexpected()
