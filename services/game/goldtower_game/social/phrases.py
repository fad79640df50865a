"""Sends and streams a match's predefined chat phrases."""

from collections.abc import AsyncGenerator
from typing import Final

from goldtower_backend.access import BlockStore
from goldtower_backend.lineup import Player
from goldtower_backend.matches.phrases import ChatMessage, PhraseStore
from goldtower_backend.redis.broadcast import Broadcast
from goldtower_game.matches.repository import MatchRepository
from goldtower_game.matches.viewers import require_seat

HEARTBEAT_SECONDS: Final = 8.0
LIVE_TTL_MS: Final = 2 * 3600 * 1000
OVER_DAYS_TTL_MS: Final = 45 * 24 * 3600 * 1000  # A rival's longest turn.


class Phrases:
    def __init__(
        self, store: PhraseStore, matches: MatchRepository, blocks: BlockStore, broadcast: Broadcast
    ) -> None:
        self._store = store
        self._matches = matches
        self._blocks = blocks
        self._broadcast = broadcast

    async def send(self, player: Player, request_id: str, match_id: str, phrase: int) -> None:
        match = (await self._matches.load(match_id)).match
        message = ChatMessage(0, require_seat(player, match), match.seq, phrase)
        ttl_ms = OVER_DAYS_TTL_MS if match.clock.in_days else LIVE_TTL_MS
        await self._store.add(match_id, message, request_id, ttl_ms)

    async def watch(
        self, player: Player, match_id: str, after: int
    ) -> AsyncGenerator[list[ChatMessage]]:
        """Yield the phrases with ids above `after`: at once, on each change and each heartbeat."""
        lots = await self._list_seat_lots(player, match_id)
        with self._broadcast.listen(self._store.get_topic(match_id)) as listener:
            while True:
                new = [each for each in await self._store.read(match_id) if each.id > after]
                blocked = await self._blocks.read_names(player.id) if new else {}
                after = new[-1].id if new else after
                yield [each for each in new if lots[each.seat] not in blocked]
                await listener.wait(HEARTBEAT_SECONDS)

    async def _list_seat_lots(self, player: Player, match_id: str) -> list[str]:
        """Return each seat's `lot`. Raise if `player` has no seat."""
        match = (await self._matches.load(match_id)).match
        require_seat(player, match)
        return [seat.lot for seat in match.seats]
