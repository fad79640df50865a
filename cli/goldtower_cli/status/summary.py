"""Summarize availability, latency and faults as text, as the dashboard does."""

import math
from dataclasses import dataclass
from typing import Final

from goldtower_backend.metrics import STALL_SECONDS
from goldtower_backend.redis.durability import REQUIRED_SETTINGS
from goldtower_cli.status.snapshots import MetricsSnapshot

PROCESSES: Final = ("game", "matchmaker", "ai")
OPTIONAL_PROCESSES: Final = ("web", "notifier")
BOT_LANES: Final = ("quick", "hard")
CHANNELS: Final = ("push", "mail", "confirm", "reset", "undo")
STORE_FAULTS: Final = {
    "mismatch": "Redis or the database was lost or swapped: the game's log says what to do",
    "unfinished_restore": "a restore has not finished: run `goldtower restore` again",
    "redis_disk": "Redis cannot write to its disk, which may be full",
    "redis_memory": "Redis is at its maxmemory",
}
# The same thresholds as the alerting rules.
MAX_FAILURE_RATIO: Final = 0.05
MAX_BOT_WAIT_SECONDS: Final = 5
MAX_HINT_WAIT_SECONDS: Final = 8
MAX_ARCHIVE_WAIT_SECONDS: Final = 120
MAX_DELIVERY_WAIT_SECONDS: Final = 300


@dataclass(frozen=True)
class Summary:
    faults: list[str]
    lines: list[str]


def build_summary(
    snapshot: MetricsSnapshot, rates: MetricsSnapshot, disk_fault: str = ""
) -> Summary:
    faults = (
        _list_store_faults(snapshot, disk_fault)
        + _list_service_faults(snapshot, rates)
        + _list_notice_faults(snapshot)
    )
    accepted = _list_unsafe_settings(snapshot, accepted="true")
    playable = snapshot.sum_values("redis_up") > 0
    running = (
        f"{snapshot.sum_values('process_info', process=name):.0f} {name}"
        for name in PROCESSES + OPTIONAL_PROCESSES
    )
    moves, timeouts = (
        rates.sum_values("steps_total", cause=cause) for cause in ("move", "time_out")
    )
    lines = [
        f"Can people play?  {'No.' if not playable else 'Partly.' if faults else 'Yes.'}",
        f"  {snapshot.sum_deduplicated('live_matches'):.0f} live matches, "
        f"{snapshot.sum_deduplicated('day_matches'):.0f} over days, "
        f"{snapshot.sum_values('open_streams'):.0f} open streams, "
        f"{snapshot.sum_deduplicated('queue_tickets'):.0f} players queuing, "
        f"{snapshot.sum_values('web_tabs'):.0f} browser tabs",
        f"  {snapshot.sum_deduplicated('tournaments'):.0f} tournaments, "
        f"{snapshot.sum_deduplicated('outbox_deliveries'):.0f} notices to send, "
        f"{snapshot.sum_deduplicated('review_queue_tasks'):.0f} reviews waiting",
        f"  {moves:.1f} moves and {timeouts:.1f} time-outs a second",
        "Is it fast?",
        _format_latency(
            "a move, p99", rates.estimate_quantile(0.99, "call_duration_seconds", method="Play")
        ),
        _format_store_latency("Redis", snapshot, rates),
        _format_store_latency("SQL", snapshot, rates),
        _format_latency(
            "a bot's wait, p95", rates.estimate_quantile(0.95, "bot_queue_wait_seconds")
        ),
        _format_latency(
            "a bot's thinking, p95", rates.estimate_quantile(0.95, "bot_thinking_seconds")
        ),
        _format_hurried_searches(rates),
        _format_latency("a table, p95", rates.estimate_quantile(0.95, "queue_wait_seconds")),
        _format_latency(
            "event-loop lag, p99", rates.estimate_quantile(0.99, "event_loop_lag_seconds")
        ),
        f"Which part is at fault?  {'' if faults else 'None.'}".rstrip(),
        *(f"  ! {fault}" for fault in faults),
        *(f"  accepted: Redis's {name} setting can lose data" for name in accepted),
        f"  running: {', '.join(running)}",
    ]
    return Summary(faults, lines)


def _list_unsafe_settings(snapshot: MetricsSnapshot, accepted: str) -> list[str]:
    samples = snapshot.select_samples("redis_unsafe_setting", accepted=accepted)
    return sorted({sample.labels["setting"] for sample in samples if sample.value})


