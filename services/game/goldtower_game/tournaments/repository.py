"""Storing changes to tournaments, with the matches that they begin."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Final
from weakref import WeakValueDictionary

from goldtower_backend.event_loop import map_in_batches, run_cpu_bound
from goldtower_backend.lineup import Player
from goldtower_backend.lobby.tournaments import (
    MAX_TOURNAMENTS,
    Member,
    Role,
    TooManyTournamentsError,
    TournamentStore,
    TournamentWrite,
)
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import RequestError, build_limit_error
from goldtower_game.lobby.reservations import Reservations
from goldtower_game.sql import tournaments
from goldtower_game.sql.database import Database
from goldtower_game.tournaments.model import Entrant, Tournament
from goldtower_game.tournaments.serialization import (
    read_tournament,
    write_summary,
    write_tournament,
)
from goldtower_game.tournaments.summary import list_entries, summarize_tournament
from goldtower_game.tournaments.timing import TournamentTiming

DEAL_BATCH_SIZE: Final = 4

type Change = Callable[[Tournament], Awaitable[None] | None]


class TournamentRepository:
    def __init__(
        self,
        store: TournamentStore,
        database: Database,
        reservations: Reservations,
        timing: TournamentTiming,
    ) -> None:
        self._store = store
        self._database = database
        self._reservations = reservations
        self._timing = timing
        # A whole round's tables can end at once, and would otherwise conflict repeatedly.
        self._write_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def add(self, tournament: Tournament) -> None:
        """Store a new tournament. Idempotent."""
        await self._save(tournament, after="", contents=write_tournament(tournament), members=set())

    async def change(self, tournament_id: str, change: Change) -> Tournament | None:
        """Apply `change` by compare-and-set, with retries. Return None if it is not in Redis."""
        async with self._write_locks.setdefault(tournament_id, asyncio.Lock()):
            while (stored := await self._store.read(tournament_id)).version:
                tournament = await run_cpu_bound(read_tournament, stored.contents)
                tournament.now, members = stored.now, _list_members(tournament)
                was_finished = tournament.finished
                if pending := change(tournament):
                    await pending
                tournament.advance(self._timing.round_break)
                contents = await run_cpu_bound(write_tournament, tournament)
                if was_finished and contents == stored.contents:
                    return tournament  # It may be archived, and must not be made due again.
                changed = "" if contents == stored.contents else contents
                if await self._save(tournament, stored.version, changed, members):
                    return tournament
        return None

    async def deal(self, tournament: Tournament) -> None:
        """Deal the tournament's tables that are claimed but not yet dealt."""
        match_ids = [each.match_id for each in tournament.playing]
        await map_in_batches(self._reservations.deal, match_ids, DEAL_BATCH_SIZE)

    async def archive(self, tournament: Tournament) -> None:
        """Move a finished tournament to SQL. Idempotent."""
        anonymous = rename_participants(tournament, lambda each: replace(each, name=""))
        await self._database.write(
            tournaments.insert_tournament,
            tournament.id,
            tournament.organiser.id,
            listed=tournament.options.listed and bool(tournament.rounds),
            contents=await run_cpu_bound(write_tournament, anonymous),
            summary=write_summary(summarize_tournament(anonymous)),
            names={each.id: each.name for each in list_participants(tournament)},
            statuses={id_: each.status.value for id_, each in tournament.entrants.items()},
        )
        await self._store.close(tournament.id, self._timing.finished_ttl)

    async def read_archived(self, tournament_id: str) -> Tournament | None:
        if (stored := await self._database.read(tournaments.get_by_id, tournament_id)) is None:
            return None
        tournament = await run_cpu_bound(read_tournament, stored.contents)
        return rename_participants(tournament, lambda each: stored.players[each.id])

    async def _save(
        self, tournament: Tournament, after: str, contents: str, members: set[Member]
    ) -> bool:
        """`contents` is empty if only the due time changes."""
        now_members = _list_members(tournament)
        write = TournamentWrite(
            tournament.id,
            after,
            contents,
            write_summary(summarize_tournament(tournament)),
            {player_id: " ".join(entry) for player_id, entry in list_entries(tournament).items()},
            self._timing.compute_due_time(tournament),
            (tournament.starts_at or tournament.lapses_at) if tournament.options.listed else 0,
            now_members - members,
            members - now_members,
            tournament.lineups,
        )
        try:
            is_saved = await self._store.save(write)
        except TooManyTournamentsError:
            raise _build_membership_limit_error(Role.ENTRANT if after else Role.ORGANISER) from None
        if is_saved and tournament.lineups:
            await self.deal(tournament)
        return is_saved


def list_participants(tournament: Tournament) -> list[Player]:
    return [tournament.organiser, *(each.player for each in tournament.entrants.values())]


def rename_participants(tournament: Tournament, rename: Callable[[Player], Player]) -> Tournament:
    entrants = {
        player_id: Entrant(rename(each.player), each.status)
        for player_id, each in tournament.entrants.items()
    }
    return replace(tournament, organiser=rename(tournament.organiser), entrants=entrants)


def _list_members(tournament: Tournament) -> set[Member]:
    if tournament.finished:
        return set()
    entrants = (Member(each.id, Role.ENTRANT) for each in tournament.active)
    return {Member(tournament.organiser.id, Role.ORGANISER), *entrants}


def _build_membership_limit_error(role: Role) -> RequestError:
    max_count = MAX_TOURNAMENTS[role]
    if role is Role.ORGANISER:
        message = MessageTemplate(
            "organised_tournament_limit",
            "an account may organise {maximum} tournaments at once",
            maximum=max_count,
        )
        return build_limit_error("tournaments_organised", message)
    message = MessageTemplate(
        "entered_tournament_limit",
        "a player may be in {maximum} tournaments at once",
        maximum=max_count,
    )
    return build_limit_error("tournaments_entered", message)
