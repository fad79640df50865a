"""Sends tasks to the Celery queues."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import asdict
from threading import BoundedSemaphore
from typing import Any, Final

import structlog
from celery import Celery

from goldtower_backend.notices import Channel
from goldtower_backend.settings import ServiceSettings
from goldtower_backend.tasks import SENT_AT, BotTask, TaskQueue, get_queue_name
from goldtower_game.accounts.tokens import BotSeat, Tokens
from goldtower_game.metrics import BOT_SEND_FAILURES

MAX_PENDING_TASKS: Final = 1000
_NOUNS: Final = {
    TaskQueue.HINTS: "hint",
    TaskQueue.REVIEWS: "review",
    TaskQueue.NOTICES: "delivery",
}

log = structlog.get_logger()


class TaskSender:
    """Sends tasks in the background. A sweep or a client's retry replaces a lost task."""

    def __init__(
        self,
        celery: Celery,
        settings: ServiceSettings,
        tokens: Tokens,
        lifetimes: dict[TaskQueue, float],
    ) -> None:
        self._celery = celery
        self._settings = settings
        self._tokens = tokens
        self._lifetimes = lifetimes
        self._threads = ThreadPoolExecutor(2, "tasks")  # Celery's send blocks.
        self._capacity = BoundedSemaphore(MAX_PENDING_TASKS)

    def send(self, queue: TaskQueue, bot: BotSeat, decision_id: str) -> None:
        task = BotTask(bot.match_id, bot.seat, decision_id, self._tokens.issue_credential(bot))
        self._submit(queue, asdict(task))

    def send_review(self, match_id: str, searched: list[int]) -> None:
        self._submit(TaskQueue.REVIEWS, {"match_id": match_id, "searched": searched})

    def send_delivery(self, channel: Channel, member: str) -> None:
        self._submit(TaskQueue.NOTICES, {"channel": channel.value, "member": member})

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _submit(self, queue: TaskQueue, arguments: dict[str, Any]) -> None:
        if self._capacity.acquire(blocking=False):
            self._threads.submit(copy_context().run, self._send, queue, arguments)
        elif queue is not TaskQueue.NOTICES:
            BOT_SEND_FAILURES.inc()

    def _send(self, queue: TaskQueue, arguments: dict[str, Any]) -> None:
        match_id = arguments.get("match_id")
        try:
            self._celery.send_task(
                queue.task,
                kwargs=arguments,
                queue=get_queue_name(self._settings, queue),
                headers={SENT_AT: time.time()},
                expires=self._lifetimes[queue],
                # Celery logs a task's arguments, and one may be a credential or an address.
                argsrepr="()",
                kwargsrepr=f"match {match_id}" if match_id else "{}",
            )
        except Exception as error:
            BOT_SEND_FAILURES.inc(queue is not TaskQueue.NOTICES)
            event = f"{_NOUNS.get(queue, 'bot turn')} not sent"
            log.warning(event, match_id=match_id, error=str(error))
        finally:
            self._capacity.release()
