"""Build dashboard.json. With --check, fail if the committed file is stale.

A metric that every replica reports identically is aggregated with `max`; all others with `sum`.
"""

import sys
from pathlib import Path

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, timeseries
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models.common import BigValueColorMode, StackingMode
from grafana_foundation_sdk.models.dashboard import (
    DashboardCursorSync,
    DataSourceRef,
    Threshold,
    ThresholdsMode,
)

DASHBOARD_FILE = Path(__file__).with_name("dashboard.json")
DATA_SOURCE = DataSourceRef(type_val="prometheus", uid="${datasource}")
SERVER_ERROR_FILTER = 'code=~"UNAVAILABLE|INTERNAL"'
GOOD, BAD, PLAIN = "green", "red", "text"


def build_rate_query(metric: str, by: str = "") -> str:
    return f"sum{by and f' by ({by}) '}(rate(goldtower_{metric}[$__rate_interval]))"


def build_quantile_query(fraction: float, metric: str, label_filter: str = "", by: str = "") -> str:
    buckets = build_rate_query(
        f"{metric}_bucket{label_filter and f'{{{label_filter}}}'}",
        ", ".join(filter(None, ["le", by])),
    )
    return f"histogram_quantile({fraction}, {buckets})"


def build_stat_panel(
    title: str, query: str, unit: str, *colours: tuple[float | None, str]
) -> stat.Panel:
    """Return a single-value panel, coloured by the highest threshold that the value reaches."""
    steps = [Threshold(value=value, color=colour) for value, colour in colours or [(None, PLAIN)]]
    return (
        stat.Panel()
        .title(title)
        .datasource(DATA_SOURCE)
        .span(4)
        .height(4)
        .unit(unit)
        .color_mode(BigValueColorMode.BACKGROUND if colours else BigValueColorMode.NONE)
        .thresholds(dashboard.ThresholdsConfig().mode(ThresholdsMode.ABSOLUTE).steps(steps))
        .with_target(prometheus.Dataquery().expr(query).instant().ref_id("A"))
    )


def build_graph_panel(
    title: str, unit: str, description: str, lines: dict[str, str]
) -> timeseries.Panel:
    """Return a time series panel. `lines` maps each legend to its query."""
    panel = timeseries.Panel().title(title).description(description).datasource(DATA_SOURCE)
    for letter, (legend, query) in zip("ABCDEF", lines.items(), strict=False):
        panel.with_target(prometheus.Dataquery().expr(query).legend_format(legend).ref_id(letter))
    panel.legend(common.VizLegendOptions().show_legend(True))  # The SDK hides it by default.
    return panel.unit(unit).min(0).span(8).height(8)


def build_availability_panels() -> list[stat.Panel | timeseries.Panel]:
    replicas = 'count(goldtower_process_info{process="game"}) or vector(0)'
    error_rate = build_rate_query(f"calls_total{{{SERVER_ERROR_FILTER}}}")
    succeeding = f"1 - ({error_rate} or vector(0)) / {build_rate_query('calls_total')}"
    bot_wait = "max(goldtower_bot_queue_age_seconds)"
    return [
        build_stat_panel("Game replicas", replicas, "none", (None, BAD), (1, GOOD)),
        build_stat_panel(
            "Reaching Redis", "avg(goldtower_redis_up)", "percentunit", (None, BAD), (1, GOOD)
        ),
        build_stat_panel("Calls served", succeeding, "percentunit", (None, BAD), (0.95, GOOD)),
        build_stat_panel("Oldest bot turn", bot_wait, "s", (None, GOOD), (5, BAD)),
        build_stat_panel("Live matches", "max(goldtower_live_matches)", "none"),
        build_stat_panel("Moves", build_rate_query('steps_total{cause="move"}'), "ops"),
        build_graph_panel(
            "Steps",
            "ops",
            "Moves should dwarf the rest. Fallbacks are time-outs of bots, not of people.",
            {
                "{{cause}}": build_rate_query("steps_total", "cause"),
                "fallback": build_rate_query("bot_fallbacks_total"),
            },
        ),
        build_graph_panel(
            "People",
            "none",
            "Open streams, by what they wait for.",
            {
                "{{method}}": "sum by (method) (goldtower_open_streams)",
                "live matches": "max(goldtower_live_matches)",
                "matches over days": "max(goldtower_day_matches)",
                "tournaments": "max(goldtower_tournaments)",
                "browser tabs": "sum(goldtower_web_tabs)",
                "API sockets": "sum(goldtower_open_sockets)",
            },
        ),
        build_graph_panel(
            "Matches ended",
            "ops",
            "Aborted is our fault. Dodged is a ranked player's missed first decision.",
            {"{{ending}}": build_rate_query("matches_ended_total", "ending")},
        ),
    ]


