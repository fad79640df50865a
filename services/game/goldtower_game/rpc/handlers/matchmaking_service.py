"""MatchmakingService."""

from contextlib import aclosing

from goldtower.v1 import matchmaking_pb2 as pb
from goldtower_backend.lineup import Mode, is_id
from goldtower_backend.lobby import QUEUES, Queue
from goldtower_engine.house_rules import TABLE_SIZES
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.contract.messages import MODE, encode_duration
from goldtower_game.lobby.queues import Queues, SearchReport
from goldtower_game.lobby.rooms import Rooms
from goldtower_game.rpc.authenticator import Authenticator, require_player
from goldtower_game.rpc.context import CallContext
from goldtower_game.rpc.handlers.room_messages import encode_offer
from goldtower_game.rpc.requests import parse_request_id, reject_unknown_enums, validate_id


class MatchmakingHandlers:
    def __init__(self, authenticator: Authenticator, queues: Queues, rooms: Rooms) -> None:
        self._authenticator = authenticator
        self._queues = queues
        self._rooms = rooms

    async def FindMatch(self, request: pb.FindMatchRequest, context: CallContext) -> None:
        async with self._authenticator.open_stream(context) as stream:
            request_id, player = parse_request_id(request.request_id), require_player(stream.caller)
            ticket = await self._queues.build_ticket(
                player, _parse_queue(request), request_id, request.ask_first
            )
            async with aclosing(self._queues.search(ticket)) as reports:
                async for report in reports:
                    await stream.send(_encode_report(report))

    async def CancelSearch(
        self, request: pb.CancelSearchRequest, context: CallContext
    ) -> pb.CancelSearchResponse:
        request_id = request.request_id and parse_request_id(request.request_id)
        match_id = await self._queues.cancel(
            await self._authenticator.admit_player(context), request_id
        )
        return pb.CancelSearchResponse(match_id=match_id or "")

    async def AnswerOffer(
        self, request: pb.AnswerOfferRequest, context: CallContext
    ) -> pb.AnswerOfferResponse:
        player, offer_id = (
            await self._authenticator.admit_player(context),
            validate_id("offer_id", request.offer_id),
        )
        source = self._queues if is_id(offer_id) else self._rooms  # A room's starts with its code.
        return pb.AnswerOfferResponse(
            match_id=await source.answer(player, offer_id, request.accept)
        )


def _parse_queue(request: pb.FindMatchRequest) -> Queue:
    with reject_unknown_enums():
        queue = Queue(MODE.read_optional(request.mode) or Mode.CASUAL, request.seats or 2)
    if queue.mode not in {each.mode for each in QUEUES}:
        raise RequestError(
            Reason.BAD_REQUEST,
            MessageTemplate("mode_has_no_queue", "the mode {mode} has no queue", mode=queue.mode),
        )
    if queue.seats not in TABLE_SIZES:
        raise RequestError(
            Reason.BAD_REQUEST,
            MessageTemplate(
                "seat_count_range", "a table has 2 to 4 seats, not {seats}", seats=queue.seats
            ),
        )
    return queue


def _encode_report(report: SearchReport) -> pb.FindMatchResponse:
    search, now, queue_length = report
    if (ticket := search.ticket) is None:
        return pb.FindMatchResponse(found=pb.MatchFound(match_id=search.match_id))
    waited = now - ticket.since
    takes_bots = ticket.bots_after and not (ticket.asks_first and queue_length < 2)
    progress = pb.SearchProgress(
        offer=encode_offer(search.offer, ticket.player, now) if search.offer else None,
        waited=encode_duration(waited),
        players_waiting=queue_length,
        bots_in=encode_duration(ticket.bots_after - waited) if takes_bots else None,
        held_for=encode_duration(-waited),
    )
    return pb.FindMatchResponse(progress=progress)
