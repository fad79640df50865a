"""A channel that sends each call as a Connect request."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Final

import aiohttp
from google.protobuf import descriptor_pool
from grpc import StatusCode

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.errors_pb2 import Refusal
from goldtower_sdk.connect_protocol import post_connect_request
from goldtower_sdk.emulated_channel import EmulatedCall, EmulatedChannel
from goldtower_sdk.errors import ServiceError

CONNECT_TIMEOUT_SECONDS: Final = 5.0
MOVE_TIMEOUT_SECONDS: Final = 10.0  # The end of an `Attend` does not cancel its pending `Play`.
_MATCH_SERVICE: Final = "/goldtower.v1.MatchService"
_CONNECTION_ERRORS: Final = (aiohttp.ClientError, OSError, asyncio.IncompleteReadError, ValueError)


class ConnectChannel(EmulatedChannel):
    """`address` is a connect+http:// or connect+https:// URL, or several with commas.

    After a call that got no status, the next URL is used. Connect has no bidirectional stream, so
    `Attend` is sent as `Watch` and `Play`.
    """

    def __init__(self, address: str, reuse_connections: bool = True) -> None:
        super().__init__()
        self._urls = deque(url.partition("+")[2].rstrip("/") for url in address.split(","))
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=not reuse_connections),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_TIMEOUT_SECONDS),
        )

    async def run_call(self, call: EmulatedCall) -> None:
        url = self._urls[0]
        with suppress(asyncio.QueueShutDown):
            request = await call.requests.get()
            receiver = asyncio.create_task(self._receive_responses(url, call, request))
            receiver.add_done_callback(lambda _: call.cancel())
            try:
                while True:  # Only `Attend` has more requests. `get` raises when the call ends.
                    await self._send_move(url, call, await call.requests.get())
            except _CONNECTION_ERRORS as error:
                call.fail(StatusCode.UNAVAILABLE, str(error))
            finally:
                receiver.cancel()
                await asyncio.wait([receiver])

    async def close(self) -> None:
        await super().close()
        await self._session.close()

    async def _receive_responses(self, url: str, call: EmulatedCall, request: bytes) -> None:
        path, is_attend = call.path, call.path == f"{_MATCH_SERVICE}/Attend"
        if is_attend:
            path = f"{_MATCH_SERVICE}/Watch"
            request = pb.AttendRequest.FromString(request).watch.SerializeToString()
        try:
            async with aclosing(self._post_request(url, path, call, request)) as responses:
                async for response in responses:
                    if call.done():
                        return
                    call.responses.put_nowait(_wrap_update(response) if is_attend else response)
            call.finish(Refusal())
        except ServiceError as error:
            call.finish(_build_refusal(error))
        except _CONNECTION_ERRORS as error:
            self._fail_over(url)
            call.fail(StatusCode.UNAVAILABLE, str(error))
        except asyncio.CancelledError:
            self._fail_over(url)
            raise

    async def _send_move(self, url: str, call: EmulatedCall, request: bytes) -> None:
        move = pb.AttendRequest.FromString(request).play.SerializeToString()
        try:
            responses = self._post_request(url, f"{_MATCH_SERVICE}/Play", call, move)
            async with asyncio.timeout(MOVE_TIMEOUT_SECONDS):
                (played,) = [each async for each in responses]
            reply = pb.PlayReply(played=pb.PlayResponse.FromString(played))
        except ServiceError as error:
            reply = pb.PlayReply(refusal=_build_refusal(error))
        if not call.done():
            call.responses.put_nowait(pb.AttendResponse(reply=reply).SerializeToString())

    def _post_request(
        self, url: str, path: str, call: EmulatedCall, body: bytes
    ) -> AsyncGenerator[bytes]:
        method = descriptor_pool.Default().FindMethodByName(path[1:].replace("/", "."))
        return post_connect_request(self._session, url + path, method, "proto", call.metadata, body)

    def _fail_over(self, failed_url: str) -> None:
        if self._urls[0] == failed_url:
            self._urls.rotate(-1)


def _wrap_update(update: bytes) -> bytes:
    return pb.AttendResponse(update=pb.WatchResponse.FromString(update)).SerializeToString()


def _build_refusal(error: ServiceError) -> Refusal:
    return Refusal(
        code=error.code.value[0], message=str(error), reason=error.reason, metadata=error.metadata
    )
