"""Advances tournaments. Any replica processes a tournament when it is due."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Final

import structlog

from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.event_loop import map_in_batches, run_cpu_bound
from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_backend.lobby.tournaments import Member, Role, TournamentStore
from goldtower_game.accounts.profiles import Profiles
from goldtower_game.accounts.sessions import REMOVAL_CAUSES, RevocationCause, Sessions
from goldtower_game.contract.errors import RequestError
from goldtower_game.lobby.reservations import Reservations
from goldtower_game.matches.ends import MatchEnded
from goldtower_game.matches.loaded_match import LoadedMatch
from goldtower_game.matches.repository import MatchRepository
from goldtower_game.matches.steps import list_dropped_seats
from goldtower_game.metrics import TOURNAMENT_FAILURES
from goldtower_game.notices.notice import NoticeKind
from goldtower_game.sql.database import DatabaseUnavailableError
from goldtower_game.tournaments.model import (
    CancelReason,
    Entrant,
    Quit,
    Status,
    Table,
    TableResult,
    Tournament,
)
from goldtower_game.tournaments.notices import TournamentNotices
from goldtower_game.tournaments.pairing import pair_round
from goldtower_game.tournaments.repository import TournamentRepository
from goldtower_game.tournaments.standings import compute_standings
from goldtower_game.tournaments.timing import TournamentTiming

SCHEDULE_SECONDS: Final = 0.5
NAME_TIMEOUT_SECONDS: Final = (
    1.0  # If SQL takes longer, a guest who has registered keeps the old name.
)
_ABORTED: Final = TableResult({}, {})

log = structlog.get_logger()


class TournamentScheduler:
    """Records results, pairs rounds, notifies entrants, and archives a tournament at its end."""

    def __init__(
        self,
        store: TournamentStore,
        repository: TournamentRepository,
        reservations: Reservations,
        matches: MatchRepository,
        sessions: Sessions,
        profiles: Profiles,
        notices: TournamentNotices,
        timing: TournamentTiming,
    ) -> None:
        self._store = store
        self._repository = repository
        self._reservations = reservations
        self._matches = matches
        self._sessions = sessions
        self._profiles = profiles
        self._notices = notices
        self._timing = timing

    async def on_match_ended(self, ended: MatchEnded) -> None:
        """Record the result of a tournament's match. This is a consumer of end events."""
        if ended.lineup and ended.lineup.tournament:
            result = await _read_table_result(ended.finished) if ended.finished else _ABORTED

            async def apply_result(tournament: Tournament) -> None:
                tournament.apply_table_result(ended.match_id, result)
                if not tournament.playing:  # The standings may now become final.
                    await self.refresh_players(tournament)

            await self._repository.change(ended.lineup.tournament, apply_result)

    async def on_player_removed(self, player_id: str) -> None:
        """Apply a ban or deletion to the tournaments that the player organises or is active in."""
        for role in Role:
            for tournament_id in await self._store.list_for_member(Member(player_id, role)):
                await self._repository.change(tournament_id, self.refresh_players)

    async def sweep(self) -> None:
        await map_in_batches(self._handle, await self._store.take_due())

    async def advance(self, tournament: Tournament) -> None:
        """Apply every transition that is due. Pass this to `TournamentRepository.change`."""
        if not tournament.finished:
            await map_in_batches(partial(self._poll_table, tournament), tournament.playing)
            await self.refresh_players(tournament)
            tournament.advance(self._timing.round_break)
            if tournament.is_round_due:
                await self._pair_round(tournament)
            if tournament.finished:  # Its end is announced at the next pass, once it is stored.
                return
        await self._notices.update_all(tournament)

    async def _handle(self, tournament_id: str) -> None:
        try:
            tournament = await self._repository.change(tournament_id, self.advance)
            if tournament is None:
                await self._store.close(tournament_id, ttl_ms=0)
            elif tournament.last_notice_kind == NoticeKind.TOURNAMENT_ENDED:
                await self._repository.archive(tournament)
        except RedisUnavailableError:
            raise
        except DatabaseUnavailableError as error:
            log.warning("archiving put off", tournament_id=tournament_id, error=str(error))
        except UnsupportedFormatError:
            log.info("tournament left to a newer replica", tournament_id=tournament_id)
        except Exception:  # One tournament must not hold up the others.
            TOURNAMENT_FAILURES.inc()
            log.exception("tournament failed", tournament_id=tournament_id)

    async def _poll_table(self, tournament: Tournament, table: Table) -> None:
        with suppress(
            CorruptDataError, UnsupportedFormatError
        ):  # The sweepers end it, or a newer replica will.
            await self._reservations.deal(table.match_id)
            try:
                loaded = await self._matches.load(table.match_id)
            except RequestError:
                tournament.apply_table_result(table.match_id, _ABORTED)
                return
            if len(loaded.match.game.resigned) > len(table.quits) or loaded.match.game.result:
                tournament.apply_table_result(table.match_id, await _read_table_result(loaded))

    async def refresh_players(self, tournament: Tournament) -> None:
        """Remove banned and deleted entrants, and apply renames."""
        if tournament.finished:
            return
        cause = await self._sessions.get_revocation_cause(tournament.organiser.id)
        if cause in REMOVAL_CAUSES and not tournament.rounds:
            tournament.cancel_remaining_rounds(CancelReason.ORGANISER_REMOVED)
        if cause == RevocationCause.DELETED:
            tournament.organiser = replace(tournament.organiser, name="")
        await map_in_batches(
            partial(self._refresh_entrant, tournament), [*tournament.entrants.values()]
        )

    async def _refresh_entrant(self, tournament: Tournament, entrant: Entrant) -> None:
        player = entrant.player
        _, cause, name = await self._sessions.get_revocation(player.id)
        if cause == RevocationCause.BANNED:
            tournament.remove_entrant(player.id, Status.DISQUALIFIED)
        elif cause == RevocationCause.DELETED:
            entrant.player = replace(player, name="")  # The tournament may outlast that cause.
            tournament.remove_entrant(player.id, Status.REMOVED)
        elif player.guest and cause == RevocationCause.REGISTERED:
            stored = await self._profiles.get_player_with_timeout(player, NAME_TIMEOUT_SECONDS)
            entrant.player = stored.player if stored and stored.name else player
        elif name:
            entrant.player = replace(player, name=name)

    async def _pair_round(self, tournament: Tournament) -> None:
        active, over_days = tournament.active, tournament.options.clock.in_days
        are_free = await map_in_batches(
            partial(self._reservations.ensure_match_capacity, over_days=over_days), active
        )
        free = {each.id for each, is_free in zip(active, are_free, strict=True) if is_free}
        lines = await run_cpu_bound(compute_standings, tournament)
        field = [each.to_standing() for each in lines if each.entrant.player.id in free]
        pairing = await asyncio.to_thread(pair_round, field, tournament.options.seats)
        tournament.begin_round(pairing, busy=[each.id for each in active if each.id not in free])


async def _read_table_result(loaded: LoadedMatch) -> TableResult:
    match = loaded.match.copy()
    seats, result = match.seats, match.game.result
    dropped = list_dropped_seats(await loaded.read_steps(first=1)) if match.game.resigned else []
    quits = {seats[each].lot: Quit.RESIGNED for each in match.game.resigned}
    quits |= {
        seats[each].lot: Quit.DROPPED if seats[each].has_moved else Quit.NO_SHOW for each in dropped
    }
    places = (
        {seat.lot: result.places[index] for index, seat in enumerate(seats)} if result else None
    )
    return TableResult(quits, places)
