"""The gateway's process. It holds nothing that it cannot lose, so any number can run."""

import os

import structlog
from aiohttp import web

from goldtower_backend.background import run_in_background
from goldtower_backend.errors import StartupError
from goldtower_backend.lifecycle import create_stop_event, measure_lag, raise_open_file_limit
from goldtower_backend.logs import set_up_logs
from goldtower_backend.metrics import serve_metrics
from goldtower_backend.settings import format_address
from goldtower_backend.tracing import set_up_tracing
from goldtower_web import site
from goldtower_web.connection_limits import CLOSE_SECONDS, ConnectionLimits
from goldtower_web.settings import WebSettings
from goldtower_web.unsubscribe import UnsubscribeLink

log = structlog.get_logger()


async def _health(_: web.Request) -> web.Response:
    """Reports healthy even while the game service is down, so that the page can say so."""
    return web.Response(text="ok")


async def serve(settings: WebSettings) -> None:
    set_up_logs("web", settings.log_level)
    set_up_tracing("web")
    raise_open_file_limit()
    stop = create_stop_event()
    limits, app = ConnectionLimits(settings), web.Application()
    app.add_routes([*site.routes(), web.get("/healthz", _health)])
    app.add_routes(
        [web.get("/socket", limits.admit), web.get("/socket/limit", limits.report_limit)]
    )
    app.add_routes(UnsubscribeLink(settings.game_address, limits.address_of).routes())
    app.on_shutdown.append(limits.close)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=CLOSE_SECONDS)
    await runner.setup()
    try:
        await _listen(runner, settings.web_host, settings.web_port)
        serve_metrics("web", settings.metrics_host, settings.metrics_port)
        async with run_in_background(measure_lag("web")):
            log.info("started")
            await stop.wait()
    finally:
        await runner.cleanup()
    log.info("stopped")


async def _listen(runner: web.AppRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise StartupError(
            f"cannot serve the page on {format_address(host, port)}: {reason}. "
            "Choose another port with GOLDTOWER_WEB_PORT."
        ) from None
