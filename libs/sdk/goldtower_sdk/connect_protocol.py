"""The client's side of the Connect protocol: https://connectrpc.com/docs/protocol."""

import json
import struct
from base64 import b64decode
from collections.abc import AsyncGenerator, Mapping
from typing import Any, Final

import aiohttp
from google.protobuf.descriptor import MethodDescriptor
from google.rpc.error_details_pb2 import ErrorInfo
from grpc import StatusCode

from goldtower_sdk.errors import ServiceError

_ENVELOPE_HEADER: Final = struct.Struct(">BI")  # Flags, and the message's length.
_END_OF_STREAM: Final = 2


def wrap_envelope(message: bytes) -> bytes:
    return _ENVELOPE_HEADER.pack(0, len(message)) + message


async def post_connect_request(
    session: aiohttp.ClientSession,
    url: str,
    method: MethodDescriptor,
    codec: str,
    metadata: Mapping[str, str],
    body: bytes,
) -> AsyncGenerator[bytes]:
    """Yield the bytes of each response, and raise `ServiceError` for the call's error.

    A response that is not Connect's, such as a proxy's error page, raises `aiohttp.ClientError`.
    """
    if method.server_streaming:
        body, codec = wrap_envelope(body), f"connect+{codec}"
    headers = {"content-type": f"application/{codec}", **metadata}
    async with session.post(url, data=body, headers=headers, allow_redirects=False) as response:
        if response.status != 200:
            raise _read_error(await response.json())
        if response.content_type != headers["content-type"]:
            raise aiohttp.ClientPayloadError(f"unexpected Content-Type {response.content_type}")
        if not method.server_streaming:
            yield await response.read()
            return
        while True:
            header = await response.content.readexactly(_ENVELOPE_HEADER.size)
            flags, length = _ENVELOPE_HEADER.unpack(header)
            data = await response.content.readexactly(length)
            if flags & _END_OF_STREAM:
                break
            yield data
        if error := json.loads(data).get("error"):
            raise _read_error(error)


def _read_error(error: Any) -> Exception:
    match error:
        case {"code": str(code), "message": str(message), "details": [{"value": str(value)}]}:
            info = ErrorInfo.FromString(b64decode(value + "=" * (-len(value) % 4)))
            status = StatusCode.__members__.get(code.upper(), StatusCode.UNKNOWN)
            return ServiceError(status, message, info.reason, dict(info.metadata))
    return aiohttp.ClientPayloadError("the response is not a goldtower error")
