"""ReviewService."""

from goldtower.v1 import reviews_pb2 as pb
from goldtower_encoding.wire import Encoded, encode_bytes_field
from goldtower_game.archive.reviews import Reviews
from goldtower_game.rpc.authenticator import Authenticator
from goldtower_game.rpc.context import CallContext
from goldtower_game.rpc.requests import parse_match_id


class ReviewHandlers:
    def __init__(self, authenticator: Authenticator, reviews: Reviews) -> None:
        self._authenticator = authenticator
        self._reviews = reviews

    async def GetReview(self, request: pb.GetReviewRequest, context: CallContext) -> Encoded:
        viewer = await self._authenticator.admit_player(context)
        review, progress = await self._reviews.get(viewer, parse_match_id(request.match_id))
        made = (
            encode_bytes_field(pb.GetReviewResponse.REVIEW_FIELD_NUMBER, review) if review else b""
        )
        return made + pb.GetReviewResponse(progress=progress).SerializeToString()
