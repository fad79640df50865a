"""The listings of `goldtower admin`, as rows of plain values for a table or for JSON."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any, Final

from goldtower_backend.lineup import Player
from goldtower_backend.redis.store import Store
from goldtower_game.admin import listings
from goldtower_game.sql import moderation
from goldtower_game.sql.database import Database

type Row = dict[str, Any]
type Listing = Callable[[Store, Database, str, int], Awaitable[list[Row]]]
"""Takes the store, the database, the search text and the maximum row count."""


async def _list_players(store: Store, database: Database, query: str, max_count: int) -> list[Row]:
    return [asdict(each) for each in await listings.find_players(store, database, query, max_count)]


async def _list_matches(store: Store, database: Database, query: str, max_count: int) -> list[Row]:
    return [
        {
            "id": each.match_id,
            "mode": each.mode,
            "room": each.room,
            "rated": each.is_rated,
            "over_days": each.over_days,
            "bots": len(each.bots),
            "players": _serialize_players(each.players),
        }
        for each in await listings.find_matches(store, query)
    ]


async def _list_rooms(store: Store, database: Database, query: str, max_count: int) -> list[Row]:
    return [
        {
            "code": each.code,
            "seats": each.seats,
            "listed": each.listed,
            "rated": each.rated,
            "over_days": each.clock.in_days,
            "host_id": each.host_id,
            "members": _serialize_players(each.members),
        }
        for each in await listings.find_rooms(store, query)
    ]


def _build_report_listing(include_closed: bool) -> Listing:
    async def list_reports(
        store: Store, database: Database, query: str, max_count: int
    ) -> list[Row]:
        found = await database.read(moderation.list_reports, query, include_closed, max_count)
        return [
            {"id": report.id, **asdict(report), "made_at": _format_timestamp(report.made_at)}
            for report in found
        ]

    return list_reports


async def _list_actions(store: Store, database: Database, query: str, max_count: int) -> list[Row]:
    found = await database.read(moderation.list_actions, query, max_count)
    return [asdict(each) | {"done_at": _format_timestamp(each.done_at)} for each in found]


def _serialize_players(players: Iterable[Player]) -> list[Row]:
    return [each.to_values() for each in players]


def _format_timestamp(unix_ms: int) -> str:
    return f"{datetime.fromtimestamp(unix_ms / 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"


LISTINGS: Final[dict[str, Listing]] = {
    "players": _list_players,
    "matches": _list_matches,
    "rooms": _list_rooms,
    "reports": _build_report_listing(include_closed=False),
    "all reports": _build_report_listing(include_closed=True),
    "log": _list_actions,
}
