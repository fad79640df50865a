"""`ServiceError`, and the encoding of errors in gRPC statuses."""

import re
from typing import Final

import grpc
from google.protobuf.any_pb2 import Any
from google.rpc import error_details_pb2, status_pb2

from goldtower.v1.errors_pb2 import Refusal
from goldtower_engine.messages import MessageTemplate

DOMAIN: Final = "goldtower"
_STATUS_KEY: Final = "grpc-status-details-bin"
STATUS_CODES: Final = {code.value[0]: code for code in grpc.StatusCode}


class ServiceError(Exception):
    """A call was rejected, or the service could not be reached.

    `reason` names an ErrorReason, such as "NOT_YOUR_TURN". It is empty for a connection error.
    """

    def __init__(
        self,
        code: grpc.StatusCode,
        message: str,
        reason: str = "",
        metadata: dict[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.reason = reason
        self.metadata = metadata or {}

    @property
    def wording(self) -> str:
        """The message, with its id, template and parameters if the server sent them."""
        return _read_message_template(self.metadata, "", str(self))


def build_template_metadata(message: str, prefix: str = "") -> dict[str, str]:
    """Return `message`'s id, template and parameters as metadata, including nested messages."""
    if not isinstance(message, MessageTemplate):
        return {}
    metadata = {f"{prefix}message_id": message.id}
    if message.parameters:
        metadata[f"{prefix}template"] = message.template
    for name, parameter in message.parameters.items():
        metadata[prefix + name] = str(parameter)
        if isinstance(parameter, MessageTemplate):
            metadata |= build_template_metadata(parameter, f"{prefix}{name}_")
    return metadata


def _read_message_template(metadata: dict[str, str], prefix: str, text: str) -> MessageTemplate:
    template = metadata.get(f"{prefix}template", "")
    parameters = {
        name: _read_message_template(metadata, f"{prefix}{name}_", metadata.get(prefix + name, ""))
        for name in re.findall(r"{(\w+)}", template)
    }
    return MessageTemplate(metadata.get(f"{prefix}message_id", ""), template or text, **parameters)


def build_error_info(refusal: Refusal) -> error_details_pb2.ErrorInfo:
    return error_details_pb2.ErrorInfo(
        reason=refusal.reason, domain=DOMAIN, metadata=refusal.metadata
    )


def build_rpc_status(refusal: Refusal) -> status_pb2.Status:
    info = Any()
    info.Pack(build_error_info(refusal))
    return status_pb2.Status(code=refusal.code, message=refusal.message, details=[info])


def build_rpc_error(refusal: Refusal) -> grpc.aio.AioRpcError:
    """Return the error that a gRPC client would raise for `refusal`."""
    trailers = grpc.aio.Metadata((_STATUS_KEY, build_rpc_status(refusal).SerializeToString()))
    code = STATUS_CODES.get(refusal.code, grpc.StatusCode.UNKNOWN)
    return grpc.aio.AioRpcError(code, grpc.aio.Metadata(), trailers, refusal.message, None)


def read_error(error: grpc.aio.AioRpcError) -> ServiceError:
    info = error_details_pb2.ErrorInfo()
    status = (error.trailing_metadata() or grpc.aio.Metadata()).get(_STATUS_KEY)
    if isinstance(status, bytes):
        for detail in status_pb2.Status.FromString(status).details:
            detail.Unpack(info)
    return ServiceError(error.code(), error.details() or "", info.reason, dict(info.metadata))


def read_refusal(refusal: Refusal) -> ServiceError:
    code = STATUS_CODES.get(refusal.code, grpc.StatusCode.UNKNOWN)
    return ServiceError(code, refusal.message, refusal.reason, dict(refusal.metadata))
