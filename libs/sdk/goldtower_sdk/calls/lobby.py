"""Lobby calls: open rooms, queue sizes and the online count. They need no session."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from copy import deepcopy

from goldtower.v1 import lobby_pb2 as pb
from goldtower.v1.rooms_pb2 import Room
from goldtower_sdk.calls.base import Calls


class LobbyCalls(Calls):
    async def lobby(self) -> pb.Lobby:
        return (await self._link.call(self._link.lobby.GetLobby, pb.GetLobbyRequest())).lobby

    async def open_rooms(self) -> list[Room]:
        """Return the listed rooms that have a free seat. Pass a room's `code` to `join_room`."""
        return list((await self.lobby()).rooms)

    async def watch_lobby(self) -> AsyncGenerator[pb.Lobby]:
        """Yield the lobby immediately, and again after each change."""
        request, lobby = pb.WatchLobbyRequest(send_changes=True), pb.Lobby()
        async with aclosing(self._link.stream(self._link.lobby.WatchLobby, request)) as responses:
            async for response in responses:
                if response.HasField("lobby"):
                    lobby = response.lobby
                elif response.HasField("changed"):
                    lobby = _apply_change(lobby, response)
                else:
                    continue
                yield deepcopy(lobby)  # The caller may change it.


def _apply_change(lobby: pb.Lobby, response: pb.WatchLobbyResponse) -> pb.Lobby:
    changed = response.changed
    rooms = {each.code: each for each in (*lobby.rooms, *changed.rooms)}
    queues = {(each.mode, each.seats): each for each in (*lobby.queues, *changed.queues)}
    shown = [each for code, each in rooms.items() if code not in response.removed_codes]
    shown.sort(key=lambda each: (each.clock.turn_days > 0, each.code))
    return pb.Lobby(rooms=shown, queues=queues.values(), online=changed.online)
