"""Reviews of finished matches."""

import asyncio
from collections.abc import Callable
from typing import Final

from goldtower.v1 import reviews_pb2 as pb
from goldtower_sdk.calls.base import Calls

POLL_SECONDS: Final = 0.5


class ReviewCalls(Calls):
    async def review(
        self, match_id: str, *, on_progress: Callable[[float], object] | None = None
    ) -> pb.Review:
        """Return a finished match's review, polling without a timeout until it is computed."""
        request = pb.GetReviewRequest(match_id=match_id)
        while True:
            response = await self._link.call(self._link.reviews.GetReview, request)
            if response.HasField("review"):
                return response.review
            if on_progress:
                on_progress(response.progress)
            await asyncio.sleep(POLL_SECONDS)
