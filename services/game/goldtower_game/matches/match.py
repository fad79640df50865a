"""A match's state: game, seats, decisions and clocks. It does no I/O; time is an argument."""

import json
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from operator import attrgetter
from typing import Final, NamedTuple

from goldtower_backend.lineup import (
    RATED_MODES,
    BotLevel,
    Clock,
    Lineup,
    MatchOptions,
    Mode,
    Player,
    SeatKind,
)
from goldtower_backend.matches import generate_cursor
from goldtower_engine import Game, Move, SeededChance, Verb, record_line
from goldtower_engine.events import Drew, Event, TurnStarted
from goldtower_engine.records.verification import draw_seating
from goldtower_game.matches.clocks import (
    BOT_REMINDER_MS,
    LOW_TIME_DIVISOR,
    MISSES_UNTIL_AWAY,
    Clocks,
)
from goldtower_game.sql.players import DELETED_NAME

REPLACEMENT_BOT_LEVEL: Final = BotLevel.NORMAL  # Finishes a resigned seat.
FORFEITING_MODES: Final = (Mode.LADDER, Mode.TOURNAMENT)  # Missing a first decision resigns there.
GUIDE_LOT: Final = "tutor"  # It sorts after every id, so one seed gives every player the same seat.


class Cause(StrEnum):
    DEAL = "deal"
    MOVE = "move"
    TIME_OUT = "time_out"
    RESIGNATION = "resignation"
    ABSENCE = "absence"
    COMEBACK = "comeback"


@dataclass(slots=True)
class Seat:
    lot: str  # What the seating was drawn from: the player's id, or a bot's number.
    name: str
    player: Player | None = None
    bot: BotLevel | None = None
    reserve: int = 0  # As it was when the seat's last decision ended.
    has_moved: bool = False
    misses: int = 0  # Time-outs in a row. Over days, a whole turn's are one.
    away_since: int | None = None

    @property
    def kind(self) -> SeatKind:
        if self.player:
            return self.player.kind
        return SeatKind.DELETED if self.name == DELETED_NAME else SeatKind.BOT


class Change(NamedTuple):
    """The outcome of one step."""

    cause: Cause
    seat: int | None = None
    events: Sequence[Event] = ()
    record: str = ""  # A line of the record; for the deal, the opening position.


