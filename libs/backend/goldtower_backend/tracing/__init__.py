"""OpenTelemetry tracing. It is off, and not loaded, unless `OTEL_*` variables ask for it."""

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from typing import TYPE_CHECKING, Any, Final

from goldtower_backend.errors import StartupError

if TYPE_CHECKING:
    from goldtower_backend.tracing.tracer import Tracer

_NO_SPAN: Final = nullcontext()
_tracer: Tracer | None = None


def is_configured() -> bool:
    exporter = os.environ.get("OTEL_TRACES_EXPORTER", "").lower()
    endpoints = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
    is_disabled = exporter == "none" or os.environ.get("OTEL_SDK_DISABLED", "").lower() == "true"
    return not is_disabled and bool(exporter or any(map(os.environ.get, endpoints)))


def check_tracing() -> None:
    """Raise `StartupError` if tracing is configured but is invalid or not installed."""
    if not is_configured():
        return
    if os.environ.get("OTEL_TRACES_EXPORTER", "").lower() not in ("", "otlp"):
        raise StartupError("OTEL_TRACES_EXPORTER: expected otlp or none")
    try:
        import_module("goldtower_backend.tracing.tracer")
    except ImportError:
        raise StartupError(
            "OTEL_* variables ask for tracing, which is not installed: run `make install`, or "
            "install the extra `tracing`; or set OTEL_SDK_DISABLED=true"
        ) from None


def set_up_tracing(service: str) -> None:
    """Call once in each process, after any fork and before any channel is opened."""
    global _tracer
    check_tracing()
    if is_configured():
        from goldtower_backend.tracing.tracer import Tracer

        _tracer = Tracer(service)


def is_tracing() -> bool:
    return _tracer is not None


def start_server_span(name: str, headers: Mapping[str, Any]) -> AbstractContextManager[object]:
    """Start a span for an uninstrumented request, as a child of any `traceparent` in `headers`."""
    return _tracer.start_server_span(name, headers) if _tracer else _NO_SPAN


def start_client_span(system: str, operation: object) -> AbstractContextManager[object]:
    """Start a span for an uninstrumented call to a store."""
    return _tracer.start_client_span(system, str(operation)) if _tracer else _NO_SPAN


def record_rpc(service: str, method: str, code: int) -> None:
    """Describe a finished call in the current span. `code` is its gRPC status code's number."""
    if _tracer:
        _tracer.record_rpc(service, method, code)


def get_trace_id() -> str:
    """Return the current span's trace id, or an empty string."""
    return _tracer.get_trace_id() if _tracer else ""
