"""Signed tokens: a player's access and refresh tokens, a bot's credential, and links in mail.

A player's tokens carry a generation. Raising the player's generation ends all the older ones.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Final, NamedTuple

import jwt
from cachebox import TTLCache

from goldtower_backend.lineup import Player, generate_id
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import extract_link_id
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.sql.mail_address_changes import UNDO_SECONDS

REFRESH_SECONDS: Final = 90 * 24 * 3600
CREDENTIAL_SECONDS: Final = 600
READ_ONLY_CREDENTIAL_SECONDS: Final = 60
_ALGORITHM: Final = "HS256"


@dataclass(frozen=True)
class BotSeat:
    match_id: str
    seat: int
    is_read_only: bool = False  # For a hint: it sees what the seat's player sees, and cannot play.


type Caller = Player | BotSeat


@dataclass(frozen=True)
class Identity:
    player: Player
    generation: int = 0
    # Identifies one sign-in, through refreshes and its own password changes.
    session_id: str = field(default_factory=generate_id)


@dataclass(frozen=True)
class Session:
    player: Player
    access_token: str
    expires_in: float
    refresh_token: str


class LinkUse(StrEnum):
    CONFIRM = "confirm"
    RESET = "reset"
    UNDO = "undo"
    UNSUBSCRIBE = "unsubscribe"


LINK_SECONDS: Final = {
    LinkUse.CONFIRM: 24 * 3600,
    LinkUse.RESET: 3600,
    LinkUse.UNDO: UNDO_SECONDS,
    LinkUse.UNSUBSCRIBE: 3650 * 24 * 3600,
}


class Link(NamedTuple):
    """A mailed link's claims: its use, its recipient, and the account's version at sending."""

    use: LinkUse
    address_id: str
    version: int  # The account's generation, or for UNDO, the change's `changed_at`.


def build_bad_link_error() -> RequestError:
    return RequestError(
        Reason.BAD_LINK,
        MessageTemplate(
            "link_invalid", "that link is cut short, too old or used up: ask for a new one"
        ),
    )


class Tokens:
    """Signs and verifies tokens. The first of `secrets` signs, and all of them verify."""

    def __init__(self, secrets: Sequence[str], access_seconds: float) -> None:
        self._keys = [jwt.Key.from_secret(secret, _ALGORITHM) for secret in secrets]
        self._access_seconds = access_seconds
        # With each one's expiry. Verifying costs a fifth of a whole move.
        self._verified: TTLCache[str, tuple[float, Identity | BotSeat]] = TTLCache(20_000, 60)

    def issue_session(self, identity: Identity) -> Session:
        player = identity.player
        claims = {
            "sub": player.id,
            "name": player.name,
            "guest": player.guest,
            "bot": player.is_bot,
            "gen": identity.generation,
            "sid": identity.session_id,
        }
        access = self._sign("access", self._access_seconds, claims)
        refresh = self._sign("refresh", REFRESH_SECONDS, claims)
        return Session(player, access, self._access_seconds, refresh)

    def issue_credential(self, bot: BotSeat) -> str:
        use, seconds = (
            ("look", READ_ONLY_CREDENTIAL_SECONDS)
            if bot.is_read_only
            else ("seat", CREDENTIAL_SECONDS)
        )
        return self._sign(use, seconds, {"match": bot.match_id, "seat": bot.seat})

    def verify_bearer(self, token: str) -> Identity | BotSeat:
        verified = self._verified.get(token)
        if verified and time.time() < verified[0]:
            return verified[1]
        expired = RequestError(
            Reason.TOKEN_EXPIRED,
            MessageTemplate("token_expired", "the token has expired: refresh the session"),
        )
        claims = self._verify(token, ["access", "seat", "look"], expired)
        bearer = _parse_identity(claims) if claims["aud"] == "access" else _parse_bot_seat(claims)
        self._verified[token] = claims["exp"], bearer
        return bearer

    def verify_refresh_token(self, refresh_token: str) -> Identity:
        expired = RequestError(
            Reason.NOT_SIGNED_IN,
            MessageTemplate("session_expired", "the session has expired: sign in again"),
        )
        return _parse_identity(self._verify(refresh_token, ["refresh"], expired))

    def issue_link_token(self, link: Link) -> str:
        claims = {"sub": link.address_id, "gen": link.version}
        return self._sign(link.use, LINK_SECONDS[link.use], claims)

    def verify_link(self, raw_link: str, *uses: LinkUse) -> Link:
        """Reads a whole link or its token, even one that a mail program has broken into lines."""
        token = extract_link_id("".join(raw_link.split()))
        try:
            claims = self._verify(token, [*uses], build_bad_link_error())
        except RequestError:
            raise build_bad_link_error() from None
        return Link(LinkUse(claims["aud"]), claims["sub"], claims["gen"])

    def _sign(self, use: str, seconds: float, claims: dict[str, Any]) -> str:
        expiry = math.ceil(time.time() + seconds)
        return jwt.encode({**claims, "aud": use, "exp": expiry}, self._keys[0], _ALGORITHM)

    def _verify(self, token: str, uses: list[str], expired: RequestError) -> dict[str, Any]:
        for key in self._keys:
            try:
                return jwt.decode(token, key, [_ALGORITHM], audience=uses)
            except jwt.ExpiredSignatureError:
                raise expired from None
            except jwt.InvalidTokenError:
                continue
        raise RequestError(
            Reason.NOT_SIGNED_IN,
            MessageTemplate("token_invalid", "the token is not valid here: sign in"),
        )


def _parse_identity(claims: dict[str, Any]) -> Identity:
    player = Player(claims["sub"], claims["name"], claims["guest"], claims.get("bot", False))
    # A token from release 0.2.0 has no `sid`. Its expiry distinguishes it from other sessions.
    return Identity(player, claims["gen"], claims.get("sid", str(claims["exp"])))


def _parse_bot_seat(claims: dict[str, Any]) -> BotSeat:
    return BotSeat(claims["match"], claims["seat"], is_read_only=claims["aud"] == "look")
