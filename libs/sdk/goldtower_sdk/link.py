"""A connection to the service that retries calls and resumes streams."""

import asyncio
import random
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from typing import Final, cast

import grpc
from cachebox import LRUCache

from goldtower.v1 import accounts_pb2, matches_pb2
from goldtower.v1.accounts_pb2_grpc import AccountServiceStub
from goldtower.v1.lobby_pb2_grpc import LobbyServiceStub
from goldtower.v1.manners_pb2_grpc import MannersServiceStub
from goldtower.v1.matches_pb2_grpc import MatchServiceStub
from goldtower.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from goldtower.v1.notices_pb2_grpc import NoticeServiceStub
from goldtower.v1.players_pb2_grpc import PlayerServiceStub
from goldtower.v1.reviews_pb2_grpc import ReviewServiceStub
from goldtower.v1.rooms_pb2_grpc import RoomServiceStub
from goldtower.v1.tournaments_pb2_grpc import TournamentServiceStub
from goldtower_sdk.errors import ServiceError, read_error

type Metadata = tuple[tuple[str, str], ...]

CALL_TIMEOUT_SECONDS: Final = 10.0
STREAM_IDLE_TIMEOUT_SECONDS: Final = (
    14.0  # Heartbeats are up to 9 s apart, and a busy server is late.
)
REPORT_OUTAGE_SECONDS: Final = 1.0  # Reconnecting to another replica takes less.
FIRST_CONTACT_SECONDS: Final = 3.0  # The retry timeout until the server has first responded.
MAX_TRACKED_MATCHES: Final = 64  # More matches than a player can be in at once.

_OPTIONS: Final = (
    ("grpc.enable_http_proxy", 0),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.max_receive_message_length", 32 * 1024 * 1024),  # A view lists every legal move.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.min_reconnect_backoff_ms", 5000),  # Despite its name, the connect timeout.
    # Only a ping replaces a connection that is stalled but not closed.
    ("grpc.keepalive_time_ms", 6000),
    ("grpc.http2.ping_timeout_ms", 4000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.bdp_probe", 0),  # BDP probing would send a ping after nearly every step.
)
# An overloaded server sheds calls with CANCELLED. Local cancellation raises CancelledError instead.
TRANSIENT_CODES: Final = (
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.CANCELLED,
)


def _open_channel(address: str) -> grpc.aio.Channel:
    scheme, _, rest = address.partition("://")
    if scheme.lower() in ("ws", "wss"):
        from goldtower_sdk.socket_channel import SocketChannel  # aiohttp is slow to import.

        return cast(grpc.aio.Channel, SocketChannel(address))
    if scheme.lower() in ("connect+http", "connect+https"):
        from goldtower_sdk.connect_channel import ConnectChannel

        return cast(grpc.aio.Channel, ConnectChannel(address))
    if scheme.lower() == "https":
        return grpc.aio.secure_channel(rest.rstrip("/"), grpc.ssl_channel_credentials(), _OPTIONS)
    target = rest.rstrip("/") if scheme.lower() == "http" else address
    return grpc.aio.insecure_channel(target, _OPTIONS)


