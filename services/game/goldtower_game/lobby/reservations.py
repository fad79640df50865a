"""Deals claimed matches, and checks which of a player's reserved matches are still in progress."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Final

import structlog

from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.event_loop import map_in_batches
from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_backend.lineup import Lineup, Player
from goldtower_backend.lobby import ClaimStore, LobbyState, LobbyStore
from goldtower_backend.lobby.records import MatchKind
from goldtower_backend.lobby.transaction import Transaction
from goldtower_game.contract.errors import RequestError
from goldtower_game.lobby.checks import check_free
from goldtower_game.matches import guide
from goldtower_game.matches.loaded_match import MatchAbortedError
from goldtower_game.matches.match import Match
from goldtower_game.matches.repository import MatchRepository
from goldtower_game.notices.posting import NoticePoster

SEED_BYTES: Final = 32

log = structlog.get_logger()


class Reservations:
    """Every match id that it returns has been dealt, and so can be opened at once."""

    def __init__(
        self,
        lobby: LobbyStore,
        claims: ClaimStore,
        matches: MatchRepository,
        notices: NoticePoster,
        dodge_hold_ms: int,
    ) -> None:
        self._lobby = lobby
        self._claims = claims
        self._matches = matches
        self._notices = notices
        self.dodge_hold_ms = dodge_hold_ms

    async def update[T](
        self, player: Player, transition: Callable[[LobbyState], T], over_days: bool = False
    ) -> T:
        """Apply `transition` once the player's ended matches are released. Retry on a conflict."""
        while True:
            transaction = await self._lobby.begin([player.id])
            await self.release_ended(transaction.state, player, over_days)
            result = transition(transaction.state)
            if await self.commit(transaction):
                return result

    async def commit(self, transaction: Transaction, frees_memory: bool = False) -> bool:
        """Store `transaction`, and deal the matches that it claims. Return False on a conflict."""
        if is_stored := await self._lobby.commit(transaction, frees_memory):
            for claim in transaction.state.claims:
                await self.deal(claim.lineup.match_id)
        return is_stored

    async def release_ended(
        self, lobby: LobbyState, player: Player, over_days: bool, room_match_id: str = ""
    ) -> None:
        """Release in `lobby` the matches that the player has left, as far as they matter now."""
        record = lobby.players[player.id]
        match_ids = record.day_match_ids if over_days else record.live_match_ids
        if over_days and lobby.has_day_capacity(player.id):
            match_ids = [each for each in match_ids if each == room_match_id]
        elif over_days:  # Redis may have lost a room.
            record.day_rooms = [e for e in record.day_rooms if await self._lobby.is_room_known(e)]
        holds = await map_in_batches(partial(self._find_hold_ms, player, over_days), match_ids)
        for match_id, hold_ms in zip(match_ids, holds, strict=True):
            if hold_ms is not None:
                lobby.release_match(player.id, match_id, hold_ms)

    async def start_bot_match(self, lineup: Lineup, request_id: str) -> str:
        (player,) = lineup.players
        lineup.rules.compute_starting_cash(1 + len(lineup.bots))  # Rejects an impossible table.

        def reserve_match(lobby: LobbyState) -> str:
            outcome = lobby.players[player.id].outcomes.get(request_id)
            if outcome and outcome.match_id:
                return outcome.match_id
            check_free(lobby, player)
            lobby.reserve_bot_match(lineup, request_id)
            return lineup.match_id

        match_id = await self.update(player, reserve_match)
        if match_id != lineup.match_id:
            await self.deal(match_id)
        return match_id

    async def ensure_match_capacity(self, player: Player, over_days: bool) -> bool:
        """Release the player's ended seats, and return whether they can join another match."""
        try:
            return await self.update(
                player, lambda lobby: lobby.can_play(player, over_days), over_days
            )
        except CorruptDataError, UnsupportedFormatError:
            return False

    async def find_match_with_people(self, player: Player) -> str | None:
        """Return a person's live match, unless it is against bots."""
        found = [] if player.is_bot else await self._list_matches(player, MatchKind.PEOPLE)
        return next(iter(found), None)

    async def find_live_match(self, player: Player) -> str | None:
        found = await self._list_matches(player, MatchKind.PEOPLE, MatchKind.BOTS)
        return found[-1] if found else None

    async def list_all_matches(self, player: Player) -> list[str]:
        return await self._list_matches(player, *MatchKind)

    async def load_match(self, match_id: str) -> Match | None:
        """Deal a claimed match if needed, and return it. Return None if aborted or expired."""
        await self.deal(match_id)
        try:
            return (await self._matches.load(match_id)).match
        except RequestError:
            return None

    async def is_in_progress(self, match_id: str) -> bool:
        match = await self.load_match(match_id)
        return match is not None and not match.game.result

    async def deal(self, match_id: str) -> None:
        """Deal a claimed match. Idempotent: among concurrent callers, the first commit wins."""
        if lineup := await self._claims.read_lineup(match_id):
            seed = guide.SEED if lineup.guided else secrets.token_bytes(SEED_BYTES)
            await self._matches.deal(lineup, seed)
            await self._notices.on_began(lineup)
            for displaced in await self._claims.list_displaced(match_id):
                await self.deal(displaced)
                await self._matches.displace(displaced)
            await self._claims.close(match_id, is_public=lineup.is_public)

    async def deal_open_claims(self) -> None:
        """Deal the matches whose players' calls ended before they could."""
        for match_id in await self._claims.list_open():
            try:
                await self.deal(match_id)
            except RedisUnavailableError:
                raise
            except UnsupportedFormatError:
                continue
            except Exception:
                log.exception("claim dropped", match_id=match_id)
                await self._claims.close(match_id)

    async def _list_matches(self, player: Player, *kinds: MatchKind) -> list[str]:
        async def find_hold_ms(match_id: str) -> int | None:
            return await self._find_hold_ms(player, reserved[match_id] is MatchKind.DAYS, match_id)

        reserved = (await self._lobby.read_player(player.id)).matches
        match_ids = [id_ for id_, kind in reserved.items() if kind in kinds]
        holds = await map_in_batches(find_hold_ms, match_ids)
        return [id_ for id_, hold_ms in zip(match_ids, holds, strict=True) if hold_ms is None]

    async def _find_hold_ms(self, player: Player, over_days: bool, match_id: str) -> int | None:
        """Return None while `player` plays the match, and else their penalty for dodging it."""
        try:
            await self.deal(match_id)
            match = (await self._matches.load(match_id)).match
        except RequestError as error:
            has_dodged = isinstance(error, MatchAbortedError) and error.dodger == player.id
            return self.dodge_hold_ms if has_dodged else 0
        except CorruptDataError, UnsupportedFormatError:
            if over_days:  # One match must not hide the player's others.
                return None
            raise
        has_left = match.game.result or match.find_seat(player.id) in match.game.resigned
        return 0 if has_left else None
