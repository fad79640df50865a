"""Two of each service on one Redis and one PostgreSQL, with proxies for fault injection."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from unittest.mock import patch

from goldtower_sdk import Client
from goldtower_sdk.connect_channel import ConnectChannel
from tests.support.deployment import Deployment, Service, build_multi_address
from tests.support.notifying import run_notice_receivers
from tests.support.postgres import migrate_database
from tests.support.proxy import Proxy

# Longer than consecutive single faults can disconnect a player, and shorter than a blackout.
TURN_SECONDS = 60
TRANSPORTS = ("grpc", "websocket", "connect")
GAME_SETTINGS = {
    "turn_seconds": TURN_SECONDS,
    "bot_turn_seconds": 20,
    "bot_fill_seconds": 3,
    "round_break_seconds": 1,
    "keep_finished_seconds": 600,
}


@dataclass
class ChaosTopology:
    deployment: Deployment
    services: dict[str, list[Service]]
    game_proxies: list[Proxy]  # From players to each game replica.
    http_proxies: list[Proxy]  # The same, to their HTTP ports.
    redis_proxy: Proxy  # From the second replica of each service.
    sql_proxy: Proxy

    @property
    def games(self):
        return self.services["game"]

    def create_client(self, transport, rng, **options):
        """Return a client that uses the game replicas in a random failover order."""
        proxies = self.game_proxies if transport == "grpc" else self.http_proxies
        proxies = rng.sample(proxies, len(proxies))
        if transport == "websocket":
            return Client(",".join(f"ws://{proxy.address}" for proxy in proxies), **options)
        if transport == "grpc":
            return Client(build_multi_address(*proxies), **options)
        address = ",".join(f"connect+http://{proxy.address}" for proxy in proxies)
        # Each pooled connection that is stalled would time out one more call.
        channel = ConnectChannel(address, reuse_connections=False)
        with patch("goldtower_sdk.link._open_channel", return_value=channel):
            return Client(**options)


@asynccontextmanager
async def run_topology(directory, postgres):
    deployment = Deployment(directory, migrate_database(postgres.create_database()))
    async with AsyncExitStack() as stack:
        stack.enter_context(run_notice_receivers(deployment, smtp_url=""))
        await deployment.start_redis(appendfsync="always")
        to_redis = await stack.enter_async_context(Proxy(deployment.redis_port))
        to_sql = await stack.enter_async_context(Proxy(postgres.port))
        stack.push_async_callback(deployment.close)

        sql = deployment.database_url.replace(f":{postgres.port}/", f":{to_sql.port}/")
        proxied = deployment.redis_url.replace(f":{deployment.redis_port}", f":{to_redis.port}")
        overrides = [{}, {"redis_url": proxied}]
        common = {"database_url": sql, **deployment.notice_settings}
        games = await asyncio.gather(
            *(
                deployment.start_game(**common, **GAME_SETTINGS, **override)
                for override in overrides
            )
        )
        lanes = {"workers": 1, "hard_workers": 1, "hint_workers": 0, "think_seconds": 0.01}
        others = await asyncio.gather(
            *(deployment.start_matchmaker(**override) for override in overrides),
            deployment.start_worker(build_multi_address(*games), **lanes, **overrides[0]),
            deployment.start_worker(build_multi_address(*reversed(games)), **lanes, **overrides[1]),
            deployment.start_web(build_multi_address(*games)),
            deployment.start_web(build_multi_address(*reversed(games))),
            *(
                deployment.start_notifier(deployment.push.variables, **common, **override)
                for override in overrides
            ),
        )
        services = {
            "game": games,
            "matchmaker": others[:2],
            "ai": others[2:4],
            "web": others[4:6],
            "notifier": others[6:],
            "redis": [deployment.redis_server],
        }
        game_proxies = [await stack.enter_async_context(Proxy(game.port)) for game in games]
        http_proxies = [await stack.enter_async_context(Proxy(game.http_port)) for game in games]
        yield ChaosTopology(deployment, services, game_proxies, http_proxies, to_redis, to_sql)