@dataclass(slots=True)
class Match(MatchOptions):
    """A match's state. `play`, `time_out`, `resign` and `come_back` each make one step of it."""

    id: str
    mode: Mode
    room: str
    seats: list[Seat]
    game: Game
    chance: SeededChance
    clock: Clock
    clocks: Clocks
    seq: int = 0
    cursor: str = ""
    decision_id: str = ""  # The cursor of the step that asked for it. Empty once the game is over.
    turn_id: str = ""  # The cursor of the last step that changed the seat to act.
    deadline: int = 0
    ended_at: int = 0  # Unix time.
    hints: bool = False
    listed: bool = False
    rated: bool = False
    tournament: str = ""
    is_format_1: bool = False  # It was loaded from a snapshot of format 1, and has no step since.

    @staticmethod
    def deal(lineup: Lineup, seed: bytes, clocks: Clocks, now: int) -> tuple[Match, Change]:
        chance, clock = SeededChance(seed), lineup.clock or clocks.default
        unseated = build_seats(lineup.players, lineup.bots, clock.reserve)
        if lineup.guided:
            unseated[-1].lot = GUIDE_LOT
        by_lot = {seat.lot: seat for seat in unseated}
        seats = [by_lot[lot] for lot in draw_seating(by_lot, chance)]
        game = Game.deal(len(seats), chance, lineup.rules)
        match = Match(lineup.match_id, lineup.mode, lineup.room, seats, game, chance, clock, clocks)
        match.hints, match.listed, match.rated = lineup.hints, lineup.listed, lineup.rated
        match.tournament = lineup.tournament
        match._advance_cursor()
        match.turn_id = match.cursor
        match._start_decision(now)
        hands = [game.view(seat).hand for seat in range(len(seats))]
        dealt: list[Event] = [Drew(seat, len(hand), 0, hand) for seat, hand in enumerate(hands)]
        opening = json.dumps(game.position())
        return match, Change(Cause.DEAL, None, [*dealt, TurnStarted(0)], opening)

    def copy(self) -> Match:
        duplicate = Match(*_get_match_fields(self))
        duplicate.seats = [Seat(*_get_seat_fields(seat)) for seat in self.seats]
        duplicate.game, duplicate.chance = (
            self.game.copy(),
            SeededChance(self.chance.seed, self.chance.drawn),
        )
        return duplicate

    @property
    def bot_to_act(self) -> int | None:
        return self.game.to_act if self.level_to_act else None

    @property
    def level_to_act(self) -> BotLevel | None:
        seat = self.game.to_act
        return None if seat is None else self.seats[seat].bot

    @property
    def low_time_at(self) -> int:
        """The time at which the player to act in a match over days is reminded."""
        return self.deadline - self.clock.per_decision // LOW_TIME_DIVISOR

    @property
    def dodger(self) -> Player | None:
        """The player to act, if this is their first decision in a ranked match."""
        if self.mode is not Mode.RANKED:
            return None
        seat = self.seats[self._get_seat_to_act()]
        return None if seat.bot or seat.has_moved else seat.player

    def is_alone(self, seat: int) -> bool:
        """Whether a player is among bots, in an unrated live match, and so needs no clock."""
        own = self.seats[seat]
        for other in self.seats:
            if other is not own and not other.bot:
                return False
        keeps_clock = self.mode in RATED_MODES or self.clock.in_days
        return not own.bot and own.away_since is None and not keeps_clock

    def list_visible_seats(self, deleted: Collection[int]) -> list[Seat]:
        """Return the seats, with those in `deleted` anonymized."""
        return [
            replace(seat, name=DELETED_NAME, player=None) if index in deleted else seat
            for index, seat in enumerate(self.seats)
        ]

    def find_seat(self, player_id: str) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat.player and seat.player.id == player_id:
                return index
        return None

    def get_running_reserve(self, now: int) -> int:
        """Return the part of the current decision's remaining time that is reserve."""
        return min(self._get_usable_reserve(self._get_seat_to_act()), max(0, self.deadline - now))

    def get_reserve(self, seat: int, now: int) -> int:
        running = seat == self.game.to_act and self._get_usable_reserve(seat)
        return self.get_running_reserve(now) if running else self.seats[seat].reserve

    def compute_due_time(self, now: int) -> int:
        """Return the service time at which the match is next due for a sweep."""
        if self.game.result:
            return now
        if self.bot_to_act is None:
            is_early = self.clock.in_days and now < self.low_time_at
            return self.low_time_at if is_early else self.deadline
        # Reminders are sparse in the middle of a long wait, so as not to swell a long queue.
        waited, left = self.get_bot_wait_ms(now), self.deadline - now
        return min(self.deadline, now + max(BOT_REMINDER_MS, min(waited, left) // 2))

    def get_bot_wait_ms(self, now: int) -> int:
        """Return the time since the current bot decision started."""
        return self.clocks.bot_turn - (self.deadline - now)

    def play(self, move: Move, now: int) -> Change:
        seat = self._get_seat_to_act()
        reserve = self.get_reserve(seat, now)
        change = self._make_move(Cause.MOVE, seat, move)
        self.seats[seat].reserve, self.seats[seat].has_moved = reserve, True
        self._mark_present(seat)
        self._start_decision(now)
        return change

    def time_out(self, now: int) -> Change:
        index = self._get_seat_to_act()
        seat = self.seats[index]
        away_for = 0 if seat.away_since is None else now - seat.away_since
        is_gone = seat.misses > 0 if self.clock.in_days else away_for >= self.clocks.away_limit
        is_no_show = self.mode in FORFEITING_MODES and not seat.bot and not seat.has_moved
        if self.is_alone(index) or self.dodger or is_gone or is_no_show:
            return self.resign(index, now, Cause.ABSENCE)
        # The throw is the seat's own choice, so it must not come from the match's seed.
        change = self._make_move(
            Cause.TIME_OUT, index, self.game.choose_safe_move(secrets.SystemRandom())
        )
        if not seat.bot:
            seat.reserve, seat.misses = 0, seat.misses + (not self._is_within_a_turn())
            if seat.misses == MISSES_UNTIL_AWAY:
                seat.away_since = now
        self._start_decision(now)
        return change

    def resign(self, seat: int, now: int, cause: Cause = Cause.RESIGNATION) -> Change:
        change = self._make_move(cause, seat, Move(Verb.RESIGN, seat=seat))
        self._mark_present(seat)
        self.seats[seat].bot = REPLACEMENT_BOT_LEVEL
        to_act = self.game.to_act  # If it is another seat, its decision stays, and so its clock.
        if to_act is None or to_act == seat:
            self._start_decision(now)
        elif self.is_alone(to_act):
            self.deadline = now + self.clocks.idle_limit
        return change

    def come_back(self, seat: int, now: int) -> Change:
        was_away = self.seats[seat].away_since is not None
        self._advance_cursor()
        self._mark_present(seat)
        if was_away and seat == self.game.to_act:
            self.deadline = now + self._get_time_limit(seat)
        return Change(Cause.COMEBACK, seat)

    def _get_seat_to_act(self) -> int:
        assert self.game.to_act is not None
        return self.game.to_act

    def _make_move(self, cause: Cause, seat: int, move: Move) -> Change:
        previous_seat, events = self.game.to_act, self.game.play(move, self.chance)
        self._advance_cursor()
        if self.game.to_act != previous_seat:
            self.turn_id = self.cursor
        return Change(cause, seat, events, record_line(move, events))

    def _advance_cursor(self) -> None:
        self.seq += 1
        self.cursor = generate_cursor(self.seq)

    def _mark_present(self, seat: int) -> None:
        self.seats[seat].misses, self.seats[seat].away_since = 0, None

    def _start_decision(self, now: int) -> None:
        seat = self.game.to_act
        self.decision_id = "" if seat is None else self.cursor
        if not self._is_within_a_turn():
            self.deadline = now if seat is None else now + self._get_time_limit(seat)

    def _is_within_a_turn(self) -> bool:
        """Return whether a clock in days keeps running, as the same player is still to act."""
        return self.clock.in_days and self.turn_id != self.cursor and self.bot_to_act is None

    def _get_time_limit(self, seat: int) -> int:
        if self.seats[seat].bot:
            return self.clocks.bot_turn
        if self.is_alone(seat):
            return self.clocks.idle_limit
        if self.seats[seat].away_since is not None:
            return min(self.clocks.away_turn, self.clock.per_decision)
        return self.clock.per_decision + self._get_usable_reserve(seat)

    def _get_usable_reserve(self, seat: int) -> int:
        """Return the reserve available to this decision. A ranked first decision has none."""
        unused = self.seats[seat].bot or self.is_alone(seat) or self.dodger
        return 0 if unused else self.seats[seat].reserve


_get_match_fields: Final = attrgetter(*(field.name for field in fields(Match)))
_get_seat_fields: Final = attrgetter(*(field.name for field in fields(Seat)))


def build_seats(
    players: Sequence[Player], bots: Sequence[BotLevel], reserve: int = 0
) -> list[Seat]:
    """Return a table's seats, before their order is drawn."""
    seats = [Seat(each.id, each.name, each, reserve=reserve) for each in players]
    for number, level in enumerate(bots, start=1):
        suffix = f" {number}" if len(bots) > 1 else ""
        seats.append(Seat(f"bot-{number}", f"{level.title()} bot{suffix}", bot=level))
    return seats
