"""Lists tournaments from their summaries, without loading entrants or rounds."""

from contextlib import suppress
from dataclasses import replace
from typing import Final, NamedTuple

from goldtower_backend.event_loop import map_in_batches, run_cpu_bound
from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_backend.lineup import Player
from goldtower_backend.lobby.tournaments import MAX_TOURNAMENTS, Member, Role, TournamentStore
from goldtower_game.accounts.sessions import RevocationCause, Sessions
from goldtower_game.contract.errors import RequestError
from goldtower_game.contract.paging import Page, Paged
from goldtower_game.lobby.reservations import Reservations
from goldtower_game.sql import tournaments
from goldtower_game.sql.database import Database
from goldtower_game.tournaments.eligibility import Eligibility, compute_eligibility
from goldtower_game.tournaments.model import Status
from goldtower_game.tournaments.reader import TimedSnapshot, TournamentReader, refresh_name
from goldtower_game.tournaments.serialization import read_summary
from goldtower_game.tournaments.summary import (
    Entry,
    TournamentSummary,
    find_entry,
    summarize_tournament,
)

ANONYMOUS_VIEWER: Final = Player("", "")


class ViewedSummary(NamedTuple):
    """A summary, with the viewer's own entry and eligibility."""

    summary: TournamentSummary
    entry: Entry | None
    eligibility: Eligibility
    now: int


class TournamentListing:
    """A caller with no session is `ANONYMOUS_VIEWER`. Unreadable tournaments are skipped."""

    def __init__(
        self,
        store: TournamentStore,
        reader: TournamentReader,
        database: Database,
        sessions: Sessions,
        reservations: Reservations,
    ) -> None:
        self._store = store
        self._reader = reader
        self._database = database
        self._sessions = sessions
        self._reservations = reservations

    async def summarize(self, reading: TimedSnapshot, viewer: Player) -> ViewedSummary:
        viewed = _view_snapshot(reading, viewer)
        if not viewer.id or viewed.eligibility is not Eligibility.ALLOWED:
            return viewed
        return _apply_entry_limit(viewed, await self._list_own_ids(viewer, Role.ENTRANT))

    async def list_current(self, viewer: Player) -> list[ViewedSummary]:
        """Return the viewer's unfinished tournaments, and then the listed ones."""
        entered_ids = await self._list_own_ids(viewer, Role.ENTRANT)
        own_ids = [*await self._list_own_ids(viewer, Role.ORGANISER), *entered_ids]
        ids = dict.fromkeys([*own_ids, *await self._store.list_public()])

        async def read_if_visible(tournament_id: str) -> ViewedSummary | None:
            with suppress(RequestError, CorruptDataError, UnsupportedFormatError):
                viewed = await self._read_current(tournament_id, viewer)
                cause = await self._sessions.get_revocation_cause(viewed.summary.organiser.id)
                is_hidden = cause == RevocationCause.BANNED and tournament_id not in own_ids
                if not (is_hidden or viewed.summary.finished):
                    return _apply_entry_limit(viewed, entered_ids)
            return None

        return [*filter(None, await map_in_batches(read_if_visible, ids))]

    async def list_finished(self, viewer: Player, page: Page) -> Paged[ViewedSummary]:
        rows = await self._database.read(
            tournaments.list_summaries, viewer.id, page.parse_numeric_cursor(), page.fetch_count
        )
        paged = page.truncate(rows, lambda row: row.serial)
        return Paged(await run_cpu_bound(_decode_rows, paged.entries, viewer), paged.next_cursor)

    async def _list_own_ids(self, viewer: Player, role: Role) -> list[str]:
        return await self._store.list_for_member(Member(viewer.id, role)) if viewer.id else []

    async def _read_current(self, tournament_id: str, viewer: Player) -> ViewedSummary:
        stored = await self._store.read_summary(tournament_id, viewer.id)
        if not stored.summary:
            return _view_snapshot(await self._reader.read(tournament_id), viewer)
        summary = read_summary(stored.summary)
        summary = replace(summary, organiser=await refresh_name(self._sessions, summary.organiser))
        status, _, match_id = stored.entry.partition(" ")
        if match_id:  # The viewer must be able to open it at once.
            await self._reservations.deal(match_id)
        entry = Entry(Status(status), match_id) if status else None
        return _view_summary(summary, entry, viewer, stored.now)


def _view_snapshot(reading: TimedSnapshot, viewer: Player) -> ViewedSummary:
    tournament = reading.snapshot.tournament
    entry = find_entry(tournament, viewer.id)
    return _view_summary(summarize_tournament(tournament), entry, viewer, reading.now)


def _view_summary(
    summary: TournamentSummary, entry: Entry | None, viewer: Player, now: int
) -> ViewedSummary:
    eligibility = compute_eligibility(summary, viewer, entry.status if entry else None)
    return ViewedSummary(summary, entry, eligibility, now)


def _apply_entry_limit(viewed: ViewedSummary, entered_ids: list[str]) -> ViewedSummary:
    is_at_limit = len(entered_ids) >= MAX_TOURNAMENTS[Role.ENTRANT]
    if is_at_limit and viewed.eligibility is Eligibility.ALLOWED:
        return viewed._replace(eligibility=Eligibility.LIMIT_REACHED)
    return viewed


def _decode_rows(rows: list[tournaments.ArchivedSummary], viewer: Player) -> list[ViewedSummary]:
    decoded = []
    for row in rows:
        with suppress(CorruptDataError, UnsupportedFormatError):
            summary = replace(read_summary(row.summary), organiser=row.organiser)
            entry = Entry(Status(row.status)) if row.status else None
            decoded.append(_view_summary(summary, entry, viewer, now=0))
    return decoded
