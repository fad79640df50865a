"""The tokens with which bot accounts sign in. SQL stores only each token's hash."""

import hashlib
import hmac
import secrets
from typing import Final

from goldtower_backend.lineup import is_id
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.accounts import Accounts, build_bots_only_error, build_conflict_error
from goldtower_game.accounts.sessions import RevocationCause
from goldtower_game.accounts.tokens import Identity, Session
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.sql import lookups, players
from goldtower_game.sql.database import Database

PREFIX: Final = "goldtower_"  # Lets secret scanners recognize a token.
SECRET_BYTES: Final = 20


class BotTokens:
    def __init__(self, database: Database, accounts: Accounts) -> None:
        self._database = database
        self._accounts = accounts

    async def become_bot(
        self, identity: Identity, request_id: str, password: str, address: str
    ) -> tuple[Session, str]:
        player = identity.player
        confirmed = await self._accounts.verify_password(player, password, address)
        rated = await self._database.read(lookups.list_history, player.id, None, 1, "rated")
        if rated and not confirmed.bot:
            message = MessageTemplate(
                "bot_already_rated", "an account that has played a rated match cannot become a bot"
            )
            raise RequestError(Reason.ALREADY_RATED, message)
        return await self._issue(confirmed, identity.session_id, request_id)

    async def replace(
        self, identity: Identity, request_id: str, password: str, address: str
    ) -> tuple[Session, str]:
        if not identity.player.is_bot:
            raise build_bots_only_error()
        confirmed = await self._accounts.verify_password(identity.player, password, address)
        return await self._issue(confirmed, identity.session_id, request_id)

    async def sign_in(self, raw_token: str) -> Session:
        token = raw_token.strip()
        player_id = token.removeprefix(PREFIX).partition("_")[0]
        stored = (
            await self._database.read(players.get_by_id, player_id) if is_id(player_id) else None
        )
        if not stored or not hmac.compare_digest(stored.bot_token_hash or "", _hash_token(token)):
            raise RequestError(
                Reason.NOT_SIGNED_IN,
                MessageTemplate(
                    "bot_token_invalid", "that bot token is wrong, or has been revoked"
                ),
            )
        return await self._accounts.rotate_session(stored)

    async def _issue(
        self, expected: players.StoredPlayer, session_id: str, request_id: str
    ) -> tuple[Session, str]:
        token = f"{PREFIX}{expected.id}_{secrets.token_hex(SECRET_BYTES)}"
        stored = await self._database.write(
            players.set_bot_token, expected, _hash_token(token), request_id
        )
        if stored is None:
            raise build_conflict_error()
        cause = RevocationCause.NEW_BOT_TOKEN
        return await self._accounts.rotate_session(stored, cause, session_id), token


def _hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
