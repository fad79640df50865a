"""Builds the matches package's components and periodic jobs."""

from collections.abc import Mapping
from functools import partial
from typing import Final

from goldtower_backend.access import AccessStore
from goldtower_backend.lifecycle import PeriodicJob
from goldtower_backend.lobby import ClaimStore
from goldtower_backend.lobby.tournaments import TournamentStore
from goldtower_backend.matches import SHARD_COUNT, MatchStore, Schedule
from goldtower_backend.notices.outbox import DELIVERY_TASK_SECONDS
from goldtower_backend.redis.pubsub import PubSub
from goldtower_backend.settings import to_milliseconds
from goldtower_backend.tasks import (
    HintStore,
    QueueMonitor,
    TaskQueue,
    create_celery_app,
)
from goldtower_backend.tasks.reviews import REVIEW_TASK_SECONDS
from goldtower_game.accounts.components import AccountComponents
from goldtower_game.infrastructure import Infrastructure
from goldtower_game.matches.clocks import Clocks
from goldtower_game.matches.disconnections import Disconnections
from goldtower_game.matches.ends import Consumer, EndDispatcher
from goldtower_game.matches.gauges import COUNT_SECONDS, count_matches, count_tasks
from goldtower_game.matches.hints import HINT_TASK_SECONDS, Hints
from goldtower_game.matches.repository import MatchRepository
from goldtower_game.matches.send_queue import SendQueue
from goldtower_game.matches.sweeper import SWEEP_SECONDS, Sweeper, TurnListener
from goldtower_game.matches.task_sender import TaskSender

EXPIRY_SECONDS: Final = 2.0


class MatchComponents:
    def __init__(self, infrastructure: Infrastructure, accounts: AccountComponents) -> None:
        settings, store = infrastructure.settings, infrastructure.store
        self._store, self._schedule = MatchStore(store), Schedule(store)
        self._monitor = QueueMonitor(settings)
        self._finished_ttl_ms = to_milliseconds(settings.keep_finished_seconds)
        lifetimes = dict.fromkeys(TaskQueue, settings.bot_turn_seconds) | {
            TaskQueue.HINTS: HINT_TASK_SECONDS,
            TaskQueue.REVIEWS: REVIEW_TASK_SECONDS,
            TaskQueue.NOTICES: DELIVERY_TASK_SECONDS,
        }
        pubsub = PubSub(store.servers, sharded=True)
        self.tasks = TaskSender(create_celery_app(settings), settings, accounts.tokens, lifetimes)
        self.clocks = Clocks.from_settings(settings)
        self.send_queue, self.disconnections = SendQueue(), Disconnections()
        self.repository = MatchRepository(
            self._store, self._schedule, pubsub, self.clocks, accounts.sessions, self.tasks
        )
        infrastructure.broadcast.add_callback(self.repository.on_broadcast)
        self.hints = Hints(
            self.repository,
            HintStore(store),
            self.tasks,
            infrastructure.broadcast,
            AccessStore(store),
            settings.hints_per_minute,
        )

        census = partial(count_matches, self._schedule, ClaimStore(store), TournamentStore(store))
        self.jobs = [
            PeriodicJob("pubsub", pubsub.run, 0),
            PeriodicJob("census", census, COUNT_SECONDS),
        ]
        for queue, lifetime in lifetimes.items():
            expire = partial(self._monitor.drop_expired, queue, lifetime)
            self.jobs.append(PeriodicJob("expiry", expire, EXPIRY_SECONDS))
            if queue is not TaskQueue.NOTICES:  # The outbox has gauges of its own.
                census = partial(count_tasks, self._monitor, queue)
                self.jobs.append(PeriodicJob("census", census, COUNT_SECONDS))

    def build_sweeps(
        self, consumers: Mapping[str, Consumer], turns: TurnListener
    ) -> list[PeriodicJob]:
        """Return each shard's sweep. The arguments come from packages that depend on this one."""
        ends = EndDispatcher(self._store, consumers, self._finished_ttl_ms)
        sweeper = Sweeper(self._store, self._schedule, self.repository, ends, turns, self._monitor)
        return [
            PeriodicJob("sweep", partial(sweeper.sweep, shard), SWEEP_SECONDS)
            for shard in range(SHARD_COUNT)
        ]

    def end_streams(self) -> None:
        self.send_queue.stop()
        self.disconnections.stop()

    async def close(self) -> None:
        self.tasks.close()
        await self._monitor.close()
