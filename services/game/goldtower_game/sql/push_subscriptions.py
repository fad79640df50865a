"""Each account's push subscriptions.

A subscription is valid for as long as the session that created it: any revocation of the player's
tokens invalidates it too.
"""

import hashlib
from dataclasses import asdict, dataclass, fields
from typing import Final

import sqlalchemy as sa

from goldtower_game.sql.database import insert_if_new
from goldtower_game.sql.players import get_unix_ms, lock_account
from goldtower_game.sql.schema import PLAYERS, PUSH_SUBSCRIPTIONS

MAX_SUBSCRIPTIONS: Final = 10
TTL_MS: Final = 90 * 24 * 3600 * 1000
_COLUMNS: Final = PUSH_SUBSCRIPTIONS.c


@dataclass(frozen=True)
class Subscription:
    endpoint: str
    p256dh: str
    auth: str
    language: str

    @property
    def id(self) -> str:
        return _hash_endpoint(self.endpoint)


def list_by_player(connection: sa.Connection, player_id: str) -> list[Subscription]:
    """Return the player's valid subscriptions, newest first."""
    query = (
        sa.select(*(_COLUMNS[field.name] for field in fields(Subscription)))
        .join(PLAYERS)
        .where(PLAYERS.c.id == player_id, _COLUMNS.generation >= PLAYERS.c.generation)
        .where(_COLUMNS.renewed_at > get_unix_ms() - TTL_MS)
        .order_by(_COLUMNS.renewed_at.desc())
        .limit(MAX_SUBSCRIPTIONS)
    )
    return [Subscription(*row) for row in connection.execute(query)]


def store(
    connection: sa.Connection, player_id: str, generation: int, subscription: Subscription
) -> None:
    """Assign `subscription` to this account, and delete the account's invalid subscriptions."""
    if not lock_account(connection, player_id):
        return
    erase(connection, subscription.endpoint)
    insert_if_new(
        connection,
        PUSH_SUBSCRIPTIONS,
        id=subscription.id,
        player_id=player_id,
        generation=generation,
        renewed_at=get_unix_ms(),
        **asdict(subscription),
    )
    valid_ids = [each.id for each in list_by_player(connection, player_id)]
    own = PUSH_SUBSCRIPTIONS.delete().where(_COLUMNS.player_id == player_id)
    connection.execute(own.where(_COLUMNS.id.not_in(valid_ids)))


def erase(connection: sa.Connection, endpoint: str) -> None:
    connection.execute(PUSH_SUBSCRIPTIONS.delete().where(_COLUMNS.id == _hash_endpoint(endpoint)))


def erase_all(connection: sa.Connection, player_id: str) -> None:
    connection.execute(PUSH_SUBSCRIPTIONS.delete().where(_COLUMNS.player_id == player_id))


def _hash_endpoint(endpoint: str) -> str:
    return hashlib.sha256(endpoint.encode()).hexdigest()[:32]
