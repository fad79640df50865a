"""The HTTP port's rules for `Host` and `Origin`, its CORS headers, and its callers' addresses."""

import socket

import aiohttp
import pytest
from pydantic import ValidationError

from goldtower_backend.errors import StartupError
from goldtower_game.limits.addresses import AddressResolver
from goldtower_game.settings import GameSettings, parse_networks
from goldtower_game.transport.http_access import AccessPolicy
from tests.support.deployment import SECRET
from tests.support.transports import open_socket

PUBLIC = {"host": "0.0.0.0"}
LISTED = {
    "http_allowed_hosts": "A.example, b.example",
    "http_allowed_origins": "https://c.example/",
}


@pytest.mark.parametrize(
    ("settings", "host", "origin", "refused_header"),
    [
        ({}, "127.0.0.1:8080", None, None),
        ({}, "[::1]:8080", "http://localhost:5173", None),
        ({}, "rebound.example:8080", None, "Host"),
        ({}, "127.0.0.1.example", None, "Host"),
        ({}, "[", None, "Host"),
        ({}, "localhost", "https://other.example", "Origin"),
        ({}, "localhost", "http://localhost.example", "Origin"),
        ({}, "localhost", "null", "Origin"),
        ({"http_allowed_origins": "*"}, "localhost", "null", None),
        ({"http_allowed_origins": "*"}, "rebound.example", None, "Host"),
        (
            {"public_url": "https://Play.example/tower"},
            "play.example",
            "https://play.example",
            None,
        ),
        (PUBLIC, "any.example", "https://other.example", None),
        (PUBLIC | LISTED, "a.example:443", "https://c.example", None),
        (PUBLIC | LISTED, "c.example", None, "Host"),
        (PUBLIC | LISTED, "b.example", "http://c.example", "Origin"),
        (PUBLIC | {"http_allowed_origins": "localhost"}, "a", "https://other.example", "Origin"),
    ],
)
def test_host_and_origin_rules(settings, host, origin, refused_header):
    refusal = AccessPolicy(GameSettings(secret=SECRET, **settings)).find_refusal(host, origin)
    assert (refusal and refusal.metadata["name"]) == refused_header


@pytest.mark.parametrize(
    ("name", "value"),
    [("hosts", "a.example:443"), ("hosts", "https://a.example"), ("origins", "a.example")],
)
def test_malformed_allow_list_is_rejected(name, value):
    with pytest.raises(ValidationError, match=f"http_allowed_{name}"):
        GameSettings(secret=SECRET, **{f"http_allowed_{name}": value})


@pytest.mark.parametrize(
    ("proxies", "unlimited", "forwarded", "expected"),
    [
        (0, "none", "", "127.0.0.1"),
        (0, "127.0.0.1", "", None),
        (0, "127.0.0.1", "203.0.113.1", "127.0.0.1"),
        (1, "127.0.0.1", "203.0.113.1 203.0.113.2", "203.0.113.2"),
        (1, "127.0.0.1", "203.0.113.1 127.0.0.1", "127.0.0.1"),
        (1, "203.0.113.2", "203.0.113.1 203.0.113.2", None),
    ],
)
def test_only_a_trusted_proxy_names_the_caller(proxies, unlimited, forwarded, expected):
    addresses = AddressResolver(proxies, parse_networks(unlimited))
    assert addresses.resolve_http_peer(forwarded.split(), "127.0.0.1").limited_address == expected


async def test_cors_headers_go_only_to_admitted_requests(shared_deployment):
    url = f"http://{shared_deployment.http_address}/goldtower.v1.MatchService/GetView"
    async with aiohttp.ClientSession(headers={"origin": "http://localhost:5173"}) as http:
        preflight, error = await http.options(url), await http.post(url, json={})
        assert (preflight.status, error.status) == (204, 401)
        assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
        for response in (preflight, error):
            assert response.headers["Access-Control-Allow-Origin"] == "*"
            assert "Access-Control-Allow-Credentials" not in response.headers

        for headers in ({"origin": "https://other.example"}, {"host": "rebound.example"}):
            for send in (http.options, http.post):
                response = await send(url, headers=headers)
                assert "GOLDTOWER_HTTP_ALLOWED_" in (await response.json())["message"]
                assert "Access-Control-Allow-Origin" not in response.headers
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await open_socket(shared_deployment, headers=headers).__aenter__()


async def test_http_port_is_off_by_default_and_reported_if_busy(isolated_deployment):
    assert GameSettings(secret=SECRET).http_port is None
    await isolated_deployment.start_game_in_process(http_port=None)
    with (
        socket.create_server(("127.0.0.1", 0)) as occupied,
        pytest.raises(StartupError, match="GOLDTOWER_HTTP_PORT"),
    ):
        await isolated_deployment.start_game_in_process(http_port=occupied.getsockname()[1])
