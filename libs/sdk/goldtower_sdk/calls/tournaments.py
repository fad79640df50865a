"""Organising, entering and following tournaments."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime

from goldtower.v1 import tournaments_pb2 as pb
from goldtower.v1.matches_pb2 import Page
from goldtower_engine import HouseRules
from goldtower_sdk.calls.base import Calls, build_clock_message, generate_request_id
from goldtower_sdk.pieces import write_rules
from goldtower_sdk.tournament_changes import apply_tournament_change


class TournamentCalls(Calls):
    """Tournament calls. A `tournament_id` may also be a full link."""

    async def create_tournament(
        self,
        name: str,
        seats: int = 4,
        rounds: int = 3,
        *,
        turn_seconds: float | None = None,
        reserve_seconds: float | None = None,
        turn_days: int | None = None,
        reserve_days: int = 0,
        rules: HouseRules | None = None,
        rated: bool = False,
        listed: bool = False,
        bots_admitted: bool = False,
        starts_at: datetime | None = None,
        request_id: str = "",
    ) -> pb.Tournament:
        """Create a tournament. A naive `starts_at` is interpreted in the local time zone."""
        if 0 in (seats, rounds):  # The server would read 0 as the default.
            raise ValueError("seats must be 2 to 4, and rounds 1 to 12")
        request = pb.CreateTournamentRequest(
            request_id=request_id or generate_request_id(),
            name=name,
            seats=seats,
            round_count=rounds,
            clock=build_clock_message(turn_seconds, reserve_seconds, turn_days, reserve_days),
            rules=write_rules(rules) if rules else None,
            rated=rated,
            listed=listed,
            bots_admitted=bots_admitted,
        )
        if starts_at:
            request.starts_at.FromDatetime(starts_at.astimezone())
        return (await self._link.call(self._link.tournaments.CreateTournament, request)).tournament

    async def tournament(self, tournament_id: str) -> pb.Tournament:
        request = pb.GetTournamentRequest(tournament_id=tournament_id)
        return (await self._link.call(self._link.tournaments.GetTournament, request)).tournament

    async def watch_tournament(
        self, tournament_id: str, *, send_changes: bool = False
    ) -> AsyncGenerator[pb.Tournament]:
        """Yield the whole tournament on each change until it ends.

        Its `match_id` is the player's table. With `send_changes`, the server sends only what
        changed, and it is applied here to the tournament last yielded, so do not modify that.
        """
        request = pb.WatchTournamentRequest(tournament_id=tournament_id, send_changes=send_changes)
        responses = self._link.stream(self._link.tournaments.WatchTournament, request)
        tournament = pb.Tournament()
        async with aclosing(responses):
            async for response in responses:
                if response.HasField("tournament"):
                    yield (tournament := response.tournament)
                elif response.HasField("change"):
                    yield (tournament := apply_tournament_change(tournament, response.change))

    async def tournaments(
        self, size: int = 0, cursor: str = "", *, finished: bool = False
    ) -> pb.ListTournamentsResponse:
        """List this player's and the publicly listed tournaments. Only `finished` is paginated."""
        request = pb.ListTournamentsRequest(finished=finished, page=Page(size=size, cursor=cursor))
        return await self._link.call(self._link.tournaments.ListTournaments, request)

    async def join_tournament(self, tournament_id: str) -> pb.Tournament:
        request = pb.JoinTournamentRequest(tournament_id=tournament_id)
        return (await self._link.call(self._link.tournaments.JoinTournament, request)).tournament

    async def leave_tournament(self, tournament_id: str, player_id: str = "") -> pb.Tournament:
        """Withdraw from the tournament, or as its organiser, remove `player_id`."""
        request = pb.LeaveTournamentRequest(tournament_id=tournament_id, player_id=player_id)
        return (await self._link.call(self._link.tournaments.LeaveTournament, request)).tournament

    async def start_tournament(self, tournament_id: str) -> pb.Tournament:
        request = pb.StartTournamentRequest(tournament_id=tournament_id)
        return (await self._link.call(self._link.tournaments.StartTournament, request)).tournament

    async def cancel_tournament(self, tournament_id: str) -> pb.Tournament:
        """Stop pairing further rounds. Matches in progress still count."""
        request = pb.CancelTournamentRequest(tournament_id=tournament_id)
        return (await self._link.call(self._link.tournaments.CancelTournament, request)).tournament

    async def export_tournament(self, tournament_id: str) -> str:
        """Return the results as CSV. Write it as UTF-8 bytes, to preserve its line endings."""
        request = pb.ExportTournamentRequest(tournament_id=tournament_id)
        return (await self._link.call(self._link.tournaments.ExportTournament, request)).csv
