"""A match in one replica's memory, which follows the match's log in Redis."""

from collections.abc import Callable
from typing import Final, NamedTuple, Protocol

from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_backend.matches import MatchStore, Schedule, StoredMatch, StoredStep, parse_seq
from goldtower_backend.matches.steps import read_message
from goldtower_backend.redis.pubsub import PubSub
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.sessions import RevocationCause, Sessions
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.matches.clocks import Clocks
from goldtower_game.matches.match import Change, Match
from goldtower_game.matches.snapshots import read_snapshot
from goldtower_game.matches.steps import Answer, apply_step, find_answer, write_commit
from goldtower_game.matches.views import ViewRenderer

MAX_STEPS_PER_DECISION: Final = 8  # Each seat's comeback and resignation, or a move.


class MatchAbortedError(RequestError):
    def __init__(self, stored: StoredMatch) -> None:
        message = MessageTemplate(
            "match_aborted", "the match was called off: {why}", why=stored.aborted
        )
        super().__init__(Reason.MATCH_ABORTED, message)
        self.dodger = stored.dodger


class SubscriberCallbacks(Protocol):
    """The interface through which a `LoadedMatch` notifies each `Subscriber`."""

    @property
    def player_seat(self) -> int | None:
        """The subscriber's seat, or None for a spectator or a bot."""

    def on_step(self, step: StoredStep) -> None:
        """Called after `step` is applied."""

    def on_reload(self) -> None:
        """Called after a reload from a snapshot, which may skip or roll back steps."""

    def on_gap(self) -> None:
        """Called when the match may be behind Redis, and so needs a `refresh`."""


class MatchDependencies(NamedTuple):
    """The dependencies that all of a replica's loaded matches share."""

    store: MatchStore
    schedule: Schedule
    pubsub: PubSub
    clocks: Clocks
    sessions: Sessions
    on_commit: Callable[[Match, Change], None]


