"""Parses and validates the request fields that several handlers share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import structlog
from google.protobuf.message import DecodeError, Message

from goldtower.v1 import matches_pb2
from goldtower_backend.lineup import generate_id
from goldtower_engine import Unreadable
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import extract_link_id, normalize_keyword, quote_text
from goldtower_game.accounts.codes import normalize_code
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.contract.paging import DEFAULT_PAGE_SIZE, Page
from goldtower_sdk.pieces import read_move

MAX_ID_LENGTH: Final = 64
MAX_LINK_LENGTH: Final = 2048
MAX_CARD_COUNT: Final = 64  # Far more than any meld, and few enough to be cheap to read.


def decode_request[M: Message](message_type: type[M], request: bytes | None) -> M:
    """Decode a request, which is None if the caller sent no message."""
    try:
        return message_type.FromString(request or b"")
    except DecodeError:
        raise RequestError(
            Reason.BAD_REQUEST,
            MessageTemplate(
                "request_malformed",
                "the request is not a valid {kind} message",
                kind=message_type.DESCRIPTOR.name,
            ),
        ) from None


def validate_id(field: str, value: str) -> str:
    if not 0 < len(value) <= MAX_ID_LENGTH or not value.isprintable():
        message = MessageTemplate(
            "id_invalid",
            "{field} must have 1 to {maximum} printable characters, got {value}",
            value=quote_text(value),
            field=field,
            maximum=MAX_ID_LENGTH,
        )
        raise RequestError(Reason.BAD_REQUEST, message)
    return value


def parse_match_id(value: str) -> str:
    """Validate a match id, and bind it to this call's log context."""
    structlog.contextvars.bind_contextvars(match_id=validate_id("match_id", value))
    return value


def parse_request_id(value: str) -> str:
    return validate_id("request_id", value or generate_id())


def parse_room_code(raw_value: str) -> str:
    """Return the canonical room code from a typed code or a link."""
    return validate_id("a room's code", normalize_code(_extract_id("a room's code", raw_value)))


def parse_tournament_id(raw_value: str) -> str:
    """Return the canonical tournament id from a typed id or a link."""
    return normalize_keyword(_extract_id("tournament_id", raw_value))


def _extract_id(field: str, raw_value: str) -> str:
    # Oversized input is refused before the cost of normalizing it.
    return validate_id(
        field, raw_value if len(raw_value) > MAX_LINK_LENGTH else extract_link_id(raw_value)
    )


def parse_play_request(request: matches_pb2.PlayRequest) -> tuple[str, str]:
    """Return the decision id and the move as text."""
    decision_id = validate_id("decision_id", request.decision_id)
    if not request.HasField("move"):
        return decision_id, request.text
    check_card_count("move.cards", len(request.move.cards))
    return decision_id, str(read_move(request.move))


def check_card_count(field: str, count: int) -> None:
    if count > MAX_CARD_COUNT:
        raise Unreadable(
            MessageTemplate(
                "too_many_cards",
                "{field} must have at most {maximum} cards, got {value}",
                field=field,
                maximum=MAX_CARD_COUNT,
                value=count,
            )
        )


def parse_page(page: matches_pb2.Page) -> Page:
    return Page(page.size or DEFAULT_PAGE_SIZE, page.cursor)


@contextmanager
def reject_unknown_enums() -> Iterator[None]:
    """Translate an unknown enum value in the block into BAD_REQUEST."""
    try:
        yield
    except Unreadable as error:
        raise RequestError(Reason.BAD_REQUEST, error.wording) from None
