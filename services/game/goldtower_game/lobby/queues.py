"""A player's wait in a queue. The matchmaker does the pairing."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import replace
from typing import Final, NamedTuple

from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.lineup import Mode, Player, generate_id
from goldtower_backend.lobby import LobbyState, LobbyStore, Queue, SearchStatus, Ticket, searches
from goldtower_backend.redis.broadcast import Broadcast
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.accounts import build_bots_only_error, check_is_account
from goldtower_game.accounts.profiles import Profiles
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.lobby.checks import build_offer_missed_error, check_free
from goldtower_game.lobby.reservations import Reservations

RENEW_SECONDS: Final = 1.0
LADDER_FILL_MS: Final = 1500  # Long enough for two programs that queue repeatedly to meet.
_REPLACED: Final = MessageTemplate(
    "search_replaced", "a later call of yours took this search's place"
)
_ERRORS: Final = {
    SearchStatus.REPLACED: (Reason.SEARCH_REPLACED, _REPLACED),
    SearchStatus.OVERTAKEN: (Reason.TRY_AGAIN, _REPLACED),  # That call may be a dead one.
    SearchStatus.CANCELLED: (
        Reason.SEARCH_CANCELLED,
        MessageTemplate("search_cancelled", "the search was cancelled"),
    ),
    SearchStatus.MISSED: (
        Reason.OFFER_MISSED,
        MessageTemplate("offer_missed", "a table was found, but you did not answer in time"),
    ),
}


class SearchReport(NamedTuple):
    search: searches.SearchState
    now: int
    queue_length: int = 0


class Queues:
    def __init__(
        self,
        lobby: LobbyStore,
        reservations: Reservations,
        profiles: Profiles,
        broadcast: Broadcast,
        bot_fill_ms: int,
    ) -> None:
        self._lobby = lobby
        self._reservations = reservations
        self._profiles = profiles
        self._broadcast = broadcast
        self._bot_fill_ms = bot_fill_ms

    async def build_ticket(
        self, player: Player, queue: Queue, request_id: str, asks_first: bool
    ) -> Ticket:
        ticket = Ticket(player, queue=queue, request_id=request_id, call_id=generate_id())
        if player.is_bot:
            if queue.mode is Mode.CASUAL:
                text = MessageTemplate(
                    "bot_queue_only", "a bot account has only its own ranked queue"
                )
                raise RequestError(Reason.PEOPLE_ONLY, text)
            ticket = replace(
                ticket, queue=Queue(Mode.LADDER, queue.seats), bots_after=LADDER_FILL_MS
            )
        elif queue.mode is Mode.LADDER:
            raise build_bots_only_error()
        elif queue.mode is Mode.CASUAL:
            return replace(ticket, bots_after=self._bot_fill_ms, asks_first=asks_first)
        else:
            check_is_account(player)
            ticket = replace(ticket, asks_first=asks_first)
        return replace(ticket, rating=await self._profiles.get_pairing_rating(player))

    async def search(self, call: Ticket) -> AsyncGenerator[SearchReport]:
        """Keep a ticket alive and report on it. The last report has the match."""

        def join_queue(lobby: LobbyState) -> SearchReport:
            if call.request_id not in lobby.players[call.player.id].outcomes:
                check_free(lobby, call.player, call.asks_first)
                searches.join_queue(lobby, call)
            return SearchReport(searches.get_search(lobby, call), lobby.now)

        ticket = None
        with self._broadcast.listen(call.player.id) as listener:
            try:
                report = await self._reservations.update(call.player, join_queue)
                while ticket := report.search.ticket:
                    yield report._replace(queue_length=await self._lobby.renew_ticket(ticket))
                    await listener.wait(RENEW_SECONDS)
                    lobby = (await self._lobby.begin([call.player.id])).state
                    report = SearchReport(searches.get_search(lobby, call), lobby.now)
            finally:
                if ticket:
                    with suppress(RedisUnavailableError):  # The lease then runs out instead.
                        await asyncio.shield(self._lobby.renew_ticket(ticket, lease_ms=0))
        if report.search.status in _ERRORS:
            raise RequestError(*_ERRORS[report.search.status])
        await self._reservations.deal(report.search.match_id)
        yield report

    async def answer(self, player: Player, offer_id: str, accepts: bool) -> str:
        """Answer a queue's offer. Return its match, if that has begun."""
        status = await self._lobby.update(
            [player.id], lambda lobby: searches.answer_offer(lobby, player.id, offer_id, accepts)
        )
        if status is SearchStatus.FOUND:
            await self._reservations.deal(offer_id)
            return offer_id
        if accepts and status is SearchStatus.MISSED:
            raise build_offer_missed_error()
        return ""

    async def cancel(self, player: Player, request_id: str) -> str | None:
        """Leave the queue. Return any match that came first, even one that has ended."""
        found = await self._lobby.update(
            [player.id],
            lambda lobby: searches.cancel_search(lobby, player.id, request_id),
            frees_memory=True,
        )
        if found:
            await self._reservations.deal(found)
        return await self._reservations.find_match_with_people(player) or found or None
