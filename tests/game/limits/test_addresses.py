import pytest

from goldtower_backend.addresses import normalize_address
from goldtower_game.limits.addresses import AddressResolver
from goldtower_game.settings import parse_networks


@pytest.mark.parametrize(
    ("proxies", "forwarded", "peer", "expected"),
    [
        (0, "", "ipv4:192.0.2.1:5", "192.0.2.1"),
        (0, "127.0.0.1", "ipv4:192.0.2.1:5", "192.0.2.1"),
        (1, "127.0.0.1 192.0.2.1", "ipv4:10.0.0.1:5", "192.0.2.1"),
        (1, "", "ipv4:10.0.0.1:5", "10.0.0.1"),
        (0, "", "ipv4:127.0.0.1:5", None),
        (0, "127.0.0.1", "ipv4:127.0.0.1:5", "127.0.0.1"),
        (1, "127.0.0.1", "ipv4:10.0.0.1:5", "127.0.0.1"),
        (0, "192.0.2.1 127.0.0.1", "ipv4:127.0.0.1:5", "192.0.2.1"),
        (0, "192.0.2.1", "ipv6:%5B::1%5D:5", "192.0.2.1"),
        (0, "", "ipv6:%5B::ffff:192.0.2.1%5D:5", "192.0.2.1"),
        (0, "", "ipv6:%5B2001:db8::9%5D:5", "2001:db8::/64"),
    ],
)
def test_rate_limited_address_cannot_be_forged(proxies, forwarded, peer, expected):
    addresses = AddressResolver(proxies, parse_networks("127.0.0.0/8,::1"))
    assert addresses.resolve_limited(forwarded.split(), peer) == expected
    assert addresses.resolve(forwarded.split(), peer) == (expected or "127.0.0.1")


def test_listed_machine_is_unlimited_unless_the_gateway_runs_on_it():
    addresses = AddressResolver(0, parse_networks("192.0.2.1,192.0.2.2"))
    assert addresses.resolve_limited(["192.0.2.2"], "ipv4:192.0.2.1:5") is None
    assert addresses.resolve_limited(["192.0.2.1"], "ipv4:192.0.2.1:5") == "192.0.2.1"


@pytest.mark.parametrize(
    ("hop", "expected"),
    [
        ("192.0.2.7:51234", "192.0.2.7"),
        ("[2001:db8::1]:443", "2001:db8::/64"),
        ("2001:db8::1:443", "2001:db8::/64"),
    ],
)
def test_forwarded_address_port_is_ignored(hop, expected):
    assert normalize_address(hop) == expected
