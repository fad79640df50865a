"""All the matches and rooms in which one player has a seat."""

from functools import partial
from typing import NamedTuple

from goldtower_backend.event_loop import map_in_batches
from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_backend.lineup import Player
from goldtower_backend.lobby.tournaments import Member, Role, TournamentStore
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.lobby.reservations import Reservations
from goldtower_game.lobby.room import Room
from goldtower_game.lobby.room_repository import RoomRepository
from goldtower_game.matches.match import Match, Seat
from goldtower_game.matches.repository import MatchRepository


class MyMatch(NamedTuple):
    match: Match
    seats: list[Seat]  # As they are shown.
    your_turn: bool
    now: int  # Each shard has a service time of its own.


class MyMatches:
    def __init__(
        self,
        reservations: Reservations,
        rooms: RoomRepository,
        matches: MatchRepository,
        tournaments: TournamentStore,
    ) -> None:
        self._reservations = reservations
        self._rooms = rooms
        self._matches = matches
        self._tournaments = tournaments

    async def list_for_player(self, player: Player) -> tuple[list[MyMatch], list[Room]]:
        """Return the matches and the rooms. The player's turns come first, ordered by deadline."""
        rooms = await self._rooms.list_rooms(
            player
        )  # First, so that one that starts is not missed.
        ids = await self._reservations.list_all_matches(player)
        matches = filter(None, await map_in_batches(partial(self._load, player), ids))
        ordered = sorted(matches, key=lambda my: (not my.your_turn, my.match.deadline - my.now))
        started = {each.match.room for each in ordered}
        return ordered, [room for room in rooms if room.code not in started]

    async def check_has_none(self, player: Player) -> None:
        matches, rooms = await self.list_for_player(player)
        if (
            matches
            or rooms
            or await self._tournaments.list_for_member(Member(player.id, Role.ENTRANT))
        ):
            named = {"match_id": matches[0].match.id} if matches else {}
            message = MessageTemplate(
                "bot_has_seats", "first finish your matches, and leave your rooms and tournaments"
            )
            raise RequestError(Reason.ALREADY_IN_MATCH, message, **named)

    async def _load(self, player: Player, match_id: str) -> MyMatch | None:
        loaded = self._matches.get(match_id)
        try:
            now = (await loaded.refresh()).now
        except (
            RequestError,
            CorruptDataError,
            UnsupportedFormatError,
        ):  # One match must not hide the others.
            return None
        deleted, match = await loaded.list_deleted_seats(), loaded.match.copy()
        if match.game.result:
            return None
        is_mine = match.game.to_act == match.find_seat(player.id)
        return MyMatch(match, match.list_visible_seats(deleted), is_mine, now)
