"""One `Attend` stream: moves come in, and their replies go out among the match's steps."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from typing import Final

import grpc

from goldtower.v1 import matches_pb2 as pb
from goldtower_backend import tracing
from goldtower_encoding.wire import (
    Encoded,
    encode_bytes_field,
    encode_varint_field,
    map_field_numbers,
)
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import quote_text
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.matches.subscriber import Subscriber
from goldtower_game.metrics import CALL_SECONDS, CALLS
from goldtower_game.rpc.context import CallContext
from goldtower_game.rpc.requests import MAX_ID_LENGTH, decode_request
from goldtower_game.rpc.statuses import encode_error
from goldtower_game.rpc.streams import Stream
from goldtower_sdk.errors import STATUS_CODES

OPENING_TIMEOUT_SECONDS: Final = 10
# Below the shipped proxy's read timeout, which would reset the stream with no status.
PROXIED_ATTEND_SECONDS: Final = 540

# A move is counted as a `Play` whichever way it came, so that one alert covers both.
_PLAY_SECONDS: Final = CALL_SECONDS.labels("Play")
_PLAYED: Final = CALLS.labels("Play", grpc.StatusCode.OK.name)
_PLAY_SPAN: Final = "/goldtower.v1.MatchService/Play"
_NO_HEADERS: Final[dict[str, str]] = {}
_RESPONSE: Final = map_field_numbers(pb.AttendResponse.DESCRIPTOR)
_REPLY: Final = map_field_numbers(pb.PlayReply.DESCRIPTOR)
_PLAYED_SEQ_FIELD: Final = pb.PlayResponse.SEQ_FIELD_NUMBER


async def read_watch_request(context: CallContext) -> pb.WatchRequest:
    try:
        async with asyncio.timeout(OPENING_TIMEOUT_SECONDS):
            request = await _read_request(context)
    except TimeoutError:
        request = None
    if request is None or not request.HasField("watch"):
        message = MessageTemplate(
            "attend_needs_watch",
            "the stream must open with `watch`, within {seconds} seconds",
            seconds=OPENING_TIMEOUT_SECONDS,
        )
        raise RequestError(Reason.BAD_REQUEST, message)
    return request.watch


class AttendCall:
    """Runs one `Attend` stream. `play` makes a move, and returns its step's number."""

    def __init__(
        self,
        stream: Stream,
        subscriber: Subscriber,
        play: Callable[[pb.PlayRequest], Awaitable[int]],
    ) -> None:
        self._stream = stream
        self._subscriber = subscriber
        self._play = play
        self._trace_headers = stream.context.metadata if tracing.is_tracing() else _NO_HEADERS
        self._reply: Encoded = b""
        self._reply_taken: asyncio.Future[None] | None = None

    async def run(self, is_proxied: bool) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(PROXIED_ATTEND_SECONDS if is_proxied else None):
                return await self._relay()
        raise RequestError(
            Reason.TRY_AGAIN,
            MessageTemplate("stream_max_age", "the stream has reached its maximum age: resume it"),
        )

    async def _relay(self) -> None:
        subscriber, moves = self._subscriber, asyncio.create_task(self._handle_moves())
        moves.add_done_callback(lambda _: subscriber.wake())
        try:
            while not subscriber.has_ended or subscriber.is_paused or self._reply:
                await subscriber.wait()
                if not subscriber.is_paused:
                    await self._stream.send_all(
                        self._encode_responses(await subscriber.take_updates())
                    )
                if moves.done():
                    moves.result()
        finally:
            if not moves.cancel():
                moves.exception()  # Or asyncio logs one that came too late to matter.

    def _encode_responses(self, updates: list[Encoded]) -> Iterator[Encoded]:
        """Yield an `AttendResponse` for each of `updates`, with any pending reply in the first."""
        for update in updates:
            yield self._take_reply() + encode_bytes_field(_RESPONSE["update"], update)
        if reply := self._take_reply():
            yield reply

    def _take_reply(self) -> Encoded:
        reply, self._reply = self._reply, b""
        if self._reply_taken:
            self._reply_taken.set_result(None)
            self._reply_taken = None
        return reply

    async def _handle_moves(self) -> None:
        while request := await _read_request(self._stream.context):
            if not request.HasField("play"):
                raise RequestError(
                    Reason.BAD_REQUEST,
                    MessageTemplate(
                        "attend_needs_play", "after `watch`, the stream takes only `play`"
                    ),
                )
            if self._reply:  # So a client that sends and never reads holds up only itself.
                self._reply_taken = asyncio.get_running_loop().create_future()
                await self._reply_taken
            # A move's step waits for its reply, to share a message.
            self._subscriber.is_paused = True
            self._reply = await self._handle_move(request.play)
            self._subscriber.is_paused = False
            self._subscriber.wake()
            del request  # Or each waiting stream keeps a kilobyte of it.

    async def _handle_move(self, request: pb.PlayRequest) -> Encoded:
        started, decision_id = time.perf_counter(), request.decision_id[:MAX_ID_LENGTH]
        try:
            if request.match_id not in ("", self._subscriber.loaded.id):
                raise RequestError(
                    Reason.BAD_REQUEST,
                    MessageTemplate(
                        "attend_match_mismatch",
                        "match_id must be empty or this stream's match, got {value}",
                        value=quote_text(request.match_id),
                    ),
                )
            with tracing.start_server_span(_PLAY_SPAN, self._trace_headers):
                played = encode_varint_field(_PLAYED_SEQ_FIELD, await self._play(request))
            outcome = encode_bytes_field(_REPLY["played"], played)
            _PLAYED.inc()
        except Exception as error:
            refusal = encode_error(error)
            outcome = encode_bytes_field(_REPLY["refusal"], refusal.SerializeToString())
            CALLS.labels("Play", STATUS_CODES[refusal.code].name).inc()
        _PLAY_SECONDS.observe(time.perf_counter() - started)
        reply = encode_bytes_field(_REPLY["decision_id"], decision_id.encode()) + outcome
        return encode_bytes_field(_RESPONSE["reply"], reply)


async def _read_request(context: CallContext) -> pb.AttendRequest | None:
    """Return the next request, or None after the client half-closes."""
    request = await context.read()
    return None if request is None else decode_request(pb.AttendRequest, request)