class Link:
    """Sends a client's RPCs: adds the token, retries, and refreshes the session."""

    def __init__(
        self,
        address: str,
        session: accounts_pb2.Session | None,
        retry_timeout: float,
        on_link: Callable[[bool], object] | None,
        forwarded_for: str = "",
    ) -> None:
        self.channel = _open_channel(address)
        self.accounts = AccountServiceStub(self.channel)
        self.lobby = LobbyServiceStub(self.channel)
        self.manners = MannersServiceStub(self.channel)
        self.matches = MatchServiceStub(self.channel)
        self.matchmaking = MatchmakingServiceStub(self.channel)
        self.notices = NoticeServiceStub(self.channel)
        self.players = PlayerServiceStub(self.channel)
        self.reviews = ReviewServiceStub(self.channel)
        self.rooms = RoomServiceStub(self.channel)
        self.tournaments = TournamentServiceStub(self.channel)
        self.session = session
        # The last acknowledged move, by match id.
        self.last_moves: LRUCache[str, matches_pb2.PlayRequest] = LRUCache(MAX_TRACKED_MATCHES)
        self._address = address
        self._anonymous_metadata: Metadata = (
            (("x-forwarded-for", forwarded_for),) if forwarded_for else ()
        )
        self._retry_timeout = retry_timeout
        self._on_link = on_link
        self._has_connected = False
        self._is_up = True
        self._session_lock = asyncio.Lock()
        self._session_lock_owner: asyncio.Task[object] | None = None

    @asynccontextmanager
    async def lock_session(self) -> AsyncIterator[None]:
        """Hold the reentrant session lock. Calls rejected for the old session wait for it."""
        if self._session_lock_owner is asyncio.current_task():
            yield
            return
        async with self._session_lock:
            self._session_lock_owner = asyncio.current_task()
            try:
                yield
            finally:
                self._session_lock_owner = None

    async def call[Request, Response](
        self,
        method: grpc.aio.UnaryUnaryMultiCallable[Request, Response],
        request: Request,
        *,
        authenticated: bool = True,
    ) -> Response:
        first_failure: float | None = None
        while True:
            session = self.session
            try:
                metadata = self._build_metadata() if authenticated else self._anonymous_metadata
                response = await method(request, metadata=metadata, timeout=CALL_TIMEOUT_SECONDS)
            except grpc.aio.AioRpcError as error:
                first_failure = first_failure or time.monotonic()
                await self._prepare_retry(read_error(error), session, first_failure)
            else:
                self._set_state(is_up=True)
                return response

    def stream[Request, Response](
        self,
        method: grpc.aio.UnaryStreamMultiCallable[Request, Response],
        request: Request,
        wait_for: asyncio.Lock | None = None,
    ) -> AsyncGenerator[Response]:
        """Yield a server stream's responses. Each attempt awaits `wait_for` and sends `request`."""

        async def open_stream(metadata: Metadata) -> AsyncGenerator[Response]:
            async with wait_for or nullcontext():
                call = method(request, metadata=metadata)
            try:
                # `async for` makes a reference cycle, so the connection would outlive `close`.
                while (response := await call.read()) is not grpc.aio.EOF:
                    yield cast(Response, response)
            finally:
                call.cancel()

        return self.stream_with_resume(open_stream)

    async def stream_with_resume[Response](
        self, open_stream: Callable[[Metadata], AsyncGenerator[Response]]
    ) -> AsyncGenerator[Response]:
        """Yield a stream's responses, reopening it after each failure, until it ends normally."""
        first_failure: float | None = None
        while True:
            session, responses = self.session, open_stream(self._build_metadata())
            try:
                while True:
                    async with asyncio.timeout(STREAM_IDLE_TIMEOUT_SECONDS):
                        response = await anext(responses)
                    self._set_state(is_up=True)
                    first_failure = None
                    yield response
            except StopAsyncIteration:
                return
            except TimeoutError, ConnectionError:
                failure = ServiceError(grpc.StatusCode.UNAVAILABLE, "the server has gone silent")
            except grpc.aio.AioRpcError as error:
                failure = read_error(error)
            finally:
                await responses.aclose()
            first_failure = first_failure or time.monotonic()
            await self._prepare_retry(failure, session, first_failure)

    def _set_state(self, is_up: bool) -> None:
        self._has_connected = True
        changed, self._is_up = is_up != self._is_up, is_up
        if changed and self._on_link:
            self._on_link(is_up)

    def _build_metadata(self) -> Metadata:
        if self.session is None:
            return self._anonymous_metadata
        return (*self._anonymous_metadata, ("authorization", f"Bearer {self.session.access_token}"))

    async def _prepare_retry(
        self, error: ServiceError, used: accounts_pb2.Session | None, first_failure: float
    ) -> None:
        """Back off or renew the session before a retry, or raise if `error` is not retryable."""
        self._has_connected |= bool(error.reason)
        failing_for = time.monotonic() - first_failure
        may_retry = failing_for < (
            self._retry_timeout if self._has_connected else FIRST_CONTACT_SECONDS
        )
        if used and error.reason in ("TOKEN_EXPIRED", "NOT_SIGNED_IN"):
            if not await self._renew_session(
                used, may_refresh=may_retry and error.reason == "TOKEN_EXPIRED"
            ):
                raise error from None
        elif error.code not in TRANSIENT_CODES:
            raise error from None
        elif may_retry:
            if self._has_connected and not error.reason and failing_for > REPORT_OUTAGE_SECONDS:
                self._set_state(is_up=False)
            backoff_seconds = min(1.0, 0.05 + failing_for / 2) * random.uniform(0.5, 1)
            await asyncio.sleep(int(error.metadata.get("retry_after_seconds", 0)) + backoff_seconds)
        elif error.reason:
            raise error from None
        else:
            message = f"no goldtower server answers at {self._address}"
            if self._address.lower().startswith("http://"):
                message += " over gRPC: for its HTTP port, use ws://"
            raise ServiceError(error.code, message)

    async def _renew_session(self, used: accounts_pb2.Session, may_refresh: bool) -> bool:
        """Ensure that the player has a newer session than `used`. Returns False on failure."""
        async with self.lock_session():
            if self.session is None or self.session.player.id != used.player.id:
                return False
            if self.session.access_token != used.access_token:
                return True
            if may_refresh and used.refresh_token:
                request = accounts_pb2.RefreshSessionRequest(refresh_token=used.refresh_token)
                self.session = (await self.call(self.accounts.RefreshSession, request)).session
                return True
            return False
