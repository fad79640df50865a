"""Find a match through the lobby, a queue or a room, or start a bot match."""

from contextlib import closing

from goldtower.v1.rooms_pb2 import Room
from goldtower_cli.runtime.failure import exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.lobby.interim_bot_match import InterimBotMatch
from goldtower_cli.terminal.lobby.room_entry import RoomEntry
from goldtower_cli.terminal.lobby.wait_screen import WaitScreen
from goldtower_cli.terminal.lobby.wait_state import Queue, WaitState
from goldtower_cli.terminal.session.play_options import PlayOptions
from goldtower_cli.terminal.session.service_errors import describe_service_error
from goldtower_engine import HouseRules
from goldtower_sdk import ServiceError
from goldtower_sdk.pieces import read_rules


class MatchFinder:
    """Enters the kind of match that the `PlayOptions` specify, and returns its id."""

    def __init__(self, entry: RoomEntry, bot_match: InterimBotMatch) -> None:
        self._client, self._screen = entry.client, entry.screen
        self._entry = entry
        self._bot_match = bot_match

    async def find_match(self, options: PlayOptions) -> str:
        with closing(WaitState(self._client, bool(self._bot_match.match_id))) as wait_state:
            if options.queue or options.ranked:
                wait_state.join_queue(Queue(options.seats, options.ranked))
            elif room := await self._resolve_room(wait_state, options):
                wait_state.follow_room(room)
            elif not options.browse:
                bots = [options.bot] * (options.seats - 1)
                return await self._client.start_bot_match(
                    bots, options.rules, guided=options.guided
                )
            if self._bot_match.match_id and not wait_state.match_id:
                self._screen.print_lines("", tr("wait.bots_unfinished"), style="yellow")
            match_id = await WaitScreen(
                self._entry, wait_state, self._bot_match, options
            ).wait_for_match()
        if self._bot_match.match_id and await self._client.live_match() != self._bot_match.match_id:
            self._bot_match.discard()
        self._bot_match.match_id = ""
        return match_id

    async def _resolve_room(self, wait_state: WaitState, options: PlayOptions) -> Room | None:
        if options.room:
            return await self._join_room(wait_state, await self._client.room(options.room))
        existing_room = None if options.turn_days else await self._entry.find_room()
        if existing_room and (
            not options.new_room or _room_matches_options(existing_room, options)
        ):
            self._screen.print_lines(tr("room.back"))
            wait_state.asks_first = False  # The room may have been joined without it.
            return existing_room
        if not options.new_room:
            return None
        room = await self._entry.create_room(wait_state, options)
        if existing_room:
            self._screen.print_lines(tr("room.other_left", code=sanitize_text(existing_room.code)))
        return room

    async def _join_room(self, wait_state: WaitState, room: Room) -> Room:
        try:
            return await self._entry.join_room(wait_state, room)
        except ServiceError as error:
            if error.reason not in ("ROOM_PLAYING", "ROOM_FULL"):
                raise
            watch_command = self._entry.commands.saved_players.build_command_line(
                "watch", room.code
            )
            exit_with_error(
                tr("room.spectate", failure=describe_service_error(error), command=watch_command)
            )


def _room_matches_options(room: Room, options: PlayOptions) -> bool:
    """Return whether `room` has the settings in `options`, so that it can be reused."""
    clock = room.clock
    return (
        (room.seats, room.hints_allowed) == (options.seats, options.hints)
        and (room.listed, room.rated) == (options.listed, options.rated)
        and read_rules(room.rules) == (options.rules or HouseRules())
        and options.turn_seconds in (None, clock.per_decision.seconds)
        and options.reserve_seconds in (None, clock.reserve.seconds)
        and not options.invite
    )
