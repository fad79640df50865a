"""Passes every path outside the API to the web gateway, so that both share the page's origin."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Any, Final

import aiohttp
from aiohttp import WSCloseCode, WSMsgType, web
from yarl import URL

from goldtower_backend.addresses import PEER_HEADER
from goldtower_backend.background import run_in_background
from goldtower_sdk.protocol import MAX_REQUEST_BYTES

TIMEOUT_SECONDS: Final = 10.0
CLOSE_TIMEOUT_SECONDS: Final = 2.0
_HOP_BY_HOP_PREFIXES: Final = (
    *("connection", "keep-alive", "upgrade", "transfer-encoding", "content-length", "expect"),
    *("sec-websocket-", PEER_HEADER.lower()),
)
_RELAYED_TYPES: Final = (WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.PING, WSMsgType.PONG)

type _Socket = web.WebSocketResponse[Any] | aiohttp.ClientWebSocketResponse[Any]


def add_gateway_proxy(app: web.Application, port: int) -> None:
    """Add a route for all other paths, to the gateway at the loopback `port`."""
    proxy = _GatewayProxy(port)
    app.router.add_route("*", "/{path:.*}", proxy.handle_request)
    app.cleanup_ctx.append(proxy.open_session)
    app.on_shutdown.append(proxy.close_sockets)


class _GatewayProxy:
    def __init__(self, port: int) -> None:
        self._port = port
        self._sockets: set[_Socket] = set()

    async def open_session(self, _: web.Application) -> AsyncIterator[None]:
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),  # The gateway limits its own sockets.
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS),
            skip_auto_headers=("Accept-Encoding", "Content-Type"),
            auto_decompress=False,
        ) as self._session:
            yield

    async def close_sockets(self, _: web.Application) -> None:
        await asyncio.gather(
            *(each.close(code=WSCloseCode.SERVICE_RESTART) for each in self._sockets)
        )

    async def handle_request(self, request: web.Request) -> web.StreamResponse:
        url = URL(f"http://127.0.0.1:{self._port}").with_path(
            request.rel_url.raw_path, encoded=True
        )
        headers = [*_filter_headers(request.headers), (PEER_HEADER, request.remote or "")]
        # The gateway's pings are relayed, so it still detects a dead browser.
        socket = web.WebSocketResponse(
            timeout=CLOSE_TIMEOUT_SECONDS,
            autoping=False,
            compress=False,
            max_msg_size=MAX_REQUEST_BYTES,
            decode_text=False,
        )
        try:
            if socket.can_prepare(request):
                async with self._session.ws_connect(
                    url, headers=headers, autoping=False, max_msg_size=0, decode_text=False
                ) as upstream:
                    await socket.prepare(request)
                    await self._relay_both_ways(socket, upstream)
                return socket
            body = await asyncio.wait_for(request.read(), TIMEOUT_SECONDS)
            async with self._session.request(
                request.method, url, headers=headers, data=body or None, allow_redirects=False
            ) as reply:
                return web.Response(
                    status=reply.status,
                    headers=_filter_headers(reply.headers),
                    body=await reply.read(),
                )
        except aiohttp.WSServerHandshakeError as error:
            return web.Response(status=error.status, text="The page's server refused the socket.")
        except aiohttp.ClientError, TimeoutError, ConnectionError, ValueError:
            return web.Response(status=502, text="The page's server does not answer. Try again.")

    async def _relay_both_ways(self, socket: _Socket, upstream: _Socket) -> None:
        self._sockets.add(socket)
        try:
            async with run_in_background(_relay_frames(upstream, socket)):
                await _relay_frames(socket, upstream)
        finally:
            self._sockets.remove(socket)


async def _relay_frames(source: _Socket, target: _Socket) -> None:
    code: int = WSCloseCode.GOING_AWAY
    reason = ""
    with suppress(ConnectionError):
        while (message := await source.receive()).type in _RELAYED_TYPES:
            await target.send_frame(message.data, message.type)
        if message.type is WSMsgType.CLOSE and message.data:
            code, reason = message.data, message.extra or ""
    await target.close(code=code, message=reason.encode())


def _filter_headers(headers: Mapping[str, str]) -> list[tuple[str, str]]:
    return [
        (name, value)
        for name, value in headers.items()
        if not name.lower().startswith(_HOP_BY_HOP_PREFIXES)
    ]
