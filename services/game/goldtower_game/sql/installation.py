"""SQL's copy of the installation id."""

import secrets
from typing import Final, NamedTuple

import sqlalchemy as sa

from goldtower_game.sql.database import acquire_advisory_lock
from goldtower_game.sql.schema import INSTALLATION

_LOCK: Final = 0x601D_7084
# The id is stored under the first key until Redis is known to have it too.
_PENDING_KEY: Final = "pending_id"
_CONFIRMED_KEY: Final = "id"
_IS_ID: Final = INSTALLATION.c.key.in_([_PENDING_KEY, _CONFIRMED_KEY])


class StoredId(NamedTuple):
    value: str = ""
    is_confirmed: bool = False


def has_table(connection: sa.Connection) -> bool:
    return sa.inspect(connection).has_table(INSTALLATION.name)


def read_id(connection: sa.Connection) -> StoredId:
    row = has_table(connection) and connection.execute(INSTALLATION.select().where(_IS_ID)).first()
    return StoredId(row.value, row.key == _CONFIRMED_KEY) if row else StoredId()


def get_or_create_id(connection: sa.Connection) -> StoredId:
    """Concurrent callers get the same id. Before `goldtower migrate` has run, it is empty."""
    acquire_advisory_lock(connection, _LOCK)
    stored = read_id(connection)
    return replace_id(connection) if has_table(connection) and not stored.value else stored


def replace_id(connection: sa.Connection) -> StoredId:
    acquire_advisory_lock(connection, _LOCK)
    connection.execute(INSTALLATION.delete().where(_IS_ID))
    installation_id = secrets.token_hex(8)
    connection.execute(INSTALLATION.insert().values(key=_PENDING_KEY, value=installation_id))
    return StoredId(installation_id)


def confirm_id(connection: sa.Connection, installation_id: str) -> None:
    pending = INSTALLATION.update().filter_by(key=_PENDING_KEY, value=installation_id)
    connection.execute(pending.values(key=_CONFIRMED_KEY))
