"""Accepts WebSockets, and tracks those that are open."""

import asyncio
import sys
from functools import partial
from itertools import count
from typing import Final

from aiohttp import web

from goldtower_backend.event_loop import map_in_batches
from goldtower_backend.rate_limit import RateLimiter
from goldtower_game.limits.connections import ConnectionLimit
from goldtower_game.rpc.methods import Method
from goldtower_game.transport.flow_control import WriteBuffer
from goldtower_game.transport.http_access import PEER
from goldtower_game.transport.socket_connection import Socket, SocketConnection
from goldtower_sdk.protocol import MAX_REQUEST_BYTES

CLOSE_TIMEOUT_SECONDS: Final = 2.0
LIVENESS_BATCH_SIZE: Final = 100


class SocketEndpoint:
    def __init__(
        self, methods: dict[str, Method], limit: ConnectionLimit, messages_per_second: int
    ) -> None:
        self._methods = methods
        self._limit = limit
        self._message_rate = RateLimiter(messages_per_second)
        self._socket_numbers = count()
        self._connections: set[SocketConnection] = set()

    async def handle_request(self, request: web.Request) -> web.StreamResponse:
        peer = request[PEER]
        socket: Socket = web.WebSocketResponse(
            timeout=CLOSE_TIMEOUT_SECONDS,
            autoping=False,  # So that pings count against the rate, and pongs against the buffer.
            compress=False,  # Tokens would share a window with text that other players choose.
            max_msg_size=MAX_REQUEST_BYTES + 1,  # aiohttp's limit is exclusive.
            writer_limit=sys.maxsize,  # `WriteBuffer` does the waiting.
            decode_text=False,
        )
        allow_message = (
            partial(self._message_rate.allow, str(next(self._socket_numbers)))
            if peer.limited_address
            else lambda: True
        )
        with self._limit.track_connection(peer.limited_address):
            await socket.prepare(request)
            connection = SocketConnection(
                socket, WriteBuffer(request), peer, self._methods, allow_message
            )
            self._connections.add(connection)
            try:
                await connection.run()
            finally:
                self._connections.remove(connection)
        return socket

    async def check_liveness(self) -> None:
        await map_in_batches(
            SocketConnection.check_liveness, list(self._connections), LIVENESS_BATCH_SIZE
        )

    async def stop(self, grace_seconds: float) -> None:
        await asyncio.gather(*(each.stop(grace_seconds) for each in self._connections))
