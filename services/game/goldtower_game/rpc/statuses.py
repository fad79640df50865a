"""The one place where errors become status codes."""

from typing import Final

import structlog
from grpc import StatusCode

from goldtower.v1 import errors_pb2
from goldtower_backend.errors import RedisFullError, RedisUnavailableError, ShuttingDownError
from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_engine import BadRules, IllegalMove, Unreadable
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.sql.database import DatabaseUnavailableError
from goldtower_sdk.errors import build_template_metadata

CODES: Final = {
    Reason.BAD_REQUEST: StatusCode.INVALID_ARGUMENT,
    Reason.NOT_SIGNED_IN: StatusCode.UNAUTHENTICATED,
    Reason.TOKEN_EXPIRED: StatusCode.UNAUTHENTICATED,
    Reason.NOT_IN_MATCH: StatusCode.PERMISSION_DENIED,
    Reason.PLAYERS_ONLY: StatusCode.PERMISSION_DENIED,
    Reason.MATCH_NOT_FOUND: StatusCode.NOT_FOUND,
    Reason.NOT_YOUR_TURN: StatusCode.FAILED_PRECONDITION,
    Reason.UNREADABLE_MOVE: StatusCode.INVALID_ARGUMENT,
    Reason.ILLEGAL_MOVE: StatusCode.INVALID_ARGUMENT,
    Reason.STALE_DECISION: StatusCode.ABORTED,
    Reason.RESIGNED: StatusCode.FAILED_PRECONDITION,
    Reason.MATCH_OVER: StatusCode.FAILED_PRECONDITION,
    Reason.MATCH_NOT_OVER: StatusCode.FAILED_PRECONDITION,
    Reason.MATCH_ABORTED: StatusCode.FAILED_PRECONDITION,
    Reason.ALREADY_IN_MATCH: StatusCode.FAILED_PRECONDITION,
    Reason.SEARCH_REPLACED: StatusCode.ABORTED,
    Reason.SEARCH_CANCELLED: StatusCode.ABORTED,
    Reason.TRY_AGAIN: StatusCode.UNAVAILABLE,
    Reason.SERVER_FAULT: StatusCode.INTERNAL,
    Reason.NAME_TAKEN: StatusCode.ALREADY_EXISTS,
    Reason.WRONG_PASSWORD: StatusCode.UNAUTHENTICATED,
    Reason.TOO_MANY_ATTEMPTS: StatusCode.RESOURCE_EXHAUSTED,
    Reason.BANNED: StatusCode.PERMISSION_DENIED,
    Reason.ACCOUNTS_ONLY: StatusCode.PERMISSION_DENIED,
    Reason.PLAYER_NOT_FOUND: StatusCode.NOT_FOUND,
    Reason.ROOM_NOT_FOUND: StatusCode.NOT_FOUND,
    Reason.ROOM_FULL: StatusCode.FAILED_PRECONDITION,
    Reason.ROOM_PLAYING: StatusCode.FAILED_PRECONDITION,
    Reason.NOT_IN_ROOM: StatusCode.FAILED_PRECONDITION,
    Reason.HOST_ONLY: StatusCode.PERMISSION_DENIED,
    Reason.TOO_FEW_PLAYERS: StatusCode.FAILED_PRECONDITION,
    Reason.ROOM_CHANGED: StatusCode.FAILED_PRECONDITION,
    Reason.SEAT_HELD: StatusCode.FAILED_PRECONDITION,
    Reason.PRIVATE_MATCH: StatusCode.PERMISSION_DENIED,
    Reason.HINTS_NOT_ALLOWED: StatusCode.PERMISSION_DENIED,
    Reason.HINT_NOT_READY: StatusCode.RESOURCE_EXHAUSTED,
    Reason.LIMIT_REACHED: StatusCode.RESOURCE_EXHAUSTED,
    Reason.NOT_OFFERED: StatusCode.FAILED_PRECONDITION,
    Reason.WRONG_RECOVERY_CODE: StatusCode.UNAUTHENTICATED,
    Reason.BAD_LINK: StatusCode.INVALID_ARGUMENT,
    Reason.OFFER_MISSED: StatusCode.ABORTED,
    Reason.REMOVED_FROM_ROOM: StatusCode.PERMISSION_DENIED,
    Reason.INVITATION_ENDED: StatusCode.FAILED_PRECONDITION,
    Reason.TOURNAMENT_NOT_FOUND: StatusCode.NOT_FOUND,
    Reason.TOURNAMENT_CLOSED: StatusCode.FAILED_PRECONDITION,
    Reason.ORGANISER_ONLY: StatusCode.PERMISSION_DENIED,
    Reason.PEOPLE_ONLY: StatusCode.PERMISSION_DENIED,
    Reason.BOTS_ONLY: StatusCode.PERMISSION_DENIED,
    Reason.ALREADY_RATED: StatusCode.FAILED_PRECONDITION,
}

log = structlog.get_logger()


def encode_error(error: Exception) -> errors_pb2.Refusal:
    refusal = _to_request_error(error)
    return errors_pb2.Refusal(
        code=CODES[refusal.reason].value[0],
        message=str(refusal),
        reason=refusal.reason.name,
        metadata=_build_metadata(refusal),
    )


def _build_metadata(refusal: RequestError) -> dict[str, str]:
    return build_template_metadata(refusal.message) | refusal.metadata


def _to_request_error(error: Exception) -> RequestError:
    match error:
        case RequestError():
            return error
        case Unreadable():
            return RequestError(Reason.UNREADABLE_MOVE, error.wording)
        case IllegalMove():
            return RequestError(Reason.ILLEGAL_MOVE, error.wording)
        case BadRules():
            return RequestError(Reason.BAD_REQUEST, error.wording)
        case ShuttingDownError():
            return RequestError(
                Reason.TRY_AGAIN,
                MessageTemplate("server_stopping", "this server is stopping: try again"),
            )
        case RedisFullError():
            return RequestError(
                Reason.TRY_AGAIN,
                MessageTemplate("redis_full", "the server's store is full: try again"),
            )
        case RedisUnavailableError():
            return RequestError(
                Reason.TRY_AGAIN,
                MessageTemplate(
                    "redis_unavailable", "the server cannot reach its store: try again"
                ),
            )
        case DatabaseUnavailableError():
            return RequestError(
                Reason.TRY_AGAIN,
                MessageTemplate(
                    "database_unavailable", "the server cannot reach its database: try again"
                ),
            )
        case CorruptDataError() | UnsupportedFormatError():
            return RequestError(
                Reason.TRY_AGAIN,
                MessageTemplate("match_unreadable", "this server cannot read the match: try again"),
            )
    # An unforeseen error's own text could name a hidden card, so the caller does not get it.
    log.error("call failed", exc_info=error)
    return RequestError(
        Reason.SERVER_FAULT, MessageTemplate("server_fault", "the server failed on this call")
    )
