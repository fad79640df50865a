"""The `players` table. Most updates increment `generation`, which revokes the player's tokens."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Final

import sqlalchemy as sa

from goldtower_backend.lineup import Player
from goldtower_game.ratings.rules import PROVISIONAL_MATCHES, Skill
from goldtower_game.sql.database import acquire_advisory_lock, insert_if_new
from goldtower_game.sql.name_keys import ConfusableSkeletons, compute_name_key, compute_skeletons
from goldtower_game.sql.schema import (
    ADMIN_ACTIONS,
    ENTRANTS,
    MAIL_ADDRESS_CHANGES,
    MAIL_ADDRESSES,
    PENDING_MAIL_ADDRESSES,
    PLAYERS,
    PUSH_SUBSCRIPTIONS,
    REPORTS,
    RIVALRIES,
    SEATS,
)

DELETED_NAME: Final = "Deleted player"
_REGISTRATION_LOCK: Final = 0x601D_7084


@dataclass(frozen=True)
class StoredPlayer:
    id: str
    name: str | None
    name_key: str | None
    password_hash: str | None
    request_id: str | None
    generation: int
    banned: bool
    deleted: bool
    mu: float
    sigma: float
    rated_matches: int
    ladder: int | None
    skeleton: str | None
    folded_skeleton: str | None
    registered_at: int | None
    recovery_hash: str | None
    former_name_key: str | None
    bot: bool | None
    bot_token_hash: str | None

    @property
    def player(self) -> Player:
        return Player(self.id, self.name or "", guest=self.name is None, is_bot=bool(self.bot))

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma)

    @property
    def is_provisional(self) -> bool:
        return self.rated_matches < PROVISIONAL_MATCHES


def select_players(
    connection: sa.Connection, query: sa.Select[*tuple[Any, ...]]
) -> list[StoredPlayer]:
    return [StoredPlayer(**row) for row in connection.execute(query).mappings()]


def get_by_id(connection: sa.Connection, player_id: str) -> StoredPlayer | None:
    return next(
        iter(select_players(connection, PLAYERS.select().where(PLAYERS.c.id == player_id))), None
    )


def find_removed_ids(connection: sa.Connection, player_ids: Collection[str]) -> set[str]:
    """Return those of `player_ids` that are banned or deleted."""
    is_removed = PLAYERS.c.banned | PLAYERS.c.deleted
    query = sa.select(PLAYERS.c.id).where(PLAYERS.c.id.in_(player_ids), is_removed)
    return set(connection.scalars(query))


def lock_account(connection: sa.Connection, player_id: str, generation: int | None = None) -> bool:
    """Lock an account's row. False if it is deleted, or if `generation` has been revoked."""
    query = PLAYERS.select().where(PLAYERS.c.id == player_id, PLAYERS.c.name.is_not(None))
    if generation is not None:
        query = query.where(PLAYERS.c.generation <= generation)
    return bool(select_players(connection, query.with_for_update()))


def get_by_name(connection: sa.Connection, key: str) -> StoredPlayer | None:
    return next(
        iter(select_players(connection, PLAYERS.select().where(PLAYERS.c.name_key == key))), None
    )


def get_by_current_or_former_name(connection: sa.Connection, key: str) -> StoredPlayer | None:
    """Find an account by its name, or by the name that it had before an operator's rename."""
    former = PLAYERS.select().where(PLAYERS.c.former_name_key == key)
    return get_by_name(connection, key) or next(iter(select_players(connection, former)), None)


def get_by_skeletons(
    connection: sa.Connection, skeletons: ConfusableSkeletons
) -> StoredPlayer | None:
    alike = sa.or_(*(PLAYERS.c[column] == key for column, key in skeletons._asdict().items()))
    query = PLAYERS.select().where(alike, PLAYERS.c.name.is_not(None)).limit(1)
    return next(iter(select_players(connection, query)), None)


def register(
    connection: sa.Connection,
    player_id: str,
    name: str,
    password_hash: str,
    request_id: str,
    recovery_hash: str | None = None,
) -> StoredPlayer | None:
    """Return the holder of `name` or of a confusable one, or None if the player cannot register."""
    key, skeletons = compute_name_key(name), compute_skeletons(name)
    acquire_advisory_lock(
        connection, _REGISTRATION_LOCK
    )  # No index can be unique: accounts from before may look alike.
    _backfill_skeletons(connection)
    if holder := get_by_current_or_former_name(connection, key) or get_by_skeletons(
        connection, skeletons
    ):
        return holder
    unnamed = PLAYERS.c.name.is_(None) & ~PLAYERS.c.deleted & ~PLAYERS.c.banned
    values = {
        "name": name,
        "name_key": key,
        **skeletons._asdict(),
        "password_hash": password_hash,
        "request_id": request_id,
        "registered_at": get_unix_ms(),
        "recovery_hash": recovery_hash,
    }
    _ensure_row(connection, player_id)
    connection.execute(_build_generation_update(player_id, values).where(unnamed))
    return get_by_name(connection, key)


def rename(connection: sa.Connection, player_id: str, name: str) -> bool:
    """Replace a name in the archive, and an account's own. False if the new one is taken."""
    key, skeletons, stored = (
        compute_name_key(name),
        compute_skeletons(name),
        get_by_id(connection, player_id),
    )
    if stored and stored.name:
        acquire_advisory_lock(connection, _REGISTRATION_LOCK)
        holder = get_by_current_or_former_name(connection, key) or get_by_skeletons(
            connection, skeletons
        )
        if holder and holder.id != player_id:
            return False
        former = stored.former_name_key or stored.name_key
        values = {"name": name, "name_key": key, "former_name_key": former, **skeletons._asdict()}
        connection.execute(PLAYERS.update().where(PLAYERS.c.id == player_id).values(values))
    for table in (SEATS, ENTRANTS):
        connection.execute(table.update().where(table.c.player_id == player_id).values(name=name))
    return True


