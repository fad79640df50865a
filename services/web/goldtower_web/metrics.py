"""The gateway's Prometheus metrics."""

from typing import Final

from prometheus_client import Counter, Gauge

TABS: Final = Gauge("goldtower_web_tabs", "Open sockets: one for each tab that is in use.")
CALLS: Final = Counter(
    "goldtower_web_calls_total",
    "Calls from pages, by outcome: ok, refused, unreachable or fault.",
    ["outcome"],
)
REJECTED: Final = Counter(
    "goldtower_web_turned_away_total",
    "Sockets that were refused or closed, by cause: origin, full, flood or garbage.",
    ["cause"],
)

# A series that first appears at 1 hides its first event from `rate`.
for _outcome in ("ok", "refused", "unreachable", "fault"):
    CALLS.labels(_outcome)
for _cause in ("origin", "full", "flood", "garbage"):
    REJECTED.labels(_cause)
