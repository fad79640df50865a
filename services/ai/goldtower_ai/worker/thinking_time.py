"""The `hard` bot's CPU budget, which shrinks when the workers have a backlog."""

from typing import Final

TOLERATED_WAIT_SECONDS: Final = 1.0
MAX_CLOCK_FRACTION: Final = 0.1  # Leaves margin for CPU contention and network latency.
MIN_THINKING_SECONDS: Final = 0.01


def compute_thinking_time(default_seconds: float, wait_seconds: float, time_left: float) -> float:
    """Return a search's CPU seconds, which fall with the square of the task's queue wait."""
    backlog_limit = default_seconds / max(1.0, wait_seconds / TOLERATED_WAIT_SECONDS) ** 2
    return min(
        default_seconds,
        max(MIN_THINKING_SECONDS, min(backlog_limit, MAX_CLOCK_FRACTION * time_left)),
    )
