"""Reading a finished match, from Redis while it is still there, and then from SQL."""

from collections.abc import Sequence
from contextlib import suppress

from goldtower_backend.lineup import Player
from goldtower_engine import Record
from goldtower_engine.messages import MessageTemplate
from goldtower_game.archive.records import add_player_names, build_record
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.matches.loaded_match import LoadedMatch
from goldtower_game.matches.match import Seat
from goldtower_game.matches.repository import MatchRepository
from goldtower_game.sql import lookups
from goldtower_game.sql.archive import SeatSummary, Summary
from goldtower_game.sql.database import Database, DatabaseUnavailableError


class FinishedMatches:
    """Returns a finished match's summary and record, after checking the viewer's access."""

    def __init__(self, database: Database, matches: MatchRepository) -> None:
        self._database = database
        self._matches = matches

    async def get_summary(self, viewer: Player, match_id: str) -> Summary:
        # Redis first: a match leaves it only after the archive has it.
        in_redis = await self._load_from_redis(viewer, match_id)
        return await self._read_archived(viewer, match_id, is_pending=in_redis is not None)

    async def get_record(self, viewer: Player, match_id: str) -> Record:
        if loaded := await self._load_from_redis(viewer, match_id):
            match, steps = loaded.match, await loaded.read_whole_log()
            seats: Sequence[Seat | SeatSummary] = match.list_visible_seats(
                await loaded.list_deleted_seats()
            )
            with suppress(DatabaseUnavailableError):  # It knows which guests have registered since.
                if archived := await self._database.read(lookups.read_summary, match_id):
                    seats = archived.seats
            return add_player_names(build_record(match, steps), seats)
        summary = await self._read_archived(viewer, match_id)
        stored = Record.parse(await self._database.read(lookups.read_record, match_id))
        return add_player_names(stored, summary.seats)

    async def _read_archived(
        self, viewer: Player, match_id: str, is_pending: bool = False
    ) -> Summary:
        summary = await self._database.read(lookups.read_summary, match_id)
        if summary is None and is_pending:
            raise RequestError(
                Reason.TRY_AGAIN,
                MessageTemplate("match_being_archived", "the match is being archived: try again"),
            )
        if summary is None:
            raise RequestError(
                Reason.MATCH_NOT_FOUND, MessageTemplate("match_not_found", "there is no such match")
            )
        if not summary.is_watchable and all(seat.player_id != viewer.id for seat in summary.seats):
            raise _build_private_match_error()
        return summary

    async def _load_from_redis(self, viewer: Player, match_id: str) -> LoadedMatch | None:
        try:
            loaded = await self._matches.load(match_id)
        except RequestError as refusal:
            if refusal.reason is Reason.MATCH_NOT_FOUND:
                return None
            raise
        if not loaded.match.is_watchable and loaded.match.find_seat(viewer.id) is None:
            raise _build_private_match_error()
        if not loaded.match.game.result:
            raise RequestError(
                Reason.MATCH_NOT_OVER,
                MessageTemplate("record_not_final", "the record is secret until the match is over"),
            )
        return loaded


def _build_private_match_error() -> RequestError:
    return RequestError(
        Reason.NOT_IN_MATCH,
        MessageTemplate("match_private", "the match was private, and you had no seat in it"),
    )
