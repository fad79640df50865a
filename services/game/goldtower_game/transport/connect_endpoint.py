"""Serves unary and server-streaming calls over the Connect protocol."""

import asyncio
import re
from contextlib import nullcontext
from typing import Final

from aiohttp import web
from grpc import StatusCode

from goldtower.v1.errors_pb2 import Refusal
from goldtower_encoding.wire import Encoded
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import quote_text
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.limits.connections import ConnectionLimit
from goldtower_game.rpc.methods import Method
from goldtower_game.rpc.statuses import encode_error
from goldtower_game.transport.connect_call import ConnectCall, ConnectStream
from goldtower_game.transport.connect_errors import build_error_response
from goldtower_game.transport.errors import build_refusal, build_unknown_method_refusal

# Wider than the methods' paths, so that a mistyped one gets an error that quotes it.
CONNECT_PATH: Final = r"/{method:goldtower\..*}"

_UNARY_TYPES: Final = ("application/json", "application/proto")
_STREAM_TYPES: Final = ("application/connect+json", "application/connect+proto")
# The headers that a call may omit: the pattern of each one's value, and its description.
_OPTIONAL_HEADERS: Final = {
    "Connect-Protocol-Version": ("1", "1"),
    "Connect-Timeout-Ms": ("[0-9]{1,10}", "0..9999999999"),
    "Content-Encoding": ("identity", "identity"),
    "Connect-Content-Encoding": ("identity", "identity"),
}


class ConnectEndpoint:
    def __init__(self, methods: dict[str, Method], limit: ConnectionLimit) -> None:
        self._methods = methods
        self._limit = limit

    async def handle_request(self, request: web.Request) -> web.StreamResponse:
        method = self._methods.get(request.path)
        if method is None or method.is_client_streaming:
            refusal = (
                _build_duplex_refusal(method)
                if method
                else build_unknown_method_refusal(request.path)
            )
            if request.content_type in _STREAM_TYPES:
                return await ConnectStream(request).finish(refusal)
            return build_error_response(refusal)
        if request.method != "POST":
            return _build_http_method_response(request)
        content_types = _STREAM_TYPES if method.is_server_streaming else _UNARY_TYPES
        if request.content_type not in content_types:
            error = _build_header_error(request, "Content-Type", ", ".join(content_types))
            response = build_error_response(encode_error(error), status=415)
            response.headers["Accept-Post"] = ", ".join(content_types)
            return response
        call = ConnectCall(request, method)
        result = await self._invoke(request, method, call)
        if method.is_server_streaming:
            return await call.stream.finish(result if isinstance(result, Refusal) else None)
        if isinstance(result, Refusal):
            return build_error_response(result)
        body = await call.encode_response(result)
        return web.Response(body=body, content_type=request.content_type)

    async def _invoke(
        self, request: web.Request, method: Method, call: ConnectCall
    ) -> Encoded | Refusal:
        limit = self._limit.track_connection(call.peer.limited_address)
        try:
            _check_optional_headers(request)
            timeout_ms = request.headers.get("Connect-Timeout-Ms")
            with limit if method.is_server_streaming else nullcontext():
                async with asyncio.timeout(int(timeout_ms) / 1000 if timeout_ms else None):
                    return await method.invoke(call)
        except RequestError as error:
            return encode_error(error)
        except TimeoutError:
            message = MessageTemplate("call_timeout", "the call's timeout has expired")
            return build_refusal(StatusCode.DEADLINE_EXCEEDED, message)


def _build_duplex_refusal(method: Method) -> Refusal:
    message = MessageTemplate(
        "connect_needs_duplex",
        "{method} needs WebSocket or gRPC: over Connect, use Watch and Play",
        method=method.name,
    )
    return build_refusal(StatusCode.UNIMPLEMENTED, message)


def _build_http_method_response(request: web.Request) -> web.Response:
    message = MessageTemplate(
        "connect_needs_post",
        "a Connect call must be a POST, got {value}",
        value=quote_text(request.method),
    )
    response = build_error_response(build_refusal(StatusCode.UNIMPLEMENTED, message), status=405)
    response.headers["Allow"] = "OPTIONS, POST"
    return response


def _check_optional_headers(request: web.Request) -> None:
    for name, (pattern, expected) in _OPTIONAL_HEADERS.items():
        if name in request.headers and not re.fullmatch(pattern, request.headers[name]):
            raise _build_header_error(request, name, expected)


def _build_header_error(request: web.Request, name: str, expected: str) -> RequestError:
    message = MessageTemplate(
        "header_invalid",
        "the header {name} takes {expected}, got {value}",
        name=name,
        expected=expected,
        value=quote_text(request.headers.get(name, "")),
    )
    return RequestError(Reason.BAD_REQUEST, message)
