"""RoomService."""

from collections.abc import Sequence
from contextlib import aclosing

from goldtower.v1 import rooms_pb2 as pb
from goldtower_backend.lineup import Player
from goldtower_engine.house_rules import TABLE_SIZES
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.contract.messages import BOT_LEVEL
from goldtower_game.limits.quotas import Quotas
from goldtower_game.lobby.room import RoomOptions
from goldtower_game.lobby.rooms import Rooms
from goldtower_game.matches.clocks import Clocks
from goldtower_game.rpc.authenticator import Authenticator, require_player
from goldtower_game.rpc.clocks import parse_clock
from goldtower_game.rpc.context import CallContext
from goldtower_game.rpc.handlers.room_messages import encode_room
from goldtower_game.rpc.requests import (
    parse_request_id,
    parse_room_code,
    reject_unknown_enums,
    validate_id,
)
from goldtower_sdk.pieces import read_rules


class RoomHandlers:
    def __init__(
        self, authenticator: Authenticator, quotas: Quotas, rooms: Rooms, clocks: Clocks
    ) -> None:
        self._authenticator = authenticator
        self._quotas = quotas
        self._rooms = rooms
        self._clocks = clocks

    async def CreateRoom(
        self, request: pb.CreateRoomRequest, context: CallContext
    ) -> pb.CreateRoomResponse:
        player, names = (
            await self._authenticator.admit_player(context),
            _check_names(request.invite),
        )
        with reject_unknown_enums():
            rules = read_rules(request.rules)
        request_id, clock = (
            parse_request_id(request.request_id),
            parse_clock(request.clock, self._clocks),
        )
        options = RoomOptions(
            request.seats or 4, rules, clock, request.hints_allowed, request.listed, request.rated
        )
        async with (
            self._quotas.charge_table(player),
            self._quotas.charge_invitations(player, len(names)),
        ):
            room = await self._rooms.create(player, request_id, options, names, request.ask_first)
        return pb.CreateRoomResponse(room=encode_room(room, player))

    async def JoinRoom(
        self, request: pb.JoinRoomRequest, context: CallContext
    ) -> pb.JoinRoomResponse:
        player, code = await self._admit_with_code(context, request.code)
        room = await self._rooms.apply(
            player, code, lambda each: each.join(player, request.ask_first)
        )
        return pb.JoinRoomResponse(room=encode_room(room, player))

    async def GetRoom(self, request: pb.GetRoomRequest, context: CallContext) -> pb.GetRoomResponse:
        player = await self._authenticator.admit_player(context)
        code = request.code and await self._parse_code(context, player, request.code)
        return pb.GetRoomResponse(room=encode_room(await self._rooms.get(player, code), player))

    async def WatchRoom(self, request: pb.WatchRoomRequest, context: CallContext) -> None:
        async with self._authenticator.open_stream(context) as stream:
            player = require_player(stream.caller)
            code = await self._parse_code(context, player, request.code)
            async with aclosing(self._rooms.watch(player, code, request.look_on)) as rooms:
                async for room in rooms:
                    await stream.send(pb.WatchRoomResponse(room=encode_room(room, player)))

    async def SetBots(self, request: pb.SetBotsRequest, context: CallContext) -> pb.SetBotsResponse:
        player, code = await self._admit_with_code(context, request.code)
        with reject_unknown_enums():
            bots = [BOT_LEVEL.read(level) for level in request.bots]
        room = await self._rooms.apply(player, code, lambda each: each.set_bots(player, bots))
        return pb.SetBotsResponse(room=encode_room(room, player))

    async def StartRoom(
        self, request: pb.StartRoomRequest, context: CallContext
    ) -> pb.StartRoomResponse:
        player, code = await self._admit_with_code(context, request.code)
        request_id = parse_request_id(request.request_id)
        async with self._quotas.charge_table(player):
            room = await self._rooms.start(player, code, request_id, [*request.player_ids])
        return pb.StartRoomResponse(room=encode_room(room, player))

    async def LeaveRoom(
        self, request: pb.LeaveRoomRequest, context: CallContext
    ) -> pb.LeaveRoomResponse:
        player = await self._authenticator.admit_player(context)
        match_id = await self._rooms.leave(player, parse_room_code(request.code))
        return pb.LeaveRoomResponse(match_id=match_id or "")

    async def Rematch(self, request: pb.RematchRequest, context: CallContext) -> pb.RematchResponse:
        player, code = await self._admit_with_code(context, request.code)
        async with self._quotas.charge_table(player):
            room = await self._rooms.apply(
                player, code, lambda each: each.join(player, request.ask_first, wants_rematch=True)
            )
        return pb.RematchResponse(room=encode_room(room, player))

    async def Invite(self, request: pb.InviteRequest, context: CallContext) -> pb.InviteResponse:
        player, code = await self._admit_with_code(context, request.code)
        async with self._quotas.charge_invitations(
            player, len(names := _check_names(request.names))
        ):
            room = await self._rooms.invite(player, code, names)
        return pb.InviteResponse(room=encode_room(room, player))

    async def WithdrawInvitation(
        self, request: pb.WithdrawInvitationRequest, context: CallContext
    ) -> pb.WithdrawInvitationResponse:
        player, code = await self._admit_with_code(context, request.code)
        player_id = validate_id("player_id", request.player_id)
        room = await self._rooms.apply(player, code, lambda each: each.withdraw(player, player_id))
        return pb.WithdrawInvitationResponse(room=encode_room(room, player))

    async def RemoveMember(
        self, request: pb.RemoveMemberRequest, context: CallContext
    ) -> pb.RemoveMemberResponse:
        player, code = await self._admit_with_code(context, request.code)
        player_id = validate_id("player_id", request.player_id)
        room = await self._rooms.apply(player, code, lambda each: each.remove(player, player_id))
        return pb.RemoveMemberResponse(room=encode_room(room, player))

    async def SetListed(
        self, request: pb.SetListedRequest, context: CallContext
    ) -> pb.SetListedResponse:
        player, code = await self._admit_with_code(context, request.code)
        room = await self._rooms.set_listed(player, code, request.listed)
        return pb.SetListedResponse(room=encode_room(room, player))

    async def _admit_with_code(self, context: CallContext, typed: str) -> tuple[Player, str]:
        player = await self._authenticator.admit_player(context)
        return player, await self._parse_code(context, player, typed)

    async def _parse_code(self, context: CallContext, player: Player, typed: str) -> str:
        """Read a typed room code. A wrong one counts against the caller's limit."""
        code, address = parse_room_code(typed), self._authenticator.get_limited_address(context)
        await self._quotas.charge_code_attempt(
            player, address, code, await self._rooms.is_known(code)
        )
        return code


def _check_names(given: Sequence[str]) -> Sequence[str]:
    if len(given) >= max(TABLE_SIZES):
        message = MessageTemplate(
            "room_full", "the room has only {seats} seats", seats=max(TABLE_SIZES)
        )
        raise RequestError(Reason.ROOM_FULL, message)
    return given
