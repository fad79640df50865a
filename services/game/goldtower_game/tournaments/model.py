"""A tournament and its rules. It does no I/O; time is an argument."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Final, NamedTuple

from goldtower_backend.lineup import Clock, Lineup, Mode, Player
from goldtower_engine import HouseRules
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.tournaments.pairing import Pairing

MAX_ENTRANTS: Final = 256
MAX_ROUNDS: Final = 12


class Status(StrEnum):
    """The contract's `EntrantStatus` describes each."""

    ACTIVE = auto()
    WITHDRAWN = auto()
    REMOVED = auto()
    DISQUALIFIED = auto()


class CancelReason(StrEnum):
    """The contract's `CancelReason` describes each."""

    BY_ORGANISER = auto()
    TOO_FEW_ENTRANTS = auto()
    NOT_STARTED = auto()
    ORGANISER_REMOVED = auto()


class TieBreak(StrEnum):
    """The contract's `TieBreak` describes each."""

    RIVALS_POINTS = auto()
    FEWEST_BYES = auto()


class Quit(StrEnum):
    """How a player gave up their seat at a table."""

    RESIGNED = auto()
    DROPPED = auto()  # For being away.
    NO_SHOW = auto()  # Dropped before their first move.


class TableResult(NamedTuple):
    """The current state of a table's match."""

    quits: Mapping[str, Quit]
    places: Mapping[str, int] | None  # None while it goes on, and empty if it was aborted.


@dataclass
class Entrant:
    player: Player
    status: Status = Status.ACTIVE


@dataclass
class Table:
    match_id: str
    player_ids: list[str]
    quits: dict[str, Quit] = field(default_factory=dict)
    places: list[int] | None = None  # None while it plays, and empty if it was aborted.


@dataclass
class Round:
    tables: list[Table]
    byes: list[str]
    busy: list[str]


@dataclass(frozen=True)
class TournamentOptions:
    """The options that an organiser sets at creation. They never change."""

    name: str
    seats: int
    round_count: int
    clock: Clock
    rules: HouseRules
    rated: bool
    listed: bool
    bots_admitted: bool

    def check(self) -> None:
        self.rules.compute_starting_cash(self.seats)  # Refuses a table that could not be dealt.
        if not 1 <= self.round_count <= MAX_ROUNDS:
            message = MessageTemplate(
                "round_count_range", "a tournament has 1 to {maximum} rounds", maximum=MAX_ROUNDS
            )
            raise RequestError(Reason.BAD_REQUEST, message)
        if self.rated and self.rules != HouseRules():
            raise RequestError(
                Reason.BAD_REQUEST,
                MessageTemplate(
                    "rated_tournament_rules", "a rated tournament has the standard rules"
                ),
            )


