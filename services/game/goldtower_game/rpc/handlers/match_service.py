"""MatchService."""

from functools import partial

from goldtower.v1 import matches_pb2 as pb
from goldtower_backend.event_loop import run_cpu_bound
from goldtower_backend.lineup import BotLevel, Lineup, Mode
from goldtower_encoding.wire import Encoded, encode_bytes_field
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.suggestions import list_meld_kinds
from goldtower_game.accounts.tokens import BotSeat, Caller, Identity
from goldtower_game.archive.finished import FinishedMatches
from goldtower_game.archive.replays import render_replay_page
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.contract.messages import BOT_LEVEL, MODE, encode_clock
from goldtower_game.limits.quotas import Quotas
from goldtower_game.lobby.listing import LiveMatchListing
from goldtower_game.lobby.my_matches import MyMatch, MyMatches
from goldtower_game.lobby.reservations import Reservations
from goldtower_game.lobby.room import Room
from goldtower_game.matches import commands
from goldtower_game.matches.disconnections import Disconnections
from goldtower_game.matches.guide import build_guided_lineup
from goldtower_game.matches.hints import Hints
from goldtower_game.matches.loaded_match import LoadedMatch
from goldtower_game.matches.match import build_seats
from goldtower_game.matches.repository import MatchRepository
from goldtower_game.matches.send_queue import SendQueue
from goldtower_game.matches.subscriber import Subscriber
from goldtower_game.matches.viewers import Viewer, may_watch
from goldtower_game.matches.views import encode_decision_field, encode_seats
from goldtower_game.rpc.attend import AttendCall, read_watch_request
from goldtower_game.rpc.authenticator import Authenticator, require_player
from goldtower_game.rpc.context import CallContext
from goldtower_game.rpc.requests import (
    check_card_count,
    parse_match_id,
    parse_page,
    parse_play_request,
    parse_request_id,
    parse_room_code,
    reject_unknown_enums,
    validate_id,
)
from goldtower_game.rpc.streams import Stream
from goldtower_sdk.enums import MELD_KIND
from goldtower_sdk.pieces import read_cards, read_rules