def increment_generation(
    connection: sa.Connection, player_id: str, request_id: str
) -> StoredPlayer:
    return _update_row(connection, player_id, request_id=request_id)


def set_password(
    connection: sa.Connection, /, expected: StoredPlayer, password_hash: str, **others: str
) -> StoredPlayer | None:
    """Store a new password. None if the account has changed since it was `seen`."""
    return _compare_and_set(connection, expected, password_hash=password_hash, **others)


def set_bot_token(
    connection: sa.Connection, expected: StoredPlayer, token_hash: str, request_id: str
) -> StoredPlayer | None:
    """Convert to a bot account with `token_hash`. Return None if it differs from `expected`."""
    return _compare_and_set(
        connection, expected, bot=True, bot_token_hash=token_hash, request_id=request_id
    )


def set_recovery_hash(
    connection: sa.Connection, player_id: str, generation: int, recovery_hash: str
) -> bool:
    """Replace a recovery code. Return False if `generation` has been revoked."""
    own_row = PLAYERS.update().where(PLAYERS.c.id == player_id, PLAYERS.c.generation <= generation)
    return bool(connection.execute(own_row.values(recovery_hash=recovery_hash)).rowcount)


def set_banned(connection: sa.Connection, player_id: str, banned: bool) -> StoredPlayer:
    return _update_row(connection, player_id, banned=banned)


def delete(connection: sa.Connection, player_id: str, request_id: str) -> StoredPlayer:
    """Erase all personal data. The row remains, so that the player's tokens stay revoked."""
    secret = ["password_hash", "recovery_hash"]
    personal = [
        "name",
        "name_key",
        "former_name_key",
        *ConfusableSkeletons._fields,
        *secret,
        "ladder",
    ]
    stored = _update_row(
        connection, player_id, deleted=True, request_id=request_id, **dict.fromkeys(personal)
    )
    for table in (MAIL_ADDRESSES, PENDING_MAIL_ADDRESSES, MAIL_ADDRESS_CHANGES, PUSH_SUBSCRIPTIONS):
        connection.execute(table.delete().where(table.c.player_id == player_id))
    reported = REPORTS.update().where(REPORTS.c.player_id == player_id)
    connection.execute(reported.values(player_name=DELETED_NAME))
    acted_on = ADMIN_ACTIONS.update().where(ADMIN_ACTIONS.c.target == player_id)
    connection.execute(acted_on.values(detail=DELETED_NAME))
    own_seats = SEATS.update().where(SEATS.c.player_id == player_id)
    connection.execute(own_seats.values(player_id=None, name=DELETED_NAME))
    for column in (RIVALRIES.c.player_id, RIVALRIES.c.rival_id):
        connection.execute(RIVALRIES.delete().where(column == player_id))
    own_entries = ENTRANTS.update().where(ENTRANTS.c.player_id == player_id)
    connection.execute(own_entries.values(name=""))
    return stored


def delete_guest(connection: sa.Connection, player_id: str, request_id: str) -> StoredPlayer | None:
    """Like `delete`, but return None and change nothing if the guest has registered."""
    acquire_advisory_lock(connection, _REGISTRATION_LOCK)
    return (
        None if lock_account(connection, player_id) else delete(connection, player_id, request_id)
    )


def _backfill_skeletons(connection: sa.Connection) -> None:
    """Compute the skeletons of accounts that version 0.1.0 stored without them."""
    lacking = PLAYERS.c.skeleton.is_(None) & PLAYERS.c.name.is_not(None)
    for player_id, name in connection.execute(
        sa.select(PLAYERS.c.id, PLAYERS.c.name).where(lacking)
    ).all():
        own_row = PLAYERS.update().where(PLAYERS.c.id == player_id, lacking)
        connection.execute(own_row.values(compute_skeletons(name)._asdict()))


def get_unix_ms() -> int:
    return time.time_ns() // 1_000_000


def _update_row(connection: sa.Connection, player_id: str, **values: object) -> StoredPlayer:
    _ensure_row(connection, player_id)
    connection.execute(_build_generation_update(player_id, values))
    changed = get_by_id(connection, player_id)  # SQLite before 3.35 has no RETURNING.
    assert changed is not None
    return changed


def _compare_and_set(
    connection: sa.Connection, expected: StoredPlayer, **values: object
) -> StoredPlayer | None:
    unchanged = _build_generation_update(expected.id, values).where(
        PLAYERS.c.generation == expected.generation
    )
    return get_by_id(connection, expected.id) if connection.execute(unchanged).rowcount else None


def _build_generation_update(player_id: str, values: dict[str, Any]) -> sa.Update:
    own_row = PLAYERS.update().where(PLAYERS.c.id == player_id)
    # At least the time, so that it also passes any generation that a restored backup has lost.
    following, now = PLAYERS.c.generation + 1, get_unix_ms()
    generation = sa.case((following > now, following), else_=now)
    return own_row.values({"generation": generation, "bot_token_hash": None, **values})


def _ensure_row(connection: sa.Connection, player_id: str) -> None:
    skill = Skill()
    insert_if_new(
        connection,
        PLAYERS,
        id=player_id,
        generation=0,
        banned=False,
        deleted=False,
        mu=skill.mu,
        sigma=skill.sigma,
        rated_matches=0,
    )
