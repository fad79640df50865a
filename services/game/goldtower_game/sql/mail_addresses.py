"""Each account's confirmed mail address, and its pending one.

Several accounts may share an address, so that giving one reveals nothing.
"""

from dataclasses import dataclass
from typing import Final

import sqlalchemy as sa

from goldtower_backend.lineup import Player, generate_id
from goldtower_game.sql.players import lock_account
from goldtower_game.sql.schema import MAIL_ADDRESSES, PENDING_MAIL_ADDRESSES, PLAYERS

MAX_ADDRESSES_PER_RESET: Final = 5
_COLUMNS: Final = MAIL_ADDRESSES.c
_PENDING: Final = PENDING_MAIL_ADDRESSES.c
_ADDRESS_COLUMNS: Final = ("id", "address", "notices", "language")


@dataclass(frozen=True)
class MailAddress:
    """An address, with its account's name and generation."""

    player_id: str
    id: str
    address: str
    notices: bool
    language: str
    name: str
    generation: int

    @property
    def player(self) -> Player:
        return Player(self.player_id, self.name, guest=False)


def get_by_player(connection: sa.Connection, player_id: str) -> MailAddress | None:
    return next(iter(_select_confirmed(connection, _COLUMNS.player_id == player_id)), None)


def get_by_id(connection: sa.Connection, address_id: str) -> MailAddress | None:
    return next(iter(_select_confirmed(connection, _COLUMNS.id == address_id)), None)


def list_for_reset(connection: sa.Connection, key: str) -> list[MailAddress]:
    """Return the confirmed addresses whose account's name key or address key is `key`."""
    named = _select_confirmed(connection, PLAYERS.c.name_key == key)
    addressed = _select_confirmed(connection, _COLUMNS.address_key == key)
    return list(dict.fromkeys([*named, *addressed]))


def get_pending(connection: sa.Connection, player_id: str) -> MailAddress | None:
    return _select_pending(connection, _PENDING.player_id == player_id)


def get_pending_by_id(connection: sa.Connection, address_id: str) -> MailAddress | None:
    return _select_pending(connection, _PENDING.id == address_id)


def get_pending_session_id(connection: sa.Connection, address_id: str) -> str | None:
    query = sa.select(_PENDING.session_id).where(_PENDING.id == address_id)
    session_id: str | None = connection.scalar(query)
    return session_id


def request_address(
    connection: sa.Connection,
    player_id: str,
    generation: int,
    session_id: str,
    address: str,
    language: str,
    notices: bool,
) -> bool:
    """Make `address` the pending one. False if `generation` has been revoked.

    Repeating the pending address keeps its links. Giving the confirmed one cancels the pending one.
    """
    if not lock_account(connection, player_id, generation):
        return False
    confirmed, pending = get_by_player(connection, player_id), get_pending(connection, player_id)
    erase_pending(connection, player_id)
    if confirmed and confirmed.address == address:
        return set_notices(connection, player_id, notices, language)
    connection.execute(
        PENDING_MAIL_ADDRESSES.insert().values(
            player_id=player_id,
            id=pending.id if pending and pending.address == address else generate_id(),
            address=address,
            notices=notices,
            language=language,
            session_id=session_id,
        )
    )
    return True


def store_confirmed(connection: sa.Connection, address: MailAddress) -> None:
    erase_confirmed(connection, address.player_id)
    connection.execute(
        MAIL_ADDRESSES.insert().values(
            player_id=address.player_id,
            address_key=address.address.lower(),
            confirmed=True,
            **get_column_values(address),
        )
    )


def erase_confirmed(connection: sa.Connection, player_id: str) -> None:
    connection.execute(MAIL_ADDRESSES.delete().where(_COLUMNS.player_id == player_id))


def erase_pending(connection: sa.Connection, player_id: str) -> None:
    connection.execute(PENDING_MAIL_ADDRESSES.delete().where(_PENDING.player_id == player_id))


def set_notices(connection: sa.Connection, player_id: str, on: bool, language: str) -> bool:
    """Update the confirmed and the pending address. False if the player has neither."""
    row_count = 0
    for table in (MAIL_ADDRESSES, PENDING_MAIL_ADDRESSES):
        own_row = table.update().where(table.c.player_id == player_id)
        statement = own_row.values(notices=on, language=language or table.c.language)
        row_count += connection.execute(statement).rowcount
    return row_count > 0


def unsubscribe(connection: sa.Connection, address_id: str) -> bool:
    """Erase a pending address, or turn a confirmed one's notices off. False if it is neither."""
    erased = connection.execute(PENDING_MAIL_ADDRESSES.delete().where(_PENDING.id == address_id))
    own_row = MAIL_ADDRESSES.update().where(_COLUMNS.id == address_id)
    updated = connection.execute(own_row.values(notices=False))
    return bool(erased.rowcount or updated.rowcount)


def get_column_values(address: MailAddress) -> dict[str, object]:
    """Return the values of the columns that every table of addresses has."""
    return {name: getattr(address, name) for name in _ADDRESS_COLUMNS}


def select_addresses(
    connection: sa.Connection, table: sa.Table, condition: sa.ColumnElement[bool]
) -> list[MailAddress]:
    """Return the matching addresses in `table`, except those of banned or deleted accounts."""
    columns = (table.c[name] for name in ("player_id", *_ADDRESS_COLUMNS))
    query = sa.select(*columns, PLAYERS.c.name, PLAYERS.c.generation).join_from(table, PLAYERS)
    usable = query.where(condition, ~PLAYERS.c.banned, ~PLAYERS.c.deleted)
    rows = connection.execute(usable.order_by(table.c.id).limit(MAX_ADDRESSES_PER_RESET))
    return [MailAddress(**row) for row in rows.mappings()]


def _select_confirmed(
    connection: sa.Connection, condition: sa.ColumnElement[bool]
) -> list[MailAddress]:
    return select_addresses(connection, MAIL_ADDRESSES, _COLUMNS.confirmed & condition)


def _select_pending(
    connection: sa.Connection, condition: sa.ColumnElement[bool]
) -> MailAddress | None:
    return next(iter(select_addresses(connection, PENDING_MAIL_ADDRESSES, condition)), None)
