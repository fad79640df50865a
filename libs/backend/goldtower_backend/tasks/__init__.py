"""The Celery tasks that ask for a bot's move, a hint, a review or a delivery."""

from goldtower_backend.tasks.bot_task import SENT_AT, BotTask, TaskQueue
from goldtower_backend.tasks.broker import create_celery_app, get_queue_name, run_worker
from goldtower_backend.tasks.hints import HintStore
from goldtower_backend.tasks.monitor import QueueMonitor
from goldtower_backend.tasks.reviews import ReviewStore

__all__ = [
    "SENT_AT",
    "BotTask",
    "HintStore",
    "QueueMonitor",
    "ReviewStore",
    "TaskQueue",
    "create_celery_app",
    "get_queue_name",
    "run_worker",
]
