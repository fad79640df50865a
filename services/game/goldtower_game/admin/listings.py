"""Operators' searches. Each takes a search `text`, and an empty one matches everything."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Final

from goldtower_backend.access import AccessStore
from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_backend.lineup import Lineup, Player
from goldtower_backend.lobby import QUEUES, LobbyStore
from goldtower_backend.matches import MatchStore
from goldtower_backend.redis.store import Store
from goldtower_game.accounts.codes import normalize_code
from goldtower_game.lobby.room import ROOM_CODEC, Room
from goldtower_game.sql import lookups, players
from goldtower_game.sql.database import Database
from goldtower_game.sql.name_keys import compute_name_key

DEFAULT_COUNT: Final = 50
_BATCH_SIZE: Final = 1000


@dataclass(frozen=True)
class PlayerRow:
    id: str
    name: str
    guest: bool
    banned: bool
    rating: int | None
    places: list[str]  # Such as "match ID", "room CODE" and "queue".


async def find_matches(store: Store, text: str = "") -> list[Lineup]:
    """Search unfinished matches by id, room code or player. Live matches come first."""
    matches, lineups = MatchStore(store), []
    ids = sorted(await matches.list_active())
    for first in range(0, len(ids), _BATCH_SIZE):
        for stored in await asyncio.gather(
            *map(matches.read_end, ids[first : first + _BATCH_SIZE])
        ):
            with suppress(CorruptDataError, UnsupportedFormatError):
                lineups.append(Lineup.from_json(stored.lineup))
    found = [
        e
        for e in lineups
        if e.match_id.startswith(text.lower()) or _matches_search(text, e.room, e.players)
    ]
    return sorted(found, key=lambda lineup: lineup.over_days)


async def find_rooms(store: Store, text: str = "") -> list[Room]:
    """Search the occupied rooms by code or member."""
    lobby, found = LobbyStore(store), []
    async for code in lobby.scan_room_codes():
        with suppress(CorruptDataError, UnsupportedFormatError):
            if stored := (await lobby.begin(code=code)).room.contents:
                found.append(room := ROOM_CODEC.decode(stored))
                for each in room.participants.values():
                    each.player = await _apply_rename(store, each.player)
    found = [
        room for room in found if room.members and _matches_search(text, room.code, room.members)
    ]
    return sorted(found, key=lambda room: (not room.listed, room.code))


async def find_players(
    store: Store, database: Database, text: str = "", count: int = DEFAULT_COUNT
) -> list[PlayerRow]:
    """Search by id or name: active players first, then accounts, then guests in the archive."""
    seated = [(p, f"match {e.match_id}") for e in await find_matches(store) for p in e.players]
    seated += [(p, f"room {room.code}") for room in await find_rooms(store) for p in room.members]
    for queue in QUEUES:
        tickets, _ = await LobbyStore(store).list_waiting(queue)
        seated += [(await _apply_rename(store, each.player), "queue") for each in tickets]
    places: dict[str, list[str]] = {}
    for player, place in seated:
        places.setdefault(player.id, []).append(place)

    known = [player for player, _ in seated if _matches_search(text, "", [player])]
    known += [each.player for each in await database.read(lookups.find_accounts, text, count)]
    known += await database.read(lookups.find_guests, text, count)
    rows: dict[str, PlayerRow] = {}
    for player in known:
        if player.id not in rows and len(rows) < count:
            stored = await database.read(players.get_by_id, player.id)
            name, banned = stored.name if stored else None, bool(stored and stored.banned)
            rating = stored.skill.rating if stored and name else None
            where = places.get(player.id, [])
            rows[player.id] = PlayerRow(
                player.id, name or player.name, not name, banned, rating, where
            )
    return list(rows.values())


async def _apply_rename(store: Store, player: Player) -> Player:
    """Return `player` with any operator's rename applied."""
    given = (await AccessStore(store).read_revocation(player.id)).name
    return replace(player, name=given or player.name)


def _matches_search(text: str, code: str, players_to_search: Sequence[Player]) -> bool:
    key = compute_name_key(text)
    named = any(key in compute_name_key(each.name) or each.id == key for each in players_to_search)
    return named or (bool(code) and code == normalize_code(text))
