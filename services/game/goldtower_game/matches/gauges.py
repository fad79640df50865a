"""Gauges of the whole installation. Every replica reports them, so queries take their `max`."""

import asyncio
import math

from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.lobby import ClaimStore
from goldtower_backend.lobby.tournaments import TournamentStore
from goldtower_backend.matches import SHARD_COUNT, Schedule
from goldtower_backend.tasks import QueueMonitor, TaskQueue
from goldtower_game import metrics

COUNT_SECONDS = 2.0
_DEDICATED_GAUGES = {  # So that a late hint or review raises no alert about bots.
    TaskQueue.HINTS: (metrics.HINT_QUEUE, metrics.HINT_QUEUE_AGE),
    TaskQueue.REVIEWS: (metrics.REVIEW_QUEUE, metrics.REVIEW_QUEUE_AGE),
}


async def count_matches(
    schedule: Schedule, claims: ClaimStore, tournament_store: TournamentStore
) -> None:
    gauges = (
        metrics.LIVE_MATCHES,
        metrics.DAY_MATCHES,
        metrics.TOURNAMENTS,
        metrics.ARCHIVE_BACKLOG,
        metrics.ARCHIVE_DELAY,
    )
    try:
        shards = await asyncio.gather(*map(schedule.count_matches, range(SHARD_COUNT)))
        over_days, tournaments = await asyncio.gather(
            claims.count_day_matches(), tournament_store.count_active()
        )
    except RedisUnavailableError:
        metrics.REDIS_UP.set(0)
        for gauge in gauges:
            gauge.set(math.nan)  # Unknown, which is not the same as what it last was.
        raise
    metrics.REDIS_UP.set(1)
    metrics.LIVE_MATCHES.set(max(0, sum(shard.live for shard in shards) - over_days))
    metrics.DAY_MATCHES.set(over_days)
    metrics.TOURNAMENTS.set(tournaments)
    metrics.ARCHIVE_BACKLOG.set(sum(shard.unarchived for shard in shards))
    metrics.ARCHIVE_DELAY.set(max(shard.max_unarchived_ms for shard in shards) / 1000)


async def count_tasks(queues: QueueMonitor, queue: TaskQueue) -> None:
    length = age = math.nan
    try:
        length, age = await queues.measure_queue(queue)
    finally:
        length_gauge, age_gauge = _DEDICATED_GAUGES.get(queue) or (
            metrics.BOT_QUEUE.labels(queue),
            metrics.BOT_QUEUE_AGE.labels(queue),
        )
        length_gauge.set(length)
        age_gauge.set(age)
