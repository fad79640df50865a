"""Serving `/metrics`, and the metrics that every service has."""

import time
from collections.abc import Iterator
from importlib.metadata import version
from typing import Final

import structlog
from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Histogram,
    disable_created_metrics,
    start_http_server,
)
from prometheus_client.core import InfoMetricFamily
from prometheus_client.registry import Collector

from goldtower_backend.errors import StartupError

FAST_BUCKETS: Final = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
STALL_SECONDS: Final = 0.5  # A store that takes longer to answer is logged.

REDIS_ERRORS: Final = Counter(
    "goldtower_redis_errors_total", "Calls that failed because Redis was down, full or stalled."
)
REDIS_SECONDS: Final = Histogram(
    "goldtower_redis_duration_seconds",
    "How long a batch of commands waited for Redis.",
    buckets=FAST_BUCKETS,
)
LOOP_FAILURES: Final = Counter(
    "goldtower_loop_failures_total", "Passes of a background loop that raised.", ["loop"]
)
LOOP_LAG: Final = Histogram(
    "goldtower_event_loop_lag_seconds",
    "How late a timer fired: the wait that a busy process adds to everything.",
    ["process"],
    buckets=FAST_BUCKETS,
)

log = structlog.get_logger()


class _ProcessInfo(Collector):
    """An info metric for counting each service's replicas, independent of the `job` label."""

    def __init__(self, service: str) -> None:
        self._labels = {"process": service, "version": version("goldtower")}

    def collect(self) -> Iterator[InfoMetricFamily]:
        yield InfoMetricFamily("goldtower_process", "One for each running service.", self._labels)


def observe_store_latency(store: str, histogram: Histogram, started: float) -> None:
    """Record a store's latency since the monotonic time `started`, even if the call failed."""
    histogram.observe(seconds := time.monotonic() - started)
    if seconds > STALL_SECONDS:
        log.warning(f"{store} was slow", seconds=round(seconds, 2))


def serve_metrics(
    service: str, host: str, port: int, registry: CollectorRegistry = REGISTRY
) -> None:
    disable_created_metrics()  # type: ignore[no-untyped-call]
    registry.register(_ProcessInfo(service))
    try:
        start_http_server(port, addr=host, registry=registry)
    except OSError as error:
        raise StartupError(
            f"cannot serve metrics on {host}:{port}: {error.strerror}. "
            "Choose another port with GOLDTOWER_METRICS_PORT."
        ) from None