def build_latency_panels() -> list[stat.Panel | timeseries.Panel]:
    play = 'method="Play"'
    return [
        build_graph_panel(
            "Time to store a move",
            "s",
            "Measured in the game service, Redis's write to disk included.",
            {
                "median": build_quantile_query(0.5, "call_duration_seconds", play),
                "p99": build_quantile_query(0.99, "call_duration_seconds", play),
            },
        ),
        build_graph_panel(
            "Stores",
            "s",
            "A spike here is a stall that players feel. The logs then say which store was slow.",
            {
                "Redis, median": build_quantile_query(0.5, "redis_duration_seconds"),
                "Redis, p99.9": build_quantile_query(0.999, "redis_duration_seconds"),
                "SQL, median": build_quantile_query(0.5, "sql_duration_seconds"),
                "SQL, p99": build_quantile_query(0.99, "sql_duration_seconds"),
            },
        ),
        build_graph_panel(
            "Bots, p95",
            "s",
            "A long wait with short thinking calls for more workers.",
            {
                "waiting: {{lane}}": build_quantile_query(
                    0.95, "bot_queue_wait_seconds", by="lane"
                ),
                "thinking: {{level}}": build_quantile_query(
                    0.95, "bot_thinking_seconds", by="level"
                ),
            },
        ),
        build_graph_panel(
            "Hard bots in a hurry",
            "ops",
            "Behind on its queue, hard thinks for less and plays worse. Add hard workers or CPU.",
            {
                "searches": build_rate_query("bot_searches_total"),
                "hurried": build_rate_query("bot_hurried_searches_total"),
            },
        ),
        build_graph_panel(
            "Wait for a table, p95",
            "s",
            "A casual wait ends when bots fill the table.",
            {"{{mode}}": build_quantile_query(0.95, "queue_wait_seconds", by="mode")},
        ),
        build_graph_panel(
            "Other calls, p99",
            "s",
            "Calls with a password are slow by design.",
            {
                "{{method}}": build_quantile_query(
                    0.99, "call_duration_seconds", 'method!="Play"', "method"
                )
            },
        ),
        build_graph_panel(
            "Players in queues",
            "none",
            "If this only grows, look at the matchmaker.",
            {"{{mode}}": "sum by (mode) (max by (mode, seats) (goldtower_queue_tickets))"},
        ),
        build_graph_panel(
            "Rating spread at ranked tables",
            "none",
            "It widens when few people are playing.",
            {
                "median": build_quantile_query(0.5, "table_rating_spread_points"),
                "p95": build_quantile_query(0.95, "table_rating_spread_points"),
            },
        ),
    ]


