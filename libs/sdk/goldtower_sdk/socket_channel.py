"""A channel that multiplexes calls on one WebSocket."""

import asyncio
from collections import deque
from contextlib import suppress
from itertools import count
from typing import Final

import aiohttp
from google.protobuf.empty_pb2 import Empty
from grpc import StatusCode

from goldtower.v1.socket_pb2 import CallStart, SocketFrame
from goldtower_sdk.emulated_channel import EmulatedCall, EmulatedChannel
from goldtower_sdk.protocol import MAX_REQUEST_BYTES, SOCKET_PATH

CONNECT_TIMEOUT_SECONDS: Final = 5.0
CLOSE_TIMEOUT_SECONDS: Final = 1.0
PING_SECONDS: Final = 6.0  # Only a ping replaces a connection that is stalled but not closed.
MAX_RESPONSE_BYTES: Final = 32 * 1024 * 1024
_HANDSHAKE_ERRORS: Final = {
    403: (StatusCode.PERMISSION_DENIED, "the server does not accept this host name"),
    429: (StatusCode.RESOURCE_EXHAUSTED, "the server's limit on sockets is reached"),
}


class _Connection:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self.socket = socket
        self.reader = asyncio.create_task(self._read_frames())
        self._calls: dict[int, EmulatedCall] = {}
        self._call_ids = count(1)

    async def run_call(self, call: EmulatedCall) -> None:
        call_id = next(self._call_ids)
        self._calls[call_id] = call
        start = CallStart(method=call.path, metadata=call.metadata)
        await self._send(call, SocketFrame(call_id=call_id, start=start))
        with suppress(asyncio.QueueShutDown):
            while True:
                request = await call.requests.get()
                await self._send(call, SocketFrame(call_id=call_id, message=request))
        if self._calls.pop(call_id, None):
            await self._send(call, SocketFrame(call_id=call_id, cancel=Empty()))

    async def _send(self, call: EmulatedCall, frame: SocketFrame) -> None:
        data = frame.SerializeToString()
        if len(data) <= MAX_REQUEST_BYTES:
            await self.socket.send_bytes(data)
        else:  # The server would close the socket, and so fail the other calls too.
            message = f"a request is limited to {MAX_REQUEST_BYTES} bytes, got {len(data)}"
            call.fail(StatusCode.RESOURCE_EXHAUSTED, message)

    async def _read_frames(self) -> None:
        try:
            while (message := await self.socket.receive()).type is aiohttp.WSMsgType.BINARY:
                frame = SocketFrame.FromString(message.data)
                call = self._calls.get(frame.call_id)
                if call is None or call.done():
                    continue
                if frame.HasField("status"):
                    self._calls.pop(frame.call_id).finish(frame.status)
                elif frame.HasField("message"):
                    call.responses.put_nowait(frame.message)
        finally:
            while self._calls:
                self._calls.popitem()[1].fail(StatusCode.UNAVAILABLE, "the socket has closed")


class SocketChannel(EmulatedChannel):
    """`address` is a ws:// or wss:// URL, or several with commas, which are tried in turn."""

    def __init__(self, address: str) -> None:
        super().__init__()
        self._urls = deque(
            url.rstrip("/").removesuffix(SOCKET_PATH) + SOCKET_PATH for url in address.split(",")
        )
        self._session = aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar())
        self._connection: _Connection | None = None
        self._connect_lock = asyncio.Lock()

    async def run_call(self, call: EmulatedCall) -> None:
        try:
            async with self._connect_lock:
                if call.done():
                    return
                connection = await self._ensure_connected()
            await connection.run_call(call)
        except aiohttp.WSServerHandshakeError as error:
            call.fail(*_HANDSHAKE_ERRORS.get(error.status, (StatusCode.UNAVAILABLE, str(error))))
        except (aiohttp.ClientError, OSError, ValueError) as error:
            call.fail(StatusCode.UNAVAILABLE, str(error))

    async def close(self) -> None:
        await super().close()
        try:
            if self._connection:
                await self._connection.socket.close()
                await asyncio.gather(self._connection.reader, return_exceptions=True)
        finally:
            await self._session.close()

    async def _ensure_connected(self) -> _Connection:
        if self._connection is None or self._connection.reader.done():
            url = self._urls[0]
            self._urls.rotate(-1)
            async with asyncio.timeout(CONNECT_TIMEOUT_SECONDS):
                socket = await self._session.ws_connect(
                    url,
                    timeout=aiohttp.ClientWSTimeout(ws_close=CLOSE_TIMEOUT_SECONDS),
                    heartbeat=PING_SECONDS,
                    max_msg_size=MAX_RESPONSE_BYTES,
                )
            self._connection = _Connection(socket)
        return self._connection
