"""A signed-in caller's stream. It outlives its token's expiry, but not a sign-out or a ban."""

from collections.abc import Iterable

from google.protobuf.message import Message

from goldtower_encoding.wire import Encoded
from goldtower_game.accounts.sessions import Sessions
from goldtower_game.accounts.tokens import BotSeat, Caller, Identity
from goldtower_game.rpc.context import CallContext


class Stream:
    """Sends a streaming call's messages, until its session is revoked."""

    def __init__(
        self, context: CallContext, bearer: Identity | BotSeat, caller: Caller, sessions: Sessions
    ) -> None:
        self.context = context
        self.bearer = bearer
        self.caller = caller
        self._sessions = sessions

    async def send(self, message: Message) -> None:
        await self.send_all([message.SerializeToString()])

    async def send_heartbeat(self, message: Message) -> None:
        """Send without a revocation check. Only for streams that a revocation's broadcast wakes."""
        await self.context.write(message.SerializeToString())

    async def send_all(self, messages: Iterable[Encoded]) -> None:
        for message in messages:
            if not self._sessions.is_cached_as_valid(self.bearer):
                await self._sessions.check(self.bearer)
            await self.context.write(message)