def _list_store_faults(snapshot: MetricsSnapshot, disk_fault: str) -> list[str]:
    faults = [disk_fault] if disk_fault else []
    faults += [
        text
        for name, text in STORE_FAULTS.items()
        if snapshot.get_max_value("store_fault", fault=name)
    ]
    if any(not sample.value for sample in snapshot.select_samples("redis_up")):
        # With `appendfsync always`, Redis exits before a replica could read the cause from it.
        faults.append(
            "Redis is unavailable"
            + ("" if faults else ": see its log, and whether its disk is full")
        )
    if snapshot.get_max_value("sql_disk_full"):
        faults.append("the database's disk is full")
    return faults + [
        f"Redis can lose data: set `{name} {REQUIRED_SETTINGS[name]}` on every node"
        for name in _list_unsafe_settings(snapshot, accepted="false")
        if name in REQUIRED_SETTINGS
    ]


def _list_service_faults(snapshot: MetricsSnapshot, rates: MetricsSnapshot) -> list[str]:
    failure_rate = sum(
        rates.sum_values("calls_total", code=code) for code in ("UNAVAILABLE", "INTERNAL")
    )
    bot_waits = {
        lane: snapshot.get_max_value("bot_queue_age_seconds", lane=lane) for lane in BOT_LANES
    }
    hint_wait = snapshot.get_max_value("hint_queue_age_seconds")
    checks = {
        **{f"{url} does not answer": True for url in snapshot.unreachable_urls},
        **{
            f"no {name} is running": not snapshot.sum_values("process_info", process=name)
            for name in PROCESSES
        },
        "web does not reach the game": rates.sum_values("web_calls_total", outcome="unreachable")
        > 0,
        "SQL is unavailable": rates.sum_values("sql_errors_total") > 0,
        **{
            f"{each.labels['file']} is damaged: stop, and restore a backup": each.value > 0
            for each in snapshot.select_samples("sql_damaged")
        },
        "a tournament cannot go on": rates.sum_values("tournament_failures_total") > 0,
        "calls are failing": failure_rate > MAX_FAILURE_RATIO * rates.sum_values("calls_total"),
        **{
            f"a {lane} bot's turn has waited {wait:.0f} s for a worker": wait > MAX_BOT_WAIT_SECONDS
            for lane, wait in bot_waits.items()
        },
        f"a hint has waited {hint_wait:.0f} s for a worker": hint_wait > MAX_HINT_WAIT_SECONDS,
        f"{snapshot.sum_deduplicated('archive_backlog_matches'):.0f} finished matches "
        "wait for SQL": (
            snapshot.sum_deduplicated("archive_backlog_age_seconds") > MAX_ARCHIVE_WAIT_SECONDS
        ),
    }
    return [fault for fault, is_active in checks.items() if is_active]


def _list_notice_faults(snapshot: MetricsSnapshot) -> list[str]:
    causes = []
    # A site that offers neither push nor mail has no deliveries, and needs no notifier.
    if snapshot.sum_deduplicated("outbox_deliveries") and not snapshot.sum_values(
        "process_info", process="notifier"
    ):
        causes.append("no notifier is running")
    for channel in CHANNELS:
        if (
            wait := snapshot.get_max_value("outbox_age_seconds", channel=channel)
        ) > MAX_DELIVERY_WAIT_SECONDS:
            causes.append(f"a {channel} delivery has waited {wait:.0f} s")
        is_pending = snapshot.get_max_value("outbox_deliveries", channel=channel)
        if is_pending and snapshot.get_max_value("delivery_failing", channel=channel):
            causes.append(f"{channel} deliveries are failing")
    return [f"notices are not going out: {cause}" for cause in causes]


def _format_hurried_searches(rates: MetricsSnapshot) -> str:
    searches = rates.sum_values("bot_searches_total")
    ratio = rates.sum_values("bot_hurried_searches_total") / searches if searches else 0
    return f"  {'hard bots, hurried':23} {f'{ratio:.0%} of searches' if ratio else 'none just now'}"


def _format_store_latency(store: str, snapshot: MetricsSnapshot, rates: MetricsSnapshot) -> str:
    metric = f"{store.lower()}_duration_seconds"
    stalls = snapshot.sum_values(f"{metric}_count") - snapshot.sum_values(
        f"{metric}_bucket", le=str(STALL_SECONDS)
    )
    stall_text = f"; {stalls:.0f} waits of over {STALL_SECONDS} s since the services started"
    return _format_latency(
        f"{store}, p99", rates.estimate_quantile(0.99, metric)
    ) + stall_text * bool(stalls)


def _format_latency(label: str, bound: float | None) -> str:
    if bound is None:
        return f"  {label:23} none just now"
    latency_text = "off the scale" if math.isinf(bound) else f"within {bound * 1000:g} ms"
    return f"  {label:23} {latency_text}"
