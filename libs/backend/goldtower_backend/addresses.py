"""Resolves a caller's IP address behind proxies."""

import re
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Final

# Carries the caller's address from the game service's HTTP port to the gateway behind it.
PEER_HEADER: Final = "X-Goldtower-Peer"
_PORT: Final = re.compile(r"^(\[.*\]|[^:]*):\d+$")


def list_trusted_hops(peer: str, forwarded_for: Iterable[str], trusted_proxies: int) -> list[str]:
    """Return the hops without the trusted proxies. All but the last can be forged."""
    hops = [*",".join(forwarded_for).replace(",", " ").split(), peer]
    return hops[: max(1, len(hops) - trusted_proxies)]


def parse_address(hop: str) -> IPv4Address | IPv6Address | None:
    """Parse a hop, which some proxies write with a port. Return None if it is invalid."""
    with suppress(ValueError):
        address = ip_address(_PORT.sub(r"\1", hop).strip("[]"))
        return getattr(address, "ipv4_mapped", None) or address
    return None


def normalize_address(hop: str) -> str:
    """Return the key for rate limits. An IPv6 subscriber has a whole /64."""
    address = parse_address(hop)
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address or hop)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
