"""Joining and leaving the queues."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from functools import cached_property

from goldtower.v1 import matches_pb2
from goldtower.v1 import matchmaking_pb2 as pb
from goldtower_sdk.calls.base import Calls, generate_request_id


class MatchmakingCalls(Calls):
    @cached_property
    def _search_request_ids(self) -> dict[tuple[int, bool], str]:
        """The request id of the last `find_match` in each queue."""
        return {}

    @cached_property
    def _cancel_lock(self) -> asyncio.Lock:
        """A lock held during a cancel, so that a reconnecting `find_match` cannot overtake it."""
        return asyncio.Lock()

    async def find_match(
        self,
        seats: int = 2,
        *,
        ranked: bool = False,
        on_progress: Callable[[pb.SearchProgress], object] | None = None,
        request_id: str = "",
        ask_first: bool = False,
    ) -> str:
        """Wait in the queue for a table of `seats` players. Returns the match's id.

        With `ask_first`, several calls can wait concurrently, also during a match against bots.
        Pass the id of a progress report's `offer` to `answer_offer`.
        """
        mode = matches_pb2.MODE_RANKED if ranked else matches_pb2.MODE_CASUAL
        request = pb.FindMatchRequest(
            request_id=request_id or generate_request_id(),
            seats=seats,
            mode=mode,
            ask_first=ask_first,
        )
        if not ask_first:
            self._search_request_ids.clear()
        self._search_request_ids[seats, ranked] = request.request_id
        responses = self._link.stream(self._link.matchmaking.FindMatch, request, self._cancel_lock)
        match_id = ""
        async with aclosing(responses):
            async for response in responses:
                match_id = response.found.match_id
                if on_progress and response.HasField("progress"):
                    on_progress(response.progress)
        if request.request_id in self._search_request_ids.values():
            self._search_request_ids.clear()  # Finding a match ends every search.
        return match_id

    async def cancel_search(self, *, request_id: str = "") -> str | None:
        """Leave one queue, or all. Returns a match's id if the player was seated first."""
        match_id = ""
        async with self._cancel_lock:
            for each in (
                [request_id] if request_id else [*self._search_request_ids.values()] or [""]
            ):
                request = pb.CancelSearchRequest(request_id=each)
                response = await self._link.call(self._link.matchmaking.CancelSearch, request)
                match_id = match_id or response.match_id
        return match_id or None

    async def answer_offer(self, offer_id: str, accept: bool = True) -> str | None:
        """Accept or decline a queue's or room's offer. Returns the match's id if it has started."""
        request = pb.AnswerOfferRequest(offer_id=offer_id, accept=accept)
        return (await self._link.call(self._link.matchmaking.AnswerOffer, request)).match_id or None
