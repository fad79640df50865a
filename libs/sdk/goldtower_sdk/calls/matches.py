"""Playing and watching matches."""

from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import aclosing

from goldtower.v1 import game_pb2
from goldtower.v1 import matches_pb2 as pb
from goldtower_engine import Card, HouseRules, MeldKind, Move
from goldtower_sdk.attendance import Attendance, filter_decisions
from goldtower_sdk.calls.base import Calls, generate_request_id, parse_bot_levels
from goldtower_sdk.enums import MELD_KIND
from goldtower_sdk.moves import build_play_request, resend_lost_move, send_move
from goldtower_sdk.pieces import write_cards, write_rules


class MatchCalls(Calls):
    """Match calls. To `spectate` a private match, also pass its `room_code`.

    With `previews`, each legal move in a view includes a preview of its effects.
    """

    async def start_bot_match(
        self,
        bots: Sequence[str] = ("normal",),
        rules: HouseRules | None = None,
        *,
        guided: bool = False,
    ) -> str:
        """Start a match against one to three bots, named by level. Returns the match's id.

        With `guided`, it is a short tutorial match whose views have `guidance`.
        """
        request = pb.StartBotMatchRequest(
            request_id=generate_request_id(),
            bots=[] if guided else parse_bot_levels(bots),
            guided=guided,
            rules=write_rules(rules) if rules else None,
        )
        return (await self._link.call(self._link.matches.StartBotMatch, request)).match_id

    async def live_match(self) -> str | None:
        request = pb.GetLiveMatchRequest()
        return (await self._link.call(self._link.matches.GetLiveMatch, request)).match_id or None

    async def my_matches(self) -> list[pb.MyMatch]:
        """List the player's matches (those awaiting their move first, by deadline), then rooms."""
        request = pb.ListMyMatchesRequest()
        return list((await self._link.call(self._link.matches.ListMyMatches, request)).matches)

    async def public_matches(self, size: int = 0, cursor: str = "") -> pb.ListLiveMatchesResponse:
        request = pb.ListLiveMatchesRequest(page=pb.Page(size=size, cursor=cursor))
        return await self._link.call(self._link.matches.ListLiveMatches, request)

    async def view(
        self, match_id: str, *, spectate: bool = False, room_code: str = "", previews: bool = False
    ) -> pb.View:
        request = pb.GetViewRequest(
            previews=previews, match_id=match_id, spectator=_build_spectator(spectate, room_code)
        )
        return (await self._link.call(self._link.matches.GetView, request)).view

    async def watch(
        self,
        match_id: str,
        *,
        cursor: str | None = None,
        from_start: bool = False,
        spectate: bool = False,
        room_code: str = "",
        previews: bool = False,
    ) -> AsyncGenerator[pb.WatchResponse]:
        """Yield every update once and in order until the match ends, resuming after disconnects."""
        request = _build_watch_request(
            match_id, cursor, from_start, _build_spectator(spectate, room_code), previews
        )
        async with aclosing(self._link.stream(self._link.matches.Watch, request)) as updates:
            async for update in updates:
                request.cursor = update.cursor
                await resend_lost_move(self._link, match_id, update)
                yield update

    async def decisions(self, match_id: str, *, previews: bool = False) -> AsyncGenerator[pb.View]:
        """Yield each view that prompts this player for a move, once, until the match ends."""
        async with aclosing(self.watch(match_id, previews=previews)) as updates:
            async for view in filter_decisions(updates):
                yield view

    def attend(
        self,
        match_id: str,
        *,
        cursor: str | None = None,
        from_start: bool = False,
        spectate: bool = False,
        room_code: str = "",
        previews: bool = False,
    ) -> Attendance:
        """Return an async context manager that runs `watch` and `play` on one, cheaper, stream."""
        request = _build_watch_request(
            match_id, cursor, from_start, _build_spectator(spectate, room_code), previews
        )
        return Attendance(self._link, request)

    async def play(self, view: pb.View, move: game_pb2.LegalMove | Move | str) -> int:
        """Play `move` for the decision in `view`. Returns the sequence number of its step."""
        return await send_move(self._link, build_play_request(view, move))

    async def hint(self, view: pb.View) -> list[pb.Hint]:
        """Return the best few moves for `view`, best first. Pass a hint's `move` to `play`."""
        request = pb.GetHintRequest(match_id=view.match_id, decision_id=view.decision.id)
        return list((await self._link.call(self._link.matches.GetHint, request)).hints)

    async def resign(self, match_id: str) -> None:
        await self._link.call(self._link.matches.Resign, pb.ResignRequest(match_id=match_id))

    async def come_back(self, match_id: str) -> None:
        """Clear this player's `away` status, which a timeout sets."""
        await self._link.call(self._link.matches.ComeBack, pb.ComeBackRequest(match_id=match_id))

    async def record(self, match_id: str) -> str:
        """Return a finished match's record, as JSON that `goldtower replay` accepts."""
        request = pb.GetRecordRequest(match_id=match_id)
        return (await self._link.call(self._link.matches.GetRecord, request)).record

    async def replay(self, match_id: str, *, start: int = 0) -> AsyncGenerator[pb.ReplayFrame]:
        """Yield a finished match's positions, from the one after `start` moves."""
        request = pb.GetReplayRequest(match_id=match_id, page=pb.Page(size=100, cursor=str(start)))
        while request.page.cursor:
            response = await self._link.call(self._link.matches.GetReplay, request)
            request.page.cursor = response.next_cursor
            for frame in response.frames:
                yield frame

    async def meld_kinds(self, cards: Iterable[Card]) -> list[MeldKind]:
        """Return the kinds of meld that `cards` form. A blank wild stands for any number."""
        request = pb.ListMeldKindsRequest(cards=write_cards(cards))
        response = await self._link.call(self._link.matches.ListMeldKinds, request)
        return [*map(MELD_KIND.read, response.kinds)]


def _build_spectator(spectate: bool, room_code: str) -> pb.Spectator | None:
    return pb.Spectator(room_code=room_code) if spectate or room_code else None


def _build_watch_request(
    match_id: str,
    cursor: str | None,
    from_start: bool,
    spectator: pb.Spectator | None,
    previews: bool,
) -> pb.WatchRequest:
    request = pb.WatchRequest(
        match_id=match_id, from_start=from_start, spectator=spectator, previews=previews
    )
    if cursor:
        request.cursor = cursor
    return request
