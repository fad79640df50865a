"""Quotas per minute, hour or day, counted in Redis across all replicas."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from typing import Final, NamedTuple

from goldtower_backend.access import AccessStore
from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.lineup import Player
from goldtower_backend.lobby import LobbyStore
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import build_limit_error
from goldtower_game.settings import GameSettings

MINUTE_MS: Final = 60_000
ADDRESS_QUOTA_MULTIPLIER: Final = 10  # An address's quota, as a multiple of a player's.


class _Quota(NamedTuple):
    name: str  # The name of its setting, if it has one.
    max_count: int
    window_ms: int
    message: str


_INVITATIONS: Final = _Quota(
    "invitations_per_hour",
    30,
    60 * MINUTE_MS,
    MessageTemplate(
        "invitation_limit",
        "invitations are limited to {maximum} an hour for each player",
        maximum=30,
    ),
)
_PHRASES: Final = _Quota(
    "phrases_per_minute",
    6,
    MINUTE_MS,
    MessageTemplate("phrase_limit", "phrases are limited to {maximum} a minute", maximum=6),
)
_REPORTS: Final = _Quota(
    "reports_per_day",
    20,
    24 * 60 * MINUTE_MS,
    MessageTemplate("report_limit", "reports are limited to {maximum} a day", maximum=20),
)
_TOURNAMENTS: Final = _Quota(
    "tournaments_per_day",
    20,
    24 * 60 * MINUTE_MS,
    MessageTemplate(
        "new_tournament_limit", "new tournaments are limited to {maximum} a day", maximum=20
    ),
)
_REVIEWS: Final = _Quota(
    "reviews_per_hour",
    30,
    60 * MINUTE_MS,
    MessageTemplate("review_limit", "new reviews are limited to {maximum} an hour", maximum=30),
)
_REPLAY_PAGES: Final = _Quota(
    "replay_pages_per_minute",
    120,
    MINUTE_MS,
    MessageTemplate("replay_limit", "replay pages are limited to {maximum} a minute", maximum=120),
)


class Quotas:
    """Counts calls against their limits. An `address` of None is not limited."""

    def __init__(self, access: AccessStore, lobby: LobbyStore, settings: GameSettings) -> None:
        self._access = access
        self._lobby = lobby
        self._sign_ups = _Quota(
            "sign_ups_per_hour",
            settings.sign_ups_per_hour,
            60 * MINUTE_MS,
            MessageTemplate(
                "sign_up_limit",
                "new guests and accounts are limited to {maximum} an hour from one address",
                maximum=settings.sign_ups_per_hour,
            ),
        )
        self._tables = _Quota(
            "tables_per_minute",
            settings.tables_per_minute,
            MINUTE_MS,
            MessageTemplate(
                "table_limit",
                "new rooms and matches are limited to {maximum} a minute for each player",
                maximum=settings.tables_per_minute,
            ),
        )
        self._codes = _Quota(
            "wrong_codes_per_minute",
            settings.wrong_codes_per_minute,
            MINUTE_MS,
            MessageTemplate(
                "room_code_limit",
                "wrong room codes are limited to {maximum} a minute for each player",
                maximum=settings.wrong_codes_per_minute,
            ),
        )
        max_count = ADDRESS_QUOTA_MULTIPLIER * self._codes.max_count
        self._codes_by_address = self._codes._replace(
            max_count=max_count,
            message=MessageTemplate(
                "room_code_address_limit",
                "wrong room codes are limited to {maximum} a minute from one address",
                maximum=max_count,
            ),
        )

    def charge_sign_up(self, address: str | None) -> AbstractAsyncContextManager[None]:
        return self._charge_with_refund(self._sign_ups, address)

    def charge_table(self, player: Player) -> AbstractAsyncContextManager[None]:
        return self._charge_with_refund(self._tables, player.id)

    def charge_tournament(self, player: Player) -> AbstractAsyncContextManager[None]:
        return self._charge_with_refund(_TOURNAMENTS, player.id)

    def charge_review(self, player: Player) -> AbstractAsyncContextManager[None]:
        return self._charge_with_refund(_REVIEWS, player.id)

    def charge_replay_page(self, player: Player) -> AbstractAsyncContextManager[None]:
        return self._charge_with_refund(_REPLAY_PAGES, player.id)

    def charge_phrase(self, player: Player) -> AbstractAsyncContextManager[None]:
        return self._charge_with_refund(_PHRASES, player.id)

    def charge_report(self, player: Player) -> AbstractAsyncContextManager[None]:
        return self._charge_with_refund(_REPORTS, player.id)

    @asynccontextmanager
    async def charge_invitations(self, player: Player, count: int) -> AsyncIterator[None]:
        async with AsyncExitStack() as counted:
            for _ in range(count):
                await counted.enter_async_context(self._charge_with_refund(_INVITATIONS, player.id))
            yield

    async def charge_code_attempt(
        self, player: Player, address: str | None, code: str, is_correct: bool
    ) -> None:
        """Count a wrong room code. At the limit a correct one fails too, to stop brute force."""
        if code != (await self._lobby.read_player(player.id)).room:
            for quota, subject in (self._codes, player.id), (self._codes_by_address, address):
                await self._charge(quota, subject, change=0 if is_correct else 1)

    @asynccontextmanager
    async def _charge_with_refund(self, quota: _Quota, subject: str | None) -> AsyncIterator[None]:
        """Charge `quota`, and refund it if the block raises, so that retries cause no lockout."""
        counted = await self._charge(quota, subject)
        try:
            yield
        except Exception:
            if counted:
                await self._refund(quota, subject)
            raise

    async def _charge(self, quota: _Quota, subject: str | None, change: int = 1) -> bool:
        if subject is None:
            return False
        try:
            wait_ms = await self._adjust_counter(quota, subject, change)
        except RedisUnavailableError:
            return False  # Fail open. A call that needs Redis will fail by itself.
        if wait_ms:
            raise build_limit_error(quota.name, quota.message, wait_ms)
        return True

    async def _refund(self, quota: _Quota, subject: str | None) -> None:
        with suppress(RedisUnavailableError):
            await self._adjust_counter(quota, subject, -1)

    async def _adjust_counter(self, quota: _Quota, subject: str | None, change: int) -> int:
        counter = f"{quota.name} {subject}"
        return await self._access.count_attempt(counter, quota.max_count, quota.window_ms, change)
