"""The consumer that stores each finished match in SQL."""

from goldtower_game.archive.records import build_record, build_summary
from goldtower_game.matches.ends import MatchEnded
from goldtower_game.metrics import ARCHIVED
from goldtower_game.sql.archive import insert_match
from goldtower_game.sql.database import Database


async def archive_match(database: Database, ended: MatchEnded) -> None:
    if ended.finished is None:
        return
    match, steps = ended.finished.match, await ended.finished.read_whole_log()
    if await database.write(
        insert_match, build_summary(match, steps), build_record(match, steps).to_json()
    ):
        ARCHIVED.inc()
