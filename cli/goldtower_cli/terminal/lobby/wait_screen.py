"""The screen of a player who is waiting for a match."""

import asyncio
from contextlib import suppress
from typing import Final

from goldtower.v1.lobby_pb2 import Lobby
from goldtower.v1.rooms_pb2 import Room
from goldtower_backend.background import run_in_background
from goldtower_cli.runtime.failure import exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.keyboard import QuitError, split_command
from goldtower_cli.terminal.lobby.interim_bot_match import InterimBotMatch
from goldtower_cli.terminal.lobby.lobby_panel import LobbyPanel, parse_queue_keys
from goldtower_cli.terminal.lobby.offers import format_wait_target, prompt_for_offer
from goldtower_cli.terminal.lobby.queue_panel import QueuePanel
from goldtower_cli.terminal.lobby.room_entry import RoomEntry
from goldtower_cli.terminal.lobby.room_panel import RoomPanel
from goldtower_cli.terminal.lobby.wait_state import PendingOffer, Queue, WaitState
from goldtower_cli.terminal.notices.invitations import InvitationTracker
from goldtower_cli.terminal.rendering import guide
from goldtower_cli.terminal.rendering.room_text import describe_seats
from goldtower_cli.terminal.session.leaving import (
    EXIT_CALL_TIMEOUT_SECONDS,
    await_leave_confirmation,
)
from goldtower_cli.terminal.session.my_matches import find_live_tournament_match
from goldtower_cli.terminal.session.play_options import PlayOptions
from goldtower_cli.terminal.session.registration import register_guest
from goldtower_cli.terminal.session.service_errors import (
    describe_error_with_remedy,
    report_service_errors,
)
from goldtower_engine.text import fold_text
from goldtower_sdk import ServiceError

DEFAULT_TURN_DAYS: Final = 3


