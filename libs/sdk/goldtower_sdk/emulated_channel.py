"""The part of gRPC's channel interface that the SDK uses, as a base for other transports."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any

import grpc

from goldtower.v1.errors_pb2 import Refusal
from goldtower_sdk.errors import build_rpc_error

type _Codec = Callable[[Any], Any]


class EmulatedCall:
    """One call. Its transport takes `requests`, adds to `responses`, and calls `finish`."""

    def __init__(
        self, path: str, metadata: dict[str, str], serialize: _Codec, deserialize: _Codec
    ) -> None:
        self.path = path
        self.metadata = metadata
        self.requests: asyncio.Queue[bytes] = asyncio.Queue()  # Shut down when the call ends.
        self.responses: asyncio.Queue[bytes] = asyncio.Queue()
        self._serialize = serialize
        self._deserialize = deserialize
        self._status: Refusal | None = None

    def finish(self, status: Refusal) -> None:
        if self._status is None:
            self._status = status
            self.requests.shutdown(immediate=True)
            self.responses.shutdown()

    def fail(self, code: grpc.StatusCode, message: str) -> None:
        self.finish(Refusal(code=code.value[0], message=message))

    def cancel(self) -> None:
        self.fail(grpc.StatusCode.CANCELLED, "the call was cancelled")

    def done(self) -> bool:
        return self._status is not None

    async def write(self, request: object) -> None:
        if not self.done():
            self.requests.put_nowait(self._serialize(request))

    async def read(self) -> Any:
        try:
            return self._deserialize(await self.responses.get())
        except asyncio.QueueShutDown:
            if self._status and self._status.code:
                raise build_rpc_error(self._status) from None
            return grpc.aio.EOF


class EmulatedChannel(ABC):
    """Generated stubs accept it in place of a `grpc.aio.Channel`."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    @abstractmethod
    async def run_call(self, call: EmulatedCall) -> None:
        """Carry `call` until it is done."""

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def unary_stream(
        self, path: str, request_serializer: _Codec, response_deserializer: _Codec, **_: object
    ) -> Callable[..., EmulatedCall]:
        return partial(self._start_call, path, request_serializer, response_deserializer)

    stream_stream = unary_stream

    def unary_unary(self, path: str, **codecs: Any) -> Callable[..., Awaitable[Any]]:
        return partial(_call_unary, self.unary_stream(path, **codecs))

    def _start_call(
        self,
        path: str,
        serialize: _Codec,
        deserialize: _Codec,
        request: object = None,
        metadata: Iterable[tuple[str, str]] = (),
    ) -> EmulatedCall:
        call = EmulatedCall(path, dict(metadata), serialize, deserialize)
        if request is not None:
            call.requests.put_nowait(serialize(request))
        task = asyncio.create_task(self.run_call(call))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: call.cancel())
        return call


async def _call_unary(
    start_call: Callable[..., EmulatedCall],
    request: object,
    metadata: Iterable[tuple[str, str]] = (),
    timeout: float | None = None,
) -> Any:
    call = start_call(request, metadata)
    try:
        async with asyncio.timeout(timeout):
            response = await call.read()
            await call.read()  # The status.
            return response
    except TimeoutError:
        code = grpc.StatusCode.DEADLINE_EXCEEDED.value[0]
        raise build_rpc_error(Refusal(code=code, message="the call timed out")) from None
    finally:
        call.cancel()
