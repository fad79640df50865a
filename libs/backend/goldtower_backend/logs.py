"""Configures JSON-lines logging to standard error, for our loggers and those of libraries."""

import logging
import os
import sys

import structlog
from structlog.typing import EventDict, Processor

from goldtower_backend import tracing


def set_up_logs(service: str, level: str) -> None:
    def add_origin(logger: object, method: str, event: EventDict) -> EventDict:
        trace = {"trace_id": id_} if (id_ := tracing.get_trace_id()) else {}
        return {"service": service, **event, **trace}

    common: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        add_origin,
    ]
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            *common,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=common,
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                # Plain text: structlog's richer tracebacks print local variables, hands among them.
                structlog.processors.format_exc_info,
                structlog.processors.JSONRenderer(),
            ],
        )
    )
    logging.basicConfig(handlers=[handler], level=level.upper(), force=True)
    logging.captureWarnings(True)


def silence_celery(level: str) -> None:
    """Suppress Celery's own task logs and its writes to standard output."""
    if level == "info":
        logging.getLogger("celery").setLevel(logging.WARNING)  # It logs each task twice.
    # Celery writes its shutdown notices straight to standard output, between our JSON lines.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
