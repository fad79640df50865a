"""The errors of the HTTP transports themselves, which gRPC's library would report for gRPC."""

from typing import Final

from grpc import StatusCode

from goldtower.v1.errors_pb2 import Refusal
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import quote_text
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_sdk.errors import build_template_metadata

REQUEST_TIMEOUT_SECONDS: Final = 10


def build_refusal(code: StatusCode, message: MessageTemplate) -> Refusal:
    """Return an error that has a status code and no `ErrorReason`."""
    return Refusal(code=code.value[0], message=message, metadata=build_template_metadata(message))


def build_unknown_method_refusal(path: str) -> Refusal:
    message = MessageTemplate(
        "method_unknown", "this server has no method {value}", value=quote_text(path)
    )
    return build_refusal(StatusCode.UNIMPLEMENTED, message)


def build_request_timeout_error() -> RequestError:
    message = MessageTemplate(
        "request_timeout",
        "the request must arrive within {seconds} seconds of the call's start",
        seconds=REQUEST_TIMEOUT_SECONDS,
    )
    return RequestError(Reason.BAD_REQUEST, message)
