"""A room's stored state, and what can be read from it. `room_transitions` changes it."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Annotated, Final

from pydantic import PlainSerializer, PlainValidator

from goldtower_backend.lineup import BotLevel, Clock, Player
from goldtower_backend.lobby import Offer
from goldtower_backend.lobby.records import Codec
from goldtower_engine import HouseRules
from goldtower_engine.formats.rules import rules_from_json, rules_to_json


class RoomState(StrEnum):
    OPEN = auto()
    AWAITING_ANSWERS = auto()
    IN_MATCH = auto()
    AWAITING_REMATCH = auto()
    CLOSED = auto()


class Status(StrEnum):
    SEATED = auto()
    INVITED = auto()
    AWAITED = auto()  # A player of the last match, whose seat is held for a rematch.
    DECLINED = auto()
    UNINVITED = auto()  # Their held seat was withdrawn, or their invitation has expired.
    REMOVED = auto()


HELD: Final = (Status.INVITED, Status.AWAITED)


@dataclass
class Participant:
    """One player's standing in a room. Each change of `status` makes a new one."""

    player: Player
    status: Status
    revision: int = 0  # The room's, when the status was set.
    inviter: Player | None = None  # Who asked them, and so is notified if they decline.
    expires: int = 0  # The end of a held seat.
    asks_first: bool = False
    wants_rematch: bool = False
    absent_until: int = 0  # Set by a missed offer, and cleared only by the player's next command.
    rating: tuple[int, int] | None = None  # The rating, and the number of rated matches.


@dataclass
class RoomOptions:
    seats: int
    rules: Annotated[HouseRules, PlainValidator(rules_from_json), PlainSerializer(rules_to_json)]
    clock: Annotated[
        Clock, PlainValidator(Clock.from_values), PlainSerializer(lambda each: each.to_values())
    ]
    hints: bool = False
    listed: bool = False
    rated: bool = False


@dataclass(kw_only=True)
class Room(RoomOptions):
    code: str
    founder: str
    state: RoomState = RoomState.OPEN
    participants: dict[str, Participant] = field(
        default_factory=dict
    )  # By id, oldest status first.
    bots: list[BotLevel] = field(default_factory=list)
    has_invited: bool = False
    offer: Offer | None = None
    latest_match_id: str = ""
    table: list[str] = field(
        default_factory=list
    )  # That match's players, until the options change.
    request_ids: list[str] = field(default_factory=list)  # Of its creation and its latest starts.
    expires: int = 0  # With a clock in days.
    is_in_lobby: bool = False
    listed_absent_ids: list[str] = field(default_factory=list)  # As the lobby shows them.
    notice_keys: dict[str, str] = field(default_factory=dict)  # By recipient. Empty: not confirmed.
    revision: int = 0

    def list_participants(self, *statuses: Status) -> list[Participant]:
        return [each for each in self.participants.values() if each.status in statuses]

    def list_players(self, *statuses: Status) -> list[Player]:
        return [each.player for each in self.list_participants(*statuses)]

    def get_status(self, player_id: str) -> Status | None:
        participant = self.participants.get(player_id)
        return participant.status if participant else None

    @property
    def match_id(self) -> str:
        return self.latest_match_id if self.state is RoomState.IN_MATCH else ""

    @property
    def members(self) -> list[Player]:
        """The players who wait for the next match, longest first."""
        return [] if self.match_id else self.list_players(Status.SEATED)

    @property
    def host_id(self) -> str:
        ids = [member.id for member in self.members]
        return self.founder if self.founder in ids else next(iter(ids), "")

    @property
    def empty_seats(self) -> int:
        return self.seats - len(self.members) - len(self.bots)

    @property
    def free_seats(self) -> int:
        if self.match_id or self.offer:
            return 0
        return self.empty_seats - len(self.list_participants(*HELD))

    def has_member(self, player_id: str) -> bool:
        return not self.match_id and self.get_status(player_id) is Status.SEATED

    def is_playing(self, player_id: str) -> bool:
        return bool(self.match_id) and player_id in self.table


ROOM_CODEC: Final = Codec(Room, 3)
