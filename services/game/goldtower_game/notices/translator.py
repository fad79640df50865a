"""Formats a notice as the text of a push message or a mail, in the recipient's language."""

from typing import Final, NamedTuple
from unicodedata import bidirectional

from goldtower_backend.lineup import SeatKind
from goldtower_game.matches.match import Seat
from goldtower_game.notices.notice import Notice, NoticeKind
from goldtower_i18n import LANGUAGES, load_catalogue, translate

_MINUTE_MS: Final = 60_000
_HOUR_MS: Final = 60 * _MINUTE_MS
_DAY_MS: Final = 24 * _HOUR_MS
_MARKS: Final = {SeatKind.GUEST: "guest_mark", SeatKind.BOT_ACCOUNT: "bot_mark"}


class PendingNotice(NamedTuple):
    """An open notice that is not stale."""

    notice: Notice
    time_left: int = 0  # For a turn, in milliseconds.


class NoticeTranslator:
    def __init__(self, language: str) -> None:
        self._texts = load_catalogue(language if language in LANGUAGES else LANGUAGES[0], "notices")

    def __call__(self, key: str, /, **parameters: object) -> str:
        return translate(self._texts, key, **parameters)

    def format_title(self, notice: Notice) -> str:
        return self(f"heading.{notice.kind}")

    def format_body(self, pending: PendingNotice) -> str:
        notice = pending.notice
        rivals = self("separator").join(map(self._format_name, notice.rivals))
        if notice.tournament_name:
            is_cancelled = notice.kind is NoticeKind.TOURNAMENT_ENDED and not notice.place
            key = "tournament_cancelled" if is_cancelled else notice.kind
            return self(
                f"body.{key}", name=self.quote_name(notice.tournament_name), place=notice.place
            )
        if notice.turn_id:
            return self("body.turn", rivals=rivals, time=self._format_duration(pending.time_left))
        if notice.kind is not NoticeKind.MATCH_ENDED:
            return self(f"body.{notice.kind}", rivals=rivals)
        outcome = "called_off" if not notice.place else "lost_seat" if notice.dropped else "placed"
        return self(
            f"body.{outcome}", rivals=rivals, place=notice.place, seats=len(notice.rivals) + 1
        )

    def quote_name(self, name: str) -> str:
        """Quote a user's `name`, with bidirectional isolates if it is right-to-left."""
        is_right_to_left = any(bidirectional(each) in ("R", "AL") for each in name)
        return self("quoted", name=f"\u2068{name}\u2069" if is_right_to_left else name)

    def _format_name(self, seat: Seat) -> str:
        if seat.kind is SeatKind.DELETED:
            return self("who.deleted")
        if seat.kind is SeatKind.BOT:
            return self(f"bot.{seat.bot}")
        mark = _MARKS.get(seat.kind)
        return self.quote_name(seat.name) + (self(mark) if mark else "")

    def _format_duration(self, time_left: int) -> str:
        """Format `time_left`, rounded down so that it never overstates the remaining time."""
        if time_left >= 3 * _DAY_MS:
            return self("time.days", count=time_left // _DAY_MS)
        if time_left >= 2 * _HOUR_MS:
            return self("time.hours", count=time_left // _HOUR_MS)
        return self("time.minutes", count=max(0, time_left) // _MINUTE_MS)
