"""Tournaments in Redis, until they are archived. Their contents are opaque here."""

from collections.abc import Collection, Mapping, Sequence
from typing import Final, NamedTuple

from goldtower_backend.lineup import Lineup, generate_id
from goldtower_backend.lobby.keys import Keys
from goldtower_backend.lobby.records import Role as Role
from goldtower_backend.lobby.state import LobbyState
from goldtower_backend.lobby.store import LobbyStore
from goldtower_backend.lobby.transaction import Transaction
from goldtower_backend.redis.store import Script, Store, decode_text

MAX_LISTED: Final = 50
MAX_TOURNAMENTS: Final = {Role.ORGANISER: 3, Role.ENTRANT: 10}  # For each player, at once.


class TooManyTournamentsError(Exception):
    """A player has `MAX_TOURNAMENTS` already, in the role that they would take."""


class Member(NamedTuple):
    """A player whose record names the tournament, in `role`."""

    player_id: str
    role: Role


class StoredTournament(NamedTuple):
    now: int
    version: str  # Empty if there is no such tournament.
    contents: str  # Empty if the reader has that version.


class StoredSummary(NamedTuple):
    now: int
    summary: str  # Empty if there is no such tournament, or if version 0.2.0 last wrote it.
    entry: str  # Empty unless the player is an entrant.


class TournamentWrite(NamedTuple):
    """A tournament's new version, and the changes that are written atomically with it."""

    id: str
    after: str  # The version that it follows. Empty for a new one.
    contents: str  # Empty if only `due` changes.
    summary: str
    entries: Mapping[str, str]  # One line of text for each entrant, by id.
    due: int
    listed_at: int  # Orders the list. 0 if it is not listed.
    joined: Collection[Member]
    left: Collection[Member]
    lineups: Sequence[Lineup]


class TournamentStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._keys = Keys(store)
        self._read = Script(store, __package__, "read_tournament")
        self._read_summary = Script(store, __package__, "read_tournament_summary")
        self._lobby = LobbyStore(store)
        self._take = Script(store, __package__, "take_due")
        self._close = Script(store, __package__, "close_tournament")

    async def get_or_create_id(self, player_id: str, request_id: str) -> tuple[str, bool]:
        """Return the tournament id assigned to `request_id`, and whether the request is new."""
        new_id = generate_id()
        assigned_id = await self._lobby.assign_id("tournament", player_id, request_id, new_id)
        return assigned_id, assigned_id == new_id

    async def read(self, tournament_id: str, known_version: str = "") -> StoredTournament:
        now, *stored = await self._read(
            [self._keys.get_tournament_key(tournament_id)], [known_version]
        )
        return StoredTournament(now, *map(decode_text, stored))

    async def read_summary(self, tournament_id: str, player_id: str) -> StoredSummary:
        now, *stored = await self._read_summary(
            [self._keys.get_tournament_key(tournament_id)], [player_id]
        )
        return StoredSummary(now, *map(decode_text, stored))

    async def save(self, write: TournamentWrite) -> bool:
        """Return False on a version conflict, or if a player in `write.lineups` is busy."""
        key = self._keys.get_tournament_key(write.id)
        while transaction := await self._build_transaction(key, write):
            if await self._lobby.commit(transaction):
                return True
            if decode_text(await self._store.execute("HGET", key, "version")) != write.after:
                break
        return False

    async def _build_transaction(self, key: str, write: TournamentWrite) -> Transaction | None:
        player_ids = [each.player_id for each in (*write.joined, *write.left)]
        player_ids += [player.id for lineup in write.lineups for player in lineup.players]
        transaction, keys = await self._lobby.begin(player_ids), self._keys
        if not _apply_to_players(transaction.state, write):
            return None
        transaction.guard(key, write.after)
        transaction.add_command("ZADD", keys.due_tournaments, write.due, write.id)
        if write.contents:
            entries = "".join(f"\n{id_} {entry}" for id_, entry in write.entries.items())
            transaction.add_command("HSET", key, "version", transaction.version)
            transaction.add_command("HSET", key, "contents", write.contents, "entries", entries)
            transaction.add_command("HSET", key, "summary", write.summary)
            if write.listed_at:
                transaction.add_command("ZADD", keys.listed_tournaments, write.listed_at, write.id)
            transaction.publish(write.id)
        return transaction

    async def take_due(self) -> list[str]:
        return [*map(decode_text, await self._take([self._keys.due_tournaments]))]

    async def close(self, tournament_id: str, ttl_ms: int) -> None:
        keys = self._keys
        key = keys.get_tournament_key(tournament_id)
        await self._close(
            [key, keys.due_tournaments, keys.listed_tournaments], [tournament_id, ttl_ms]
        )

    async def list_for_member(self, member: Member) -> list[str]:
        record = await self._lobby.read_player(member.player_id)
        return sorted(id_ for id_, role in record.tournaments if role is member.role)

    async def list_public(self) -> list[str]:
        key = self._keys.listed_tournaments
        return [*map(decode_text, await self._store.execute("ZRANGE", key, 0, MAX_LISTED - 1))]

    async def count_active(self) -> int:
        return int(await self._store.execute("ZCARD", self._keys.due_tournaments))


def _apply_to_players(lobby: LobbyState, write: TournamentWrite) -> bool:
    """Record memberships and claim the tables. Return False if a table's player is busy."""
    for player_id, role in (*write.joined, *write.left):
        record = lobby.players[player_id]
        record.tournaments = [each for each in record.tournaments if each != (write.id, role)]
    for player_id, role in write.joined:
        memberships = lobby.players[player_id].tournaments
        if [each for _, each in memberships].count(role) >= MAX_TOURNAMENTS[role]:
            raise TooManyTournamentsError
        memberships.append((write.id, role))
    for lineup in write.lineups:
        if not all(lobby.can_play(each, lineup.over_days) for each in lineup.players):
            return False
        lobby.reserve_match(lineup)
    return True
