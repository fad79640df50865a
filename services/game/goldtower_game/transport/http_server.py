"""The HTTP port, which serves the WebSocket and Connect transports."""

import logging
import os
import socket
from contextlib import suppress
from functools import partial
from typing import Final

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from goldtower_backend.errors import StartupError
from goldtower_backend.lifecycle import PeriodicJob
from goldtower_backend.settings import format_address
from goldtower_game.contract.errors import RequestError
from goldtower_game.limits.components import LimitComponents
from goldtower_game.metrics import HTTP_REJECTIONS
from goldtower_game.rpc.context import CallerDisconnectedError
from goldtower_game.rpc.methods import Method
from goldtower_game.rpc.statuses import encode_error
from goldtower_game.settings import GameSettings
from goldtower_game.transport import socket_connection
from goldtower_game.transport.connect_endpoint import CONNECT_PATH, ConnectEndpoint
from goldtower_game.transport.connect_errors import build_error_response
from goldtower_game.transport.gateway_proxy import add_gateway_proxy
from goldtower_game.transport.http_access import CORS_HEADERS, PEER, AccessPolicy, handle_preflight
from goldtower_game.transport.socket_endpoint import SocketEndpoint
from goldtower_sdk.protocol import MAX_REQUEST_BYTES, SOCKET_PATH

MAX_HEADER_BYTES: Final = 8190
MAX_HEADER_COUNT: Final = 64
# Also the time for a request's headers. Above the 90 seconds for which Traefik reuses a connection.
KEEPALIVE_SECONDS: Final = 100
UNACKNOWLEDGED_TIMEOUT_MS: Final = 30_000
BACKLOG: Final = 4096  # Every client of a stopped replica reconnects at once.


def _is_server_fault(record: logging.LogRecord) -> bool:
    """aiohttp logs a client's malformed request as an error, and quotes its headers."""
    error = record.exc_info and record.exc_info[1]
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError)


_LOGGER: Final = logging.getLogger(__name__)
_LOGGER.addFilter(_is_server_fault)


class HttpServer:
    """It listens only if `settings.http_port` is set."""

    def __init__(
        self,
        settings: GameSettings,
        methods: dict[str, Method],
        limits: LimitComponents,
        grace_seconds: float,
    ) -> None:
        self._settings = settings
        self._grace_seconds = grace_seconds
        self._policy = AccessPolicy(settings)
        self._addresses = limits.http_addresses
        self._sockets = SocketEndpoint(
            methods, limits.connections, settings.socket_messages_per_second
        )
        connect = ConnectEndpoint(methods, limits.connections)
        app = web.Application(client_max_size=MAX_REQUEST_BYTES)
        app.router.add_get(SOCKET_PATH, partial(self._admit, self._sockets.handle_request))
        app.router.add_options(CONNECT_PATH, partial(self._admit, handle_preflight))
        app.router.add_route("*", CONNECT_PATH, partial(self._admit, connect.handle_request))
        app.on_response_prepare.extend((_add_cors_headers, _limit_unacknowledged_time))
        if settings.gateway_port:
            add_gateway_proxy(app, settings.gateway_port)
        self._runner = web.AppRunner(
            app,
            logger=_LOGGER,
            access_log=None,
            handler_cancellation=True,
            auto_decompress=False,
            keepalive_timeout=KEEPALIVE_SECONDS,
            max_field_size=MAX_HEADER_BYTES,
            max_line_size=MAX_HEADER_BYTES,
            max_headers=MAX_HEADER_COUNT,
            shutdown_timeout=grace_seconds / 2,  # aiohttp waits for it twice.
        )
        interval = socket_connection.LIVENESS_INTERVAL_SECONDS
        self.jobs = [PeriodicJob("sockets", self._sockets.check_liveness, interval)]

    async def start(self) -> None:
        host, port = self._settings.host, self._settings.http_port
        if port is None:
            return
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, host, port, backlog=BACKLOG).start()
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise StartupError(
                f"cannot listen on {format_address(host, port)}: {reason}. "
                "Set GOLDTOWER_HTTP_PORT or GOLDTOWER_HOST."
            ) from None

    async def stop(self) -> None:
        for site in self._runner.sites:
            await site.stop()
        await self._sockets.stop(self._grace_seconds / 2)
        await self._runner.cleanup()

    async def _admit(self, handle: Handler, request: web.Request) -> web.StreamResponse:
        headers = request.headers
        if refusal := self._policy.find_refusal(headers.get("Host", ""), headers.get("Origin")):
            HTTP_REJECTIONS.labels("origin").inc()
            return build_error_response(refusal)
        forwarded = headers.getall("X-Forwarded-For", ())
        request[PEER] = self._addresses.resolve_http_peer(forwarded, request.remote or "")
        try:
            return await handle(request)
        except RequestError as error:
            return build_error_response(encode_error(error))
        except CallerDisconnectedError, ConnectionError:
            if request.transport:
                request.transport.abort()
            return web.Response(status=400)  # Never sent, but aiohttp logs an error without one.


async def _add_cors_headers(request: web.Request, response: web.StreamResponse) -> None:
    if PEER in request:
        response.headers.update(CORS_HEADERS)


async def _limit_unacknowledged_time(request: web.Request, _: web.StreamResponse) -> None:
    """Have Linux drop a vanished client: Connect has no ping, and its stream may hold a ticket."""
    connection = request.get_extra_info("socket")
    if connection and (option := getattr(socket, "TCP_USER_TIMEOUT", None)):
        with suppress(OSError):  # The connection has just closed.
            connection.setsockopt(socket.IPPROTO_TCP, option, UNACKNOWLEDGED_TIMEOUT_MS)
