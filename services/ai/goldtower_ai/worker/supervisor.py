"""Runs one Celery worker for each task queue, and serves their metrics."""

import asyncio
import gc
import multiprocessing
import signal
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import wait
from typing import Final

import structlog
from prometheus_client import CollectorRegistry
from prometheus_client.multiprocess import MultiProcessCollector

from goldtower_ai.settings import AiSettings
from goldtower_ai.worker.celery_worker import serve_queue
from goldtower_backend.errors import StartupError
from goldtower_backend.metrics import serve_metrics
from goldtower_backend.settings import PREFIX
from goldtower_backend.tasks import TaskQueue
from goldtower_backend.upgrades import refuse_earlier_release

# Celery imports these on first use, which would be once in each worker.
CELERY_MODULES: Final = (
    "celery.app.amqp",
    "celery.apps.worker",
    "celery.concurrency.prefork",
    "celery.worker.consumer",
    "kombu.transport.redis",
)

log = structlog.get_logger()


def run_workers(settings: AiSettings) -> int:
    """Run until SIGTERM, or until any worker ends, so that the whole service is restarted."""
    fork = multiprocessing.get_context("fork")  # Shares the memory of all that is imported.
    queues, workers = _list_enabled_queues(settings), []
    asyncio.run(refuse_earlier_release(settings))
    for name in CELERY_MODULES:
        import_module(name)
    for queue, processes in queues:
        if queue is not TaskQueue.QUICK:
            # Imported before the fork, so that searching workers share one NumPy.
            import_module("goldtower_ai.search.racing")
        gc.freeze()  # A collection in the worker would copy every shared page.
        workers.append(fork.Process(target=serve_queue, args=(settings, queue, processes)))
        workers[-1].start()  # Before the metrics' thread, which a fork would break.
    status = 0
    try:
        with suppress(KeyboardInterrupt):
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            registry = CollectorRegistry()
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
            serve_metrics("ai", settings.metrics_host, settings.metrics_port, registry)
            # A worker's children inherit its sentinel, so its exit must also be polled.
            while all(worker.is_alive() for worker in workers):
                wait([worker.sentinel for worker in workers], timeout=1)
            log.error("a lane's worker has ended")
            status = 1
    finally:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.SIG_IGN)
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join()
    log.info("stopped")
    return status


def _list_enabled_queues(settings: AiSettings) -> list[tuple[TaskQueue, int]]:
    """Return (queue, process count) for each enabled queue, the quick queue first."""
    sizes = {
        TaskQueue.QUICK: settings.workers,
        TaskQueue.HARD: settings.hard_workers,
        TaskQueue.HINTS: settings.hint_workers,
        TaskQueue.REVIEWS: settings.review_workers,
    }
    if not any(sizes.values()):
        raise StartupError(
            f"{PREFIX}WORKERS, _HARD_WORKERS, _HINT_WORKERS and _REVIEW_WORKERS are all 0"
        )
    return [(queue, size) for queue, size in sizes.items() if size]
