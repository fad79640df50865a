"""The client: one player's calls to the service."""

from collections.abc import Callable
from typing import Final, Self

from goldtower.v1.accounts_pb2 import Session
from goldtower_sdk.calls.accounts import AccountCalls
from goldtower_sdk.calls.lobby import LobbyCalls
from goldtower_sdk.calls.matches import MatchCalls
from goldtower_sdk.calls.matchmaking import MatchmakingCalls
from goldtower_sdk.calls.notices import NoticeCalls
from goldtower_sdk.calls.players import PlayerCalls
from goldtower_sdk.calls.reviews import ReviewCalls
from goldtower_sdk.calls.rooms import RoomCalls
from goldtower_sdk.calls.social import SocialCalls
from goldtower_sdk.calls.tournaments import TournamentCalls
from goldtower_sdk.link import Link

DEFAULT_ADDRESS: Final = "127.0.0.1:50051"


class Client(
    AccountCalls,
    LobbyCalls,
    SocialCalls,
    MatchCalls,
    MatchmakingCalls,
    NoticeCalls,
    PlayerCalls,
    ReviewCalls,
    RoomCalls,
    TournamentCalls,
):
    """One player's connection to the service. Create it inside an event loop.

    It retries calls, resumes streams and refreshes its token.
    `address` is HOST:PORT, or https://HOST[:PORT] for TLS; ws:// or wss:// for WebSocket; or
    connect+http:// or connect+https:// for Connect.
    A call raises `ServiceError` when it is rejected, or when the service has been unreachable
    for `patience` seconds. Pass a saved `session` to resume as the same player.
    `on_link` is called with False once the connection has been down for a second, and with True
    when it is restored. A gateway passes its player's IP address in `forwarded_for`.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        session: Session | None = None,
        patience: float = 120.0,
        on_link: Callable[[bool], object] | None = None,
        forwarded_for: str = "",
    ) -> None:
        self._link = Link(address, session, patience, on_link, forwarded_for)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._link.channel.close()

    @property
    def session(self) -> Session | None:
        return self._link.session

    @session.setter
    def session(self, session: Session | None) -> None:
        self._link.session = session
