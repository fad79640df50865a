"""Wraps every handler: decodes its request, maps its errors, and records metrics and spans."""

import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import structlog
from google.protobuf.descriptor import FileDescriptor, MethodDescriptor
from google.protobuf.message_factory import GetMessageClass
from grpc import StatusCode

from goldtower.v1.errors_pb2 import Refusal
from goldtower_backend import tracing
from goldtower_encoding.wire import Encoded
from goldtower_game.metrics import CALL_SECONDS, CALLS, STREAMS
from goldtower_game.rpc.context import CallContext, CallerDisconnectedError
from goldtower_game.rpc.requests import decode_request
from goldtower_game.rpc.statuses import encode_error
from goldtower_sdk.errors import STATUS_CODES


class Method:
    """One RPC, as every transport calls it."""

    def __init__(self, descriptor: MethodDescriptor, handle: Callable[..., Awaitable[Any]]) -> None:
        self.name = descriptor.name
        self.service_name = descriptor.containing_service.full_name
        self.path = f"/{self.service_name}/{self.name}"
        self.request_type = GetMessageClass(descriptor.input_type)
        self.response_type = GetMessageClass(descriptor.output_type)
        self.is_client_streaming: bool = descriptor.client_streaming
        self.is_server_streaming: bool = descriptor.server_streaming
        self._handle = handle

    async def invoke(self, context: CallContext) -> Encoded | Refusal:
        """Run one call in its own task. Return the error, or else any unary response."""
        structlog.contextvars.bind_contextvars(method=self.name)
        if self.is_server_streaming or not tracing.is_tracing():  # A stream lasts for hours.
            return await self._run(context)
        with tracing.start_server_span(self.path, context.metadata):
            result = await self._run(context)
            code = result.code if isinstance(result, Refusal) else 0
            tracing.record_rpc(self.service_name, self.name, code)
            return result

    async def _run(self, context: CallContext) -> Encoded | Refusal:
        code = StatusCode.CANCELLED
        try:
            run = self._run_stream if self.is_server_streaming else self._run_unary
            response = await run(context)
            code = StatusCode.OK
            return response
        except CallerDisconnectedError:
            raise
        except Exception as error:
            refusal = encode_error(error)
            code = STATUS_CODES[refusal.code]
            return refusal
        finally:
            CALLS.labels(self.name, code.name).inc()

    async def _run_unary(self, context: CallContext) -> Encoded:
        request, started = await context.read(), time.perf_counter()
        try:
            response = await self._handle(decode_request(self.request_type, request), context)
        finally:
            CALL_SECONDS.labels(self.name).observe(time.perf_counter() - started)
        return response if isinstance(response, bytes) else response.SerializeToString()

    async def _run_stream(self, context: CallContext) -> Encoded:
        with STREAMS.labels(self.name).track_inprogress():
            if self.is_client_streaming:
                await self._handle(context)
            else:
                await self._handle(decode_request(self.request_type, await context.read()), context)
        return b""


def build_methods(handlers: Mapping[FileDescriptor, object]) -> dict[str, Method]:
    """Return the methods by path. Each of `handlers` serves the one service of its proto file."""
    methods = (
        Method(descriptor, getattr(service_handlers, descriptor.name))
        for file, service_handlers in handlers.items()
        for service in file.services_by_name.values()
        for descriptor in service.methods
    )
    return {method.path: method for method in methods}
