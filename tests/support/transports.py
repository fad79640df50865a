"""Minimal clients of each transport, with one interface. They share no code with the server.

`stream` yields a call's responses, and raises `ServiceError` for its error. There are no retries.
"""

import asyncio
import json
from collections import defaultdict
from contextlib import aclosing, asynccontextmanager
from functools import partial
from itertools import count

import aiohttp
import grpc
from google.protobuf import json_format
from google.protobuf.message_factory import GetMessageClass

from goldtower.v1.socket_pb2 import SocketFrame
from goldtower_backend.background import run_in_background
from goldtower_sdk.connect_protocol import post_connect_request
from goldtower_sdk.errors import read_error, read_refusal


def find_method(request):
    name = request.DESCRIPTOR.name.removesuffix("Request")
    (service,) = request.DESCRIPTOR.file.services_by_name.values()
    return service.methods_by_name[name]


def get_path(request):
    method = find_method(request)
    return f"/{method.containing_service.full_name}/{method.name}"


class TransportClient:
    is_json = False

    def __init__(self):
        self.received = []  # The bytes of every response, as they arrived.

    async def call(self, request, session=None, **options):
        (response,) = [each async for each in self.stream(request, session, **options)]
        return response

    async def stream(self, request, session=None, *more_requests, path=None, metadata=None):
        metadata = dict(metadata or {})
        if session:
            metadata["authorization"] = f"Bearer {session.access_token}"
        method = find_method(request)
        responses = self._exchange(
            path or get_path(request), method, metadata, [request, *more_requests]
        )
        async with aclosing(responses):
            async for data in responses:
                self.received.append(data)
                yield self.decode(GetMessageClass(method.output_type), data)

    def encode(self, message):
        if self.is_json:
            return json_format.MessageToJson(message, indent=None).encode()
        return message.SerializeToString()

    def decode(self, message_type, data):
        if self.is_json:
            return json_format.Parse(data, message_type())
        return message_type.FromString(data)


class GrpcClient(TransportClient):
    def __init__(self, channel):
        super().__init__()
        self._channel = channel

    async def _exchange(self, path, method, metadata, requests):
        encoded, metadata = map(self.encode, requests), tuple(metadata.items())
        if method.client_streaming:
            call = self._channel.stream_stream(path)(encoded, metadata=metadata)
        else:
            call = self._channel.unary_stream(path)(next(encoded), metadata=metadata)
        try:
            async for data in call:
                yield data
        except grpc.aio.AioRpcError as error:
            raise read_error(error) from None
        finally:
            call.cancel()


class SocketClient(TransportClient):
    def __init__(self, socket, is_json):
        super().__init__()
        self.socket = socket
        self.is_json = is_json
        self._call_ids = count(1)
        self._frames = defaultdict(asyncio.Queue)

    async def read_frames(self):
        async for message in self.socket:
            assert (message.type is aiohttp.WSMsgType.TEXT) == self.is_json
            frame = self.decode(SocketFrame, message.data)
            data = frame.message
            if frame.HasField("json_message"):
                data = json.dumps(json.loads(message.data)["jsonMessage"]).encode()
            self._frames[frame.call_id].put_nowait((frame, data))
        for frames in self._frames.values():
            frames.shutdown()

    async def send(self, **fields):
        opcode = aiohttp.WSMsgType.TEXT if self.is_json else aiohttp.WSMsgType.BINARY
        await self.socket.send_frame(self.encode(SocketFrame(**fields)), opcode)

    async def _exchange(self, path, method, metadata, requests):
        call_id = next(self._call_ids)
        frames = self._frames[call_id]
        await self.send(call_id=call_id, start={"method": path, "metadata": metadata})
        for data in map(self.encode, requests):
            payload = {"json_message": json.loads(data)} if self.is_json else {"message": data}
            await self.send(call_id=call_id, **payload)
        try:
            while not (item := await frames.get())[0].HasField("status"):
                yield item[1]
        except GeneratorExit:
            if not self.socket.closed:
                await self.send(call_id=call_id, cancel={})
            raise
        if item[0].status.code:
            raise read_refusal(item[0].status)


class ConnectClient(TransportClient):
    def __init__(self, session, address, is_json):
        super().__init__()
        self._session = session
        self._address = address
        self.is_json = is_json

    def _exchange(self, path, method, metadata, requests):
        url, codec = f"http://{self._address}{path}", "json" if self.is_json else "proto"
        body = self.encode(requests[0])
        return post_connect_request(self._session, url, method, codec, metadata, body)


@asynccontextmanager
async def open_grpc_client(game):
    async with grpc.aio.insecure_channel(game.address, [("grpc.enable_http_proxy", 0)]) as channel:
        yield GrpcClient(channel)


@asynccontextmanager
async def open_socket(game, path="/v1/socket", **options):
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(f"ws://{game.http_address}{path}", **options) as socket,
    ):
        yield socket


async def wait_for_close(socket):
    """Return the code and the reason of the server's close frame."""
    while (message := await socket.receive()).type is not aiohttp.WSMsgType.CLOSE:
        assert message.type is not aiohttp.WSMsgType.CLOSED
    return message.data, message.extra


@asynccontextmanager
async def open_socket_client(game, is_json=False, **options):
    async with open_socket(game, **options) as socket:
        client = SocketClient(socket, is_json)
        async with run_in_background(client.read_frames()):
            yield client


@asynccontextmanager
async def open_connect_client(game, is_json=False, **options):
    async with aiohttp.ClientSession(**options) as session:
        yield ConnectClient(session, game.http_address, is_json)


TRANSPORTS = {
    "grpc": open_grpc_client,
    "socket_binary": open_socket_client,
    "socket_json": partial(open_socket_client, is_json=True),
    "connect_binary": open_connect_client,
    "connect_json": partial(open_connect_client, is_json=True),
}