def build_diagnostic_panels() -> list[stat.Panel | timeseries.Panel]:
    return [
        build_graph_panel(
            "Processes",
            "none",
            "Stacked. A band that ends is a service with no replica left.",
            {"{{process}}": "count by (process) (goldtower_process_info)"},
        )
        .stacking(common.StackingConfig().mode(StackingMode.NORMAL))
        .fill_opacity(40),
        build_graph_panel(
            "Store errors",
            "ops",
            "Without Redis nobody plays. Without SQL, play goes on and the archive waits.",
            {
                "Redis": build_rate_query("redis_errors_total"),
                "SQL": build_rate_query("sql_errors_total"),
            },
        ),
        build_graph_panel(
            "Calls by status",
            "ops",
            "UNAVAILABLE is a store or a restart; INTERNAL is a bug. The rest are clients' doing.",
            {"{{code}}": build_rate_query("calls_total", "code")},
        ),
        build_graph_panel(
            "Browser calls",
            "ops",
            "Unreachable is web's link to the game, and a fault is a bug. Full needs more web.",
            {
                "{{outcome}}": build_rate_query("web_calls_total", "outcome"),
                "turned away: {{cause}}": build_rate_query("web_turned_away_total", "cause"),
            },
        ),
        build_graph_panel(
            "Bot queue",
            "none",
            "It stays near 0 while the workers keep up.",
            {
                "{{lane}}: turns waiting": "max by (lane) (goldtower_bot_queue_tasks)",
                "{{lane}}: the oldest's seconds": "max by (lane) (goldtower_bot_queue_age_seconds)",
            },
        ),
        build_graph_panel(
            "Hints and reviews",
            "none",
            "They have workers of their own, so a wait here delays no bot.",
            {
                "hints waiting": "max(goldtower_hint_queue_tasks)",
                "the oldest hint's seconds": "max(goldtower_hint_queue_age_seconds)",
                "reviews waiting": "max(goldtower_review_queue_tasks)",
                "the oldest review's seconds": "max(goldtower_review_queue_age_seconds)",
            },
        ),
        build_graph_panel(
            "Archive backlog",
            "none",
            "Finished matches wait in Redis until SQL takes them.",
            {
                "matches waiting": "max(goldtower_archive_backlog_matches)",
                "the oldest's age, in seconds": "max(goldtower_archive_backlog_age_seconds)",
            },
        ),
        build_graph_panel(
            "Outbox",
            "none",
            "Mail and push messages that are due. It stays near 0 while the notifier keeps up.",
            {
                "{{channel}}: waiting": "max by (channel) (goldtower_outbox_deliveries)",
                "{{channel}}: longest wait": "max by (channel) (goldtower_outbox_age_seconds)",
            },
        ),
        build_graph_panel(
            "Deliveries",
            "ops",
            "A failed one is tried again. Refused is an address or a subscription that is gone.",
            {"{{channel}}: {{outcome}}": build_rate_query("deliveries_total", "channel, outcome")},
        ),
        build_graph_panel(
            "Event-loop lag, p99",
            "s",
            "It rises when a process is short of CPU.",
            {"{{process}}": build_quantile_query(0.99, "event_loop_lag_seconds", by="process")},
        ),
    ]


def build_dashboard_json() -> str:
    board = (
        dashboard.Dashboard("goldtower")
        .uid("goldtower")
        .refresh("10s")
        .time("now-1h", "now")
        .tooltip(DashboardCursorSync.CROSSHAIR)
        .with_variable(dashboard.DatasourceVariable("datasource").type("prometheus"))
    )
    rows = {
        "Can people play?": build_availability_panels(),
        "Is it fast?": build_latency_panels(),
        "Which part is at fault?": build_diagnostic_panels(),
    }
    for title, panels in rows.items():
        board.with_row(dashboard.Row(title))
        for panel in panels:
            board.with_panel(panel)
    return JSONEncoder(sort_keys=True, indent=1).encode(board.build()) + "\n"


if __name__ == "__main__":
    if "--check" not in sys.argv:
        DASHBOARD_FILE.write_text(build_dashboard_json(), "utf-8")
    elif DASHBOARD_FILE.read_text("utf-8") != build_dashboard_json():
        sys.exit(f"{DASHBOARD_FILE.name} is stale. Run: make generated")
