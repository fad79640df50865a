"""Delivery delays. They are fractions of `day_seconds`, so that tests can shorten them."""

from dataclasses import dataclass

from goldtower_backend.notices import Channel
from goldtower_backend.settings import to_milliseconds
from goldtower_game.settings import NoticeSettings


@dataclass(frozen=True)
class NoticeTiming:
    """Delays and intervals, in milliseconds."""

    delays: dict[Channel, int]  # How long a notice stays open first, for each channel on offer.
    mail_interval: int

    @staticmethod
    def from_settings(settings: NoticeSettings) -> NoticeTiming:
        minute = to_milliseconds(settings.day_seconds) / (24 * 60)
        delays = {Channel.PUSH: round(minute)} if settings.push_key else {}
        delays |= {Channel.MAIL: round(10 * minute)} if settings.smtp_url else {}
        return NoticeTiming(delays, mail_interval=round(60 * minute))
