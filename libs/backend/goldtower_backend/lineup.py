"""A match's players and options, which are fixed before the deal."""

import json
import secrets
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, Final

from goldtower_backend.formats import decode_versioned_json
from goldtower_engine import HouseRules
from goldtower_engine.formats.rules import rules_from_json, rules_to_json

FORMAT: Final = 2
MAX_LIVE_MATCHES: Final = 8  # Per bot account: its reservation and prelude.lua's MAX_OTHER_MATCHES.
_ID_BYTES: Final = 10


class Mode(StrEnum):
    CASUAL = "casual"
    BOTS = "bots"
    RANKED = "ranked"
    ROOM = "room"
    LADDER = "ladder"
    TOURNAMENT = "tournament"


RATED_MODES: Final = (Mode.RANKED, Mode.LADDER)
PUBLIC_MODES: Final = (Mode.CASUAL, *RATED_MODES)


class MatchOptions:
    """Properties derived from a match's mode and from its room's or tournament's options."""

    __slots__ = ()
    mode: Mode
    listed: bool
    rated: bool

    @property
    def is_rated(self) -> bool:
        return self.rated or self.mode in RATED_MODES

    @property
    def is_public(self) -> bool:
        """Whether anyone can find the match, in the lobby and in its players' histories."""
        return self.listed or self.rated or self.mode in PUBLIC_MODES

    @property
    def is_watchable(self) -> bool:
        """Whether anyone who has its id may watch the match, and read its record."""
        return self.is_public or self.mode is Mode.TOURNAMENT


class BotLevel(StrEnum):
    RANDOM = "random"
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


# Ladder ratings, from the win rates in docs/clients/bots.md, with `normal` at a new rating.
BUILT_IN_RATINGS: Final = {
    BotLevel.HARD: 1720,
    BotLevel.NORMAL: 1500,
    BotLevel.EASY: 1150,
    BotLevel.RANDOM: 1050,
}


class SeatKind(StrEnum):
    ACCOUNT = "account"
    GUEST = "guest"
    BOT = "bot"
    DELETED = "deleted"
    BOT_ACCOUNT = "bot_account"


@dataclass(frozen=True)
class Player:
    id: str
    name: str
    guest: bool = True
    is_bot: bool = False  # An account that someone's program plays.

    @property
    def kind(self) -> SeatKind:
        if self.is_bot:
            return SeatKind.BOT_ACCOUNT
        return SeatKind.GUEST if self.guest else SeatKind.ACCOUNT

    def to_values(self) -> dict[str, Any]:
        """Return the stored form, in which only a bot account has the key `bot`."""
        values = {"id": self.id, "name": self.name, "guest": self.guest}
        return values | {"bot": True} if self.is_bot else values

    @staticmethod
    def from_values(stored: dict[str, Any]) -> Player:
        return Player(stored["id"], stored["name"], stored["guest"], "bot" in stored)


@dataclass(frozen=True)
class Clock:
    """A player's time for each decision, and their extra time for a match, in milliseconds."""

    per_decision: int
    reserve: int
    in_days: ClassVar[bool] = False

    @staticmethod
    def from_values(stored: dict[str, int]) -> Clock:
        times = stored["per_decision"], stored["reserve"]
        if "turn_days" in stored:
            return DayClock(*times, stored["turn_days"], stored["reserve_days"])
        return Clock(*times)

    def to_values(self) -> dict[str, int]:
        return {"per_decision": self.per_decision, "reserve": self.reserve}


@dataclass(frozen=True)
class DayClock(Clock):
    """A clock whose `per_decision` is for a whole turn: until another seat is to act."""

    turn_days: int
    reserve_days: int
    in_days: ClassVar[bool] = True

    def to_values(self) -> dict[str, int]:
        return super().to_values() | {
            "turn_days": self.turn_days,
            "reserve_days": self.reserve_days,
        }


def generate_id() -> str:
    return secrets.token_hex(_ID_BYTES)


def is_id(text: str) -> bool:
    return len(text) == 2 * _ID_BYTES and not text.strip("0123456789abcdef")


@dataclass(frozen=True)
class Lineup(MatchOptions):
    mode: Mode
    players: tuple[Player, ...]
    bots: tuple[BotLevel, ...] = ()
    rules: HouseRules = field(default_factory=HouseRules)
    clock: Clock | None = None  # None selects the server's default.
    room: str = ""
    match_id: str = field(default_factory=generate_id)
    hints: bool = False
    listed: bool = False
    rated: bool = False
    guided: bool = False
    tournament: str = ""

    @property
    def over_days(self) -> bool:
        return self.clock is not None and self.clock.in_days

    def to_json(self) -> str:
        return json.dumps(
            {
                "format": FORMAT,
                "match_id": self.match_id,
                "mode": self.mode,
                "players": [player.to_values() for player in self.players],
                "bots": self.bots,
                "rules": rules_to_json(self.rules),
                "clock": self.clock and self.clock.to_values(),
                "room": self.room,
                "hints": self.hints,
                "listed": self.listed,
                "rated": self.rated,
                "guided": self.guided,
                "tournament": self.tournament,
            }
        )

    @staticmethod
    def from_json(text: bytes | str) -> Lineup:
        with decode_versioned_json(text, FORMAT) as stored:
            return Lineup(
                Mode(stored["mode"]),
                tuple(map(Player.from_values, stored["players"])),
                tuple(BotLevel(level) for level in stored["bots"]),
                rules_from_json(stored["rules"]),
                stored["clock"] and Clock.from_values(stored["clock"]),
                stored["room"],
                stored["match_id"],
                stored.get("hints", False),
                stored.get("listed", False),
                stored.get("rated", False),
                stored.get("guided", False),
                stored.get("tournament", ""),
            )
