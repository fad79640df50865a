"""Sends an encoded request over gRPC, WebSocket or Connect, and yields the encoded responses."""

from collections.abc import AsyncGenerator, Callable
from contextlib import AsyncExitStack
from functools import partial
from typing import Any, Final

import aiohttp
import grpc
from google.protobuf.descriptor import MethodDescriptor

from goldtower_sdk.connect_protocol import post_connect_request
from goldtower_sdk.socket_channel import SocketChannel

TRANSPORTS: Final = ("grpc", "websocket", "connect")

type Sender = Callable[[MethodDescriptor, bytes, dict[str, str]], AsyncGenerator[bytes]]


async def open_sender(
    transport: str, grpc_address: str, http_address: str, stack: AsyncExitStack
) -> Sender:
    if transport == "connect":
        session = aiohttp.ClientSession(f"http://{http_address}")
        return partial(_send_connect_request, await stack.enter_async_context(session))
    channel = (
        SocketChannel(f"ws://{http_address}")
        if transport == "websocket"
        else grpc.aio.insecure_channel(grpc_address, [("grpc.enable_http_proxy", 0)])
    )
    stack.push_async_callback(channel.close)
    return partial(_send_on_channel, channel)


def _format_path(rpc: MethodDescriptor) -> str:
    return f"/{rpc.containing_service.full_name}/{rpc.name}"


async def _send_on_channel(
    channel: Any, rpc: MethodDescriptor, request: bytes, metadata: dict[str, str]
) -> AsyncGenerator[bytes]:
    # On the wire, every kind of RPC is a stream.
    method = channel.unary_stream(_format_path(rpc), bytes, bytes)
    call = method(request, metadata=tuple(metadata.items()))
    try:
        while (response := await call.read()) is not grpc.aio.EOF:
            yield response
    finally:
        call.cancel()


def _send_connect_request(
    session: aiohttp.ClientSession, rpc: MethodDescriptor, request: bytes, metadata: dict[str, str]
) -> AsyncGenerator[bytes]:
    return post_connect_request(session, _format_path(rpc), rpc, "proto", metadata, request)
