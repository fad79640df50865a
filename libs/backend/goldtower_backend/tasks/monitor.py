"""Measuring and trimming the Celery queues in Redis, which needs no worker."""

import json
import time
from typing import Final

from goldtower_backend.redis.store import Script, Store, translate_redis_errors
from goldtower_backend.settings import ServiceSettings
from goldtower_backend.tasks.bot_task import SENT_AT, TaskQueue
from goldtower_backend.tasks.broker import get_queue_name

MIN_RETAINED_TASKS: Final = (
    100  # So that a short queue's age still shows how long it has been stalled.
)


class QueueMonitor:
    def __init__(self, settings: ServiceSettings) -> None:
        url = settings.broker_url or settings.redis_url
        self._broker = Store(settings.model_copy(update={"redis_url": url, "redis_cluster": False}))
        self._names = {queue: get_queue_name(settings, queue) for queue in TaskQueue}
        self._drop_expired = Script(self._broker, __package__, "drop_expired")
        self._oldest_sent_at: dict[TaskQueue, float | None] = {}

    async def measure_queue(self, queue: TaskQueue) -> tuple[int, float]:
        oldest = None
        try:
            with translate_redis_errors():
                length = await self._broker.redis.llen(self._names[queue])
                oldest = await self._broker.redis.lindex(self._names[queue], -1)
        finally:  # An unreachable broker may have lost its tasks.
            self._oldest_sent_at[queue] = json.loads(oldest)["headers"][SENT_AT] if oldest else None
        return length, self.estimate_age(queue)

    def estimate_age(self, queue: TaskQueue) -> float:
        """Return the current age of the oldest task at the last `measure_queue`, or 0."""
        sent_at = self._oldest_sent_at.get(queue)
        return 0.0 if sent_at is None else time.time() - sent_at

    async def drop_expired(self, queue: TaskQueue, lifetime: float) -> None:
        """Drop old tasks. Celery leaves this to workers, so with none a queue would only grow."""
        sent_before = str(time.time() - lifetime)
        while await self._drop_expired(
            [self._names[queue]], [SENT_AT, sent_before, MIN_RETAINED_TASKS]
        ):
            pass

    async def close(self) -> None:
        await self._broker.close()
