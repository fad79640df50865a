"""A replica's settings and connections, from which each package builds its components."""

from goldtower_backend.lifecycle import PeriodicJob
from goldtower_backend.redis.broadcast import Broadcast
from goldtower_backend.redis.store import Store
from goldtower_game.installation.guard import MONITOR_INTERVAL_SECONDS, StoreGuard
from goldtower_game.settings import GameSettings
from goldtower_game.sql.database import Database


class Infrastructure:
    def __init__(self, settings: GameSettings) -> None:
        self.settings = settings
        self.store = Store(settings)
        self.database = Database(settings.database_url.get_secret_value())
        self.broadcast = Broadcast(self.store)
        self.store_guard = guard = StoreGuard(self.store, self.database, settings)
        checks = guard.monitor_nodes, guard.monitor_release, guard.monitor_identity
        self.jobs = [PeriodicJob("stores", each, MONITOR_INTERVAL_SECONDS) for each in checks]
        self.jobs.append(PeriodicJob("pubsub", self.broadcast.pubsub.run, 0))

    async def close(self) -> None:
        self.database.close()
        await self.store_guard.close()
        await self.store.close()
