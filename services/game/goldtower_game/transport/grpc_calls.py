"""Adapts gRPC's calls to the handlers."""

from collections.abc import Mapping
from typing import Any

import grpc
from grpc_status import rpc_status

from goldtower.v1.errors_pb2 import Refusal
from goldtower_encoding.wire import Encoded
from goldtower_game.limits.addresses import AddressResolver, Peer
from goldtower_game.rpc.context import CallerDisconnectedError
from goldtower_game.rpc.methods import Method
from goldtower_sdk.errors import build_rpc_status

type _ServicerContext = grpc.aio.ServicerContext[Any, Any]


class _GrpcCall:
    """A `CallContext`. gRPC reads `request` beforehand, unless the client streams."""

    __slots__ = ("_addresses", "_context", "_method", "_request")

    def __init__(
        self, method: Method, request: Any, context: _ServicerContext, addresses: AddressResolver
    ) -> None:
        self._method = method
        self._request = request
        self._context = context
        self._addresses = addresses

    @property
    def metadata(self) -> Mapping[str, Any]:
        return dict(self._context.invocation_metadata() or ())

    @property
    def peer(self) -> Peer:
        metadata: Any = self._context.invocation_metadata() or ()
        forwarded = [value for name, value in metadata if name == "x-forwarded-for"]
        return self._addresses.resolve_grpc_peer(forwarded, self._context.peer())

    async def read(self) -> Encoded | None:
        try:
            is_streaming = self._method.is_client_streaming
            request = await self._context.read() if is_streaming else self._request
        except grpc.aio.BaseError:
            raise CallerDisconnectedError from None
        return request if isinstance(request, bytes) else None

    async def write(self, response: Encoded) -> None:
        try:
            await self._context.write(response)
        except grpc.aio.BaseError:
            raise CallerDisconnectedError from None


def build_method_handler(
    method: Method, addresses: AddressResolver
) -> grpc.RpcMethodHandler[Any, Any]:
    """Return a handler of raw bytes: gRPC would report a malformed request as INTERNAL."""

    async def handle_call(request: Any, context: _ServicerContext) -> Any:
        try:
            result = await method.invoke(_GrpcCall(method, request, context, addresses))
        except CallerDisconnectedError:
            return None
        if isinstance(result, Refusal):
            status = rpc_status.to_status(build_rpc_status(result))
            await context.abort(status.code, status.details, status.trailing_metadata)
        return None if method.is_server_streaming else result

    if method.is_client_streaming:
        return grpc.stream_stream_rpc_method_handler(handle_call)
    if method.is_server_streaming:
        return grpc.unary_stream_rpc_method_handler(handle_call)
    return grpc.unary_unary_rpc_method_handler(handle_call)
