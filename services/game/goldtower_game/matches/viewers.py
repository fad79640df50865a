"""Access checks for viewing a match, and the mapping from callers to seats."""

import hmac
from typing import NamedTuple

from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.tokens import BotSeat, Caller
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.matches.match import Match


class Viewer(NamedTuple):
    """Identifies a view of a match: that of a seat's player, of its bot, or of a spectator."""

    seat: int | None
    is_bot: bool = False

    @staticmethod
    def from_caller(caller: Caller | None, match: Match) -> Viewer:
        """Return the viewer for `caller`, or the spectator if `caller` is None."""
        if caller is None:
            return Viewer(None)
        return Viewer(
            require_seat(caller, match), isinstance(caller, BotSeat) and not caller.is_read_only
        )

    def controls_seat(self, match: Match) -> bool:
        """Return whether this viewer may move for the seat. After a resignation, its bot does."""
        return self.seat is not None and self.is_bot == bool(match.seats[self.seat].bot)


def may_watch(match: Match, room_code: str) -> bool:
    has_code = hmac.compare_digest(match.room.encode(), room_code.encode())
    return match.is_watchable or (bool(match.room) and has_code)


def require_seat(caller: Caller, match: Match) -> int:
    if isinstance(caller, BotSeat):
        seat = caller.seat if caller.match_id == match.id else None
    else:
        seat = match.find_seat(caller.id)
    if seat is None:
        raise RequestError(
            Reason.NOT_IN_MATCH, MessageTemplate("not_in_match", "you have no seat in this match")
        )
    return seat
