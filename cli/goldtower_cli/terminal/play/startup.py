"""Client start-up: print unseen notices, and select any match to enter immediately."""

from typing import NamedTuple

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.notices_pb2 import NOTICE_KIND_MATCH_ENDED, Notice
from goldtower.v1.rooms_pb2 import Room
from goldtower_cli.runtime.failure import exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.lobby.interim_bot_match import InterimBotMatch
from goldtower_cli.terminal.lobby.room_entry import RoomEntry
from goldtower_cli.terminal.notices.printer import (
    NoticePrinter,
    fetch_open_notices,
    is_request_for_room,
)
from goldtower_cli.terminal.session.my_matches import filter_pending_turns, resolve_match_id
from goldtower_cli.terminal.session.play_options import PlayOptions
from goldtower_cli.terminal.session.saved_records import UnreportedMatches
from goldtower_sdk import ServiceError


class StartupResult(NamedTuple):
    match_id: str  # Empty if a new match is to be found.
    has_ended: bool  # The match was requested by id but is over, so its result was printed.
    active_match_ids: set[str]
    shown_notice_ids: set[str]


class Startup:
    def __init__(self, entry: RoomEntry, bot_match: InterimBotMatch, options: PlayOptions) -> None:
        self._entry, self._bot_match, self._options = entry, bot_match, options
        self._client, self._screen = entry.client, entry.screen
        self._keyboard, self._commands = entry.keyboard, entry.commands
        self._notices = NoticePrinter(self._client, self._screen, self._commands)

    async def run(self) -> StartupResult:
        live_match_id = await self._client.live_match() or ""
        my_matches = await self._client.my_matches()
        unseen = await fetch_open_notices(self._client)
        if (
            live_match_id
            and self._options.guided
            and await self._offer_resign_for_tutorial(live_match_id)
        ):
            live_match_id = ""
        active_match_ids = {live_match_id, *(each.match_id for each in my_matches)}
        room = await self._entry.find_room(self._options.room) if self._options.room else None
        if self._options.match:
            known_match_ids = {*active_match_ids, *(each.match_id for each in unseen)}
            selected_match_id = await resolve_match_id(
                self._client, self._options.match, known_match_ids
            )
            active_match_ids.add(selected_match_id)
        else:
            selected_match_id = (
                live_match_id
                if live_match_id and await self._should_rejoin(live_match_id, room)
                else ""
            )
        notices_to_print = [
            each for each in unseen if not (room and is_request_for_room(each, room.code))
        ]
        await self._notices.print_unseen(
            notices_to_print, my_matches, excluded_match_id=selected_match_id
        )
        if not self._options.match and (turns := filter_pending_turns(my_matches)):
            self._screen.print_lines("", tr("days.turns", count=len(turns)), style="yellow")
            self._screen.print_unwrapped(f"  {self._commands.build('matches')}")
        if live_match_id and live_match_id not in (selected_match_id, self._bot_match.match_id):
            self._screen.print_lines("", tr("days.also_live"), style="yellow")
            self._screen.print_unwrapped(f"  {self._commands.build('play')}")
        has_ended = bool(self._options.match) and await self._print_result_if_ended(
            selected_match_id, unseen
        )
        if selected_match_id and not self._options.match:
            self._print_pending_rooms(selected_match_id, room, my_matches)
        return StartupResult(
            selected_match_id, has_ended, active_match_ids, {each.id for each in unseen}
        )

    async def _offer_resign_for_tutorial(self, live_match_id: str) -> bool:
        """Offer to resign a bot match that blocks the guided match. Return True if resigned."""
        if not await self._bot_match.is_bot_match(live_match_id):
            return False
        if (await self._client.view(live_match_id)).HasField("guidance"):
            return False
        if not await self._keyboard.confirm(self._screen, tr("play.give_up_for_guide")):
            return False
        await self._client.resign(live_match_id)
        assert self._client.session is not None
        UnreportedMatches(self._client.session.player.id).remove(live_match_id)
        return True

    async def _should_rejoin(self, live_match_id: str, room: Room | None) -> bool:
        """Return whether rejoining the live match takes precedence over the options."""
        options = self._options
        if room.clock.turn_days if room else options.turn_days:
            return False
        wants_human_opponents = (
            options.room or options.new_room or options.browse or options.tournament
        )
        if wants_human_opponents and await self._bot_match.is_bot_match(live_match_id):
            self._bot_match.match_id = live_match_id
        return not self._bot_match.match_id

    def _print_pending_rooms(
        self, match_id: str, requested_room: Room | None, my_matches: list[pb.MyMatch]
    ) -> None:
        codes = [
            each.room_code for each in my_matches if not (each.match_id or each.clock.turn_days)
        ]
        if requested_room and requested_room.match_id != match_id:
            codes = [requested_room.code]
        for code in codes:
            self._screen.print_lines(
                "", tr("play.room_later", code=sanitize_text(code)), style="yellow"
            )
            self._screen.print_unwrapped(f"  {self._commands.build('play', '--room', code)}")

    async def _print_result_if_ended(self, match_id: str, unseen: list[Notice]) -> bool:
        """If the match can no longer be entered, print its result and return True."""
        end_notices = (each for each in unseen if each.kind == NOTICE_KIND_MATCH_ENDED)
        end_notice = next((each for each in end_notices if each.match_id == match_id), None)
        try:
            view = await self._client.view(match_id)
        except ServiceError as error:
            if error.reason not in ("MATCH_NOT_FOUND", "MATCH_ABORTED"):
                raise
            if error.reason == "MATCH_NOT_FOUND" and not end_notice:
                await self._client.summary(match_id)  # Raises if the match never existed.
        else:
            if view.clock.turn_days or not view.game.HasField("result"):
                return False
        end_notice = end_notice or Notice(kind=NOTICE_KIND_MATCH_ENDED, match_id=match_id)
        return await self._notices.print_notice(end_notice) or exit_with_error(
            tr("matches.result_late")
        )
