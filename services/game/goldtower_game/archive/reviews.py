"""Requests and stores reviews. A worker computes each once, however often it is requested."""

from typing import Final, NamedTuple

from goldtower.v1.reviews_pb2 import Review
from goldtower_backend.event_loop import run_cpu_bound
from goldtower_backend.lineup import Player, SeatKind
from goldtower_backend.tasks import ReviewStore
from goldtower_engine import Record
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.suggestions import suggest_melds
from goldtower_game.archive.finished import FinishedMatches
from goldtower_game.contract.errors import Reason, RequestError, build_limit_error
from goldtower_game.limits.quotas import Quotas
from goldtower_game.matches.task_sender import TaskSender
from goldtower_game.sql import lookups, reviews
from goldtower_game.sql.database import Database
from goldtower_sdk import read_view

MAX_REVIEW_MOVES: Final = 3000  # A standard game has under 300.


class ReviewProgress(NamedTuple):
    review: bytes | None  # The contract's `Review`.
    progress: float


class Reviews:
    def __init__(
        self,
        store: ReviewStore,
        database: Database,
        finished: FinishedMatches,
        task_sender: TaskSender,
        quotas: Quotas,
    ) -> None:
        self._store = store
        self._database = database
        self._finished = finished
        self._task_sender = task_sender
        self._quotas = quotas

    async def get(self, viewer: Player, match_id: str) -> ReviewProgress:
        """Return the review or its progress. Polling also resends lost tasks and stores results."""
        summary = await self._finished.get_summary(viewer, match_id)
        if stored := await self._database.read(reviews.get_by_match, match_id):
            return ReviewProgress(await self._migrate_review(match_id, stored), 1)
        is_requested, progress, result = await self._store.read_state(match_id)
        if result:
            stored = await self._database.write(reviews.add, match_id, result)
            await self._store.expire_result(match_id)
            return ReviewProgress(await self._migrate_review(match_id, stored), 1)
        if result is not None:
            raise RequestError(
                Reason.SERVER_FAULT,
                MessageTemplate("server_fault", "the server failed on this call"),
            )
        if progress is None:
            if not is_requested:
                await self._request_review(viewer, match_id)
            if await self._store.should_send(match_id):
                played = [each.seat for each in summary.seats if each.kind is not SeatKind.BOT]
                self._task_sender.send_review(match_id, searched=played)
        return ReviewProgress(None, progress or 0)

    async def _migrate_review(self, match_id: str, stored: bytes) -> bytes:
        if migrated := await run_cpu_bound(_add_missing_suggestions, stored):
            await self._database.write(reviews.replace_contents, match_id, migrated)
        return migrated or stored

    async def _request_review(self, viewer: Player, match_id: str) -> None:
        async with self._quotas.charge_review(viewer):
            record = await self._database.read(lookups.read_record, match_id)
            if len(Record.parse(record).moves) > MAX_REVIEW_MOVES:
                message = MessageTemplate(
                    "review_move_limit",
                    "a review is for a match of at most {maximum} moves",
                    maximum=MAX_REVIEW_MOVES,
                )
                raise build_limit_error("review_moves", message)
            await self._store.store_request(match_id, record)


def _add_missing_suggestions(encoded: bytes) -> bytes | None:
    """Return the review with the `suggestions` that 0.2.0 did not store, or None if it has all."""
    review = Review.FromString(encoded)
    views = [
        mistake.view
        for seat in review.seats
        for mistake in seat.mistakes
        if not mistake.view.suggestions and any(each.meld_kind for each in mistake.view.legal_moves)
    ]
    for view in views:
        view.suggestions.extend(suggest_melds(read_view(view)))
    return review.SerializeToString() if views else None
