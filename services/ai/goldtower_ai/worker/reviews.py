"""The review task: computes a finished match's review, and reports its progress."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from random import Random
from typing import Final

import structlog
from prometheus_client import Counter

from goldtower.v1 import reviews_pb2 as pb
from goldtower_ai.review import Mistake, Review, SeatReview, review_game
from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.tasks import ReviewStore
from goldtower_encoding.views import write_view
from goldtower_engine import Record

PROGRESS_INTERVAL_SECONDS: Final = 0.4
REVIEWS: Final = Counter(
    "goldtower_review_tasks_total", "Review tasks, by how they ended.", ["outcome"]
)

log = structlog.get_logger()


async def compute_review(store: ReviewStore, match_id: str, searched: Collection[int]) -> None:
    try:
        record = await store.claim(match_id)
        game_review = (
            await _review_with_progress(store, match_id, record, searched) if record else None
        )
        if game_review is not None:
            await store.finish(match_id, game_review)
        outcome = "stale" if game_review is None else "made" if game_review else "failed"
    except RedisUnavailableError as error:
        outcome = "failed"
        log.warning("review failed", match_id=match_id, error=str(error))
    log.info("review", match_id=match_id, outcome=outcome)
    REVIEWS.labels(outcome).inc()


async def _review_with_progress(
    store: ReviewStore, match_id: str, record: str, searched: Collection[int]
) -> bytes:
    """Return the serialized review, or empty bytes after an error, which a retry would repeat."""
    progress = [0.0]

    def serialize_review() -> bytes:
        game_review = review_game(
            Record.parse(record), Random(), searched, on_progress=progress.append
        )
        return _encode_review(game_review).SerializeToString()

    review_future = asyncio.ensure_future(asyncio.to_thread(serialize_review))
    while not (await asyncio.wait([review_future], timeout=PROGRESS_INTERVAL_SECONDS))[0]:
        with suppress(RedisUnavailableError):
            await store.report_progress(match_id, progress[-1])
    if error := review_future.exception():
        log.error("review failed", match_id=match_id, exc_info=error)
    return b"" if error else review_future.result()


def _encode_review(game_review: Review) -> pb.Review:
    return pb.Review(
        points=[
            pb.ChancePoint(moves_played=each.index, chances=each.chances)
            for each in game_review.points
        ],
        seats=map(_encode_seat_review, game_review.seats),
    )


def _encode_seat_review(seat: SeatReview) -> pb.SeatReview:
    return pb.SeatReview(
        start=seat.start,
        luck=seat.luck,
        skill=seat.skill,
        result=seat.result,
        choices=seat.choices,
        lost=seat.lost,
        mistakes=map(_encode_mistake, seat.mistakes),
    )


def _encode_mistake(mistake: Mistake) -> pb.Mistake:
    legal = mistake.view.legal
    return pb.Mistake(
        moves_played=mistake.index,
        view=write_view(mistake.view, True),
        chances=[mistake.chances[move] for move in legal],
        played=legal.index(mistake.played),
        better=legal.index(mistake.better),
    )
