"""Builds the lobby package's components and periodic jobs."""

from typing import Final

from goldtower_backend.access import BlockStore
from goldtower_backend.lifecycle import PeriodicJob
from goldtower_backend.lobby import ClaimStore, LobbyStore, OverviewStore
from goldtower_backend.lobby.tournaments import TournamentStore
from goldtower_backend.settings import to_milliseconds
from goldtower_game.accounts.components import AccountComponents
from goldtower_game.infrastructure import Infrastructure
from goldtower_game.limits.components import LimitComponents
from goldtower_game.lobby.consumers import LobbyConsumers
from goldtower_game.lobby.listing import LiveMatchListing
from goldtower_game.lobby.my_matches import MyMatches
from goldtower_game.lobby.overview import REFRESH_SECONDS, Overview
from goldtower_game.lobby.queues import Queues
from goldtower_game.lobby.reservations import Reservations
from goldtower_game.lobby.room_notices import RoomNotices
from goldtower_game.lobby.room_repository import RoomEncoder, RoomRepository
from goldtower_game.lobby.room_transitions import RoomTiming
from goldtower_game.lobby.rooms import Rooms
from goldtower_game.matches.components import MatchComponents
from goldtower_game.notices.components import NoticeComponents

CLAIMS_SECONDS: Final = 1.0
SWEEP_SECONDS: Final = 0.25


class LobbyComponents:
    def __init__(
        self,
        infrastructure: Infrastructure,
        accounts: AccountComponents,
        limits: LimitComponents,
        matches: MatchComponents,
        notices: NoticeComponents,
        encode_room: RoomEncoder,
    ) -> None:
        settings, store = infrastructure.settings, infrastructure.store
        broadcast, profiles = infrastructure.broadcast, accounts.profiles
        lobby, claims, blocks = LobbyStore(store), ClaimStore(store), BlockStore(store)
        dodge_hold_ms = to_milliseconds(settings.dodge_hold_seconds)
        self.reservations = reservations = Reservations(
            lobby, claims, matches.repository, notices.poster, dodge_hold_ms
        )
        presence_ms = to_milliseconds(settings.room_lease_seconds)
        seat_ms = max(presence_ms, to_milliseconds(settings.room_seconds))
        timing = RoomTiming(presence_ms, seat_ms, matches.clocks.day)
        room_notices = RoomNotices(notices.poster, blocks)
        self.room_repository = rooms = RoomRepository(
            lobby,
            reservations,
            accounts.sessions,
            profiles,
            blocks,
            room_notices,
            timing,
            encode_room,
        )
        self.rooms = Rooms(lobby, rooms, reservations, profiles, blocks, broadcast)
        bot_fill_ms = to_milliseconds(settings.bot_fill_seconds)
        self.queues = Queues(lobby, reservations, profiles, broadcast, bot_fill_ms)
        self.my_matches = MyMatches(reservations, rooms, matches.repository, TournamentStore(store))
        self.overview = Overview(
            OverviewStore(store), broadcast, lambda: limits.streams.caller_count
        )
        self.listing = LiveMatchListing(claims, matches.repository)
        self.consumers = LobbyConsumers(lobby, claims, reservations, rooms, matches.repository)
        self.jobs = [
            PeriodicJob("claims", reservations.deal_open_claims, CLAIMS_SECONDS),
            PeriodicJob("overview", self.overview.refresh, REFRESH_SECONDS),
            PeriodicJob("lobby", self.consumers.sweep_due, SWEEP_SECONDS),
        ]
