"""The game service's metrics. No label is ever a player or a match."""

from typing import Final

from prometheus_client import Counter, Gauge, Histogram

from goldtower_backend.metrics import FAST_BUCKETS

CALLS: Final = Counter("goldtower_calls_total", "Finished calls.", ["method", "code"])
CALL_SECONDS: Final = Histogram(
    "goldtower_call_duration_seconds",
    "How long unary calls took.",
    ["method"],
    buckets=FAST_BUCKETS,
)
STREAMS: Final = Gauge("goldtower_open_streams", "Streams open on this replica.", ["method"])
SOCKETS: Final = Gauge("goldtower_open_sockets", "WebSockets and Connect streams on this replica.")
HTTP_REJECTIONS: Final = Counter(
    "goldtower_http_rejections_total", "HTTP connections refused or closed, by cause.", ["cause"]
)
# A series that first appears at 1 hides its first event from `rate`.
for _cause in ("origin", "full", "message_rate", "bad_frame", "slow_reader"):
    HTTP_REJECTIONS.labels(_cause)
STEPS: Final = Counter("goldtower_steps_total", "Steps stored, by their cause.", ["cause"])
BOT_FALLBACKS: Final = Counter(
    "goldtower_bot_fallbacks_total", "Safe moves played because no worker answered in time."
)
BOT_SEND_FAILURES: Final = Counter(
    "goldtower_bot_send_failures_total", "Bot turns, hints and reviews that could not be queued."
)
MATCHES_ENDED: Final = Counter("goldtower_matches_ended_total", "Matches ended.", ["ending"])
ARCHIVED: Final = Counter("goldtower_matches_archived_total", "Finished matches stored in SQL.")
TOURNAMENT_FAILURES: Final = Counter(
    "goldtower_tournament_failures_total", "Looks at a tournament that met a fault of ours."
)
REDIS_UP: Final = Gauge("goldtower_redis_up", "1 while this replica reaches Redis.")
REDIS_UNSAFE_SETTING: Final = Gauge(
    "goldtower_redis_unsafe_setting",
    "1 while a Redis node has a value of this setting that can lose acknowledged writes.",
    ["setting", "accepted"],
)
STORE_FAULT: Final = Gauge("goldtower_store_fault", "1 while a store has this fault.", ["fault"])

# Of the whole installation: see matches/gauges.py.
LIVE_MATCHES: Final = Gauge("goldtower_live_matches", "Live matches under way, on all replicas.")
DAY_MATCHES: Final = Gauge("goldtower_day_matches", "Matches over days under way, on all replicas.")
TOURNAMENTS: Final = Gauge(
    "goldtower_tournaments", "Tournaments not yet archived, on all replicas."
)
ARCHIVE_BACKLOG: Final = Gauge(
    "goldtower_archive_backlog_matches", "Finished matches not yet in SQL, on all replicas."
)
ARCHIVE_DELAY: Final = Gauge(
    "goldtower_archive_backlog_age_seconds", "How long the oldest of them has waited."
)
BOT_QUEUE: Final = Gauge("goldtower_bot_queue_tasks", "Bot turns waiting for a worker.", ["lane"])
BOT_QUEUE_AGE: Final = Gauge(
    "goldtower_bot_queue_age_seconds", "How long the oldest of them has waited.", ["lane"]
)
HINT_QUEUE: Final = Gauge("goldtower_hint_queue_tasks", "Hints waiting for a worker.")
HINT_QUEUE_AGE: Final = Gauge(
    "goldtower_hint_queue_age_seconds", "How long the oldest of them has waited."
)
REVIEW_QUEUE: Final = Gauge("goldtower_review_queue_tasks", "Reviews waiting for a worker.")
REVIEW_QUEUE_AGE: Final = Gauge(
    "goldtower_review_queue_age_seconds", "How long the oldest of them has waited."
)
OUTBOX: Final = Gauge(
    "goldtower_outbox_deliveries", "Deliveries that are due and not done.", ["channel"]
)
OUTBOX_AGE: Final = Gauge(
    "goldtower_outbox_age_seconds", "How long the oldest of them has been due.", ["channel"]
)
