"""Invitations received between matches or during a bot match."""

import asyncio
from contextlib import suppress

from goldtower.v1.matches_pb2 import MyMatch
from goldtower.v1.notices_pb2 import NOTICE_KIND_INVITED, NOTICE_KIND_MATCH_BEGAN, Notice
from goldtower_cli.runtime.localization import join_list, tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.rendering.player_names import format_seat_names
from goldtower_cli.terminal.rendering.room_text import describe_room_settings
from goldtower_cli.terminal.session.my_matches import find_live_tournament_match
from goldtower_cli.terminal.session.saved_players import CommandLineBuilder
from goldtower_sdk import Client, ServiceError


class InvitationTracker:
    """Prints each pending invitation once. "accept" and "decline" apply to the latest.

    It also records `tournament_match`, a live tournament's match, which needs no answer.
    """

    def __init__(self, client: Client, screen: Screen, changed: asyncio.Event) -> None:
        self._client = client
        self._screen = screen
        self._changed = changed
        self._pending: list[Notice] = []
        self._shown: list[Notice] = []
        self.tournament_match: MyMatch | None = None

    async def watch_inbox(self) -> None:
        with suppress(ServiceError):  # The screen's own calls report the same error.
            async for notices in self._client.watch_inbox():
                self._pending = [each for each in notices if each.kind == NOTICE_KIND_INVITED]
                if any(
                    each.kind == NOTICE_KIND_MATCH_BEGAN and each.tournament_id for each in notices
                ):
                    self.tournament_match = await find_live_tournament_match(self._client)
                self._changed.set()

    async def show_new(self, excluded_room_code: str = "") -> None:
        for notice in self._pending:
            if notice not in self._shown and notice.room_code != excluded_room_code:
                self._shown.append(notice)
                self._screen.ring_bell()
                await show_invitation(self._client, self._screen, notice)
                self._screen.print_lines(tr("notice.type_answer"), style="yellow")

    async def answer_latest(self, accept: bool) -> str:
        """Decline the invitation, or with `accept` return its room code for the caller to join."""
        still_open = [each for each in self._shown if each in self._pending]
        if not still_open:
            self._screen.print_lines(tr("notice.no_invitation"), style="yellow")
        elif accept:
            return still_open[-1].room_code
        else:
            await self._client.leave_room(still_open[-1].room_code)
            self._screen.print_lines(tr("notice.you_declined"))
        return ""


async def announce_invitations(
    client: Client, screen: Screen, commands: CommandLineBuilder, shown_notice_ids: set[str]
) -> None:
    """Print one line for each new invitation whose id is not in `shown_notice_ids`."""
    with suppress(ServiceError):  # The match's own calls report the same error.
        async for notices in client.watch_inbox():
            for notice in notices:
                if notice.kind == NOTICE_KIND_INVITED and notice.id not in shown_notice_ids:
                    shown_notice_ids.add(notice.id)
                    names = join_list(format_seat_names(notice.rivals))
                    command = commands.build("play", "--room", notice.room_code)
                    screen.ring_bell()
                    line = tr("notice.invited_meanwhile", names=names, command=command)
                    screen.print_notification(line, wrap=False)


async def show_invitation(client: Client, screen: Screen, notice: Notice) -> None:
    """Print the sender and the room settings of an invitation or a rematch request."""
    key = "notice.invited" if notice.kind == NOTICE_KIND_INVITED else "notice.rematch"
    screen.print_lines("", tr(key, names=join_list(format_seat_names(notice.rivals))), style="bold")
    with suppress(ServiceError):  # If the room has closed, answering reports it.
        room = await client.room(notice.room_code)
        screen.print_lines(tr("notice.table", seats=room.seats), *describe_room_settings(room))
