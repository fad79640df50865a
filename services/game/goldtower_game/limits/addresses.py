"""Resolves the address that a call's limits are counted for."""

from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Network
from typing import NamedTuple
from urllib.parse import unquote

from goldtower_backend.addresses import list_trusted_hops, normalize_address, parse_address


class Peer(NamedTuple):
    """A caller's address. `limited_address` is None if it is exempt from limits by address."""

    address: str
    limited_address: str | None


class AddressResolver:
    """Finds a caller's address, from `x-forwarded-for` and the connection's peer."""

    def __init__(
        self, trusted_proxies: int, unlimited: Sequence[IPv4Network | IPv6Network]
    ) -> None:
        self.trusted_proxies = trusted_proxies
        self._unlimited = unlimited

    def resolve_grpc_peer(self, forwarded: Sequence[str], peer: str) -> Peer:
        limited = self.resolve_limited(forwarded, peer)
        return Peer(limited or self.resolve(forwarded, peer), limited)

    def resolve_http_peer(self, forwarded: Sequence[str], host: str) -> Peer:
        """Only a trusted proxy names the caller: an exempt `host` may be running a browser."""
        hop = list_trusted_hops(host, forwarded, self.trusted_proxies)[-1]
        return Peer(normalize_address(hop), self._find_limited([hop], host, bool(forwarded)))

    def resolve(self, forwarded: Sequence[str], peer: str) -> str:
        """Return the caller's address, even an exempt one: password limits apply to all."""
        hops = list_trusted_hops(_parse_host(peer), forwarded, self.trusted_proxies)
        return self.resolve_limited(forwarded, peer) or normalize_address(hops[-1])

    def resolve_limited(self, forwarded: Sequence[str], peer: str) -> str | None:
        """Return the address to limit, or None if exempt. An exempt gateway may forward one."""
        host = _parse_host(peer)
        hops = list_trusted_hops(host, forwarded, self.trusted_proxies)
        return self._find_limited(hops, host, bool(forwarded))

    def _find_limited(self, hops: Sequence[str], host: str, is_forwarded: bool) -> str | None:
        for hop in reversed(hops):
            address = parse_address(hop)
            if address is None or not any(address in network for network in self._unlimited):
                return normalize_address(hop)
        # A forwarded call from the gateway's own machine may come from anyone, through a proxy.
        if is_forwarded and address and (address.is_loopback or address == parse_address(host)):
            return normalize_address(hop)
        return None


def _parse_host(peer: str) -> str:
    return unquote(peer).partition(":")[2].rpartition(":")[0]
