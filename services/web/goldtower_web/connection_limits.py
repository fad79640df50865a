"""Accepting or refusing a browser's WebSocket."""

import asyncio
from collections import Counter
from dataclasses import asdict, dataclass
from functools import partial
from typing import Final

import structlog
from aiohttp import WSCloseCode, web

from goldtower_backend.addresses import (
    PEER_HEADER,
    list_trusted_hops,
    normalize_address,
    parse_address,
)
from goldtower_backend.rate_limit import RateLimiter
from goldtower_web.calls import MELD_KINDS_PER_SECOND
from goldtower_web.connection import MAX_MESSAGE_BYTES, BrowserConnection
from goldtower_web.metrics import REJECTED, TABS
from goldtower_web.settings import WebSettings

PING_SECONDS: Final = 20.0  # Detects a dead socket, which frees its ticket or room seat.
CLOSE_SECONDS: Final = 2.0

log = structlog.get_logger()


@dataclass(frozen=True)
class Limit:
    setting: str
    most: int


class ConnectionLimits:
    """Accepts sockets only from our own page, and limits them by address and in total."""

    def __init__(self, settings: WebSettings) -> None:
        self._settings = settings
        self._sockets: set[web.WebSocketResponse] = set()
        self._tabs_of: Counter[str] = Counter()
        # By address, so that opening a new tab does not reset it.
        self._meld_kinds_rate = RateLimiter(MELD_KINDS_PER_SECOND)
        self._has_reported_proxy = False
        TABS.set_function(self._sockets.__len__)

    async def admit(self, request: web.Request) -> web.WebSocketResponse:
        if not self._is_our_page(request):
            REJECTED.labels("origin").inc()
            raise web.HTTPForbidden(text="Only goldtower's own page may connect.")
        address = self.address_of(request)
        counted = normalize_address(address)
        if limit := self._limit_on(counted):
            REJECTED.labels("full").inc()
            raise web.HTTPTooManyRequests(
                text=f"Too many tabs are open: {limit.setting} is {limit.most}."
            )
        # Not compressed: tokens would share a window with text that other players choose.
        socket = web.WebSocketResponse(
            max_msg_size=MAX_MESSAGE_BYTES,
            heartbeat=PING_SECONDS,
            timeout=CLOSE_SECONDS,
            compress=False,
        )
        self._sockets.add(socket)
        self._tabs_of[counted] += 1
        try:
            await socket.prepare(request)
            may_name_melds = partial(self._meld_kinds_rate.allow, counted)
            await BrowserConnection(
                socket, self._settings.game_address, address, may_name_melds, request.headers
            ).run()
        finally:
            self._sockets.discard(socket)
            self._tabs_of[counted] -= 1
            if not self._tabs_of[counted]:
                del self._tabs_of[counted]
        return socket

    async def report_limit(self, request: web.Request) -> web.Response:
        """Reports the limit that the caller is at, since a browser hides why a socket failed."""
        limit = self._limit_on(normalize_address(self.address_of(request)))
        return web.json_response(limit and asdict(limit), headers={"Cache-Control": "no-store"})

    async def close(self, _: web.Application) -> None:
        """Closes every socket. Each page reconnects at once, to another replica if there is one."""
        closing = [each.close(code=WSCloseCode.SERVICE_RESTART) for each in self._sockets]
        await asyncio.gather(*closing, return_exceptions=True)

    def _limit_on(self, counted: str) -> Limit | None:
        if self._tabs_of[counted] >= self._settings.web_tabs_per_address:
            return Limit("web_tabs_per_address", self._settings.web_tabs_per_address)
        if len(self._sockets) >= self._settings.web_tabs:
            return Limit("web_tabs", self._settings.web_tabs)
        return None

    def _is_our_page(self, request: web.Request) -> bool:
        origin = request.headers.get("Origin", "").lower()
        if self._settings.web_origin:
            return origin == self._settings.web_origin.lower().rstrip("/")
        return origin in (f"{scheme}://{request.host.lower()}" for scheme in ("http", "https"))

    def address_of(self, request: web.Request) -> str:
        peer, forwarded = request.remote or "", request.headers.getall("X-Forwarded-For", ())
        if self._settings.web_behind_game:
            peer = request.headers.get(PEER_HEADER, peer)
        if forwarded and not (self._settings.web_trusted_proxies or self._has_reported_proxy):
            self._has_reported_proxy = True
            log.warning(
                "callers share a proxy's limits; set GOLDTOWER_WEB_TRUSTED_PROXIES", proxy=peer
            )
        caller = list_trusted_hops(peer, forwarded, self._settings.web_trusted_proxies)[-1]
        return str(parse_address(caller) or peer)
