"""Builds the tournaments package's components and periodic job."""

from goldtower_backend.access import BlockStore
from goldtower_backend.lifecycle import PeriodicJob
from goldtower_backend.lobby.tournaments import TournamentStore
from goldtower_game.accounts.components import AccountComponents
from goldtower_game.infrastructure import Infrastructure
from goldtower_game.lobby.components import LobbyComponents
from goldtower_game.matches.components import MatchComponents
from goldtower_game.notices.components import NoticeComponents
from goldtower_game.tournaments.commands import TournamentCommands
from goldtower_game.tournaments.listing import TournamentListing
from goldtower_game.tournaments.notices import TournamentNotices
from goldtower_game.tournaments.reader import TournamentReader
from goldtower_game.tournaments.repository import TournamentRepository
from goldtower_game.tournaments.scheduler import SCHEDULE_SECONDS, TournamentScheduler
from goldtower_game.tournaments.timing import TournamentTiming


class TournamentComponents:
    def __init__(
        self,
        infrastructure: Infrastructure,
        accounts: AccountComponents,
        matches: MatchComponents,
        notices: NoticeComponents,
        lobby: LobbyComponents,
    ) -> None:
        store, database = TournamentStore(infrastructure.store), infrastructure.database
        sessions, reservations = accounts.sessions, lobby.reservations
        timing = TournamentTiming.from_settings(infrastructure.settings)
        repository = TournamentRepository(store, database, reservations, timing)
        tournament_notices = TournamentNotices(notices.poster, timing)
        scheduler = TournamentScheduler(
            store,
            repository,
            reservations,
            matches.repository,
            sessions,
            accounts.profiles,
            tournament_notices,
            timing,
        )
        self.reader = TournamentReader(store, repository, sessions, infrastructure.broadcast)
        self.listing = TournamentListing(store, self.reader, database, sessions, reservations)
        self.commands = TournamentCommands(
            store,
            repository,
            self.reader,
            scheduler,
            tournament_notices,
            BlockStore(infrastructure.store),
            timing,
        )
        self.on_match_ended = scheduler.on_match_ended
        self.on_player_removed = scheduler.on_player_removed
        self.jobs = [PeriodicJob("tournaments", scheduler.sweep, SCHEDULE_SECONDS)]
