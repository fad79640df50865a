"""The Celery configuration that producers and workers share."""

from typing import Any, Final, Literal
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import structlog
from celery import Celery, signals
from kombu import Connection

from goldtower_backend.redis.servers import TIMEOUT_SECONDS
from goldtower_backend.settings import ServiceSettings
from goldtower_backend.tasks.bot_task import TaskQueue

_QUEUES: Final = {
    TaskQueue.QUICK: "bots",
    TaskQueue.HARD: "hard-bots",
    TaskQueue.HINTS: "hints",
    TaskQueue.REVIEWS: "reviews",
    TaskQueue.NOTICES: "notices",
}
_TLS_OPTIONS: Final = (
    "ssl_cert_reqs",
    "ssl_ca_certs",
    "ssl_certfile",
    "ssl_keyfile",
    "ssl_check_hostname",
)

log = structlog.get_logger()


class _Connection(Connection):
    """Tries to connect every second. Celery would wait up to 30, while bots' clocks run."""

    def ensure_connection(self, *args: Any, **options: Any) -> Any:
        options |= {"interval_start": 1, "interval_step": 0, "interval_max": 1}
        return super().ensure_connection(*args, **options)


def get_queue_name(settings: ServiceSettings, queue: TaskQueue) -> str:
    return f"{settings.namespace}:{_QUEUES[queue]}"


def create_celery_app(settings: ServiceSettings) -> Celery:
    app = Celery("goldtower", set_as_current=False)
    app.conf.update(
        broker_url=_to_kombu_url((settings.broker_url or settings.redis_url).get_secret_value()),
        broker_transport_options={
            # With it, a busy worker can stop consuming after a restart. Sweeps resend lost tasks.
            "ack_emulation": False,
            # Without these, a send to a stalled Redis never returns.
            "socket_timeout": TIMEOUT_SECONDS,
            "socket_connect_timeout": TIMEOUT_SECONDS,
            "max_retries": 0,
        },
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        task_publish_retry=False,
        task_default_queue=get_queue_name(settings, TaskQueue.QUICK),
        task_ignore_result=True,
        accept_content=["json"],
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    app.amqp.Connection = _Connection
    return app


def run_worker(app: Celery, queue: str, pool: Literal["prefork", "threads"], size: int) -> int:
    """Serve one queue until SIGTERM. Returns the exit status."""
    signals.worker_ready.connect(_log_started)
    worker = app.Worker(
        pool_cls=pool,
        queues=[queue],
        concurrency=size,
        quiet=True,
        # With any of these on, a worker may not survive a restart of Redis.
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    return worker.exitcode or 0


@signals.setup_logging.connect
def _disable_celery_logging(**_: object) -> None:
    """Stops Celery from setting up its own logging, which any receiver of its signal does."""


def _log_started(**_: object) -> None:
    log.info("started")


def _to_kombu_url(url: str) -> str:
    """Return `url` without redis-py's own options, and with certificate verification on."""
    parts = urlsplit(url)
    options = dict(parse_qsl(parts.query))
    if "password" in options and not parts.password:
        user = quote(options.get("username", parts.username or ""), safe="")
        host = parts.netloc.rpartition("@")[2]
        parts = parts._replace(netloc=f"{user}:{quote(options['password'], safe='')}@{host}")
    tls = {name: value for name, value in options.items() if name in _TLS_OPTIONS}
    query = urlencode({"ssl_cert_reqs": "required", **tls}) if parts.scheme == "rediss" else ""
    return parts._replace(
        path=f"/{options['db']}" if "db" in options else parts.path, query=query
    ).geturl()
