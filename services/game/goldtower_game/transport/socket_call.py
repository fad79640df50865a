"""One call on a WebSocket."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Final

from aiohttp import WSMsgType

from goldtower_encoding.wire import Encoded
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import build_limit_error
from goldtower_game.limits.addresses import Peer
from goldtower_game.rpc.methods import Method
from goldtower_game.transport import errors
from goldtower_game.transport.json_codec import convert_to_json, parse_json
from goldtower_game.transport.socket_frames import (
    Payload,
    encode_binary_message,
    encode_json_message,
)

MAX_QUEUED_REQUESTS: Final = 16


class SocketCall:
    """A `CallContext`. The socket's reader passes it the client's frames."""

    __slots__ = (
        "_has_overflowed",
        "_is_half_closed",
        "_requests",
        "_send",
        "_waiter",
        "id",
        "is_json",
        "metadata",
        "method",
        "peer",
        "task",
    )
    task: asyncio.Task[None]

    def __init__(
        self,
        call_id: int,
        method: Method,
        metadata: Mapping[str, str],
        peer: Peer,
        is_json: bool,
        send: Callable[[bytes, WSMsgType], Awaitable[None]],
    ) -> None:
        self.id = call_id
        self.method = method
        self.metadata = metadata
        self.peer = peer
        self.is_json = is_json
        self._send = send
        self._requests: list[Payload] = []
        self._waiter: asyncio.Future[None] | None = None
        self._is_half_closed = False
        self._has_overflowed = False

    def add_request(self, request: Payload) -> None:
        if self._is_half_closed:
            return
        if len(self._requests) >= MAX_QUEUED_REQUESTS:
            self._has_overflowed = True
            return
        self._requests.append(request)
        self._is_half_closed = not self.method.is_client_streaming
        self._wake_reader()

    def half_close(self) -> None:
        self._is_half_closed = True
        self._wake_reader()

    async def read(self) -> Encoded | None:
        if self._has_overflowed:
            message = MessageTemplate(
                "queued_request_limit",
                "a call's unanswered requests are limited to {maximum}",
                maximum=MAX_QUEUED_REQUESTS,
            )
            raise build_limit_error("queued_requests", message)
        if not (self._requests or self._is_half_closed):
            self._waiter = asyncio.get_running_loop().create_future()
            await (self._waiter if self.method.is_client_streaming else _limit_wait(self._waiter))
        if not self._requests:
            return None
        request = self._requests.pop(0)
        if isinstance(request, bytes):
            return request
        return parse_json(self.method.request_type, request).SerializeToString()

    async def write(self, response: Encoded) -> None:
        if self.is_json:
            message = await convert_to_json(self.method.response_type, response)
            await self._send(encode_json_message(self.id, message), WSMsgType.TEXT)
        else:
            await self._send(encode_binary_message(self.id, response), WSMsgType.BINARY)

    def _wake_reader(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)


async def _limit_wait(request_arrived: asyncio.Future[None]) -> None:
    try:
        await asyncio.wait_for(request_arrived, errors.REQUEST_TIMEOUT_SECONDS)
    except TimeoutError:
        raise errors.build_request_timeout_error() from None
