"""Token revocation.

SQL holds each player's generation, and Redis a copy. Calls check only the copy, so play goes on
while SQL is down. A refresh checks both, so a copy that Redis has lost is restored within a token's
life. Moves and streams cache that read, until a broadcast names the player.
"""

import time
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum, auto
from typing import Final

from cachebox import TTLCache

from goldtower_backend.access import AccessStore, Removal, RemovalStore, Revocation
from goldtower_backend.redis.broadcast import Broadcast
from goldtower_backend.settings import to_milliseconds
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.tokens import REFRESH_SECONDS, BotSeat, Identity, Session, Tokens
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.sql import players
from goldtower_game.sql.database import Database, DatabaseUnavailableError
from goldtower_game.sql.players import StoredPlayer

MAX_CACHE_SIZE: Final = 50_000
CACHE_SECONDS: Final = 30.0  # Bounds how long a revoked session works if a broadcast is lost.


class RevocationCause(StrEnum):
    """Why a player's tokens were revoked. It is sent as `cause` in the error's metadata."""

    PASSWORD_CHANGED = auto()
    SIGNED_OUT = auto()
    REGISTERED = auto()
    NEW_BOT_TOKEN = auto()
    DELETED = auto()
    BANNED = auto()


REMOVAL_CAUSES: Final = (RevocationCause.DELETED, RevocationCause.BANNED)


async def revoke_older_tokens(
    access: AccessStore,
    removals: RemovalStore,
    player: StoredPlayer,
    cause: RevocationCause | None = None,
) -> int:
    """Copy the player's generation from SQL to Redis, and add the event of a ban or deletion.

    Return the current generation, which is higher if SQL was restored from a backup.
    """
    cause = (
        RevocationCause.DELETED
        if player.deleted
        else RevocationCause.BANNED
        if player.banned
        else cause
    )
    if cause in REMOVAL_CAUSES:
        # First: once the token is revoked, the call cannot be retried.
        await removals.add(Removal(player.id, time.time()))
    revocation = Revocation(player.generation, cause or "")
    return await access.revoke(player.id, revocation, to_milliseconds(REFRESH_SECONDS))


class Sessions:
    """Opens, checks, refreshes and revokes players' sessions."""

    def __init__(
        self,
        tokens: Tokens,
        access: AccessStore,
        removals: RemovalStore,
        database: Database,
        broadcast: Broadcast,
    ) -> None:
        self._tokens = tokens
        self._access = access
        self._removals = removals
        self._database = database
        self._broadcast = broadcast
        # Any other object marks a read that is under way.
        self._revocations: TTLCache[str, Revocation | object] = TTLCache(
            MAX_CACHE_SIZE, CACHE_SECONDS
        )
        broadcast.add_callback(self._invalidate_cache)

    async def check(self, bearer: Identity | BotSeat) -> None:
        if isinstance(bearer, Identity):
            _check_generation(bearer, await self._read(bearer.player.id))

    def check_cached(self, bearer: Identity | BotSeat) -> None:
        """Reject a token that the cache shows to be revoked. It does no I/O."""
        if isinstance(bearer, Identity) and (cached := self._get_cached(bearer.player.id)):
            _check_generation(bearer, cached)

    def is_cached_as_valid(self, bearer: Identity | BotSeat) -> bool:
        """Return whether a recent `check` passed and its cache entry is still valid."""
        if isinstance(bearer, BotSeat):
            return True
        cached = self._get_cached(bearer.player.id)
        return cached is not None and cached.generation <= bearer.generation

    async def get_revocation_cause(self, player_id: str) -> str:
        """Return the cause of the player's latest revocation, or an empty string."""
        return (await self.get_revocation(player_id)).cause

    async def get_revocation(self, player_id: str) -> Revocation:
        return self._get_cached(player_id) or await self._read(player_id)

    def apply_rename(self, identity: Identity) -> Identity:
        """Return a checked `identity` with any operator's rename applied."""
        cached = self._revocations.get(identity.player.id)
        return _rename_identity(identity, cached.name if isinstance(cached, Revocation) else "")

    async def refresh(self, refresh_token: str) -> Session:
        identity = self._tokens.verify_refresh_token(refresh_token)
        with suppress(DatabaseUnavailableError):
            stored = await self._database.read(players.get_by_id, identity.player.id)
            if stored and stored.generation > identity.generation:
                await self.revoke_older(stored)
            if stored and stored.name:  # Version 0.1.0's tokens also lack a bot account's mark.
                identity = replace(identity, player=stored.player)
        await self.check(identity)
        return self.open(self.apply_rename(identity))

    def open(self, identity: Identity) -> Session:
        return self._tokens.issue_session(identity)

    async def revoke_older(self, player: StoredPlayer, cause: RevocationCause | None = None) -> int:
        generation = await revoke_older_tokens(self._access, self._removals, player, cause)
        self._invalidate_cache(player.id)
        return generation

    def _invalidate_cache(self, player_id: str | None) -> None:
        if player_id is None:
            self._revocations.clear()
        else:
            self._revocations.pop(player_id, None)

    def _get_cached(self, player_id: str) -> Revocation | None:
        cached = self._revocations.get(player_id)
        return cached if isinstance(cached, Revocation) and self._broadcast.is_subscribed else None

    async def _read(self, player_id: str) -> Revocation:
        self._revocations[player_id] = reading = object()
        revocation = await self._access.read_revocation(player_id)
        if self._revocations.get(player_id) is reading:  # Or a broadcast has overtaken the reply.
            self._revocations[player_id] = revocation
        return revocation


def _rename_identity(identity: Identity, name: str | None) -> Identity:
    return replace(identity, player=replace(identity.player, name=name)) if name else identity


def _check_generation(bearer: Identity, revocation: Revocation) -> None:
    if bearer.generation < revocation.generation:
        cause = {"cause": revocation.cause} if revocation.cause else {}
        raise RequestError(
            Reason.NOT_SIGNED_IN,
            MessageTemplate("session_revoked", "this session has been ended: sign in again"),
            **cause,
        )
