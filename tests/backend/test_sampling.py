import random

import pytest
from opentelemetry import propagate
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.sampling import (
    DEFAULT_OFF,
    DEFAULT_ON,
    ParentBasedTraceIdRatio,
    TraceIdRatioBased,
)

from goldtower_backend.tracing.sampling import bound_remote_sampling

CALL_COUNT = 2000


def count_sampled_calls(configured, sampled_flags):
    """Each call has trace id 1, which every ratio sampler accepts, and one child span."""
    sampler = bound_remote_sampling(configured, random.Random(1))
    tracer = TracerProvider(sampler, shutdown_on_exit=False).get_tracer("test")
    sampled_count = 0
    for is_sampled in sampled_flags:
        parent = propagate.extract({"traceparent": f"00-{1:032}-{1:016}-{is_sampled:02}"})
        with tracer.start_as_current_span("call", parent) as span:
            assert tracer.start_span("child").is_recording() == span.is_recording()
            sampled_count += span.is_recording()
    return sampled_count


@pytest.mark.parametrize(
    ("configured", "min_count", "max_count"),
    [
        (DEFAULT_ON, CALL_COUNT, CALL_COUNT),
        (DEFAULT_OFF, 0, 0),
        (ParentBasedTraceIdRatio(0.05), 150, 250),
        (TraceIdRatioBased(0.05), 150, 250),
    ],
)
def test_callers_cannot_force_more_than_twice_the_sampling_rate(configured, min_count, max_count):
    assert min_count <= count_sampled_calls(configured, [True] * CALL_COUNT) <= max_count


def test_upstream_service_that_samples_at_the_configured_rate_is_followed():
    rng = random.Random(2)
    flags = [rng.random() < 0.05 for _ in range(CALL_COUNT)]
    sampled_count = count_sampled_calls(ParentBasedTraceIdRatio(0.05), flags)
    assert 0.9 * sum(flags) <= sampled_count <= sum(flags)  # The bucket starts empty.
