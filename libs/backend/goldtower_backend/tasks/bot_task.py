"""The task queues, and a bot task's payload."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Final

from goldtower_backend.lineup import BotLevel

SENT_AT: Final = "sent_at"  # A header of the task, in Unix seconds.


class TaskQueue(StrEnum):
    """A Celery queue. Each has its own workers, so no kind of task waits behind another."""

    QUICK = "quick"
    HARD = "hard"
    HINTS = "hints"
    REVIEWS = "reviews"
    NOTICES = "notices"

    @staticmethod
    def from_level(level: BotLevel) -> TaskQueue:
        return TaskQueue.HARD if level is BotLevel.HARD else TaskQueue.QUICK

    @property
    def task(self) -> str:
        names = {TaskQueue.HINTS: "hint", TaskQueue.REVIEWS: "review", TaskQueue.NOTICES: "deliver"}
        return f"goldtower.{names.get(self, 'bot_turn')}"


@dataclass(frozen=True)
class BotTask:
    """A decision for a worker. It holds no card: the worker reads the view with `credential`."""

    match_id: str
    seat: int
    decision_id: str
    credential: str
