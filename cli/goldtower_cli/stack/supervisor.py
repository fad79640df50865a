"""Start Redis and the services in order, restart any that exits, and stop them."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Final, NoReturn

from goldtower_backend.background import run_in_background
from goldtower_backend.errors import StartupError
from goldtower_backend.settings import PREFIX, format_address, load_settings
from goldtower_cli.stack import ports
from goldtower_cli.stack.child_process import ChildProcess
from goldtower_cli.stack.data_directory import (
    PUSH_KEY_FILE,
    RESTORE_MARKER,
    SECRET_FILE,
    build_sqlite_url,
    load_or_create_secret,
    lock_data_directory,
    read_last_settings,
    save_last_settings,
)
from goldtower_cli.stack.disk_space import describe_full_disk, explain_full_disk
from goldtower_cli.stack.inventory import Inventory
from goldtower_cli.stack.redis_server import run_redis
from goldtower_cli.stack.settings import load_configured_values, select_store_values
from goldtower_cli.stack.store_checks import check_stores
from goldtower_game.installation.identity import UnfinishedRestoreError
from goldtower_game.settings import StorageSettings

SERVICES: Final = ("game", "matchmaker", "ai", "web", "notifier")
LOOPBACK_NETWORKS: Final = ("127.0.0.0/8", "::1")
POLL_SECONDS: Final = 0.2
MAX_RESTART_DELAY_SECONDS: Final = 30.0

type LogFunction = Callable[[str], None]


@dataclass(frozen=True)
class Stack:
    address: str
    metrics_urls: dict[str, str]
    logs: Path
    page_url: str


def resolve_unlimited_networks(gateway_addresses: list[str]) -> str:
    """Return the networks trusted to forward a client's address, including the gateway's."""
    default_networks = ",".join([*LOOPBACK_NETWORKS, *gateway_addresses])
    return load_configured_values().get("unlimited_networks") or default_networks


def create_service_process(service: str, log: Path, settings: dict[str, str]) -> ChildProcess:
    """Return a service's process. `settings` uses `ServiceSettings` names and sets its ports."""
    if service == "game":
        endpoint = ports.get_reachable_host(settings["host"]), int(settings["port"])
    else:
        endpoint = ports.LOOPBACK, int(settings["metrics_port"])
    variables = {PREFIX + name.upper(): value for name, value in settings.items()}
    command = [sys.executable, "-P", "-m", "goldtower_cli", "serve", service]
    return ChildProcess(service, command, log, partial(ports.is_listening, *endpoint), variables)


