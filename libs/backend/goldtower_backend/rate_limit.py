"""An in-process rate limiter."""

import time
from typing import Final

from cachebox import TTLCache

BURST_SECONDS: Final = 10  # The burst size, in seconds of the allowed rate.
MAX_TRACKED_KEYS: Final = 100_000


class RateLimiter:
    """Allows each key `per_second` calls a second, by the generic cell rate algorithm."""

    def __init__(self, per_second: int) -> None:
        self.per_second = per_second
        # Each key's theoretical arrival time.
        self._arrival_times: TTLCache[str, float] = TTLCache(MAX_TRACKED_KEYS, BURST_SECONDS)

    def allow(self, key: str) -> bool:
        """Counts a call, unless it is over the limit."""
        now = time.monotonic()
        arrival_time = max(now, self._arrival_times.get(key, now)) + 1 / self.per_second
        if arrival_time > now + BURST_SECONDS:
            return False
        self._arrival_times[key] = arrival_time
        return True

    def refund(self, key: str) -> None:
        if arrival_time := self._arrival_times.get(key):
            self._arrival_times[key] = arrival_time - 1 / self.per_second
