"""Print a player's inbox notices, each once."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from typing import Final

from goldtower.v1 import notices_pb2 as pb
from goldtower.v1.matches_pb2 import MyMatch
from goldtower_cli.formatting.display_names import format_title
from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import join_list, tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.match.outcomes import ARCHIVE_TIMEOUT_SECONDS, save_and_show_record
from goldtower_cli.terminal.notices.invitations import show_invitation
from goldtower_cli.terminal.rendering.player_names import format_seat_names
from goldtower_cli.terminal.rendering.summaries import describe_matches
from goldtower_cli.terminal.session.saved_players import CommandLineBuilder
from goldtower_cli.terminal.session.saved_records import UnreportedMatches
from goldtower_sdk import Client, ServiceError

_TURN_MESSAGE_KEYS: Final = {
    pb.NOTICE_KIND_YOUR_TURN: "notice.your_turn",
    pb.NOTICE_KIND_TIME_SHORT: "notice.time_short",
}
_REQUEST_KINDS: Final = (pb.NOTICE_KIND_INVITED, pb.NOTICE_KIND_REMATCH)  # Open until answered.
_MESSAGE_KEYS: Final = {
    **_TURN_MESSAGE_KEYS,
    pb.NOTICE_KIND_MATCH_BEGAN: "notice.began",
    pb.NOTICE_KIND_DROPPED: "notice.dropped",
}
_MAX_SEQ: Final = 2**31 - 1
_MATCH_NOTICE_KINDS: Final = (*_MESSAGE_KEYS, pb.NOTICE_KIND_MATCH_ENDED)


async def fetch_open_notices(client: Client) -> list[pb.Notice]:
    async with aclosing(client.watch_inbox()) as inbox:
        return await anext(inbox)


def is_request_for_room(notice: pb.Notice, code: str) -> bool:
    """Return whether `notice` is an invitation or a rematch request for the room `code`."""
    return notice.kind in _REQUEST_KINDS and notice.room_code == code


class NoticePrinter:
    """Prints and dismisses notices. A match-ended notice includes the result and the record."""

    def __init__(self, client: Client, screen: Screen, commands: CommandLineBuilder) -> None:
        assert client.session is not None
        self._client = client
        self._screen = screen
        self._commands = commands
        self._unreported = UnreportedMatches(client.session.player.id)

    async def print_unseen(
        self,
        notices: Sequence[pb.Notice],
        active_matches: Sequence[MyMatch],
        excluded_match_id: str = "",
    ) -> None:
        """Print all but turn notices, and the results of other locally unreported matches."""
        unseen = [
            each
            for each in notices
            if each.kind not in _TURN_MESSAGE_KEYS
            and not (excluded_match_id and each.match_id == excluded_match_id)
        ]
        skipped_match_ids = {
            excluded_match_id,
            *(each.match_id for each in notices if each.kind in _MATCH_NOTICE_KINDS),
        }
        skipped_match_ids |= {each.match_id for each in active_matches}
        unseen += [
            pb.Notice(kind=pb.NOTICE_KIND_MATCH_ENDED, match_id=match_id)
            for match_id in self._unreported.read_seed_hashes()
            if match_id not in skipped_match_ids
        ]
        for notice in unseen:
            if not await self._print_and_dismiss(
                notice, tr("outcome.ended"), tr("outcome.called_off")
            ):
                return

    async def watch_inbox(self, cursor: str) -> None:
        """Print each notice after `cursor` as it arrives."""
        async with aclosing(self._client.inbox(cursor=cursor)) as notices:
            async for notice in notices:
                self._screen.ring_bell()
                await self.print_notice(notice)

    async def print_notice(self, notice: pb.Notice) -> bool:
        """Print `notice`. Return False if its match's result is not available yet."""
        return await self._print_and_dismiss(notice, tr("notice.ended"), tr("notice.called_off"))

    async def _print_and_dismiss(
        self, notice: pb.Notice, ended_text: str, aborted_text: str
    ) -> bool:
        if notice.kind == pb.NOTICE_KIND_MATCH_ENDED:
            try:
                await self._print_result(notice, ended_text, aborted_text)
            except TimeoutError:
                return False
        elif notice.kind in _REQUEST_KINDS:
            await show_invitation(self._client, self._screen, notice)
            self._screen.print_lines(tr("notice.how_to_answer"))
            for words in (["play", "--room"], ["decline"]):
                self._screen.print_unwrapped(f"  {self._commands.build(*words, notice.room_code)}")
            return True
        elif notice.kind == pb.NOTICE_KIND_DECLINED:
            names, code = (
                join_list(format_seat_names(notice.rivals)),
                sanitize_text(notice.room_code),
            )
            self._screen.print_lines("", tr("notice.declined", names=names, code=code))
        elif notice.kind in (pb.NOTICE_KIND_TOURNAMENT_SOON, pb.NOTICE_KIND_TOURNAMENT_ENDED):
            self._print_tournament_notice(notice)
        elif notice.kind in _MESSAGE_KEYS:
            self._screen.print_lines(
                "",
                tr(_MESSAGE_KEYS[notice.kind], names=join_list(format_seat_names(notice.rivals))),
            )
            if notice.kind != pb.NOTICE_KIND_DROPPED:
                self._screen.print_unwrapped(f"  {self._commands.build_for_match(notice.match_id)}")
        else:
            return True
        if notice.id and notice.kind not in _TURN_MESSAGE_KEYS:
            await self._client.dismiss_notices([notice.id])
        return True

    def _print_tournament_notice(self, notice: pb.Notice) -> None:
        is_soon = notice.kind == pb.NOTICE_KIND_TOURNAMENT_SOON
        ended_key = "notice.tournament_ended" if notice.place else "notice.tournament_called_off"
        key, name = (
            "notice.tournament_soon" if is_soon else ended_key,
            format_title(notice.tournament_name),
        )
        self._screen.print_lines("", tr(key, name=name, place=notice.place))
        command = self._commands.build(
            "tournament", "follow" if is_soon else "show", notice.tournament_id
        )
        self._screen.print_unwrapped(f"  {command}")

    async def _print_result(self, notice: pb.Notice, ended_text: str, aborted_text: str) -> None:
        match_id = notice.match_id
        try:
            async with asyncio.timeout(ARCHIVE_TIMEOUT_SECONDS):
                lines = describe_matches([await self._client.summary(match_id)])
                self._screen.print_lines(
                    "", ended_text, *lines, *[tr("notice.lost_seat")] * notice.dropped
                )
                seed_hash = self._unreported.read_seed_hashes().get(match_id, "")
                await save_and_show_record(self._client, self._screen, match_id, seed_hash)
        except ServiceError as error:
            if error.reason == "MATCH_NOT_OVER":  # The player resigned, and the others play on.
                return
            if error.reason not in ("MATCH_ABORTED", "MATCH_NOT_FOUND"):
                raise
            self._screen.print_lines("", aborted_text)
            if notice.rivals:
                self._screen.print_lines(
                    tr("notice.rivals", names=join_list(format_seat_names(notice.rivals)))
                )
        if not notice.id:  # Suppresses the server's own notice, if that is yet to be posted.
            await self._client.mark_seen(match_id, _MAX_SEQ)
        self._unreported.remove(match_id)
