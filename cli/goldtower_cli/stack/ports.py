"""Find free ports, and detect ports that are in use."""

import socket
from contextlib import suppress

from goldtower_backend.errors import StartupError
from goldtower_backend.settings import format_address

LOOPBACK = "127.0.0.1"


def reserve_free_ports(count: int) -> list[int]:
    return [_reserve_port() for _ in range(count)]


def _reserve_port() -> int:
    """Find a free port and leave it in TIME_WAIT, so the OS does not reassign it for a minute."""
    with socket.create_server((LOOPBACK, 0)) as server:
        address = server.getsockname()
        with socket.create_connection(address) as client:
            server.accept()[0].close()  # The side that closes first enters TIME_WAIT.
            client.recv(1)
    return int(address[1])


def is_port_free(host: str, port: int) -> bool:
    try:
        ensure_port_free(host, port)
    except StartupError:
        return False
    return True


def ensure_port_free(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        if is_listening(get_reachable_host(host), port):
            raise StartupError(
                f"port {port} is busy. If goldtower is already up there, join it with "
                f"`goldtower play --server {format_address(get_reachable_host(host), port)}`; "
                "otherwise "
                "choose another port with --port."
            ) from None
        reason = (error.strerror or "").partition(" (")[0]
        raise StartupError(f"cannot listen on {format_address(host, port)}: {reason}") from None


def get_reachable_host(host: str) -> str:
    """Return an address at which this machine reaches a server bound to `host`."""
    return {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)


def find_source_addresses(host: str) -> list[str]:
    """Return the source addresses of this machine's connections to its own `host`."""
    try:
        routes = socket.getaddrinfo(host, 1, type=socket.SOCK_DGRAM)
    except OSError:
        return []
    sources = set()
    for family, kind, _, _, address in routes:
        with suppress(OSError), socket.socket(family, kind) as probe:
            probe.connect(address)  # This only chooses a route. Nothing is sent.
            sources.add(probe.getsockname()[0].partition("%")[0])
    return sorted(sources)


def is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
