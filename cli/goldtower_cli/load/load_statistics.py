"""The counts and latencies of a load test, in bounded memory."""

import math
import time
from collections import Counter


class LoadStatistics:
    def __init__(self) -> None:
        self.match_count = 0
        self.move_count = 0
        self.progress = 0.0  # In matches, including fractions of unfinished matches.
        self.errors: Counter[str] = Counter()
        self._latency_counts: Counter[float] = Counter()  # By ms, to 3 significant digits.
        self._first_sent_at = self._last_seen_at = 0.0

    def record_move(self, latency_seconds: float) -> None:
        self._last_seen_at = time.monotonic()
        if not self.move_count:
            self._first_sent_at = self._last_seen_at - latency_seconds
        self.move_count += 1
        self._latency_counts[float(f"{latency_seconds * 1000:.3g}")] += 1

    @property
    def moves_per_second(self) -> float:
        return self.move_count and self.move_count / (self._last_seen_at - self._first_sent_at)

    def compute_percentile_ms(self, percent: int) -> float | None:
        """Return the `percent`th percentile of move latency, or None before the first move."""
        remaining = math.ceil(self.move_count * percent / 100)
        for latency in sorted(self._latency_counts):
            remaining -= self._latency_counts[latency]
            if remaining <= 0:
                return latency
        return None
