"""Following a match and playing in it, for one tab."""

from collections.abc import AsyncGenerator
from typing import Any

from goldtower.v1 import matches_pb2 as pb
from goldtower_backend.tracing import is_tracing
from goldtower_sdk import Attendance, Client
from goldtower_web.plain import plain


class MatchStreams:
    """A tab's open match streams. A move goes on its match's stream, if that is open."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._attending: dict[str, Attendance] = {}

    async def watch(
        self, match_id: str, cursor: str = "", spectate: bool = False, room_code: str = ""
    ) -> AsyncGenerator[dict[str, Any]]:
        """Yields a match's updates from the cursor, or else from the deal, for the page's log."""
        attendance = self._client.attend(
            match_id,
            cursor=cursor,
            from_start=True,
            spectate=spectate,
            room_code=room_code,
            previews=True,
        )
        self._attending[match_id] = attendance
        try:
            async with attendance:
                async for update in attendance:
                    yield _with_suggestions(update)
        finally:
            if self._attending.get(match_id) is attendance:
                del self._attending[match_id]

    async def play(self, match_id: str, decision_id: str, move: str) -> int:
        # A move that is sent again after a lost socket can come before its stream does.
        # A traced one needs a call of its own, to carry its `traceparent`.
        player = self._client if is_tracing() else self._attending.get(match_id, self._client)
        return await player.play(_view_of_decision(match_id, decision_id), move)

    async def hint(self, match_id: str, decision_id: str) -> list[pb.Hint]:
        return await self._client.hint(_view_of_decision(match_id, decision_id))


def _view_of_decision(match_id: str, decision_id: str) -> pb.View:
    return pb.View(match_id=match_id, decision=pb.Decision(id=decision_id))


def _with_suggestions(update: pb.WatchResponse) -> dict[str, Any]:
    shown: dict[str, Any] = plain(update)
    if update.HasField("view"):
        game = update.view.game
        shown["view"]["suggestions"] = [game.legal_moves[index].text for index in game.suggestions]
    return shown
