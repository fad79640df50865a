"""MannersService."""

from contextlib import aclosing
from typing import Final

from goldtower.v1 import manners_pb2 as pb
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.contract.messages import encode_player
from goldtower_game.limits.quotas import Quotas
from goldtower_game.rpc.authenticator import Authenticator, require_player
from goldtower_game.rpc.context import CallContext
from goldtower_game.rpc.requests import (
    parse_match_id,
    parse_request_id,
    parse_room_code,
    reject_unknown_enums,
    validate_id,
)
from goldtower_game.social.blocks import Blocks
from goldtower_game.social.phrases import Phrases
from goldtower_game.social.reports import Reports
from goldtower_game.sql.moderation import ReportReason
from goldtower_sdk.enums import EnumCodec

REPORT_REASON: Final = EnumCodec(ReportReason, pb.ReportReason.Value, "REPORT_REASON")


class MannersHandlers:
    def __init__(
        self,
        authenticator: Authenticator,
        quotas: Quotas,
        phrases: Phrases,
        blocks: Blocks,
        reports: Reports,
    ) -> None:
        self._authenticator = authenticator
        self._quotas = quotas
        self._phrases = phrases
        self._blocks = blocks
        self._reports = reports

    async def SendPhrase(
        self, request: pb.SendPhraseRequest, context: CallContext
    ) -> pb.SendPhraseResponse:
        player, match_id = (
            await self._authenticator.admit_player(context),
            parse_match_id(request.match_id),
        )
        if not request.phrase or request.phrase not in pb.Phrase.values():
            raise RequestError(
                Reason.BAD_REQUEST,
                MessageTemplate(
                    "phrase_unknown",
                    "phrase must be a known Phrase value, got {value}",
                    value=request.phrase,
                ),
            )
        async with self._quotas.charge_phrase(player):
            await self._phrases.send(
                player, parse_request_id(request.request_id), match_id, request.phrase
            )
        return pb.SendPhraseResponse()

    async def WatchPhrases(self, request: pb.WatchPhrasesRequest, context: CallContext) -> None:
        async with self._authenticator.open_stream(context) as stream:
            player, match_id = require_player(stream.caller), parse_match_id(request.match_id)
            async with aclosing(self._phrases.watch(player, match_id, request.after)) as batches:
                async for batch in batches:
                    phrases = [pb.SaidPhrase(**each._asdict()) for each in batch]
                    await stream.send(pb.WatchPhrasesResponse(phrases=phrases))

    async def Block(self, request: pb.BlockRequest, context: CallContext) -> pb.BlockResponse:
        await self._blocks.add(
            await self._authenticator.admit_player(context), request.player_id, request.name
        )
        return pb.BlockResponse()

    async def Unblock(self, request: pb.UnblockRequest, context: CallContext) -> pb.UnblockResponse:
        player = await self._authenticator.admit_player(context)
        await self._blocks.remove(player, validate_id("player_id", request.player_id))
        return pb.UnblockResponse()

    async def ListBlocked(
        self, request: pb.ListBlockedRequest, context: CallContext
    ) -> pb.ListBlockedResponse:
        blocked = await self._blocks.list_blocked(await self._authenticator.admit_player(context))
        return pb.ListBlockedResponse(players=map(encode_player, blocked))

    async def Report(self, request: pb.ReportRequest, context: CallContext) -> pb.ReportResponse:
        player = await self._authenticator.admit_player(context)
        with reject_unknown_enums():
            reason = REPORT_REASON.read(request.reason)
        player_id = request.player_id and validate_id("player_id", request.player_id)
        match_id = request.match_id and parse_match_id(request.match_id)
        code = request.room_code and parse_room_code(request.room_code)
        if code:
            address, is_known = (
                self._authenticator.get_limited_address(context),
                self._reports.is_room(code),
            )
            await self._quotas.charge_code_attempt(player, address, code, await is_known)
        async with self._quotas.charge_report(player):
            await self._reports.add(player, reason, player_id, match_id, code)
        return pb.ReportResponse()
