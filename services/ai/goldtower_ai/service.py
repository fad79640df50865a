"""Prepares the process for the workers, and runs them."""

import os
import tempfile

from goldtower_ai.settings import AiSettings
from goldtower_backend.logs import set_up_logs, silence_celery
from goldtower_backend.tracing import check_tracing


def serve(settings: AiSettings) -> int:
    set_up_logs("ai", settings.log_level)
    silence_celery(settings.log_level)
    check_tracing()
    with tempfile.TemporaryDirectory(prefix="goldtower-metrics-") as directory:
        # prometheus_client reads this once, on import, and aggregates the child processes' files.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = directory
        from goldtower_ai.worker.supervisor import run_workers

        return run_workers(settings)
