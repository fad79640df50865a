"""A replica's loaded matches, and the dealing of new ones."""

from typing import Final
from weakref import WeakValueDictionary

import structlog
from cachebox import TTLCache

from goldtower_backend.lineup import Lineup
from goldtower_backend.matches import MatchStore, Schedule
from goldtower_backend.redis.pubsub import PubSub
from goldtower_backend.tasks import TaskQueue
from goldtower_engine import Ending
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.sessions import Sessions
from goldtower_game.accounts.tokens import BotSeat
from goldtower_game.contract.errors import RequestError
from goldtower_game.matches.clocks import Clocks
from goldtower_game.matches.loaded_match import LoadedMatch, MatchDependencies
from goldtower_game.matches.match import Cause, Change, Match
from goldtower_game.matches.steps import write_commit
from goldtower_game.matches.task_sender import TaskSender
from goldtower_game.metrics import MATCHES_ENDED, STEPS

# A client with no stream, such as a bot, finds its match still loaded at its next call.
CACHE_SECONDS: Final = 10
MAX_CACHE_SIZE: Final = 2000

log = structlog.get_logger()


class MatchRepository:
    """An identity map of `LoadedMatch`es. Each lives while a call, stream or cache refers to it."""

    def __init__(
        self,
        store: MatchStore,
        schedule: Schedule,
        pubsub: PubSub,
        clocks: Clocks,
        sessions: Sessions,
        task_sender: TaskSender,
    ) -> None:
        self._task_sender = task_sender
        self._dependencies = MatchDependencies(
            store, schedule, pubsub, clocks, sessions, self._on_commit
        )
        self._loaded: WeakValueDictionary[str, LoadedMatch] = WeakValueDictionary()
        self._cache: TTLCache[str, LoadedMatch] = TTLCache(MAX_CACHE_SIZE, CACHE_SECONDS)
        # A counter that first appears at 1 hides its first event from `rate`.
        self._steps = {cause: STEPS.labels(cause) for cause in Cause}
        for ending in (*Ending, "dodged", "aborted"):
            MATCHES_ENDED.labels(ending)

    def get(self, match_id: str) -> LoadedMatch:
        """Return the match's `LoadedMatch` without I/O. It may need a `refresh` before use."""
        if (loaded := self._loaded.get(match_id)) is None:
            loaded = self._loaded[match_id] = LoadedMatch(match_id, self._dependencies)
        self._cache.pop(match_id, None)  # An updated entry would delay the expiry of later ones.
        self._cache[match_id] = loaded
        return loaded

    async def load(self, match_id: str) -> LoadedMatch:
        loaded = self.get(match_id)
        await loaded.refresh()
        return loaded

    async def load_if_live(self, match_id: str) -> LoadedMatch | None:
        """Return the loaded match, or None if it has ended, was aborted or has expired."""
        try:
            loaded = await self.load(match_id)
        except RequestError:
            return None
        return None if loaded.match.game.result else loaded

    async def deal(self, lineup: Lineup, seed: bytes) -> None:
        """Start a match, unless it has been started."""
        now = await self._dependencies.store.read_service_time(lineup.match_id)
        match, change = Match.deal(lineup, seed, self._dependencies.clocks, now)
        commit = write_commit("", match, change, now)._replace(lineup=lineup.to_json())
        if await self._dependencies.store.append(match.id, commit):
            seats = [seat.lot for seat in match.seats]
            log.info("match started", match_id=match.id, mode=match.mode, seats=seats)
            self._on_commit(match, change)

    async def displace(self, match_id: str) -> None:
        """Abort a match against bots, unless it has ended."""
        await self._dependencies.store.abort(
            match_id,
            "",
            MessageTemplate("abort_player_seated", "its player has sat down with people"),
        )

    def send_bot_task(self, match: Match) -> None:
        """Ask a worker for the move, if a bot is to act."""
        if (seat := match.game.to_act) is not None and (level := match.level_to_act):
            self._task_sender.send(
                TaskQueue.from_level(level), BotSeat(match.id, seat), match.decision_id
            )

    def on_broadcast(self, topic: str | None) -> None:
        """Reload a match whose id is broadcast: after an abort, or a rename."""
        if topic and (loaded := self._loaded.get(topic)):
            loaded.invalidate()

    def _on_commit(self, match: Match, change: Change) -> None:
        self._steps[change.cause].inc()
        if result := match.game.result:
            MATCHES_ENDED.labels(result.ending).inc()
            log.info("match ended", match_id=match.id, ending=result.ending, steps=match.seq)
        # A worker that has just moved plays on by itself while its seat is to act.
        if not (change.cause is Cause.MOVE and change.seat == match.bot_to_act):
            self.send_bot_task(match)
