"""Rooms: private, listed, or with invitations."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from goldtower.v1 import rooms_pb2 as pb
from goldtower_engine import HouseRules
from goldtower_sdk.calls.base import (
    Calls,
    build_clock_message,
    generate_request_id,
    parse_bot_levels,
    to_list,
)
from goldtower_sdk.pieces import write_rules


class RoomCalls(Calls):
    async def create_room(
        self,
        seats: int = 4,
        rules: HouseRules | None = None,
        *,
        turn_seconds: float | None = None,
        reserve_seconds: float | None = None,
        turn_days: int | None = None,
        reserve_days: int = 0,
        hints: bool = False,
        listed: bool = False,
        invite: Sequence[str] = (),
        rated: bool = False,
        ask_first: bool = False,
        request_id: str = "",
    ) -> pb.Room:
        """Create a room, with a live clock (`turn_seconds`) or a clock in days (`turn_days`)."""
        request = pb.CreateRoomRequest(
            request_id=request_id or generate_request_id(),
            seats=seats,
            rules=write_rules(rules) if rules else None,
            clock=build_clock_message(turn_seconds, reserve_seconds, turn_days, reserve_days),
            hints_allowed=hints,
            listed=listed,
            invite=to_list(invite),
            rated=rated,
            ask_first=ask_first,
        )
        return (await self._link.call(self._link.rooms.CreateRoom, request)).room

    async def join_room(self, code: str, *, ask_first: bool = False) -> pb.Room:
        """Take a seat, or accept an invitation."""
        request = pb.JoinRoomRequest(code=code, ask_first=ask_first)
        return (await self._link.call(self._link.rooms.JoinRoom, request)).room

    async def room(self, code: str = "") -> pb.Room:
        """Return the room with `code`, by default the room that this player is waiting in."""
        return (await self._link.call(self._link.rooms.GetRoom, pb.GetRoomRequest(code=code))).room

    async def watch_room(self, code: str, *, look_on: bool = False) -> AsyncGenerator[pb.Room]:
        """Yield the room after each change until it has a `match_id`. Marks a member as present."""
        request, last = pb.WatchRoomRequest(code=code, look_on=look_on), None
        async with aclosing(self._link.stream(self._link.rooms.WatchRoom, request)) as responses:
            async for response in responses:
                if response.room != last:
                    yield (last := response.room)

    async def set_bots(self, code: str, bots: Sequence[str]) -> pb.Room:
        request = pb.SetBotsRequest(code=code, bots=parse_bot_levels(bots))
        return (await self._link.call(self._link.rooms.SetBots, request)).room

    async def start_room(self, code: str, player_ids: Sequence[str] = ()) -> str:
        """Start the room's match, with exactly `player_ids` if any are given. Returns its id."""
        request = pb.StartRoomRequest(
            code=code, request_id=generate_request_id(), player_ids=player_ids
        )
        return (await self._link.call(self._link.rooms.StartRoom, request)).room.match_id

    async def leave_room(self, code: str) -> str | None:
        """Leave, or decline an invitation or rematch. Returns the id of any started match."""
        request = pb.LeaveRoomRequest(code=code)
        return (await self._link.call(self._link.rooms.LeaveRoom, request)).match_id or None

    async def rematch(self, code: str, *, ask_first: bool = False) -> pb.Room:
        """Ask for a rematch. It starts once all the last match's players have asked."""
        request = pb.RematchRequest(code=code, ask_first=ask_first)
        return (await self._link.call(self._link.rooms.Rematch, request)).room

    async def invite(self, code: str, names: Sequence[str]) -> pb.Room:
        request = pb.InviteRequest(code=code, names=to_list(names))
        return (await self._link.call(self._link.rooms.Invite, request)).room

    async def withdraw_invitation(self, code: str, player_id: str) -> pb.Room:
        """Release a reserved seat. The room has a `match_id` if the invitee already started it."""
        request = pb.WithdrawInvitationRequest(code=code, player_id=player_id)
        return (await self._link.call(self._link.rooms.WithdrawInvitation, request)).room

    async def remove_member(self, code: str, player_id: str) -> pb.Room:
        request = pb.RemoveMemberRequest(code=code, player_id=player_id)
        return (await self._link.call(self._link.rooms.RemoveMember, request)).room

    async def set_listed(self, code: str, listed: bool) -> pb.Room:
        request = pb.SetListedRequest(code=code, listed=listed)
        return (await self._link.call(self._link.rooms.SetListed, request)).room
