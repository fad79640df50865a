"""A notice and its stored form. It never contains a card."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Final

import orjson

from goldtower_backend.access import Revocation
from goldtower_backend.formats import (
    CorruptDataError,
    UnsupportedFormatError,
    decode_versioned_json,
)
from goldtower_backend.lineup import BotLevel, Player, SeatKind
from goldtower_backend.notices import StoredInbox, StoredNotice
from goldtower_game.accounts.sessions import RevocationCause
from goldtower_game.matches.match import Seat
from goldtower_game.sql.players import DELETED_NAME

FORMAT: Final = 1


class NoticeKind(StrEnum):
    YOUR_TURN = auto()
    TIME_SHORT = auto()
    MATCH_BEGAN = auto()
    MATCH_ENDED = auto()
    DROPPED = auto()
    INVITED = auto()
    REMATCH = auto()
    DECLINED = auto()
    TOURNAMENT_SOON = auto()
    TOURNAMENT_ENDED = auto()


@dataclass(frozen=True)
class Notice:
    kind: NoticeKind
    match_id: str
    room: str
    rivals: tuple[Seat, ...]
    over_days: bool
    turn_id: str = ""  # Of the turn that it asks for.
    place: int = 0  # 0 unless the match or the tournament has a result.
    dropped: bool = False
    ends: int = 0  # When it lapses by itself, if it does.
    id: int = 0  # Given by the inbox.
    tournament: str = ""
    tournament_name: str = ""

    @property
    def is_delivered(self) -> bool:
        """Whether it is sent by push or mail. A live match's players are already connected."""
        if self.kind is NoticeKind.INVITED:  # A guest who is blocked comes back as another.
            return self.rivals[0].kind is SeatKind.ACCOUNT
        # Nobody has chosen the moment at which a tournament's round begins, or it is called off.
        is_unscheduled = (
            self.kind is not NoticeKind.MATCH_ENDED and bool(self.tournament) and not self.place
        )
        return self.over_days or self.dropped or is_unscheduled

    @property
    def subject(self) -> str:
        return self.match_id or self.room or self.tournament

    @property
    def path(self) -> str:
        """The notice's link, relative to the page's root."""
        screen = "match" if self.match_id else "room" if self.room else "tournament"
        return f"#/{screen}/{self.subject}"

    def has_lapsed(self, now: float) -> bool:
        return 0 < self.ends <= now

    def to_json(self) -> str:
        rivals = [
            [seat.name, seat.player and seat.player.to_values(), seat.bot] for seat in self.rivals
        ]
        stored = {
            "format": FORMAT,
            "kind": self.kind,
            "match_id": self.match_id,
            "room": self.room,
            "rivals": rivals,
            "over_days": self.over_days,
            "turn_id": self.turn_id,
            "place": self.place,
            "dropped": self.dropped,
            "ends": self.ends,
            "tournament": self.tournament,
            "tournament_name": self.tournament_name,
        }
        return orjson.dumps(stored).decode()

    @staticmethod
    def from_stored(notice: StoredNotice) -> Notice:
        with decode_versioned_json(notice.contents, FORMAT) as stored:
            rivals = tuple(
                Seat("", name, player and Player.from_values(player), bot and BotLevel(bot))
                for name, player, bot in stored["rivals"]
            )
            return Notice(
                NoticeKind(stored["kind"]),
                stored["match_id"],
                stored["room"],
                rivals,
                stored["over_days"],
                stored["turn_id"],
                stored["place"],
                stored["dropped"],
                stored["ends"],
                notice.id,
                stored.get("tournament", ""),
                stored.get("tournament_name", ""),
            )


def list_open_notices(inbox: StoredInbox) -> list[Notice]:
    """Return the unexpired notices that this version can decode, oldest first."""
    notices = []
    for stored in inbox.open:
        with suppress(CorruptDataError, UnsupportedFormatError):
            notices.append(Notice.from_stored(stored))
    return [each for each in notices if not each.has_lapsed(inbox.now)]


async def refresh_rival_names(
    notice: Notice, get_revocation: Callable[[str], Awaitable[Revocation]]
) -> Notice:
    """Return `notice` with later deletions and operators' renames applied to its rivals."""
    rivals = [
        _refresh_seat_name(seat, seat.player, await get_revocation(seat.player.id))
        if seat.player
        else seat
        for seat in notice.rivals
    ]
    return replace(notice, rivals=tuple(rivals))


def _refresh_seat_name(seat: Seat, player: Player, revocation: Revocation) -> Seat:
    if revocation.cause == RevocationCause.DELETED:
        return replace(seat, name=DELETED_NAME, player=None)
    name = revocation.name or seat.name
    return replace(seat, name=name, player=replace(player, name=name))
