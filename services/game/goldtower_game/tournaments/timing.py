"""Computes tournaments' due times. Some are fractions of `day_seconds`, which tests shorten."""

from dataclasses import dataclass
from typing import Final

from goldtower_backend.settings import to_milliseconds
from goldtower_game.settings import GameSettings
from goldtower_game.tournaments.model import Tournament

LIVE_CHECK_MS: Final = 5000


@dataclass(frozen=True)
class TournamentTiming:
    """Durations, in milliseconds."""

    day: int
    round_break: int
    finished_ttl: int

    @staticmethod
    def from_settings(settings: GameSettings) -> TournamentTiming:
        seconds = settings.day_seconds, settings.round_break_seconds, settings.keep_finished_seconds
        return TournamentTiming(*map(to_milliseconds, seconds))

    def is_reminder_open(self, tournament: Tournament, now: int) -> bool:
        """Return whether the start is near enough for each active entrant to have a reminder."""
        return 0 < self._compute_reminder_start(tournament) <= now and not tournament.finished

    def compute_reminder_time(self, tournament: Tournament) -> int:
        """Return when to remind the entrants of the start, or 0 if no reminder is pending."""
        return 0 if tournament.last_notice_kind else self._compute_reminder_start(tournament)

    def compute_due_time(self, tournament: Tournament) -> int:
        """Return the next due time. Periodic polling recovers from a lost match."""
        if tournament.finished:
            return tournament.now
        is_live = tournament.playing and not tournament.options.clock.in_days
        check = tournament.now + (LIVE_CHECK_MS if is_live else self.day // 24)
        return min(
            filter(None, [check, tournament.next_round_at, self.compute_reminder_time(tournament)])
        )

    def _compute_reminder_start(self, tournament: Tournament) -> int:
        is_scheduled = tournament.starts_at and not tournament.options.clock.in_days
        is_pending = is_scheduled and not tournament.rounds
        return tournament.starts_at - self.day // (24 * 4) if is_pending else 0
