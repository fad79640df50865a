"""Create or join a room."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from goldtower.v1.rooms_pb2 import Room
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.keyboard import Keyboard
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.lobby.wait_state import WaitState
from goldtower_cli.terminal.session.play_options import PlayOptions
from goldtower_cli.terminal.session.registration import register_guest
from goldtower_cli.terminal.session.saved_players import CommandLineBuilder
from goldtower_sdk import Client, ServiceError


@dataclass(frozen=True)
class RoomEntry:
    """Enters rooms, and registers a guest first if the room is accounts-only.

    A live room that starts automatically is entered with `ask_first`: the player may have left.
    """

    client: Client
    screen: Screen
    keyboard: Keyboard
    commands: CommandLineBuilder

    async def find_room(self, code: str = "") -> Room | None:
        """Return the room `code`, or by default the player's current live room, or None."""
        try:
            return await self.client.room(code)
        except ServiceError as error:
            if error.reason != "ROOM_NOT_FOUND":
                raise
            return None

    async def create_room(self, wait_state: WaitState, options: PlayOptions) -> Room:
        is_live = not options.turn_days
        if is_live and (options.listed or options.invite):
            await wait_state.enable_ask_first()
        return await self._enter_with_registration(
            lambda: self.client.create_room(
                options.seats,
                options.rules,
                turn_seconds=options.turn_seconds,
                reserve_seconds=options.reserve_seconds,
                turn_days=options.turn_days,
                reserve_days=options.reserve_days,
                hints=options.hints,
                listed=options.listed,
                invite=options.invite,
                rated=options.rated,
                ask_first=is_live and wait_state.asks_first,
            )
        )

    async def join_room(self, wait_state: WaitState, room: Room) -> Room:
        assert self.client.session is not None
        player_id, is_live = self.client.session.player.id, not room.clock.turn_days
        if not is_live and room.match_id:
            if room.match_id in (each.match_id for each in await self.client.my_matches()):
                return room
        elif any(member.id == player_id for member in room.members):
            self.screen.print_lines(tr("room.already_in"), tr("room.same_player"))
        if is_live and (room.listed or room.invited or not wait_state.is_idle):
            await wait_state.enable_ask_first()
        is_rematch = any(player.id == player_id for player in room.awaited)
        enter = self.client.rematch if is_rematch else self.client.join_room
        return await self._enter_with_registration(
            lambda: enter(room.code, ask_first=is_live and wait_state.asks_first)
        )

    async def _enter_with_registration(self, enter: Callable[[], Awaitable[Room]]) -> Room:
        try:
            return await enter()
        except ServiceError as error:
            if error.reason != "ACCOUNTS_ONLY":
                raise
        await register_guest(self.client, self.screen, self.keyboard, self.commands)
        return await enter()
