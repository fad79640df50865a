"""Ratings and finished matches. A page's `next_cursor` is the `cursor` of the next."""

from goldtower.v1 import players_pb2 as pb
from goldtower.v1.matches_pb2 import Page
from goldtower_sdk.calls.base import Calls


class PlayerCalls(Calls):
    async def profile(self, *, name: str = "", player_id: str = "") -> pb.Profile:
        """Return an account's profile, by default the signed-in player's."""
        request = pb.GetProfileRequest(player_id=player_id)
        if name:
            request.name = name
        return (await self._link.call(self._link.players.GetProfile, request)).profile

    async def leaderboard(
        self, size: int = 0, cursor: str = "", *, bots: bool = False
    ) -> pb.GetLeaderboardResponse:
        request = pb.GetLeaderboardRequest(page=Page(size=size, cursor=cursor), bots=bots)
        return await self._link.call(self._link.players.GetLeaderboard, request)

    async def history(
        self, size: int = 0, cursor: str = "", *, player_id: str = "", rated_only: bool = False
    ) -> pb.ListHistoryResponse:
        page = Page(size=size, cursor=cursor)
        request = pb.ListHistoryRequest(player_id=player_id, page=page, rated_only=rated_only)
        return await self._link.call(self._link.players.ListHistory, request)

    async def recent_opponents(self) -> list[pb.Profile]:
        request = pb.ListRecentOpponentsRequest()
        response = await self._link.call(self._link.players.ListRecentOpponents, request)
        return list(response.opponents)

    async def summary(self, match_id: str) -> pb.Summary:
        """Return a finished match's places and rating changes, waiting until they are stored."""
        request = pb.GetSummaryRequest(match_id=match_id)
        return (await self._link.call(self._link.players.GetSummary, request)).summary