@dataclass
class Tournament:
    """A tournament's state. Times are Redis's, in milliseconds, and 0 means unset."""

    id: str
    organiser: Player
    options: TournamentOptions
    starts_at: int
    lapses_at: int  # When it is cancelled, if it has no start by then.
    entrants: dict[str, Entrant] = field(default_factory=dict)
    barred: list[str] = field(default_factory=list)  # Those removed before the start.
    rounds: list[Round] = field(default_factory=list)
    break_ends: int = 0
    cancelled: bool = False
    cancel_reason: CancelReason | None = None  # Format 1 stored none.
    finished: bool = False
    tie_break: TieBreak = TieBreak.FEWEST_BYES
    last_notice_kind: str = ""  # Of the last notice that was sent to all its entrants.

    # Not stored: when it was loaded, and the tables that have been paired since.
    now: int = 0
    lineups: list[Lineup] = field(default_factory=list)

    @property
    def active(self) -> list[Player]:
        return [each.player for each in self.entrants.values() if each.status is Status.ACTIVE]

    @property
    def playing(self) -> list[Table]:
        return [table for each in self.rounds[-1:] for table in each.tables if table.places is None]

    @property
    def has_rounds_left(self) -> bool:
        return not self.cancelled and len(self.rounds) < self.options.round_count

    @property
    def next_round_at(self) -> int:
        return 0 if self.finished else self.break_ends if self.rounds else self.starts_at

    @property
    def is_round_due(self) -> bool:
        return 0 < self.next_round_at <= self.now

    def join(self, player: Player) -> None:
        """Enter a player who has passed `check_may_join`."""
        if not self.finished:
            self.entrants[player.id] = Entrant(player)

    def withdraw(self, player_id: str) -> None:
        entrant = self.entrants.get(player_id)
        if entrant and entrant.status is Status.ACTIVE:
            self.remove_entrant(player_id, Status.WITHDRAWN)

    def remove(self, organiser: Player, player_id: str) -> None:
        self._check_organiser(organiser)
        entrant = self.entrants.get(player_id)
        if entrant and entrant.status is not Status.DISQUALIFIED and not self.finished:
            self.barred = [*self.barred, player_id][-MAX_ENTRANTS:]
            self.remove_entrant(player_id, Status.REMOVED)

    def remove_entrant(self, player_id: str, status: Status) -> None:
        """Exclude an entrant from later rounds. Before the start, delete the entry instead."""
        if self.finished:
            return
        if self.rounds:
            self.entrants[player_id].status = status
        else:
            del self.entrants[player_id]

    def start(self, organiser: Player) -> None:
        self._check_organiser(organiser)
        if self.rounds:  # This call repeats one that started it.
            return
        if self.cancelled:
            raise build_finished_error()
        if len(self.active) < 2:
            raise RequestError(
                Reason.TOO_FEW_PLAYERS,
                MessageTemplate(
                    "tournament_too_few_entrants", "a tournament needs at least two entrants"
                ),
            )
        self.starts_at = self.now

    def cancel(self, organiser: Player) -> None:
        self._check_organiser(organiser)
        self.cancel_remaining_rounds(CancelReason.BY_ORGANISER)

    def cancel_remaining_rounds(self, reason: CancelReason) -> None:
        if self.has_rounds_left:
            self.cancelled, self.cancel_reason = True, reason

    def apply_table_result(self, match_id: str, result: TableResult) -> None:
        """Record a table's quits and places. Only its first result counts."""
        for table in (each for each in self.playing if each.match_id == match_id):
            for player_id, quit_kind in result.quits.items():
                # Once, so that one who has come late can join again for the next round.
                if player_id not in table.quits and quit_kind is not Quit.RESIGNED:
                    self.withdraw(player_id)
                table.quits[player_id] = quit_kind
            if result.places is not None:
                table.places = [result.places[each] for each in table.player_ids if result.places]

    def advance(self, break_ms: int) -> None:
        """Apply every due transition except pairing a round."""
        if self.finished or self.playing:
            return
        if self.rounds and not self.break_ends:
            self.break_ends = self.now + (0 if self.options.clock.in_days else break_ms)
        if not self.starts_at and self.lapses_at <= self.now:
            self.cancel_remaining_rounds(CancelReason.NOT_STARTED)
        # Between rounds this is decided at once, so that no countdown leads to a cancelled round.
        if (self.rounds or self.is_round_due) and len(self.active) < 2:
            self.cancel_remaining_rounds(CancelReason.TOO_FEW_ENTRANTS)
        self.finished = not self.has_rounds_left

    def begin_round(self, pairing: Pairing, busy: Collection[str]) -> None:
        options = self.options
        self.lineups = [
            Lineup(
                Mode.TOURNAMENT,
                tuple(self.entrants[each].player for each in table),
                rules=options.rules,
                clock=options.clock,
                listed=options.listed,
                rated=options.rated,
                tournament=self.id,
            )
            for table in pairing.tables
        ]
        tables = [Table(each.match_id, [p.id for p in each.players]) for each in self.lineups]
        self.rounds.append(Round(tables, [*pairing.byes], [*busy]))
        self.break_ends = 0

    def _check_organiser(self, player: Player) -> None:
        if player.id != self.organiser.id:
            raise RequestError(
                Reason.ORGANISER_ONLY,
                MessageTemplate("organiser_only", "only the tournament's organiser can do that"),
            )


def build_finished_error() -> RequestError:
    return RequestError(
        Reason.TOURNAMENT_CLOSED, MessageTemplate("tournament_over", "the tournament is over")
    )
