"""Keeps each entrant's notice about a tournament consistent with its state."""

from dataclasses import replace

from goldtower_backend.event_loop import map_in_batches, run_cpu_bound
from goldtower_backend.lineup import Player
from goldtower_game.notices.notice import Notice, NoticeKind
from goldtower_game.notices.posting import TOURNAMENT_FINISHED, TOURNAMENT_STARTED, NoticePoster
from goldtower_game.tournaments.model import Status, Tournament
from goldtower_game.tournaments.standings import StandingRow, compute_standings
from goldtower_game.tournaments.timing import TournamentTiming


class TournamentNotices:
    def __init__(self, poster: NoticePoster, timing: TournamentTiming) -> None:
        self._poster = poster
        self._timing = timing

    async def update_all(self, tournament: Tournament) -> None:
        """Post or close what is due for every entrant, and record it in `last_notice_kind`."""
        if tournament.finished:
            if tournament.last_notice_kind != NoticeKind.TOURNAMENT_ENDED:
                await self._post_all(tournament, NoticeKind.TOURNAMENT_ENDED, TOURNAMENT_FINISHED)
        elif 0 < self._timing.compute_reminder_time(tournament) <= tournament.now:
            await self._post_all(tournament, NoticeKind.TOURNAMENT_SOON, tournament.now)
        elif tournament.rounds and tournament.last_notice_kind == NoticeKind.TOURNAMENT_SOON:
            # The reminder would lapse only at the set time, and the organiser can start sooner.
            await map_in_batches(
                lambda each: self._poster.close_reminder(each, tournament.id, TOURNAMENT_STARTED),
                tournament.active,
            )
            tournament.last_notice_kind = ""

    async def update_reminder(self, tournament: Tournament, read_at: int, player: Player) -> None:
        """Open or close the reminder of a player who has joined or left. Idempotent."""
        if not self._timing.is_reminder_open(tournament, read_at):
            return
        if player.id not in tournament.entrants:
            await self._poster.close_reminder(player, tournament.id, read_at)
        elif tournament.last_notice_kind == NoticeKind.TOURNAMENT_SOON:
            notice = _build_notice(tournament, NoticeKind.TOURNAMENT_SOON)
            await self._poster.post_about_tournament(player, notice, read_at)

    async def _post_all(self, tournament: Tournament, kind: NoticeKind, version: int) -> None:
        notice = _build_notice(tournament, kind)

        async def post_notice(row: StandingRow) -> None:
            if row.entrant.status in (Status.ACTIVE, Status.WITHDRAWN):
                placed = replace(notice, place=row.place if tournament.rounds else 0)
                await self._poster.post_about_tournament(row.entrant.player, placed, version)

        await map_in_batches(post_notice, await run_cpu_bound(compute_standings, tournament))
        tournament.last_notice_kind = kind


def _build_notice(tournament: Tournament, kind: NoticeKind) -> Notice:
    return Notice(
        kind,
        match_id="",
        room="",
        rivals=(),
        over_days=tournament.options.clock.in_days,
        ends=tournament.starts_at if kind is NoticeKind.TOURNAMENT_SOON else 0,
        tournament=tournament.id,
        tournament_name=tournament.options.name,
    )
