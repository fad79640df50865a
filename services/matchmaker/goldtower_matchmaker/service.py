"""The loop that feeds the pairing function from Redis. Replicas can run concurrently."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from random import Random
from typing import Final

import structlog
from prometheus_client import Counter, Gauge, Histogram
from pydantic import Field

from goldtower_backend.background import run_in_background
from goldtower_backend.lifecycle import create_stop_event, measure_lag, run_periodically
from goldtower_backend.lineup import BotLevel, Lineup, Mode
from goldtower_backend.lobby import QUEUES, LobbyStore, Queue
from goldtower_backend.logs import set_up_logs
from goldtower_backend.metrics import serve_metrics
from goldtower_backend.redis.store import Store
from goldtower_backend.settings import Port, ServiceSettings
from goldtower_backend.tracing import set_up_tracing
from goldtower_backend.upgrades import refuse_earlier_release
from goldtower_matchmaker.casual import pair_by_arrival
from goldtower_matchmaker.ladder import pair_ladder, sample_bot_levels
from goldtower_matchmaker.ranked import pair_by_rating

PASS_INTERVAL_SECONDS: Final = 0.25
PAIRING_FUNCTIONS: Final = {
    Mode.CASUAL: pair_by_arrival,
    Mode.RANKED: pair_by_rating,
    Mode.LADDER: pair_ladder,
}

DEPTH: Final = Gauge(
    "goldtower_queue_tickets", "Tickets waiting. Every matchmaker reports them.", ["mode", "seats"]
)
LAST_PASS: Final = Gauge(
    "goldtower_pairing_last_pass_timestamp_seconds", "When a queue was last read and paired."
)
TABLES: Final = Counter("goldtower_tables_total", "Tables claimed.", ["mode", "seats"])
WAIT: Final = Histogram(
    "goldtower_queue_wait_seconds",
    "How long seated players had waited.",
    ["mode", "seats"],
    buckets=(0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300),
)
SPREAD: Final = Histogram(
    "goldtower_table_rating_spread_points",
    "From the lowest rating to the highest at each ranked table.",
    ["seats"],
    buckets=(10, 25, 50, 100, 150, 200, 300, 500, 800),
)

log = structlog.get_logger()


class MatchmakerSettings(ServiceSettings):
    metrics_port: Port = Field(9102, description="The port of `/metrics`.")


async def run_pairing_pass(lobby: LobbyStore, queue: Queue) -> None:
    tickets, now = await lobby.list_waiting(queue)
    DEPTH.labels(queue.mode, queue.seats).set(len(tickets))
    for table in PAIRING_FUNCTIONS[queue.mode](tickets, queue.seats, now):
        empty, is_ladder = queue.seats - len(table), queue.mode is Mode.LADDER
        bots = (
            sample_bot_levels(table, empty, Random()) if is_ladder else (BotLevel.NORMAL,) * empty
        )
        lineup = Lineup(queue.mode, tuple(ticket.player for ticket in table), bots)
        if await lobby.claim_table(table, lineup):
            log.info("table claimed", match_id=lineup.match_id, players=len(table), bots=len(bots))
            TABLES.labels(queue.mode, queue.seats).inc()
            if queue.mode is Mode.RANKED:
                ratings = [ticket.rating for ticket in table]
                SPREAD.labels(queue.seats).observe(max(ratings) - min(ratings))
            for ticket in table:
                WAIT.labels(queue.mode, queue.seats).observe((now - ticket.since) / 1000)
    LAST_PASS.set_to_current_time()


async def serve(settings: MatchmakerSettings) -> None:
    set_up_logs("matchmaker", settings.log_level)
    set_up_tracing("matchmaker")
    stop = create_stop_event()
    await refuse_earlier_release(settings)
    serve_metrics("matchmaker", settings.metrics_host, settings.metrics_port)
    for queue in QUEUES:  # A series that first appears at 1 hides its first event from `rate`.
        TABLES.labels(queue.mode, queue.seats)
        WAIT.labels(queue.mode, queue.seats)
        SPREAD.labels(queue.seats)
    async with run_pairing(settings), run_in_background(measure_lag("matchmaker")):
        log.info("started")
        await stop.wait()
    log.info("stopped")


@asynccontextmanager
async def run_pairing(settings: ServiceSettings) -> AsyncIterator[None]:
    """Pair every queue in the background. It changes no process-wide state."""
    async with Store(settings) as store:
        lobby = LobbyStore(store)
        loops = [
            run_periodically(
                "pairing", partial(run_pairing_pass, lobby, queue), PASS_INTERVAL_SECONDS
            )
            for queue in QUEUES
        ]
        async with run_in_background(*loops):
            yield