@asynccontextmanager
async def run_stack(
    data_directory: Path,
    host: str,
    port: int,
    log: LogFunction,
    *,
    web_port: int = 0,
    service_names: Sequence[str] = SERVICES,
    accepts_loss: bool = False,
    **overrides: str,
) -> AsyncIterator[Stack]:
    """Run Redis and the services in `service_names`, and restart any that exits.

    If `port` is 0, or `web_port` is 0 or busy, use the last run's port if it is free, or else any.
    Clients key saved sessions by port, so reusing the port keeps them signed in.
    """
    spare_port, spare_web_port, gateway_port, redis_port, *metrics_ports = ports.reserve_free_ports(
        4 + len(service_names)
    )
    previous_settings = read_last_settings(data_directory)
    last_port = int(previous_settings.get("port", spare_port))
    preferred = (web_port, int(previous_settings.get("web_port", 0)))
    web_port = next(
        (each for each in preferred if each not in (0, port) and ports.is_port_free(host, each)),
        spare_web_port,
    )
    port = port or (last_port if ports.is_port_free(host, last_port) else spare_port)
    ports.ensure_port_free(host, port)
    address = format_address(ports.get_reachable_host(host), port)
    configured = load_configured_values()
    async with AsyncExitStack() as exit_stack:
        exit_stack.enter_context(explain_full_disk(data_directory))
        lock = await exit_stack.enter_async_context(lock_data_directory(data_directory))
        if (data_directory / RESTORE_MARKER).exists() and not accepts_loss:
            raise UnfinishedRestoreError
        (data_directory / RESTORE_MARKER).unlink(missing_ok=True)
        inventory = Inventory(data_directory)
        for loss in inventory.check(accepts_loss):
            log(f"Going on all the same: {loss}")
        exit_stack.callback(inventory.record_sizes)  # Once Redis has stopped.
        stores = select_store_values(configured | overrides)
        settings = {
            "host": host,
            "port": str(port),
            "game_address": address,
            # The page and the API share one origin: the game passes other paths to the gateway.
            "http_port": str(web_port),
            "gateway_port": str(gateway_port),
            "web_host": ports.LOOPBACK,
            "web_port": str(gateway_port),
            "web_behind_game": "true",
            "metrics_host": ports.LOOPBACK,
            "secret": configured.get("secret")
            or load_or_create_secret(data_directory, SECRET_FILE),
            "push_key": configured.get("push_key")
            or load_or_create_secret(data_directory, PUSH_KEY_FILE),
            "database_url": configured.get("database_url") or build_sqlite_url(data_directory),
            "unlimited_networks": resolve_unlimited_networks(
                ports.find_source_addresses(ports.get_reachable_host(host))
            ),
            **overrides,
        }
        children = []
        if "redis_url" in stores:
            stores["redis_is_external"] = "true"
        else:
            redis, settings["redis_url"] = await exit_stack.enter_async_context(
                run_redis(data_directory, redis_port, log, lock)
            )
            stores["redis_url"] = settings["redis_url"]
            children.append(redis)
        store_settings = load_settings(StorageSettings, **select_store_values(settings))
        if loss := await check_stores(store_settings, accepts_loss):
            log(f"Going on all the same: {loss}.")

        services, urls = {}, {}
        for name, metrics_port in zip(service_names, metrics_ports, strict=True):
            service_settings = {**settings, "metrics_port": str(metrics_port)}
            services[name] = create_service_process(
                name, data_directory / "logs" / f"{name}.log", service_settings
            )
            urls[name] = f"http://{ports.LOOPBACK}:{metrics_port}/metrics"
        children += services.values()
        _start_processes(exit_stack, list(services.values()))
        web_port = await _wait_for_http_port(services["game"], spare_web_port)
        for child in children:
            await child.wait_until_ready()
        inventory.record_sizes()
        addresses = {"port": settings["port"], "web_port": str(web_port)}
        addresses["metrics_urls"] = " ".join(urls.values())
        save_last_settings(data_directory, addresses | stores)
        web_address = format_address(ports.get_reachable_host(host), web_port)
        restarts = (_restart_on_exit(child, log, inventory) for child in children)
        async with run_in_background(*restarts, inventory.record_sizes_periodically()):
            yield Stack(address, urls, data_directory / "logs", f"http://{web_address}")


async def _wait_for_http_port(game: ChildProcess, spare_port: int) -> int:
    """Wait for the game and return its HTTP port, which is `spare_port` if the first was taken."""
    variable = f"{PREFIX}HTTP_PORT"
    try:
        await game.wait_until_ready()
    except StartupError as error:
        if variable not in str(error):
            raise
        game.settings[variable] = str(spare_port)
        game.start()
    return int(game.settings[variable])


def _start_processes(exit_stack: AsyncExitStack, children: list[ChildProcess]) -> None:
    async def stop() -> None:
        await asyncio.gather(*(child.stop() for child in children))

    exit_stack.push_async_callback(stop)
    for child in children:
        child.start()


async def _restart_on_exit(child: ChildProcess, log: LogFunction, inventory: Inventory) -> NoReturn:
    delay_seconds, started_at = 0.0, time.monotonic()
    while True:
        await asyncio.sleep(POLL_SECONDS)
        if (status := child.exit_status) is not None:
            log(f"{child.name} stopped (status {status}); starting it again. See {child.log}")
            if full_disk := describe_full_disk(child.log.parent):
                log(f"Free some space: {full_disk}.")
            is_crash_loop = time.monotonic() - started_at < MAX_RESTART_DELAY_SECONDS
            delay_seconds = (
                min(2 * delay_seconds + POLL_SECONDS, MAX_RESTART_DELAY_SECONDS)
                if is_crash_loop
                else 0.0
            )
            await asyncio.sleep(delay_seconds)
            if losses := [each.description for each in inventory.find_losses()]:
                log(f"{' '.join(losses)} So {child.name} stays stopped until that is put back.")
            while any(inventory.find_losses()):  # noqa: ASYNC110
                await asyncio.sleep(POLL_SECONDS)
            child.start()
            started_at = time.monotonic()
