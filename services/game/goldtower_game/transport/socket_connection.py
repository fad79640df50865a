"""One WebSocket, which multiplexes calls. proto/goldtower/v1/socket.proto defines its frames."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Final, Literal

from aiohttp import WSCloseCode, WSMsgType, web

from goldtower.v1.errors_pb2 import Refusal
from goldtower.v1.socket_pb2 import SocketFrame
from goldtower_backend.errors import ShuttingDownError
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import build_limit_error
from goldtower_game.limits.addresses import Peer
from goldtower_game.metrics import HTTP_REJECTIONS
from goldtower_game.rpc.context import CallerDisconnectedError
from goldtower_game.rpc.methods import Method
from goldtower_game.rpc.statuses import encode_error
from goldtower_game.transport.errors import build_unknown_method_refusal
from goldtower_game.transport.flow_control import WriteBuffer
from goldtower_game.transport.socket_call import SocketCall
from goldtower_game.transport.socket_frames import (
    FrameError,
    encode_status,
    parse_binary_frame,
    parse_text_frame,
)

MAX_OPEN_CALLS: Final = 64  # Above `streams_per_player`, so that streams leave room for calls.
# `check_liveness` runs this often, so that no frame has to reset a timer.
LIVENESS_INTERVAL_SECONDS: Final = 10.0
MAX_SILENT_INTERVALS: Final = 2
MAX_IDLE_INTERVALS: Final = 6
MAX_CLOSE_REASON_BYTES: Final = 123  # The WebSocket protocol's limit.

_SUCCESS: Final = Refusal()

type Socket = web.WebSocketResponse[Literal[False]]


class SocketConnection:
    """Reads a socket's frames, and runs each call in a task that writes to the socket directly."""

    def __init__(
        self,
        socket: Socket,
        buffer: WriteBuffer,
        peer: Peer,
        methods: Mapping[str, Method],
        allow_message: Callable[[], bool],
    ) -> None:
        self._socket = socket
        self._buffer = buffer
        self._peer = peer
        self._methods = methods
        self._allow_message = allow_message
        self._calls: dict[int, SocketCall] = {}
        self._silent_intervals = 0
        self._idle_intervals = 0
        self._is_stopping = False

    async def run(self) -> None:
        """Serve the socket until it closes, which cancels its calls."""
        try:
            violation = await self._read_frames()
        except FrameError as error:
            HTTP_REJECTIONS.labels("bad_frame").inc()
            violation = str(error)
        except CallerDisconnectedError:
            violation = None
        finally:
            while self._calls:
                self._calls.popitem()[1].task.cancel()
            self._buffer.abort_if_undrained()
        if violation:
            await self._close(WSCloseCode.POLICY_VIOLATION, violation)

    async def check_liveness(self) -> None:
        """Ping a silent client, drop one that has not answered, and close an unused socket."""
        self._idle_intervals = 0 if self._calls else self._idle_intervals + 1
        self._silent_intervals += 1
        if self._silent_intervals > MAX_SILENT_INTERVALS:
            self._buffer.abort()
        elif self._idle_intervals > MAX_IDLE_INTERVALS:
            await self._close(WSCloseCode.OK, "the socket has no open call")
        elif self._silent_intervals == MAX_SILENT_INTERVALS:
            with suppress(ConnectionError):
                await self._socket.ping()

    async def stop(self, grace_seconds: float) -> None:
        """Refuse new calls, let the open ones send their status, and close the socket."""
        self._is_stopping = True
        if self._calls:
            await asyncio.wait([call.task for call in self._calls.values()], timeout=grace_seconds)
        await self._close(WSCloseCode.SERVICE_RESTART, "this server is stopping")

    async def _read_frames(self) -> str | None:
        """Return None when the socket closes, or else the reason to close it."""
        while True:
            message = await self._socket.receive()
            self._silent_intervals = 0
            if not self._allow_message():
                HTTP_REJECTIONS.labels("message_rate").inc()
                return "too many messages: see GOLDTOWER_SOCKET_MESSAGES_PER_SECOND"
            if message.type is WSMsgType.BINARY:
                frame, request = parse_binary_frame(message.data)
            elif message.type is WSMsgType.TEXT:
                frame, request = parse_text_frame(message.data)
            elif message.type is WSMsgType.PING:
                await self._send(message.data, WSMsgType.PONG)
                continue
            elif message.type is WSMsgType.PONG:
                continue
            else:
                return None
            kind, call = frame.WhichOneof("kind"), self._calls.get(frame.call_id)
            if not frame.call_id:
                raise FrameError("call_id must be above 0")
            if kind == "start":
                await self._start_call(frame, message.type is WSMsgType.TEXT)
            elif kind in (None, "status"):
                raise FrameError("a frame needs start, a message, half_close or cancel")
            elif call is None:
                continue
            elif kind == "half_close":
                call.half_close()
            elif kind == "cancel":
                self._calls.pop(call.id).task.cancel()
            else:
                call.add_request(request)

    async def _start_call(self, frame: SocketFrame, is_json: bool) -> None:
        call_id, method = frame.call_id, self._methods.get(frame.start.method)
        if call_id in self._calls:
            raise FrameError("call_id must not be that of an open call")
        self._idle_intervals = 0
        if method is None:
            refusal = build_unknown_method_refusal(frame.start.method)
        elif self._is_stopping:
            refusal = encode_error(ShuttingDownError())
        elif len(self._calls) >= MAX_OPEN_CALLS:
            message = MessageTemplate(
                "socket_call_limit",
                "open calls are limited to {maximum} for each socket",
                maximum=MAX_OPEN_CALLS,
            )
            refusal = encode_error(build_limit_error("calls_per_socket", message))
        else:
            metadata = {name.lower(): value for name, value in frame.start.metadata.items()}
            call = SocketCall(call_id, method, metadata, self._peer, is_json, self._send)
            call.task = asyncio.create_task(self._run_call(call))
            self._calls[call_id] = call
            return
        await self._send_status(call_id, refusal, is_json)

    async def _run_call(self, call: SocketCall) -> None:
        with suppress(CallerDisconnectedError):
            result = await call.method.invoke(call)
            if not (isinstance(result, Refusal) or call.method.is_server_streaming):
                await call.write(result)
            await self._buffer.drain()  # The call counts as open until its status is written.
            if self._calls.get(call.id) is call:
                del self._calls[call.id]
                status = result if isinstance(result, Refusal) else _SUCCESS
                await self._send_status(call.id, status, call.is_json)

    async def _send_status(self, call_id: int, status: Refusal, is_json: bool) -> None:
        opcode = WSMsgType.TEXT if is_json else WSMsgType.BINARY
        await self._send(encode_status(call_id, status, is_json), opcode)

    async def _send(self, data: bytes, opcode: WSMsgType) -> None:
        if self._buffer.is_full():
            await self._buffer.drain()
        try:
            await self._socket.send_frame(data, opcode)
        except ConnectionError:
            raise CallerDisconnectedError from None

    async def _close(self, code: WSCloseCode, reason: str) -> None:
        message = reason.encode("ascii", "backslashreplace")[:MAX_CLOSE_REASON_BYTES]
        await self._socket.close(code=code, message=message, drain=False)
