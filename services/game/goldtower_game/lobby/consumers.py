"""The lobby's reactions to events and to time. Each is idempotent, and may run more than once."""

from contextlib import suppress

import structlog

from goldtower_backend.event_loop import map_in_batches
from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_backend.lineup import Player
from goldtower_backend.lobby import ClaimStore, LobbyState, LobbyStore, searches
from goldtower_game.contract.errors import RequestError
from goldtower_game.lobby.reservations import Reservations
from goldtower_game.lobby.room_repository import RoomRepository
from goldtower_game.matches import commands
from goldtower_game.matches.ends import MatchEnded
from goldtower_game.matches.repository import MatchRepository

log = structlog.get_logger()


class LobbyConsumers:
    def __init__(
        self,
        lobby: LobbyStore,
        claims: ClaimStore,
        reservations: Reservations,
        rooms: RoomRepository,
        matches: MatchRepository,
    ) -> None:
        self._lobby = lobby
        self._claims = claims
        self._reservations = reservations
        self._rooms = rooms
        self._matches = matches

    async def on_match_ended(self, ended: MatchEnded) -> None:
        """Unlist the match, release its players and reopen its room."""
        await self._claims.unlist(ended.match_id)
        if (lineup := ended.lineup) is None:
            return  # Its players are released when they next ask for a match.

        def release_players(lobby: LobbyState) -> None:
            for player in lineup.players:
                hold_ms = self._reservations.dodge_hold_ms if player.id == ended.dodger else 0
                lobby.release_match(player.id, ended.match_id, hold_ms)

        player_ids = [each.id for each in lineup.players]
        await self._lobby.update(player_ids, release_players, frees_memory=True)
        if lineup.room:
            await self._rooms.sweep(lineup.room)

    async def on_player_removed(self, player_id: str) -> None:
        """End a banned or deleted player's searches, seats and matches."""
        await self._lobby.update(
            [player_id], lambda lobby: searches.cancel_search(lobby, player_id), frees_memory=True
        )
        await self.sweep_rooms_of(player_id)
        player = Player(player_id, name="")
        for match_id in await self._reservations.list_all_matches(player):
            with suppress(RequestError):  # It has just ended.
                await commands.resign_seat(self._matches.get(match_id), player)

    async def sweep_rooms_of(self, player_id: str) -> None:
        """Update the rooms in which a player sits, after a change to their account or blocks."""
        record = await self._lobby.read_player(player_id)
        await map_in_batches(self._sweep_room, record.room_codes)

    async def sweep_due(self) -> None:
        """Store what time has caused: a late offer, an expired seat, or a start."""
        for offer_id in await self._lobby.take_due_offers():
            await self._lobby.commit(await self._lobby.begin(offer_id=offer_id), frees_memory=True)
        while codes := await self._lobby.take_due_rooms():
            await map_in_batches(self._sweep_room, codes)

    async def _sweep_room(self, code: str) -> None:
        try:
            await self._rooms.sweep(code)
        except (CorruptDataError, UnsupportedFormatError) as error:
            log.info("room left unchanged", code=code, error=type(error).__name__)
