"""The lobby's stored values: a player's record, with its tickets, and a queue's offer."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Final

import orjson
from pydantic import TypeAdapter

from goldtower_backend.formats import decode_versioned_json
from goldtower_backend.lineup import Mode, Player
from goldtower_engine.house_rules import TABLE_SIZES

LEASE_MS: Final = 6000
COMEBACK_MS: Final = 30_000  # How long a ticket keeps its waiting time after its lease has ended.
OFFER_MS: Final = 20_000


@dataclass(frozen=True)
class Queue:
    mode: Mode
    seats: int


PEOPLES_QUEUES: Final = [
    Queue(mode, seats) for mode in (Mode.CASUAL, Mode.RANKED) for seats in TABLE_SIZES
]
QUEUES: Final = [*PEOPLES_QUEUES, *(Queue(Mode.LADDER, seats) for seats in TABLE_SIZES)]


@dataclass(frozen=True)
class Ticket:
    """One `FindMatch` call's entry in a queue. Times are Redis's, in milliseconds."""

    player: Player
    since: int = 0  # When the wait began. It is in the future while the player is held back.
    bots_after: int = 0  # The wait after which bots fill the table, except in ranked play.
    rating: int = 0
    last_match: str = ""  # Tickets that share one would be a rematch.
    asks_first: bool = False
    queue: Queue = QUEUES[0]
    request_id: str = ""  # Retries of a call share it.
    call_id: str = ""


@dataclass
class Offer:
    """A table that starts only if all of `unanswered` accept before `ends`."""

    id: str
    ends: int
    player_ids: list[str]
    unanswered: list[str]

    def accept(self, player_id: str) -> None:
        self.unanswered = [each for each in self.unanswered if each != player_id]


@dataclass
class QueueOffer(Offer):
    """A table from `queue`. Its id is that of its match."""

    queue: Queue
    lineup: str


class MatchKind(StrEnum):
    BOTS = auto()  # Live, and against built-in bots only: the one kind that a person waits beside.
    PEOPLE = auto()
    DAYS = auto()


class SearchStatus(StrEnum):
    WAITING = auto()
    FOUND = auto()
    REPLACED = auto()
    CANCELLED = auto()
    MISSED = auto()  # The player did not answer an offer.
    OVERTAKEN = auto()  # The ticket has expired, or a retry of the same request holds it.


@dataclass(frozen=True)
class Outcome:
    """How a request ended. It makes a late retry idempotent until `expires`."""

    status: SearchStatus
    match_id: str
    expires: int


class Role(StrEnum):
    ORGANISER = auto()
    ENTRANT = auto()


@dataclass
class PlayerRecord:
    """Everything that one player holds in the lobby."""

    matches: dict[str, MatchKind] = field(default_factory=dict)
    tickets: list[Ticket] = field(default_factory=list)
    offer_id: str = ""  # From a queue. A room stores its own.
    room: str = ""  # With a live clock.
    room_asks_first: bool = False
    day_rooms: list[str] = field(default_factory=list)
    tournaments: list[tuple[str, Role]] = field(default_factory=list)
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # By request id, oldest first.
    last_match: str = ""  # From a queue.
    last_match_expires: int = 0
    strike_count: int = 0  # Ranked first decisions that the player has missed.
    strikes_expire: int = 0
    held_until: int = 0

    @property
    def live_match_ids(self) -> list[str]:
        return [id_ for id_, kind in self.matches.items() if kind is not MatchKind.DAYS]

    @property
    def day_match_ids(self) -> list[str]:
        return [id_ for id_, kind in self.matches.items() if kind is MatchKind.DAYS]

    @property
    def room_codes(self) -> list[str]:
        return [*filter(None, [self.room, *self.day_rooms])]

    def find_ticket(self, queue: Queue) -> Ticket | None:
        return next((each for each in self.tickets if each.queue == queue), None)


class Codec[T]:
    """Stores a dataclass as JSON with a format number. A field that has its default is omitted."""

    def __init__(self, value_type: type[T], format_number: int) -> None:
        self._adapter = TypeAdapter(value_type)
        self._format = format_number

    def encode(self, value: T) -> bytes:
        values = self._adapter.dump_python(value, mode="json", exclude_defaults=True)
        return orjson.dumps({"format": self._format, **values})

    def decode(self, stored: bytes) -> T:
        with decode_versioned_json(stored, self._format) as values:
            return self._adapter.validate_python(values)


PLAYER_CODEC: Final = Codec(PlayerRecord, 1)
OFFER_CODEC: Final = Codec(QueueOffer, 1)
TICKET_CODEC: Final = Codec(Ticket, 2)
