"""The Celery worker that serves one task queue.

Tasks are registered on import, and each child process initializes itself, because a spawned
child (as on macOS) inherits no state.
"""

import asyncio
import os
import sys
import time
from contextvars import copy_context
from functools import cache, cached_property
from typing import Any, Final

import structlog
from celery import current_app, platforms, shared_task, signals

from goldtower_ai.settings import AiSettings
from goldtower_ai.worker.hints import compute_hint
from goldtower_ai.worker.turns import QUEUE_WAIT, play_bot_turn
from goldtower_backend.logs import set_up_logs, silence_celery
from goldtower_backend.redis.store import Store
from goldtower_backend.settings import load_settings
from goldtower_backend.tasks import (
    SENT_AT,
    BotTask,
    HintStore,
    ReviewStore,
    TaskQueue,
    create_celery_app,
    get_queue_name,
    run_worker,
)
from goldtower_backend.tracing import set_up_tracing
from goldtower_sdk import Client

RETRY_TIMEOUT_SECONDS: Final = 5.0  # After this, the call fails and the sweeper resends the task.
MAX_TASK_SECONDS: Final = 120
MAX_REVIEW_SECONDS: Final = 900
# Under CPU contention, quick turns have the highest priority and reviews the lowest.
NICENESS: Final = {
    TaskQueue.QUICK: 0,
    TaskQueue.HARD: 3,
    TaskQueue.HINTS: 10,
    TaskQueue.REVIEWS: 19,
}


class WorkerProcess:
    """Runs tasks in one process. It connects on first use, since a fork breaks connections."""

    def __init__(self, settings: AiSettings, queue: TaskQueue) -> None:
        self.settings = settings
        self.queue = queue
        self._loop = asyncio.Runner()

    @cached_property
    def _client(self) -> Client:
        return Client(self.settings.game_address, patience=RETRY_TIMEOUT_SECONDS)

    @cached_property
    def _store(self) -> Store:
        return Store(self.settings)

    def run_turn(self, task: BotTask, wait_seconds: float) -> None:
        async def run_in_loop() -> None:  # The client must be made inside the loop.
            await play_bot_turn(self._client, task, self.settings.think_seconds, wait_seconds)

        QUEUE_WAIT.labels(self.queue).observe(wait_seconds)
        self._loop.run(run_in_loop(), context=copy_context())

    def run_hint(self, task: BotTask) -> None:
        async def run_in_loop() -> None:
            await compute_hint(
                self._client, HintStore(self._store), task, self.settings.think_seconds
            )

        self._loop.run(run_in_loop(), context=copy_context())

    def run_review(self, match_id: str, searched: list[int]) -> None:
        from goldtower_ai.worker.reviews import compute_review  # Keeps NumPy out of quick workers.

        self._loop.run(
            compute_review(ReviewStore(self._store), match_id, searched), context=copy_context()
        )


@cache
def _get_worker_process() -> WorkerProcess:
    return WorkerProcess(load_settings(AiSettings), TaskQueue(current_app.conf["lane"]))


@signals.worker_process_init.connect
def _set_up_child(**_: object) -> None:
    process = _get_worker_process()
    set_up_logs("ai", process.settings.log_level)
    silence_celery(process.settings.log_level)
    set_up_tracing("ai")
    structlog.contextvars.bind_contextvars(lane=process.queue)
    os.nice(NICENESS[process.queue])


@shared_task(bind=True, name=TaskQueue.QUICK.task, time_limit=MAX_TASK_SECONDS)
def handle_turn_task(
    task: Any, /, match_id: str, seat: int, decision_id: str, credential: str, **_: Any
) -> None:
    wait_seconds = max(0, time.time() - task.request.get(SENT_AT))
    _get_worker_process().run_turn(BotTask(match_id, seat, decision_id, credential), wait_seconds)


@shared_task(name=TaskQueue.HINTS.task, time_limit=MAX_TASK_SECONDS)
def handle_hint_task(match_id: str, seat: int, decision_id: str, credential: str, **_: Any) -> None:
    _get_worker_process().run_hint(BotTask(match_id, seat, decision_id, credential))


@shared_task(name=TaskQueue.REVIEWS.task, time_limit=MAX_REVIEW_SECONDS)
def handle_review_task(match_id: str, searched: list[int], **_: Any) -> None:
    _get_worker_process().run_review(match_id, searched)


def serve_queue(settings: AiSettings, queue: TaskQueue, processes: int) -> None:
    """Run until SIGTERM or the parent's death, then exit the process."""
    platforms.set_pdeathsig("SIGKILL")  # type: ignore[attr-defined]
    structlog.contextvars.bind_contextvars(lane=queue)
    app = create_celery_app(settings)
    app.conf.update(imports=[__name__], lane=queue.value)
    sys.exit(run_worker(app, get_queue_name(settings, queue), "prefork", processes))
