"""Errors that are returned to callers. The proto's `ErrorReason` describes each reason."""

import math
from enum import Enum, auto

from goldtower_engine.messages import MessageTemplate


class Reason(Enum):
    BAD_REQUEST = auto()
    NOT_SIGNED_IN = auto()
    TOKEN_EXPIRED = auto()
    NOT_IN_MATCH = auto()
    PLAYERS_ONLY = auto()
    MATCH_NOT_FOUND = auto()
    NOT_YOUR_TURN = auto()
    UNREADABLE_MOVE = auto()
    ILLEGAL_MOVE = auto()
    STALE_DECISION = auto()
    RESIGNED = auto()
    MATCH_OVER = auto()
    MATCH_NOT_OVER = auto()
    MATCH_ABORTED = auto()
    ALREADY_IN_MATCH = auto()
    SEARCH_REPLACED = auto()
    SEARCH_CANCELLED = auto()
    TRY_AGAIN = auto()
    SERVER_FAULT = auto()
    NAME_TAKEN = auto()
    WRONG_PASSWORD = auto()
    TOO_MANY_ATTEMPTS = auto()
    BANNED = auto()
    ACCOUNTS_ONLY = auto()
    PLAYER_NOT_FOUND = auto()
    ROOM_NOT_FOUND = auto()
    ROOM_FULL = auto()
    ROOM_PLAYING = auto()
    NOT_IN_ROOM = auto()
    HOST_ONLY = auto()
    TOO_FEW_PLAYERS = auto()
    PRIVATE_MATCH = auto()
    HINTS_NOT_ALLOWED = auto()
    HINT_NOT_READY = auto()
    LIMIT_REACHED = auto()
    NOT_OFFERED = auto()
    WRONG_RECOVERY_CODE = auto()
    BAD_LINK = auto()
    OFFER_MISSED = auto()
    REMOVED_FROM_ROOM = auto()
    INVITATION_ENDED = auto()
    TOURNAMENT_NOT_FOUND = auto()
    TOURNAMENT_CLOSED = auto()
    ORGANISER_ONLY = auto()
    PEOPLE_ONLY = auto()
    BOTS_ONLY = auto()
    ALREADY_RATED = auto()
    ROOM_CHANGED = auto()
    SEAT_HELD = auto()


class RequestError(Exception):
    """A rejected request. Its reason, message and metadata go to the caller."""

    def __init__(self, reason: Reason, message: str, **metadata: str) -> None:
        super().__init__(message)
        self.message = message
        self.reason = reason
        self.metadata = metadata


def build_limit_error(limit: str, message: str, wait_ms: int = 0) -> RequestError:
    """Return the error for exceeding `limit`. Without `wait_ms`, a retry will not succeed."""
    if not wait_ms:
        return RequestError(Reason.LIMIT_REACHED, message, limit=limit)
    seconds = str(math.ceil(wait_ms / 1000))
    message = MessageTemplate(
        "limit_with_retry", "{rule}: try again in {seconds} s", rule=message, seconds=seconds
    )
    return RequestError(Reason.LIMIT_REACHED, message, limit=limit, retry_after_seconds=seconds)


def build_attempts_error(template: MessageTemplate, max_count: int, wait_ms: int) -> RequestError:
    """Return TOO_MANY_ATTEMPTS. `template` has the parameters `maximum` and `seconds`."""
    seconds = str(math.ceil(wait_ms / 1000))
    message = template.fill(maximum=max_count, seconds=seconds)
    return RequestError(Reason.TOO_MANY_ATTEMPTS, message, retry_after_seconds=seconds)
