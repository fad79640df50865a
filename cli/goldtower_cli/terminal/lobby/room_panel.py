"""Print the state of the player's room, and run the room commands."""

import asyncio
from typing import Final

from goldtower.v1.rooms_pb2 import Room
from goldtower_backend.background import run_in_background
from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.lobby.wait_state import WaitState
from goldtower_cli.terminal.match import social_commands
from goldtower_cli.terminal.rendering.player_names import format_player_name, format_player_names
from goldtower_cli.terminal.rendering.room_text import (
    BOT_LEVEL_NAMES,
    describe_room_settings,
    describe_seats,
    list_bot_levels,
    list_room_players,
)
from goldtower_cli.terminal.session.player_lookup import resolve_player
from goldtower_cli.terminal.session.saved_players import CommandLineBuilder
from goldtower_engine.text import fold_text
from goldtower_sdk import Client

START_MESSAGE_DELAY_SECONDS: Final = 1.0


class RoomPanel:
    """Shows who is in the player's room as that changes, and runs the room's commands."""

    def __init__(
        self,
        client: Client,
        wait_state: WaitState,
        screen: Screen,
        commands: CommandLineBuilder,
        bot: str,
    ) -> None:
        assert client.session is not None
        self._player_id = client.session.player.id
        self._client = client
        self._waits = wait_state
        self._screen = screen
        self._commands = commands
        self._default_bot_level = bot
        self._shown_room: Room | None = None

    @property
    def is_host(self) -> bool:
        return self._waits.room is not None and self._waits.room.host_id == self._player_id

    def show(self) -> None:
        room, previous_room = self._waits.room, self._shown_room
        self._shown_room = room
        if room is None:
            return
        if previous_room is None or previous_room.code != room.code:
            self._print_introduction(room)
            previous_room = None
        seats = describe_seats(room, self._player_id)
        if previous_room is None or seats != describe_seats(previous_room, self._player_id):
            self._screen.print_lines(*seats)
        if room.listed != bool(previous_room and previous_room.listed):
            self._screen.print_lines(tr("room.listed" if room.listed else "room.unlisted"))
            if room.listed and len(room.members) == 1 and not room.clock.turn_days:
                self._screen.print_lines(tr("wait.alone"))
        if previous_room is None or previous_room.host_id != room.host_id:
            if previous_room and (host := format_player_names(room.members).get(room.host_id)):
                key = "room.you_are_host" if self.is_host else "room.new_host"
                self._screen.print_lines(tr(key, name=host), style="bold")
            self.print_help()

    def print_help(self) -> None:
        assert self._waits.room is not None
        assert self._client.session is not None
        key_prefix = "days" if self._waits.room.clock.turn_days else "room"
        lines = [tr(f"{key_prefix}.{'host' if self.is_host else 'member'}_help")]
        lines += [tr("room.more_host_help")] * self.is_host
        lines += [tr("room.name_help")] * self._client.session.player.guest
        self._screen.print_lines(*lines, style="dim")

    async def handle_command(self, verb: str, rest: str) -> bool:
        """Run a room command. Return False if `verb` is unknown or there is no room."""
        if (room := self._waits.room) is None:
            return False
        client, code = self._client, room.code
        others = [each for each in list_room_players(room) if each.id != self._player_id]
        match [verb, *(word for word in fold_text(rest).split() if word not in ("a", "bot"))]:
            case ["start"]:
                await self._start_match(room)
            case ["add"]:
                await client.set_bots(
                    code, [*await self._fetch_bot_levels(code), self._default_bot_level]
                )
            case ["add", level] if level in BOT_LEVEL_NAMES.values():
                await client.set_bots(code, [*await self._fetch_bot_levels(code), level])
            case ["remove"] if room.bots or not rest:
                await client.set_bots(code, (await self._fetch_bot_levels(code))[:-1])
            case ["remove", *_]:
                members = [each for each in others if each in room.members]
                if member := resolve_player(self._screen, rest, members):
                    await client.remove_member(code, member.id)
            case ["invite", *_] if rest:
                await self._waits.enable_ask_first()
                await client.invite(code, [rest])
            case ["withdraw", *_]:
                if invitee := resolve_player(self._screen, rest, [*room.invited, *room.awaited]):
                    await client.withdraw_invitation(code, invitee.id)
            case ["list" | "unlist"]:
                await self._waits.enable_ask_first()
                await client.set_listed(code, verb == "list")
            case ["name", *_] if rest:
                await self._rename_guest(code, rest)
            case ["block", *_]:
                await social_commands.block_player(client, self._screen, rest, others)
            case ["report", *_]:
                if player := resolve_player(self._screen, rest, others):
                    await client.report("name", player_id=player.id, room_code=code)
                    self._screen.print_lines(tr("manners.reported"))
            case _:
                return False
        return True

    def _print_introduction(self, room: Room) -> None:
        invitation = self._commands.saved_players.build_command_line("play", "--room", room.code)
        self._screen.print_lines(
            "", tr("room.invitation", code=sanitize_text(room.code)), style="bold"
        )
        self._screen.print_unwrapped(f"  {sanitize_text(invitation)}")
        self._screen.print_lines(*describe_room_settings(room))
        if room.clock.turn_days:
            self._screen.print_lines(tr("days.room"))
        elif room.invited:
            self._screen.print_lines(tr("room.starts_by_itself"))

    async def _start_match(self, room: Room) -> None:
        """Start the match. The call blocks until every `ask_first` member has answered."""

        async def print_delay_message() -> None:
            await asyncio.sleep(START_MESSAGE_DELAY_SECONDS)
            self._screen.print_lines(tr("room.asking"))

        # With no ids, the server refuses to leave out a player who has not answered.
        is_complete = not (room.invited or room.awaited or room.absent_ids)
        player_ids = [each.id for each in room.members if is_complete]
        async with run_in_background(print_delay_message()):
            self._waits.set_match_id(await self._client.start_room(room.code, player_ids))

    async def _rename_guest(self, code: str, name: str) -> None:
        player = await self._client.rename_guest(name)
        assert self._client.session is not None
        self._commands.saved_players.get_guest(self._commands.name).save(self._client.session)
        await self._client.join_room(code, ask_first=self._waits.asks_first)
        self._screen.print_lines(tr("play.you_are", name=format_player_name(player)))

    async def _fetch_bot_levels(self, code: str) -> list[str]:
        """Fetch the room's bot levels, since the stream may not yet reflect the last "add"."""
        return list_bot_levels(await self._client.room(code))
