"""One call over the Connect protocol: its request body, and a stream's envelopes."""

import asyncio
import struct
from typing import Final

import orjson
from aiohttp import web

from goldtower.v1.errors_pb2 import Refusal
from goldtower_encoding.wire import Encoded
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import Reason, RequestError, build_limit_error
from goldtower_game.rpc.context import CallerDisconnectedError
from goldtower_game.rpc.methods import Method
from goldtower_game.transport import errors
from goldtower_game.transport.connect_errors import build_error_object
from goldtower_game.transport.flow_control import WriteBuffer
from goldtower_game.transport.http_access import PEER
from goldtower_game.transport.json_codec import convert_to_json, parse_json
from goldtower_sdk.protocol import MAX_REQUEST_BYTES

_ENVELOPE_HEADER: Final = struct.Struct(">BI")  # Flags, and the message's length.
_END_OF_STREAM: Final = 2


class ConnectCall:
    """A `CallContext`. Only a server stream uses `stream`."""

    def __init__(self, request: web.Request, method: Method) -> None:
        # aiohttp decodes invalid UTF-8 to surrogates, which fail wherever they are encoded again.
        self.metadata = {
            name.lower(): value.encode(errors="replace").decode()
            for name, value in request.headers.items()
        }
        self.peer = request[PEER]
        self.stream = ConnectStream(request)
        self._request = request
        self._method = method
        self._is_json = request.content_type.endswith("json")

    async def read(self) -> Encoded:
        body = await self._read_body()
        if self._method.is_server_streaming:
            body = _unwrap_envelope(body)
        if self._is_json:
            return parse_json(self._method.request_type, body).SerializeToString()
        return body

    async def write(self, response: Encoded) -> None:
        await self.stream.write_envelope(0, await self.encode_response(response))

    async def encode_response(self, response: Encoded) -> bytes:
        if self._is_json:
            return await convert_to_json(self._method.response_type, response)
        return response

    async def _read_body(self) -> bytes:
        try:
            async with asyncio.timeout(errors.REQUEST_TIMEOUT_SECONDS):
                return await self._request.read()
        except TimeoutError:
            raise errors.build_request_timeout_error() from None
        except web.HTTPRequestEntityTooLarge:
            message = MessageTemplate(
                "request_size_limit",
                "a request is limited to {maximum} bytes",
                maximum=MAX_REQUEST_BYTES,
            )
            raise build_limit_error("request_bytes", message) from None
        except ConnectionError, web.RequestPayloadError:
            raise CallerDisconnectedError from None


class ConnectStream:
    """A streaming response. Its HTTP status is 200, and its last envelope holds any error."""

    def __init__(self, request: web.Request) -> None:
        self._request = request
        self._buffer = WriteBuffer(request)
        # The second header stops nginx from buffering the stream.
        headers = {"Content-Type": request.content_type, "X-Accel-Buffering": "no"}
        self._response = web.StreamResponse(headers=headers)

    async def write_envelope(self, flags: int, message: bytes) -> None:
        await self._buffer.drain()
        try:
            writer = await self._response.prepare(self._request)
            assert writer is not None
            envelope = _ENVELOPE_HEADER.pack(flags, len(message)) + message
            await writer.write(envelope, drain=False)  # type: ignore[call-arg]
        except ConnectionError:
            raise CallerDisconnectedError from None

    async def finish(self, refusal: Refusal | None) -> web.StreamResponse:
        end = {"error": build_error_object(refusal)} if refusal else {}
        await self.write_envelope(_END_OF_STREAM, orjson.dumps(end))
        self._buffer.abort_if_undrained()
        return self._response


def _unwrap_envelope(body: bytes) -> bytes:
    message = body[_ENVELOPE_HEADER.size :]
    if not body.startswith(_ENVELOPE_HEADER.pack(0, len(message))):
        raise RequestError(
            Reason.BAD_REQUEST,
            MessageTemplate(
                "connect_envelope_malformed",
                "a stream's request must be one envelope: a zero byte, "
                "the length in four big-endian bytes, and the message",
            ),
        )
    return message
