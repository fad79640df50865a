from goldtower_backend.addresses import is_loopback
from goldtower_cli.stack.ports import (
    LOOPBACK,
    find_source_addresses,
    is_port_free,
    reserve_free_ports,
)
from goldtower_cli.stack.supervisor import resolve_unlimited_networks
from goldtower_game.limits.addresses import AddressResolver
from goldtower_game.settings import parse_networks


def test_reserved_ports_are_unique_and_bindable():
    # Without a reservation, 500 draws from a few thousand ports almost surely collide.
    ports = reserve_free_ports(500)
    assert len(set(ports)) == 500
    assert all(is_port_free(LOOPBACK, port) for port in ports)


def test_source_address_can_differ_from_destination():
    assert find_source_addresses("127.0.0.2") == [LOOPBACK]


def test_only_gateway_address_is_trusted_to_forward_client_addresses(monkeypatch):
    addresses = AddressResolver(0, parse_networks(resolve_unlimited_networks(["192.0.2.1"])))
    assert addresses.resolve_limited(["192.0.2.7"], "ipv4:192.0.2.1:4000") == "192.0.2.7"
    assert addresses.resolve_limited(["192.0.2.7"], "ipv4:192.0.2.2:4000") == "192.0.2.2"
    assert addresses.resolve_limited([], "ipv4:127.0.0.1:4000") is None
    monkeypatch.setenv("GOLDTOWER_UNLIMITED_NETWORKS", "none")
    assert resolve_unlimited_networks(["192.0.2.1"]) == "none"


def test_is_loopback_accepts_only_loopback_hosts():
    hosts = ["127.0.0.2", "::1", "LocalHost", "0.0.0.0", "::", "192.0.2.7", "games.example"]
    assert [host for host in hosts if is_loopback(host)] == hosts[:3]
