"""Players' commands on tournaments: create, join, withdraw, start and cancel."""

from typing import Final

from goldtower_backend.access import BlockStore
from goldtower_backend.lineup import Player
from goldtower_backend.lobby.tournaments import TournamentStore
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.accounts import check_is_account
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.tournaments.eligibility import build_entry_denied_error, check_may_join
from goldtower_game.tournaments.model import Tournament, TournamentOptions
from goldtower_game.tournaments.notices import TournamentNotices
from goldtower_game.tournaments.reader import TimedSnapshot, TournamentReader
from goldtower_game.tournaments.repository import Change, TournamentRepository
from goldtower_game.tournaments.scheduler import TournamentScheduler
from goldtower_game.tournaments.timing import TournamentTiming

MAX_DAYS_UNSTARTED: Final = 14
MAX_DAYS_AHEAD: Final = 90
DAY_MS: Final = 24 * 3600 * 1000
START_TOLERANCE_MS: Final = 60_000  # A start that is this little in the past is taken for now.


class TournamentCommands:
    """The use cases of tournaments. Each returns the tournament's resulting state."""

    def __init__(
        self,
        store: TournamentStore,
        repository: TournamentRepository,
        reader: TournamentReader,
        scheduler: TournamentScheduler,
        notices: TournamentNotices,
        blocks: BlockStore,
        timing: TournamentTiming,
    ) -> None:
        self._store = store
        self._repository = repository
        self._reader = reader
        self._scheduler = scheduler
        self._notices = notices
        self._blocks = blocks
        self._timing = timing

    async def create(
        self, organiser: Player, request_id: str, options: TournamentOptions, starts_at: int | None
    ) -> TimedSnapshot:
        check_is_account(organiser)
        options.check()
        tournament_id, is_new = await self._store.get_or_create_id(organiser.id, request_id)
        now, version, _ = await self._store.read(tournament_id)
        if not version and (is_new or not await self._repository.read_archived(tournament_id)):
            if (
                starts_at is not None
                and not -START_TOLERANCE_MS < starts_at - now <= MAX_DAYS_AHEAD * DAY_MS
            ):
                message = MessageTemplate(
                    "start_time_range",
                    "the start must be within the next {maximum} days",
                    maximum=MAX_DAYS_AHEAD,
                )
                raise RequestError(Reason.BAD_REQUEST, message)
            lapses_at = now + MAX_DAYS_UNSTARTED * self._timing.day
            await self._repository.add(
                Tournament(tournament_id, organiser, options, starts_at or 0, lapses_at, now=now)
            )
        return await self._reader.read(tournament_id)

    async def join(self, player: Player, tournament_id: str) -> TimedSnapshot:
        async def join(tournament: Tournament) -> None:
            if await self._blocks.is_blocked(tournament.organiser.id, player.id):
                raise build_entry_denied_error()
            check_may_join(tournament, player)
            tournament.join(player)

        reading = await self._apply_change(tournament_id, join)
        await self._notices.update_reminder(reading.snapshot.tournament, reading.now, player)
        return reading

    async def withdraw(self, player: Player, tournament_id: str) -> TimedSnapshot:
        reading = await self._apply_change(tournament_id, lambda each: each.withdraw(player.id))
        await self._notices.update_reminder(reading.snapshot.tournament, reading.now, player)
        return reading

    async def remove(self, organiser: Player, tournament_id: str, player_id: str) -> TimedSnapshot:
        reading = await self._apply_change(
            tournament_id, lambda each: each.remove(organiser, player_id)
        )
        if player_id in (tournament := reading.snapshot.tournament).barred:
            player = Player(
                player_id, name="", guest=False
            )  # An account's inbox TTL is the longer.
            await self._notices.update_reminder(tournament, reading.now, player)
        return reading

    async def start(self, organiser: Player, tournament_id: str) -> TimedSnapshot:
        async def start(tournament: Tournament) -> None:
            await self._scheduler.refresh_players(tournament)
            tournament.start(organiser)
            if not tournament.rounds:
                await self._scheduler.advance(tournament)

        return await self._apply_change(tournament_id, start)

    async def cancel(self, organiser: Player, tournament_id: str) -> TimedSnapshot:
        return await self._apply_change(tournament_id, lambda each: each.cancel(organiser))

    async def _apply_change(self, tournament_id: str, change: Change) -> TimedSnapshot:
        if await self._repository.change(tournament_id, change) is None:
            # Run `change` on the archived copy, only so that it raises the same errors.
            archived = (await self._reader.read(tournament_id)).snapshot.tournament
            if pending := change(archived):
                await pending
        return await self._reader.read(tournament_id)
