"""Builds the limits package's components."""

from goldtower_backend.access import AccessStore
from goldtower_backend.lobby import LobbyStore
from goldtower_backend.rate_limit import RateLimiter
from goldtower_game.infrastructure import Infrastructure
from goldtower_game.limits.addresses import AddressResolver
from goldtower_game.limits.connections import ConnectionLimit
from goldtower_game.limits.quotas import Quotas
from goldtower_game.limits.streams import StreamLimit
from goldtower_game.settings import parse_networks


class LimitComponents:
    def __init__(self, infrastructure: Infrastructure) -> None:
        settings, store = infrastructure.settings, infrastructure.store
        networks = parse_networks(settings.unlimited_networks)
        self.addresses = AddressResolver(settings.trusted_proxies, networks)
        http_networks = parse_networks(settings.http_unlimited_networks)
        self.http_addresses = AddressResolver(settings.trusted_proxies, http_networks)
        self.connections = ConnectionLimit(settings.sockets, settings.sockets_per_address)
        self.call_rate = RateLimiter(settings.calls_per_second)
        self.streams = StreamLimit(settings.streams_per_player)
        self.quotas = Quotas(AccessStore(store), LobbyStore(store), settings)
