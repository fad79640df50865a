"""Turning a failed call into the error that the page receives."""

from typing import Any

import structlog
from pydantic import ValidationError

from goldtower_engine import GameError
from goldtower_i18n import LANGUAGES, translate_error
from goldtower_sdk import ServiceError
from goldtower_sdk.link import TRANSIENT_CODES

log = structlog.get_logger()


def failure_reply(error: Exception) -> tuple[str, dict[str, Any]]:
    """Returns an error's outcome for the metrics, and the reply with its translations."""
    details: dict[str, str] = {}
    if isinstance(error, ServiceError) and error.code in TRANSIENT_CODES:
        outcome, reason, message = "unreachable", "UNREACHABLE", ""  # The page asks again.
    elif isinstance(error, ServiceError):
        outcome, reason, message, details = "refused", error.reason, error.wording, error.metadata
    elif isinstance(error, GameError):
        outcome, reason, message = "refused", "BAD_REQUEST", error.wording
    elif isinstance(error, ValidationError):  # Its own text would quote a password.
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        outcome, reason, message = "refused", "BAD_REQUEST", "; ".join(faults)
    elif isinstance(error, ValueError | TypeError | OverflowError):
        outcome, reason, message = "refused", "BAD_REQUEST", str(error)
    else:
        log.error("call failed", exc_info=error)
        outcome, reason, message = "fault", "SERVER_FAULT", ""
    translations = {language: translate_error(language, message) for language in LANGUAGES[1:]}
    fields = {
        "reason": reason,
        "message": message,
        "translations": translations,
        "details": details,
    }
    return outcome, {"error": fields}