class WaitScreen:
    """Shows the lobby, or the player's room and queues, and takes commands until a match begins."""

    def __init__(
        self,
        entry: RoomEntry,
        wait_state: WaitState,
        bot_match: InterimBotMatch,
        options: PlayOptions,
    ) -> None:
        self._client, self._screen, self._keyboard = entry.client, entry.screen, entry.keyboard
        assert self._client.session is not None
        self._player_id = self._client.session.player.id
        self._commands = entry.commands
        self._entry = entry
        self._waits = wait_state
        self._bot_match = bot_match
        self._options = options
        self._room_panel = RoomPanel(
            self._client, wait_state, self._screen, entry.commands, options.bot
        )
        self._queue_panel = QueuePanel(wait_state, self._screen)
        self._lobby_panel = LobbyPanel(self._screen, self._player_id)
        self._invitations = InvitationTracker(self._client, self._screen, wait_state.changed)
        self._lobby: Lobby | ServiceError | None = None
        self._is_browsing = False
        self._is_playing_bots = False

    async def wait_for_match(self) -> str:
        """Wait for a match and return its id, even if it started just as the player left."""
        try:
            async with run_in_background(self._invitations.watch_inbox(), self._follow_lobby()):
                if self._options.browse:
                    await self._start_browsing()
                while not self._waits.match_id:
                    await self._run_iteration()
            if self._waits.room and self._waits.room.clock.turn_days:
                return await self._waits.leave_queues() or self._waits.match_id
            return self._waits.match_id
        except QuitError:
            if match_id := await self._leave_queues() or await self._quit_room():
                return match_id
            raise
        except asyncio.CancelledError:
            await self._leave_on_interrupt()
            raise

    async def _run_iteration(self) -> None:
        wait_state = self._waits
        wait_state.changed.clear()
        if tournament_match := self._invitations.tournament_match:
            wait_state.set_match_id(tournament_match.match_id)
        elif wait_state.ended_waits:
            await self._handle_ended_wait()
        elif offer := wait_state.unanswered_offer:
            await self._answer_offer(offer)
        elif self._is_playing_bots and not wait_state.has_offer:
            if wait_state.is_idle:
                wait_state.set_match_id(await self._bot_match.start())
            elif await self._bot_match.play_until(self._wait_until_player_needed):
                self._is_playing_bots = False
                self._screen.print_lines("", tr("wait.still"))
        elif wait_state.is_idle and not self._is_browsing:
            if not self._options.browse:
                raise QuitError
            await self._start_browsing()
        else:
            await self._show_panels()
            await self._read_command()

    async def _show_panels(self) -> None:
        room = self._waits.room
        if not self._is_browsing:
            self._room_panel.show()
            self._queue_panel.show()
            if self._waits.tickets and isinstance(self._lobby, Lobby):
                self._lobby_panel.show_other_activity(
                    self._lobby, joined_queues=self._waits.tickets
                )
        elif isinstance(self._lobby, ServiceError):
            raise self._lobby
        else:
            self._lobby = self._lobby or await self._client.lobby()
            self._lobby_panel.show(self._lobby)
        await self._invitations.show_new(excluded_room_code=room.code if room else "")

    async def _read_command(self) -> None:
        room = self._waits.room
        if self._is_browsing and self._keyboard.is_terminal:
            self._screen.show_prompt(tr("lobby.prompt"))
        elif room and not self._is_browsing:
            self._screen.show_prompt("room>")
        # Read piped input too, so that EOF exits instead of blocking for days.
        has_prompt = self._room_panel.is_host or bool(room and room.clock.turn_days)
        if (
            user_input := await self._keyboard.read_line_until(
                self._waits.changed, has_prompt=has_prompt
            )
        ) is not None:
            self._screen.mark_prompt_answered()
            with report_service_errors(self._screen):
                await self._handle_input(user_input)

    async def _handle_input(self, user_input: str) -> None:
        wait_state, (verb, rest) = self._waits, split_command(user_input)
        if self._is_browsing and (queues := parse_queue_keys(fold_text(user_input))):
            await self._join_queues(queues)
        elif self._is_browsing and (code := self._lobby_panel.resolve_room_code(verb)):
            await self._join_room(code)
        elif verb in ("accept", "decline"):
            if code := await self._invitations.answer_latest(verb == "accept"):
                await self._join_room(code)
        elif verb in ("bot", "bots"):
            await wait_state.enable_ask_first()
            self._is_browsing = False
            self._is_playing_bots = True
            self._screen.print_lines(*[tr("wait.with_bots")] * (not wait_state.is_idle))
        elif verb in ("days", "open"):
            days = DEFAULT_TURN_DAYS if verb == "days" else None
            options = PlayOptions(self._options.server, listed=True, turn_days=days)
            await self._enter_room(await self._entry.create_room(wait_state, options))
        elif verb == "rooms" or (self._is_browsing and not verb):
            await self._start_browsing()
        elif verb == "back" and self._is_browsing:
            self._is_browsing = False
        elif verb == "leave":
            await self._leave_room_or_queues()
        elif verb == "rules":
            self._screen.print_lines(guide.RULES)
        elif not await self._room_panel.handle_command(verb, rest):
            self._print_help(is_verbose=bool(verb))

    def _print_help(self, is_verbose: bool) -> None:
        if self._is_browsing:
            self._screen.print_lines(tr("lobby.help"), style="dim")
        elif self._waits.room:
            self._room_panel.print_help()
        else:
            self._screen.print_lines(tr("queue.still"), style="dim")
        if is_verbose:
            self._screen.print_lines(tr("wait.help"), style="dim")
            self._screen.print_lines(
                *[tr("room.manners_help")] * bool(self._waits.room), style="dim"
            )

    async def _start_browsing(self) -> None:
        await self._waits.enable_ask_first()
        self._lobby_panel.reset_shown_entries()
        self._is_browsing = True

    async def _follow_lobby(self) -> None:
        try:
            async for lobby in self._client.watch_lobby():
                self._lobby = lobby
                self._waits.changed.set()
        except ServiceError as error:
            self._lobby = error
            self._waits.changed.set()

    async def _join_queues(self, queues: list[Queue]) -> None:
        assert self._client.session is not None
        if self._client.session.player.guest and any(each.ranked for each in queues):
            await register_guest(self._client, self._screen, self._keyboard, self._commands)
        for queue in queues:
            self._waits.join_queue(queue)
        self._is_browsing = False

    async def _join_room(self, code: str) -> None:
        await self._enter_room(
            await self._entry.join_room(self._waits, await self._client.room(code))
        )

    async def _enter_room(self, room: Room) -> None:
        self._is_browsing = False
        if room.clock.turn_days and not self._waits.is_idle:  # Independent of the live waits.
            self._screen.print_lines(tr("days.also_room", code=sanitize_text(room.code)))
            self._screen.print_unwrapped(f"  {self._commands.build('matches')}")
        else:
            self._waits.follow_room(room)

    async def _answer_offer(self, offer: PendingOffer) -> None:
        self._screen.ring_bell()
        is_on_screen = not isinstance(offer.target, Queue) or self._waits.room is None
        if is_on_screen and not (self._is_browsing or self._is_playing_bots):
            await self._waits.answer_offer(offer, accept=True)
            self._screen.print_lines(*[tr("offer.others")] * (not self._waits.match_id))
        else:
            await prompt_for_offer(offer, self._waits, self._screen, self._keyboard)

    async def _wait_until_player_needed(self) -> None:
        """Print room changes during a bot match, and return when the player must respond."""
        wait_state, previous_room = self._waits, self._waits.room
        while not (wait_state.match_id or wait_state.ended_waits or wait_state.unanswered_offer):
            room = wait_state.room
            seats = describe_seats(room, self._player_id) if room else []
            if room and previous_room and seats != describe_seats(previous_room, self._player_id):
                if self._room_panel.is_host and not (room.listed or previous_room.invited):
                    self._is_playing_bots = False  # Only the host can start it.
                    self._screen.ring_bell()
                    self._screen.print_lines("", tr("wait.bots_paused"))
                    return
                self._screen.print_notification(*seats)
            previous_room = room
            wait_state.changed.clear()
            await wait_state.changed.wait()

    async def _handle_ended_wait(self) -> None:
        wait_state = self._waits
        target, error = wait_state.ended_waits.pop(0)
        # A new match ends the player's other waits, and their streams may report that first.
        if error.reason in ("SEARCH_REPLACED", "NOT_IN_ROOM") and (
            tournament_match := await find_live_tournament_match(self._client)
        ):
            wait_state.set_match_id(tournament_match.match_id)
            return
        if wait_state.asks_first and error.reason:
            live_match_id = await self._client.live_match()
            if live_match_id and not await self._bot_match.is_bot_match(live_match_id):
                wait_state.set_match_id(live_match_id)
                return
        saved_players = self._commands.saved_players
        reason_text = describe_error_with_remedy(
            error, saved_players, saved_players.find(self._commands.name)
        )
        if error.reason == "NOT_IN_ROOM":
            reason_text = tr(
                "room.seat_lost", command=self._commands.build("play", "--room", str(target))
            )
        keeps_waiting = self._options.browse or self._is_browsing or self._is_playing_bots
        if not error.reason or (
            wait_state.is_idle and not wait_state.ended_waits and not keeps_waiting
        ):
            self._screen.print_lines()
            exit_with_error(reason_text)
        self._screen.print_lines(
            sanitize_text(tr("wait.ended", place=format_wait_target(target), why=reason_text))
        )

    async def _leave_room_or_queues(self) -> None:
        """Leave the room, or the queues if there is no room."""
        if (room := self._waits.room) is None:
            self._waits.set_match_id(await self._leave_queues())
        elif not room.clock.turn_days or await self._keyboard.confirm(
            self._screen, tr("days.really_leave")
        ):
            self._waits.set_match_id(await self._leave_room())

    async def _leave_queues(self) -> str | None:
        if not self._waits.tickets:
            return None
        if match_id := await await_leave_confirmation(
            self._screen, self._waits.leave_queues(), "queue"
        ):
            self._screen.print_lines(tr("too_late_to_cancel"), style="yellow")
        return match_id

    async def _leave_room(self) -> str | None:
        if self._waits.room is None:
            return None
        if match_id := await await_leave_confirmation(
            self._screen, self._waits.leave_room(), "room"
        ):
            self._screen.print_lines(tr("room.too_late"), style="yellow")
        return match_id

    async def _quit_room(self) -> str | None:
        if not (self._waits.room and self._waits.room.clock.turn_days):
            return await self._leave_room()
        self._screen.print_lines("", tr("days.seat_kept"))
        self._screen.print_unwrapped(f"  {self._commands.build('matches')}")
        return None

    async def _leave_on_interrupt(self) -> None:
        """After Ctrl-C, leave the queues. Keep a room seat, but set `ask_first` on it."""
        wait_state = self._waits
        if wait_state.tickets and await await_leave_confirmation(
            self._screen, wait_state.leave_queues(), "queue"
        ):
            self._screen.print_lines("", tr("queue.just_begun"))
        elif (room := wait_state.room) and not room.clock.turn_days:
            with suppress(TimeoutError, ServiceError):
                async with asyncio.timeout(EXIT_CALL_TIMEOUT_SECONDS):
                    await wait_state.enable_ask_first()
            self._screen.print_lines("", tr("room.seat_kept"))
            self._screen.print_unwrapped(f"  {self._commands.build('play', '--room', room.code)}")
