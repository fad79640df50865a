"""Decides which `Host` and `Origin` headers the API accepts, and answers with CORS headers."""

from contextlib import suppress
from typing import Final
from urllib.parse import urlsplit

from aiohttp import web
from grpc import StatusCode

from goldtower.v1.errors_pb2 import Refusal
from goldtower_backend.addresses import is_loopback
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import quote_text
from goldtower_game.limits.addresses import Peer
from goldtower_game.settings import GameSettings, split_list
from goldtower_game.transport.errors import build_refusal

PEER: Final = web.RequestKey("peer", Peer)  # Set once a request is admitted.
_ANY: Final = "*"

# No cookie is used, so no response depends on the origin that asked.
CORS_HEADERS: Final = {
    "Access-Control-Allow-Origin": _ANY,
    "Access-Control-Expose-Headers": "Retry-After",
}
_PREFLIGHT_HEADERS: Final = {
    "Access-Control-Allow-Methods": "POST",
    "Access-Control-Allow-Headers": "Authorization, *",  # The wildcard excludes the first.
    "Access-Control-Max-Age": "7200",
}


class AccessPolicy:
    """By default a server on loopback admits only loopback names, and any other admits all."""

    def __init__(self, settings: GameSettings) -> None:
        default = set() if is_loopback(settings.host) else {_ANY}
        self._hosts = set(split_list(settings.http_allowed_hosts)) or set(default)
        self._origins = set(split_list(settings.http_allowed_origins)) or set(default)
        if settings.public_url:
            self._hosts.add(_parse_hostname(settings.public_url))
            self._origins.add("/".join(settings.public_url.lower().split("/")[:3]))

    def find_refusal(self, host: str, origin: str | None) -> Refusal | None:
        """Return the error for a request with these headers, or None if it is admitted."""
        hostname = _parse_hostname(f"//{host}")
        if not ({_ANY, hostname} & self._hosts or is_loopback(hostname)):
            return _build_header_refusal("Host", host, "GOLDTOWER_HTTP_ALLOWED_HOSTS")
        if origin is not None and not (
            {_ANY, origin.lower()} & self._origins or is_loopback(_parse_hostname(origin))
        ):
            return _build_header_refusal("Origin", origin, "GOLDTOWER_HTTP_ALLOWED_ORIGINS")
        return None


async def handle_preflight(_: web.Request) -> web.Response:
    return web.Response(status=204, headers=_PREFLIGHT_HEADERS)


def _parse_hostname(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).hostname or ""
    return ""


def _build_header_refusal(name: str, value: str, setting: str) -> Refusal:
    message = MessageTemplate(
        "header_not_allowed",
        "this server does not accept the {name} {value}: its operator can add it to {setting}",
        name=name,
        value=quote_text(value),
        setting=setting,
    )
    return build_refusal(StatusCode.PERMISSION_DENIED, message)
