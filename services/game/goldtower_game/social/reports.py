"""Reporting a name or a match to the operators."""

from contextlib import suppress

from goldtower_backend.lineup import Player
from goldtower_engine.messages import MessageTemplate
from goldtower_game.archive.finished import FinishedMatches
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.lobby.room import HELD, Status
from goldtower_game.lobby.room_repository import RoomRepository
from goldtower_game.matches.repository import MatchRepository
from goldtower_game.matches.viewers import require_seat
from goldtower_game.sql import moderation, players
from goldtower_game.sql.database import Database
from goldtower_game.sql.moderation import Report, ReportReason


class Reports:
    def __init__(
        self,
        database: Database,
        matches: MatchRepository,
        finished: FinishedMatches,
        rooms: RoomRepository,
    ) -> None:
        self._database = database
        self._matches = matches
        self._finished = finished
        self._rooms = rooms

    async def is_room(self, code: str) -> bool:
        return await self._rooms.read(code) is not None

    async def add(
        self, reporter: Player, reason: ReportReason, player_id: str, match_id: str, code: str
    ) -> None:
        if not (player_id if reason is ReportReason.NAME else match_id):
            raise RequestError(
                Reason.BAD_REQUEST,
                MessageTemplate(
                    "report_target_required",
                    "a report needs player_id if its reason is NAME, and match_id otherwise",
                ),
            )
        names = await self._read_match_names(reporter, match_id) if match_id else {}
        if machine := await self._rooms.read(code) if code else None:
            listed = machine.room.list_players(Status.SEATED, *HELD, Status.DECLINED)
            names |= {each.id: each.name for each in listed}
        stored = await self._database.read(players.get_by_id, player_id)
        # The name comes from the server's data, so that a reporter cannot forge it.
        name = (stored.name if stored else None) or names.get(player_id, "")
        if player_id and not name:
            raise RequestError(
                Reason.PLAYER_NOT_FOUND,
                MessageTemplate("report_target_not_found", "there is no such player there"),
            )
        report = Report(reporter.id, reason.value, player_id, name, match_id)
        await self._database.write(moderation.add_report, report)

    async def _read_match_names(self, reporter: Player, match_id: str) -> dict[str, str]:
        match = None
        with suppress(RequestError):  # It may be in the archive.
            match = (await self._matches.load(match_id)).match
        if match is None:
            summary = await self._finished.get_summary(reporter, match_id)
            return {seat.player_id: seat.name for seat in summary.seats if seat.player_id}
        if not match.is_public:
            require_seat(reporter, match)
        return {seat.player.id: seat.name for seat in match.seats if seat.player}
