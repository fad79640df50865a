"""Renders a finished match's record as pages of positions."""

from itertools import islice

from goldtower.v1 import matches_pb2 as pb
from goldtower_encoding.views import write_view
from goldtower_engine import Record
from goldtower_game.contract.paging import Page
from goldtower_sdk.events import write_event
from goldtower_sdk.pieces import write_cards, write_items


def render_replay_page(record: Record, page: Page) -> pb.GetReplayResponse:
    """Replay the moves up to the end of `page`, and render only the page's own frames."""
    start, frame_count = page.parse_numeric_cursor() or 0, len(record.moves) + 1
    stop = start + page.size
    response = pb.GetReplayResponse(
        frame_count=frame_count, next_cursor=str(stop) if stop < frame_count else ""
    )
    dropped = record.extras.get("dropped", ())
    for index, (game, events) in islice(enumerate(record.replay()), start, stop):
        view = game.view(None)
        seat_views = map(game.view, range(len(view.players)))
        response.frames.add(
            moves_played=index,
            events=map(write_event, events),
            game=write_view(view),
            hands=[
                pb.Hand(cards=write_cards(each.hand), items=write_items(each.items))
                for each in seat_views
            ],
            dropped=[seat for seat in view.resigned if seat in dropped],
        )
    return response
