"""Configures OpenTelemetry's SDK and instrumentation for one process."""

import os
import random
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from importlib.metadata import version
from typing import Any, Final

import grpc
from opentelemetry import propagate, trace
from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as by_grpc
from opentelemetry.exporter.otlp.proto.http import trace_exporter as by_http
from opentelemetry.instrumentation.celery import CeleryInstrumentor
from opentelemetry.instrumentation.grpc import aio_client_interceptors
from opentelemetry.instrumentation.redis import RedisInstrumentor
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter, SpanExportResult
from opentelemetry.trace import SpanKind, Status, StatusCode

from goldtower_backend.tracing.sampling import bound_remote_sampling

# An allow-list: an error's text can name a card, and a task's arguments a credential.
EXPORTED_ATTRIBUTES: Final = {
    *("rpc.system", "rpc.service", "rpc.method", "rpc.grpc.status_code"),
    *("db.system", "db.operation"),
    *("messaging.destination", "celery.action", "celery.task_name", "celery.state"),
}
_SERVER_ERROR_CODES: Final = (
    grpc.StatusCode.INTERNAL.value[0],
    grpc.StatusCode.UNAVAILABLE.value[0],
)


class Tracer:
    def __init__(self, service: str) -> None:
        name = os.environ.get("OTEL_SERVICE_NAME") or f"goldtower-{service}"
        provider = TracerProvider(
            resource=Resource.create(
                {"service.name": name, "service.version": version("goldtower")}
            )
        )
        provider.sampler = bound_remote_sampling(provider.sampler, random.Random())
        provider.add_span_processor(_RequestSpanProcessor(_RedactingExporter(_create_exporter())))
        trace.set_tracer_provider(provider)
        self._tracer = provider.get_tracer("goldtower")
        RedisInstrumentor().instrument()
        CeleryInstrumentor().instrument()  # type: ignore[no-untyped-call]
        # Its instrumentor would also wrap streams, which last for hours and are read by `read`.
        every: list[Any] = aio_client_interceptors()  # type: ignore[no-untyped-call]
        unary = [each for each in every if isinstance(each, grpc.aio.UnaryUnaryClientInterceptor)]
        grpc.aio.insecure_channel = partial(grpc.aio.insecure_channel, interceptors=unary)
        grpc.aio.secure_channel = partial(grpc.aio.secure_channel, interceptors=unary)

    def start_server_span(
        self, name: str, headers: Mapping[str, Any]
    ) -> AbstractContextManager[object]:
        parent = propagate.extract(headers)
        return self._tracer.start_as_current_span(name, parent, SpanKind.SERVER)

    def start_client_span(self, system: str, operation: str) -> AbstractContextManager[object]:
        attributes = {"db.system": system, "db.operation": operation}
        return self._tracer.start_as_current_span(
            f"{system} {operation}", None, SpanKind.CLIENT, attributes
        )

    def record_rpc(self, service: str, method: str, code: int) -> None:
        span = trace.get_current_span()
        span.set_attributes(
            {
                "rpc.system": "grpc",
                "rpc.service": service,
                "rpc.method": method,
                "rpc.grpc.status_code": code,
            }
        )
        if code in _SERVER_ERROR_CODES:
            span.set_status(StatusCode.ERROR)

    def get_trace_id(self) -> str:
        context = trace.get_current_span().get_span_context()
        return trace.format_trace_id(context.trace_id) if context.is_valid else ""


class _RequestSpanProcessor(BatchSpanProcessor):
    """Drops root spans for store calls, which background loops make many times a second."""

    def on_end(self, span: ReadableSpan) -> None:
        if span.parent or "db.system" not in (span.attributes or {}):
            super().on_end(span)


class _RedactingExporter(SpanExporter):
    """Exports only a span's ids, name, times, status code and `EXPORTED_ATTRIBUTES`."""

    def __init__(self, exporter: SpanExporter) -> None:
        self._exporter = exporter

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        return self._exporter.export([*map(_redact_span, spans)])

    def shutdown(self) -> None:
        self._exporter.shutdown()


def _redact_span(span: ReadableSpan) -> ReadableSpan:
    return ReadableSpan(
        span.name,
        span.context,
        span.parent,
        span.resource,
        {
            name: value
            for name, value in (span.attributes or {}).items()
            if name in EXPORTED_ATTRIBUTES
        },
        kind=span.kind,
        status=Status(span.status.status_code),
        start_time=span.start_time,
        end_time=span.end_time,
        instrumentation_scope=span.instrumentation_scope,
    )


def _create_exporter() -> SpanExporter:
    names = ("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_PROTOCOL")
    protocol = next(filter(None, map(os.environ.get, names)), "http/protobuf")
    return by_grpc.OTLPSpanExporter() if protocol == "grpc" else by_http.OTLPSpanExporter()
