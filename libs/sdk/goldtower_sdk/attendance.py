"""The bidirectional `Attend` stream, which carries a player's moves and their match's steps."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import Any, Self

import grpc

from goldtower.v1 import game_pb2
from goldtower.v1 import matches_pb2 as pb
from goldtower_engine import Move
from goldtower_sdk.errors import read_error, read_refusal
from goldtower_sdk.link import CALL_TIMEOUT_SECONDS, TRANSIENT_CODES, Link, Metadata
from goldtower_sdk.moves import build_play_request, resend_lost_move, send_move


class Attendance:
    """Watches and plays a match on one stream. Iteration yields the same as `Client.watch`."""

    def __init__(self, link: Link, request: pb.WatchRequest) -> None:
        self._link = link
        self._request = request
        self._updates: asyncio.Queue[pb.WatchResponse] = asyncio.Queue()
        self._pending_replies: deque[asyncio.Future[pb.PlayReply | None]] = deque()
        self._write_lock = asyncio.Lock()
        self._call: Any = None

    async def __aenter__(self) -> Self:
        self._reader = asyncio.create_task(self._read_responses())
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._reader.cancel()
        await asyncio.gather(self._reader, return_exceptions=True)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> pb.WatchResponse:
        with suppress(asyncio.QueueShutDown):
            return await self._updates.get()
        if not self._reader.cancelled():
            self._reader.result()
        raise StopAsyncIteration

    def decisions(self) -> AsyncGenerator[pb.View]:
        """Yield each view that prompts this player for a move, once, until the match ends."""
        return filter_decisions(self)

    async def play(self, view: pb.View, move: game_pb2.LegalMove | Move | str) -> int:
        """Send a move on the stream. Without a definite reply, retry it with the unary `Play`."""
        request = build_play_request(view, move)
        if reply := await self._send_move(request):
            if reply.HasField("played"):
                self._link.last_moves[request.match_id] = request
                return reply.played.seq
            error = read_refusal(reply.refusal)
            # The stream uses the token from when it was opened; the client may have a newer token.
            if error.code not in (*TRANSIENT_CODES, grpc.StatusCode.UNAUTHENTICATED):
                raise error
        return await send_move(self._link, request)

    async def _send_move(self, request: pb.PlayRequest) -> pb.PlayReply | None:
        reply: asyncio.Future[pb.PlayReply | None] = asyncio.get_running_loop().create_future()
        with suppress(TimeoutError):
            async with asyncio.timeout(CALL_TIMEOUT_SECONDS):
                async with self._write_lock:
                    if self._call is None or self._call.done():
                        return None
                    self._pending_replies.append(reply)
                    # Shielded, because cancelling a write cancels the whole stream.
                    await asyncio.shield(_write_request(self._call, pb.AttendRequest(play=request)))
                return await reply
        return None

    async def _read_responses(self) -> None:
        try:
            async with aclosing(self._link.stream_with_resume(self._open_stream)) as responses:
                async for response in responses:
                    self._handle_response(response)
                    await resend_lost_move(self._link, self._request.match_id, response.update)
        except asyncio.CancelledError:
            pass  # Stored in the task, the error would keep the connection open until a full GC.
        finally:
            self._updates.shutdown()

    async def _open_stream(self, metadata: Metadata) -> AsyncGenerator[pb.AttendResponse]:
        call = self._link.matches.Attend(metadata=metadata)
        try:
            await _write_request(call, pb.AttendRequest(watch=self._request))
            self._call = call
            while isinstance(response := await call.read(), pb.AttendResponse):
                yield response
        except grpc.aio.AioRpcError as error:
            # A write that races the stream's end makes gRPC report INTERNAL, not the true status.
            if error.code() is grpc.StatusCode.INTERNAL and not read_error(error).reason:
                raise ConnectionError from None
            raise
        finally:
            call.cancel()
            self._call = None
            while self._pending_replies:
                self._resolve_next_reply(None)

    def _handle_response(self, response: pb.AttendResponse) -> None:
        if response.HasField("reply"):
            self._resolve_next_reply(response.reply)
        if response.HasField("update"):
            update = response.update
            self._request.cursor = update.cursor
            # Drop heartbeats behind unread updates, so the queue is bounded by the match's steps.
            if self._updates.empty() or update.HasField("view") or not update.HasField("heartbeat"):
                self._updates.put_nowait(update)

    def _resolve_next_reply(self, reply: pb.PlayReply | None) -> None:
        if not (waiting := self._pending_replies.popleft()).done():
            waiting.set_result(reply)


async def _write_request(call: Any, request: pb.AttendRequest) -> None:
    with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):  # The reader reports it.
        await call.write(request)


async def filter_decisions(updates: AsyncIterator[pb.WatchResponse]) -> AsyncGenerator[pb.View]:
    last_decision_id = ""
    async for update in updates:
        is_new = update.view.decision.id != last_decision_id or update.HasField("reset")
        if update.view.game.legal_moves and is_new:
            last_decision_id = update.view.decision.id
            yield update.view
