"""Players' profiles, the leaderboard and histories."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from typing import Final, NamedTuple

from goldtower_backend.access import BlockStore
from goldtower_backend.lineup import Player
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.names import normalize_name
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.contract.paging import Page, Paged
from goldtower_game.ratings.rules import INITIAL_RATING
from goldtower_game.sql import lookups, players, rivalries
from goldtower_game.sql.database import Database, DatabaseUnavailableError
from goldtower_game.sql.name_keys import compute_name_key
from goldtower_game.sql.players import StoredPlayer

RECENT_MATCH_COUNT: Final = 50
MAX_OPPONENTS: Final = 10


class LeaderboardEntry(NamedTuple):
    """One line of the leaderboard. Equal ratings share the `position` of the first of them."""

    line: int
    position: int
    player: StoredPlayer


class Profiles:
    def __init__(self, database: Database, blocks: BlockStore) -> None:
        self._blocks = blocks
        self._database = database

    async def get_account(self, *, player_id: str = "", name: str = "") -> StoredPlayer:
        if player_id:
            stored = await self._database.read(players.get_by_id, player_id)
        else:
            stored = await self._database.read(
                players.get_by_name, compute_name_key(normalize_name(name))
            )
        if stored is None or stored.name is None or stored.banned:
            raise _build_not_found_error()
        return stored

    async def get_pairing_rating(self, player: Player) -> int:
        """Return the player's rating, or the initial rating if SQL is unavailable."""
        stored = await self.get_player_with_timeout(player)
        return stored.skill.rating if stored else INITIAL_RATING

    async def get_player_with_timeout(
        self, player: Player, timeout_seconds: float | None = None
    ) -> StoredPlayer | None:
        """Return the player, or None if SQL does not answer within `timeout_seconds`."""
        with suppress(DatabaseUnavailableError, TimeoutError):
            async with asyncio.timeout(timeout_seconds):
                return await self._database.read(players.get_by_id, player.id)
        return None

    async def find_removed_ids(
        self, player_ids: Collection[str], timeout_seconds: float
    ) -> set[str]:
        """Return the banned and deleted ids, or none if SQL exceeds `timeout_seconds`."""
        with suppress(DatabaseUnavailableError, TimeoutError):
            async with asyncio.timeout(timeout_seconds):
                return await self._database.read(players.find_removed_ids, player_ids)
        return set()

    async def get_head_to_head(self, viewer: Player, rival_id: str) -> rivalries.HeadToHead:
        return await self._database.read(rivalries.read_head_to_head, viewer.id, rival_id)

    async def list_recent_opponents(self, player: Player) -> list[StoredPlayer]:
        opponents = await self._database.read(lookups.list_opponents, player.id, RECENT_MATCH_COUNT)
        blocked = await self._blocks.read_names(player.id)
        return [each for each in opponents if each.id not in blocked][:MAX_OPPONENTS]

    async def get_leaderboard(self, page: Page, bots: bool) -> Paged[LeaderboardEntry]:
        parts = page.parse_cursor(r"([0-9]{1,9})_(-?[0-9]{1,9})_([0-9a-f]{1,64})(?:_([0-9]{1,9}))?")
        passed, after = (int(parts[0]), (int(parts[1]), parts[2])) if parts else (0, None)
        positions = {int(parts[1]): int(parts[3] or passed)} if parts else {}
        best = await self._database.read(lookups.read_leaderboard, after, page.fetch_count, bots)
        entries = [
            LeaderboardEntry(line, positions.setdefault(player.ladder or 0, line), player)
            for line, player in enumerate(best, start=passed + 1)
        ]
        return page.truncate(
            entries,
            lambda last: f"{last.line}_{last.player.ladder}_{last.player.id}_{last.position}",
        )

    async def list_history(
        self, viewer: Player, player_id: str, page: Page, rated_only: bool
    ) -> Paged[lookups.ArchivedMatch]:
        stored = await self._database.read(players.get_by_id, player_id)
        if stored and (stored.banned or stored.deleted):
            raise _build_not_found_error()
        matches = await self._database.read(
            lookups.list_history,
            player_id,
            page.parse_numeric_cursor(),
            page.fetch_count,
            "rated" if rated_only else None if player_id == viewer.id else "public",
        )
        return page.truncate(matches, lambda archived: archived.serial)


def _build_not_found_error() -> RequestError:
    return RequestError(
        Reason.PLAYER_NOT_FOUND, MessageTemplate("account_not_found", "there is no such account")
    )
