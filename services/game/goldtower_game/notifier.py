"""The notifier: the Celery worker that sends push messages and mail."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Thread
from typing import Final

import structlog

from goldtower_backend.logs import set_up_logs, silence_celery
from goldtower_backend.metrics import serve_metrics
from goldtower_backend.notices import Channel
from goldtower_backend.redis.store import Store
from goldtower_backend.tasks import TaskQueue, create_celery_app, get_queue_name, run_worker
from goldtower_backend.tracing import set_up_tracing
from goldtower_backend.upgrades import refuse_earlier_release
from goldtower_game.notices.deliveries import Deliveries
from goldtower_game.settings import NotifierSettings
from goldtower_game.sql.database import Database

THREAD_COUNT: Final = 16  # They mostly wait for other servers.

log = structlog.get_logger()


def serve(settings: NotifierSettings) -> int:
    """Run until SIGTERM. Returns the exit status."""
    set_up_logs("notifier", settings.log_level)
    set_up_tracing("notifier")
    silence_celery(settings.log_level)
    asyncio.run(refuse_earlier_release(settings))
    database = Database(settings.database_url.get_secret_value())
    deliveries = Deliveries(Store(settings), database, settings)
    loop = asyncio.new_event_loop()  # One for all tasks: the connections to Redis belong to it.
    loop.set_default_executor(ThreadPoolExecutor(THREAD_COUNT, "sending"))
    Thread(target=loop.run_forever, daemon=True).start()
    app = create_celery_app(settings)

    @app.task(name=TaskQueue.NOTICES.task)
    def deliver(channel: str, member: str, **_: object) -> None:
        if channel in [*Channel]:  # Any other is a later version's, which the outbox sends again.
            delivery = deliveries.deliver(Channel(channel), member)
            asyncio.run_coroutine_threadsafe(delivery, loop).result()

    serve_metrics("notifier", settings.metrics_host, settings.metrics_port)
    status = run_worker(app, get_queue_name(settings, TaskQueue.NOTICES), "threads", THREAD_COUNT)
    log.info("stopped")
    return status
