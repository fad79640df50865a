"""Encodes errors as the Connect protocol does: https://connectrpc.com/docs/protocol."""

from base64 import b64encode
from typing import Any, Final

import orjson
from aiohttp import web
from grpc import StatusCode

from goldtower.v1.errors_pb2 import Refusal
from goldtower_sdk.errors import STATUS_CODES, build_error_info

_HTTP_STATUSES: Final = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.PERMISSION_DENIED: 403,
    StatusCode.NOT_FOUND: 404,
    StatusCode.ALREADY_EXISTS: 409,
    StatusCode.ABORTED: 409,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.UNIMPLEMENTED: 501,
    StatusCode.UNAVAILABLE: 503,
    StatusCode.DEADLINE_EXCEEDED: 504,
}


def build_error_object(refusal: Refusal) -> dict[str, Any]:
    info = build_error_info(refusal)
    detail = {
        "type": info.DESCRIPTOR.full_name,
        "value": b64encode(info.SerializeToString()).decode().rstrip("="),
        "debug": {"reason": info.reason, "domain": info.domain, "metadata": dict(info.metadata)},
    }
    code = STATUS_CODES[refusal.code].name.lower()
    return {"code": code, "message": refusal.message, "details": [detail]}


def build_error_response(refusal: Refusal, status: int | None = None) -> web.Response:
    """Return a unary call's error. `status` replaces the HTTP status of its code."""
    response = web.Response(
        status=status or _HTTP_STATUSES.get(STATUS_CODES[refusal.code], 500),
        body=orjson.dumps(build_error_object(refusal)),
        content_type="application/json",
    )
    if seconds := refusal.metadata.get("retry_after_seconds"):
        response.headers["Retry-After"] = seconds
    return response
