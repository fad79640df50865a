"""Authenticates callers, and charges each call once to its caller's rate limit."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from goldtower_backend.lineup import Player, generate_id
from goldtower_backend.rate_limit import RateLimiter
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.sessions import Sessions
from goldtower_game.accounts.tokens import BotSeat, Caller, Identity, Tokens
from goldtower_game.contract.errors import Reason, RequestError, build_limit_error
from goldtower_game.limits.streams import StreamLimit
from goldtower_game.rpc.context import CallContext
from goldtower_game.rpc.streams import Stream


class Authenticator:
    """Identifies and limits callers. Bots are not limited: only our workers hold credentials."""

    def __init__(
        self,
        tokens: Tokens,
        sessions: Sessions,
        calls: RateLimiter,
        streams: StreamLimit,
        is_behind_proxy: bool,
    ) -> None:
        self._tokens = tokens
        self._sessions = sessions
        self._calls = calls
        self._streams = streams
        self.is_behind_proxy = is_behind_proxy

    def verify_bearer(self, context: CallContext) -> Identity | BotSeat:
        """Verify the call's token, without checking for revocation."""
        return self._tokens.verify_bearer(_get_token(context))

    async def admit(self, bearer: Identity | BotSeat) -> Caller:
        """Charge one call and check for revocation, from the cache if possible."""
        if self._sessions.is_cached_as_valid(bearer):
            return self._charge(bearer)
        return await self._admit_checked(bearer)

    def refund(self, caller: Caller) -> None:
        """Refund a stored move's charge: the game's rules already limit those."""
        if isinstance(caller, Player):
            self._calls.refund(caller.id)

    async def admit_caller(self, context: CallContext) -> Caller:
        return await self.admit(self.verify_bearer(context))

    async def admit_player(self, context: CallContext) -> Player:
        return (await self.admit_identity(context)).player

    async def admit_identity(self, context: CallContext) -> Identity:
        """Admit a player's call, and return the identity with its token's generation."""
        await self._admit_checked(bearer := self.verify_bearer(context))
        if isinstance(bearer, BotSeat):
            raise _build_players_only_error()
        return self._sessions.apply_rename(bearer)

    async def admit_optional_player(self, context: CallContext) -> Player | None:
        """Admit the call, and return its player, or None if it has no token."""
        if _get_authorization(context):
            return await self.admit_player(context)
        self.admit_anonymous(context)
        return None

    @asynccontextmanager
    async def open_public_stream(self, context: CallContext) -> AsyncIterator[Player | None]:
        """Admit a stream that needs no token. An anonymous one counts against its address."""
        player = await self.admit_optional_player(context)
        async with self._streams.track_stream(
            player.id if player else self.get_limited_address(context) or generate_id()
        ):
            yield player

    def admit_anonymous(self, context: CallContext) -> str | None:
        """Charge a call that needs no token to its address, and return that, or None if exempt."""
        if address := self.get_limited_address(context):
            self._count_call(address)
        return address

    def get_address(self, context: CallContext) -> str:
        return context.peer.address

    def get_limited_address(self, context: CallContext) -> str | None:
        return context.peer.limited_address

    def get_optional_identity(self, context: CallContext) -> Identity | None:
        return self.get_unchecked_identity(context) if _get_authorization(context) else None

    def get_unchecked_identity(self, context: CallContext) -> Identity:
        """Return the token's identity, even if revoked. The call is not counted."""
        bearer = self.verify_bearer(context)
        if isinstance(bearer, BotSeat):
            raise _build_players_only_error()
        return bearer

    @asynccontextmanager
    async def open_stream(self, context: CallContext) -> AsyncIterator[Stream]:
        bearer = self.verify_bearer(context)
        caller = await self.admit(bearer)
        if isinstance(bearer, Identity):
            caller = self._sessions.apply_rename(bearer).player
        limit = (
            self._streams.track_stream(caller.id) if isinstance(caller, Player) else nullcontext()
        )
        async with limit:
            try:
                yield Stream(context, bearer, caller, self._sessions)
            except RequestError:
                await self._sessions.check(bearer)  # A ban also ends a search: name the real cause.
                raise

    async def _admit_checked(self, bearer: Identity | BotSeat) -> Caller:
        self._sessions.check_cached(bearer)  # First, so that an ended token uses up no calls.
        caller = self._charge(bearer)
        await self._sessions.check(bearer)
        return caller

    def _charge(self, bearer: Identity | BotSeat) -> Caller:
        if isinstance(bearer, BotSeat):
            return bearer
        self._count_call(bearer.player.id)
        return bearer.player

    def _count_call(self, key: str) -> None:
        if not self._calls.allow(key):
            message = MessageTemplate(
                "call_limit",
                "calls are limited to {maximum} a second",
                maximum=self._calls.per_second,
            )
            raise build_limit_error("calls_per_second", message, wait_ms=1000)


def require_player(caller: Caller) -> Player:
    if isinstance(caller, BotSeat):
        raise _build_players_only_error()
    return caller


def _build_players_only_error() -> RequestError:
    return RequestError(
        Reason.PLAYERS_ONLY,
        MessageTemplate(
            "bot_credential_scope", "a bot's credential only watches and plays its seat"
        ),
    )


def _get_authorization(context: CallContext) -> str:
    return context.metadata.get("authorization", "").strip()


def _get_token(context: CallContext) -> str:
    scheme, _, token = _get_authorization(context).partition(" ")
    if scheme.lower() != "bearer":
        message = MessageTemplate(
            "token_missing", "sign in, and send the metadata `authorization: Bearer <access_token>`"
        )
        raise RequestError(Reason.NOT_SIGNED_IN, message)
    return token.strip()
