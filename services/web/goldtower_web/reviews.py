"""A match's review for a page: first its outline, and then one mistake at a time.

A mistake's view lists every legal move with its preview, so a whole review can be too much to
convert at once, on the event loop that live matches share.
"""

from typing import Any, Final

from goldtower.v1 import reviews_pb2 as pb
from goldtower_web.plain import plain

_FIGURES: Final = ("start", "luck", "skill", "result", "choices", "lost")


def outline(review: pb.Review) -> dict[str, Any]:
    """The review without its mistakes' views and better moves."""
    return {"points": plain([*review.points]), "seats": [*map(_seat_outline, review.seats)]}


def whole_mistake(review: pb.Review, moves_played: int) -> dict[str, Any]:
    """The mistake after that many moves, and where its seat's `next` one is."""
    for seat in review.seats:
        places = [each.moves_played for each in seat.mistakes]
        if moves_played in places:
            rank = places.index(moves_played)
            mistake = seat.mistakes[rank]
            return {
                **plain(mistake),
                "suggestions": [
                    mistake.view.legal_moves[index].text for index in mistake.view.suggestions
                ],
                "next": next(iter(places[rank + 1 :]), None),
            }
    raise ValueError("the review has no mistake at that move")


def _seat_outline(seat: pb.SeatReview) -> dict[str, Any]:
    mistakes = [
        {
            "moves_played": each.moves_played,
            "played": plain(each.view.legal_moves[each.played]),
            "cost": each.chances[each.better] - each.chances[each.played],
        }
        for each in seat.mistakes
    ]
    return {name: getattr(seat, name) for name in _FIGURES} | {"mistakes": mistakes}