class LoadedMatch:
    """Applies a match's steps, whichever replica committed them, and notifies its subscribers.

    It applies a step that follows its cursor. After anything else, `refresh` reads the log.
    """

    match: Match  # These two are set by the first `refresh`.
    views: ViewRenderer

    def __init__(self, match_id: str, dependencies: MatchDependencies) -> None:
        self.id = match_id
        self.stored_cursor = ""  # Redis's at the last `refresh`, even if that could not apply it.
        self.disconnected = ""  # A digit for each such seat, as of the last `refresh`.
        self._cursor = ""
        self._dependencies = dependencies
        self._subscribers: list[SubscriberCallbacks] = []
        self._pending: dict[str, Match] = {}  # The result of each commit in flight, by its cursor.

    def estimate_service_time(self) -> int | None:
        """Return the service time, or None if a `refresh` is needed to read it."""
        return self._dependencies.schedule.estimate_service_time(self.id) if self._cursor else None

    async def refresh(self) -> StoredMatch:
        """Apply the steps that Redis has after the current cursor, and return the read."""
        while True:
            cursor = self._cursor
            stored = await self._dependencies.store.read(self.id, cursor)
            if stored is None:
                raise RequestError(
                    Reason.MATCH_NOT_FOUND,
                    MessageTemplate("match_not_found", "there is no such match"),
                )
            self.stored_cursor, self.disconnected = stored.cursor, stored.disconnected
            if stored.aborted:
                raise MatchAbortedError(stored)
            if self._cursor == cursor:
                break
            if self._cursor == stored.cursor:  # The same steps have come another way.
                return stored
        try:
            self._apply_stored(stored)
        except CorruptDataError:
            await self._dependencies.schedule.mark_due(self.id)
            raise
        return stored

    async def commit(
        self, transition: Callable[[Match], Change], now: int, answer: Answer | None = None
    ) -> bool:
        """Apply `transition` to a copy, and append its step. Return False on a conflict."""
        after, match = self.match.cursor, self.match.copy()
        change = transition(match)
        commit = write_commit(after, match, change, now)
        decision_id = self.match.decision_id
        # `find_answer` cannot find a decision that was asked in format 1 in the log.
        if answer and (self.match.is_format_1 or not parse_seq(decision_id)):
            commit = commit._replace(answer=(decision_id, str(answer)))
        self._pending[match.cursor] = match
        try:
            if not await self._dependencies.store.append(self.id, commit):
                return False
            self._receive_step(after, commit.step)
        finally:
            del self._pending[match.cursor]
        self._dependencies.on_commit(match, change)
        return True

    async def read_steps(self, first: int) -> list[StoredStep]:
        """Return the steps from seq `first` up to the current one."""
        return await self._dependencies.store.read_steps(self.id, first, self.match.seq)

    async def read_whole_log(self) -> list[StoredStep]:
        cursor, steps = self.match.cursor, await self.read_steps(first=1)
        if not steps or steps[-1].cursor != cursor:
            raise RedisUnavailableError("the match's log has just expired, or lost its end")
        return steps

    async def find_answer(self, decision_id: str) -> Answer | None:
        """Return the move that was played at `decision_id`, or None."""
        if stored := await self._dependencies.store.read_format_1_answer(self.id, decision_id):
            return Answer.parse(stored)
        first = parse_seq(decision_id) or 0
        steps = await self._dependencies.store.read_steps(
            self.id, first, first + MAX_STEPS_PER_DECISION
        )
        return find_answer(steps, decision_id)

    async def list_deleted_seats(self) -> list[int]:
        """Return the seats of deleted accounts. Deletion resigns, so active seats are skipped."""
        game, seats, last_cause = (
            self.match.game,
            self.match.seats,
            self._dependencies.sessions.get_revocation_cause,
        )
        return [
            index
            for index in (range(len(seats)) if game.result else game.resigned)
            if (player := seats[index].player)
            and await last_cause(player.id) == RevocationCause.DELETED
        ]

    async def mark_connected(self, seat: int) -> None:
        """Clear the seat's disconnected mark, which another replica may have set."""
        if str(seat) in self.disconnected:
            self.disconnected = self.disconnected.replace(str(seat), "")
            await self._dependencies.store.mark_connected(self.id, seat, True)

    async def mark_if_disconnected(self, seat: int) -> None:
        """Mark `seat` as disconnected if it has no local stream and others wait for its player."""
        match = self.match
        is_awaited = not (match.game.result or match.clock.in_days or match.seats[seat].bot)
        has_stream = any(each.player_seat == seat for each in self._subscribers)
        if is_awaited and not has_stream and not match.is_alone(seat):
            await self._dependencies.store.mark_connected(self.id, seat, False)

    def subscribe(self, subscriber: SubscriberCallbacks) -> None:
        """Add `subscriber`. The first one subscribes the replica to the match's channel."""
        if not self._subscribers:
            self._dependencies.pubsub.subscribe(
                self._dependencies.store.get_channel(self.id), self._receive
            )
        self._subscribers.append(subscriber)

    def unsubscribe(self, subscriber: SubscriberCallbacks) -> None:
        self._subscribers.remove(subscriber)
        if not self._subscribers:
            self._dependencies.pubsub.unsubscribe(self._dependencies.store.get_channel(self.id))

    def invalidate(self) -> None:
        """Make the next `refresh` reload the match from its snapshot."""
        self._cursor = ""
        self._report_gap()

    def _report_gap(self) -> None:
        for subscriber in self._subscribers:
            subscriber.on_gap()

    def _receive(self, message: bytes | None) -> None:
        try:
            self._receive_step(*read_message(message or b""))
        except CorruptDataError, UnsupportedFormatError, LookupError, ValueError:
            self._report_gap()  # The step cannot be applied. A refresh raises the cause.

    def _receive_step(self, after: str, step: StoredStep) -> None:
        """Apply `step` once: a local commit arrives both in Redis's reply and by pub/sub."""
        if after == self._cursor:
            self._apply(step)
        elif step.cursor != self._cursor:
            self._report_gap()

    def _apply_stored(self, stored: StoredMatch) -> None:
        if stored.snapshot is not None:
            self.match = read_snapshot(stored.snapshot, stored.start, self._dependencies.clocks)
            self._cursor, self.views = stored.start, ViewRenderer(self.match)
            for subscriber in self._subscribers:
                subscriber.on_reload()
        for step in stored.steps:
            self._apply(step)
        if self._cursor != stored.cursor:
            raise CorruptDataError

    def _apply(self, step: StoredStep) -> None:
        apply_step(self.match, step, self._pending.get(step.cursor))
        self._cursor = step.cursor
        for subscriber in self._subscribers:
            subscriber.on_step(step)