class MatchHandlers:
    def __init__(
        self,
        authenticator: Authenticator,
        quotas: Quotas,
        reservations: Reservations,
        matches: MatchRepository,
        send_queue: SendQueue,
        disconnections: Disconnections,
        listing: LiveMatchListing,
        my_matches: MyMatches,
        finished: FinishedMatches,
        hints: Hints,
    ) -> None:
        self._authenticator = authenticator
        self._quotas = quotas
        self._reservations = reservations
        self._matches = matches
        self._send_queue = send_queue
        self._disconnections = disconnections
        self._listing = listing
        self._my_matches = my_matches
        self._finished = finished
        self._hints = hints

    async def StartBotMatch(
        self, request: pb.StartBotMatchRequest, context: CallContext
    ) -> pb.StartBotMatchResponse:
        player = await self._authenticator.admit_player(context)
        with reject_unknown_enums():
            bots = tuple(map(BOT_LEVEL.read, request.bots)) or (BotLevel.NORMAL,)
            rules = read_rules(request.rules)
        if request.guided and (request.bots or request.HasField("rules")):
            raise RequestError(
                Reason.BAD_REQUEST,
                MessageTemplate(
                    "guided_match_options", "guided cannot be combined with bots or rules"
                ),
            )
        default_lineup = Lineup(Mode.BOTS, (player,), bots, rules, hints=True)
        lineup = build_guided_lineup(player) if request.guided else default_lineup
        request_id = parse_request_id(request.request_id)
        async with self._quotas.charge_table(player):
            match_id = await self._reservations.start_bot_match(lineup, request_id)
        return pb.StartBotMatchResponse(match_id=match_id)

    async def GetLiveMatch(
        self, request: pb.GetLiveMatchRequest, context: CallContext
    ) -> pb.GetLiveMatchResponse:
        match_id = await self._reservations.find_live_match(
            await self._authenticator.admit_player(context)
        )
        return pb.GetLiveMatchResponse(match_id=match_id or "")

    async def ListMyMatches(
        self, request: pb.ListMyMatchesRequest, context: CallContext
    ) -> pb.ListMyMatchesResponse:
        matches, rooms = await self._my_matches.list_for_player(
            await self._authenticator.admit_player(context)
        )
        return pb.ListMyMatchesResponse(
            matches=[*map(_encode_my_match, matches), *map(_encode_my_room, rooms)]
        )

    async def GetView(self, request: pb.GetViewRequest, context: CallContext) -> Encoded:
        caller, loaded = (
            await self._authenticator.admit_caller(context),
            self._get_match(request.match_id),
        )
        now = (await loaded.refresh()).now
        seated = await self._resolve_seated_caller(caller, loaded, request, context)
        deleted = await loaded.list_deleted_seats()
        view = loaded.views.render(
            Viewer.from_caller(seated, loaded.match),
            now,
            deleted,
            loaded.disconnected,
            request.previews,
        )
        return encode_bytes_field(pb.GetViewResponse.VIEW_FIELD_NUMBER, view)

    async def Watch(self, request: pb.WatchRequest, context: CallContext) -> None:
        async with self._authenticator.open_stream(context) as stream:
            with await self._create_subscriber(stream, request) as subscriber:
                while not subscriber.has_ended:
                    await subscriber.wait()
                    await stream.send_all(await subscriber.take_updates())

    async def Play(self, request: pb.PlayRequest, context: CallContext) -> pb.PlayResponse:
        bearer, loaded = (
            self._authenticator.verify_bearer(context),
            self._get_match(request.match_id),
        )
        return pb.PlayResponse(seq=await self._play(bearer, loaded, request))

    async def Attend(self, context: CallContext) -> None:
        async with self._authenticator.open_stream(context) as stream:
            with await self._create_subscriber(
                stream, await read_watch_request(context)
            ) as subscriber:
                play = partial(self._play, stream.bearer, subscriber.loaded)
                await AttendCall(stream, subscriber, play).run(self._authenticator.is_behind_proxy)

    async def GetHint(self, request: pb.GetHintRequest, context: CallContext) -> pb.GetHintResponse:
        player = await self._authenticator.admit_player(context)
        match_id = parse_match_id(request.match_id)
        decision_id = validate_id("decision_id", request.decision_id)
        return await self._hints.get(player, match_id, decision_id)

    async def Resign(self, request: pb.ResignRequest, context: CallContext) -> pb.ResignResponse:
        player = await self._authenticator.admit_player(context)
        await commands.resign_seat(self._get_match(request.match_id), player)
        return pb.ResignResponse()

    async def ComeBack(
        self, request: pb.ComeBackRequest, context: CallContext
    ) -> pb.ComeBackResponse:
        player = await self._authenticator.admit_player(context)
        await commands.come_back(self._get_match(request.match_id), player)
        return pb.ComeBackResponse()

    async def GetRecord(
        self, request: pb.GetRecordRequest, context: CallContext
    ) -> pb.GetRecordResponse:
        player = await self._authenticator.admit_player(context)
        record = await self._finished.get_record(player, parse_match_id(request.match_id))
        return pb.GetRecordResponse(record=record.to_json())

    async def GetReplay(
        self, request: pb.GetReplayRequest, context: CallContext
    ) -> pb.GetReplayResponse:
        player, page = await self._authenticator.admit_player(context), parse_page(request.page)
        async with self._quotas.charge_replay_page(player):
            record = await self._finished.get_record(player, parse_match_id(request.match_id))
            return await run_cpu_bound(render_replay_page, record, page)

    async def ListMeldKinds(
        self, request: pb.ListMeldKindsRequest, context: CallContext
    ) -> pb.ListMeldKindsResponse:
        await self._authenticator.admit_optional_player(context)
        check_card_count("cards", len(request.cards))
        kinds = list_meld_kinds(read_cards(request.cards))
        return pb.ListMeldKindsResponse(kinds=map(MELD_KIND.write, kinds))

    async def ListLiveMatches(
        self, request: pb.ListLiveMatchesRequest, context: CallContext
    ) -> pb.ListLiveMatchesResponse:
        await self._authenticator.admit_player(context)
        page = await self._listing.list_matches(parse_page(request.page))
        matches = [
            pb.LiveMatch(
                match_id=match.id,
                mode=MODE.write(match.mode),
                seats=encode_seats(seats),
                deck_size=match.game.view(None).deck_size,
                rated=match.is_rated,
                clock=encode_clock(match.clock),
            )
            for match, seats in page.entries
        ]
        return pb.ListLiveMatchesResponse(matches=matches, next_cursor=page.next_cursor)

    def _get_match(self, match_id: str) -> LoadedMatch:
        return self._matches.get(parse_match_id(match_id))

    async def _play(
        self, bearer: Identity | BotSeat, loaded: LoadedMatch, request: pb.PlayRequest
    ) -> int:
        caller = await self._authenticator.admit(bearer)
        played = await commands.play_move(loaded, caller, *parse_play_request(request))
        if not played.is_repeat:
            self._authenticator.refund(caller)
        return played.seq

    async def _create_subscriber(self, stream: Stream, request: pb.WatchRequest) -> Subscriber:
        loaded = await self._matches.load(parse_match_id(request.match_id))
        seated = await self._resolve_seated_caller(stream.caller, loaded, request, stream.context)
        return Subscriber(loaded, seated, request, self._send_queue, self._disconnections)

    async def _resolve_seated_caller(
        self,
        caller: Caller,
        loaded: LoadedMatch,
        request: pb.GetViewRequest | pb.WatchRequest,
        context: CallContext,
    ) -> Caller | None:
        """Return `caller`, or None for an authorized request to spectate."""
        if not request.HasField("spectator"):
            return caller
        player, raw_code = require_player(caller), request.spectator.room_code
        code = raw_code.strip() and parse_room_code(raw_code)
        is_allowed = may_watch(loaded.match, code)
        if code:
            address = self._authenticator.get_limited_address(context)
            await self._quotas.charge_code_attempt(player, address, code, is_allowed)
        if not is_allowed:
            raise RequestError(
                Reason.PRIVATE_MATCH,
                MessageTemplate(
                    "room_code_required", "a private match is watched with its room's code"
                ),
            )
        return None


def _encode_my_match(entry: MyMatch) -> pb.MyMatch:
    match = entry.match
    message = pb.MyMatch(
        match_id=match.id,
        your_turn=entry.your_turn,
        rated=match.is_rated,
        room_code=match.room,
        tournament_id=match.tournament,
        mode=MODE.write(match.mode),
        seats=encode_seats(entry.seats),
        clock=encode_clock(match.clock),
    )
    decision = encode_decision_field(pb.MyMatch.DECISION_FIELD_NUMBER, match, entry.now)
    message.MergeFromString(decision)
    for shown, seat in zip(message.seats, entry.seats, strict=True):
        shown.missed_turn = match.clock.in_days and seat.misses > 0
    return message


def _encode_my_room(room: Room) -> pb.MyMatch:
    return pb.MyMatch(
        room_code=room.code,
        mode=MODE.write(Mode.ROOM),
        seats=encode_seats(build_seats(room.members, room.bots)),
        free_seats=room.empty_seats,
        rated=room.rated,
        clock=encode_clock(room.clock),
    )
