"""Finished matches with chosen positions and moves, written straight to the archive."""

import json

from goldtower_backend.lineup import Mode, SeatKind, generate_id
from goldtower_engine import Record
from goldtower_game.sql import reviews
from goldtower_game.sql.archive import SeatSummary, Summary, insert_match
from goldtower_game.sql.database import Database


async def archive_match(deployment, clients, record, review=None):
    """Archive `record` as a public match, with an optional `review`. Return the match id."""
    players = [each.session.player for each in clients]
    text = json.dumps(record | {"players": [{"id": each.id} for each in players]})
    *_, (game, _) = Record.parse(text).replay()
    places, scores = game.result.places, game.result.scores
    seats = tuple(
        SeatSummary(index, each.id, each.name, places[index], scores[index], False, SeatKind.GUEST)
        for index, each in enumerate(players)
    )
    summary = Summary(generate_id(), Mode.CASUAL, game.result.ending, 1, seats)
    database = Database(deployment.database_url)
    await database.write(insert_match, summary, text)
    if review:
        await database.write(reviews.add, summary.id, review.SerializeToString())
    database.close()
    return summary.id
