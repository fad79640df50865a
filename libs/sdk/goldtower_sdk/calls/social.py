"""Preset chat phrases, blocking and reporting."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from goldtower.v1 import manners_pb2 as pb
from goldtower.v1.accounts_pb2 import Player
from goldtower_sdk.calls.base import Calls, generate_request_id, parse_proto_enum


class SocialCalls(Calls):
    async def send_phrase(self, match_id: str, phrase: str, *, request_id: str = "") -> None:
        """Send a preset chat phrase. `phrase` names a proto `Phrase`, such as "good-game"."""
        request = pb.SendPhraseRequest(
            request_id=request_id or generate_request_id(),
            match_id=match_id,
            phrase=parse_proto_enum(pb.Phrase.items(), "phrase", phrase),
        )
        await self._link.call(self._link.manners.SendPhrase, request)

    async def phrases(self, match_id: str, *, after: int = 0) -> AsyncGenerator[pb.SaidPhrase]:
        """Yield a match's recent chat phrases, then each new phrase, even after the match ends."""
        request = pb.WatchPhrasesRequest(match_id=match_id, after=after)
        async with aclosing(
            self._link.stream(self._link.manners.WatchPhrases, request)
        ) as responses:
            async for response in responses:
                for said in response.phrases:
                    request.after = said.id
                    yield said

    async def block(self, player_id: str = "", *, name: str = "") -> None:
        """Block `player_id`, listed under `name`; or, without an id, the account called `name`."""
        request = pb.BlockRequest(player_id=player_id, name=name)
        await self._link.call(self._link.manners.Block, request)

    async def unblock(self, player_id: str) -> None:
        await self._link.call(self._link.manners.Unblock, pb.UnblockRequest(player_id=player_id))

    async def blocked(self) -> list[Player]:
        request = pb.ListBlockedRequest()
        return list((await self._link.call(self._link.manners.ListBlocked, request)).players)

    async def report(
        self, reason: str, *, player_id: str = "", match_id: str = "", room_code: str = ""
    ) -> None:
        """File a report. `reason` is "name" for a player, "cheating" or "manners" for a match."""
        request = pb.ReportRequest(
            reason=parse_proto_enum(pb.ReportReason.items(), "report reason", reason),
            player_id=player_id,
            match_id=match_id,
            room_code=room_code,
        )
        await self._link.call(self._link.manners.Report, request)
