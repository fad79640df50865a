"""Changes of an account's confirmed address. Each is logged, and revertible for `UNDO_SECONDS`.

A log row holds the address before the change, and the session that made the change. The address
after it is in the next row, or else is the confirmed one. Writers lock the player's row first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

import sqlalchemy as sa

from goldtower_game.sql import mail_addresses
from goldtower_game.sql.mail_addresses import MailAddress
from goldtower_game.sql.players import get_unix_ms, lock_account
from goldtower_game.sql.schema import MAIL_ADDRESS_CHANGES

UNDO_SECONDS: Final = 7 * 24 * 3600
_COLUMNS: Final = MAIL_ADDRESS_CHANGES.c


@dataclass(frozen=True)
class AddressChange:
    previous: MailAddress
    changed_at: int


def confirm_pending(connection: sa.Connection, address_id: str) -> str | None:
    """Make a pending address the confirmed one. Idempotent. Return its player's id, if any."""
    if pending := mail_addresses.get_pending_by_id(connection, address_id):
        lock_account(connection, pending.player_id)
        # Read again under the lock: a password change may have erased it.
        if (
            session_id := mail_addresses.get_pending_session_id(connection, address_id)
        ) is not None:
            _log_change(connection, pending.player_id, session_id)
            mail_addresses.erase_pending(connection, pending.player_id)
            mail_addresses.store_confirmed(connection, pending)
    confirmed = mail_addresses.get_by_id(connection, address_id)
    return confirmed.player_id if confirmed else None


def erase_addresses(
    connection: sa.Connection, player_id: str, generation: int, session_id: str
) -> bool:
    """Erase the confirmed and the pending address. False if `generation` has been revoked."""
    if not lock_account(connection, player_id, generation):
        return False
    if mail_addresses.get_by_player(connection, player_id):
        _log_change(connection, player_id, session_id)
    mail_addresses.erase_confirmed(connection, player_id)
    mail_addresses.erase_pending(connection, player_id)
    return True


def get_change(connection: sa.Connection, address_id: str) -> AddressChange | None:
    """Return the revertible change that replaced or erased the address with this id."""
    condition = (_COLUMNS.id == address_id) & _is_revertible()
    previous = mail_addresses.select_addresses(connection, MAIL_ADDRESS_CHANGES, condition)
    changed_at = connection.scalar(sa.select(_COLUMNS.changed_at).where(condition))
    return AddressChange(previous[0], changed_at) if previous and changed_at else None


def list_unnotified(connection: sa.Connection, player_id: str) -> list[str]:
    """Return the ids of the player's previous addresses that have not been mailed an undo link."""
    rows = _list_rows(connection, player_id)
    return [row.id for row in rows if row.id and not row.notified]


def mark_notified(connection: sa.Connection, address_id: str) -> None:
    statement = MAIL_ADDRESS_CHANGES.update().where(_COLUMNS.id == address_id)
    connection.execute(statement.values(notified=True))


def get_last_session_id(connection: sa.Connection, player_id: str) -> str | None:
    """Return the session that set the confirmed address, if that change is still revertible."""
    rows = _list_rows(connection, player_id)
    return str(rows[-1].session_id) if rows else None


def undo_change(connection: sa.Connection, previous: MailAddress) -> None:
    """Restore `previous`, and discard its change and every later one, with their undo links."""
    serial = connection.scalar(sa.select(_COLUMNS.serial).where(_COLUMNS.id == previous.id))
    _delete_rows(connection, previous.player_id, _COLUMNS.serial >= serial)
    mail_addresses.store_confirmed(connection, previous)


def revert_other_sessions(connection: sa.Connection, player_id: str, session_id: str) -> None:
    """Rewrite the log and the confirmed address as if only `session_id` had made changes."""
    rows = _list_rows(connection, player_id)
    # A row is retained if its address was there before the log or was set by this session.
    serials = [
        row.serial
        for index, row in enumerate(rows)
        if index == 0 or rows[index - 1].session_id == session_id
    ]
    if rows and rows[-1].session_id != session_id:
        condition = _COLUMNS.serial == serials.pop()
        mail_addresses.erase_confirmed(connection, player_id)
        for previous in mail_addresses.select_addresses(
            connection, MAIL_ADDRESS_CHANGES, condition & _COLUMNS.id.is_not(None)
        ):
            mail_addresses.store_confirmed(connection, previous)
    _delete_rows(connection, player_id, _COLUMNS.serial.not_in(serials))
    own_rows = MAIL_ADDRESS_CHANGES.update().where(_COLUMNS.player_id == player_id)
    connection.execute(own_rows.values(session_id=session_id))


def _log_change(connection: sa.Connection, player_id: str, session_id: str) -> None:
    connection.execute(MAIL_ADDRESS_CHANGES.delete().where(~_is_revertible()))
    previous = mail_addresses.get_by_player(connection, player_id)
    # The registering session has the player's id. The first address that it sets is the owner's.
    if session_id == player_id and not previous and not _list_rows(connection, player_id):
        return
    connection.execute(
        MAIL_ADDRESS_CHANGES.insert().values(
            player_id=player_id,
            session_id=session_id,
            changed_at=get_unix_ms(),
            notified=False,
            **(mail_addresses.get_column_values(previous) if previous else {}),
        )
    )


def _list_rows(connection: sa.Connection, player_id: str) -> Sequence[sa.Row[*tuple[Any, ...]]]:
    query = MAIL_ADDRESS_CHANGES.select().where(_COLUMNS.player_id == player_id, _is_revertible())
    return connection.execute(query.order_by(_COLUMNS.serial)).all()


def _delete_rows(
    connection: sa.Connection, player_id: str, condition: sa.ColumnElement[bool]
) -> None:
    statement = MAIL_ADDRESS_CHANGES.delete().where(_COLUMNS.player_id == player_id, condition)
    connection.execute(statement)


def _is_revertible() -> sa.ColumnElement[bool]:
    return _COLUMNS.changed_at > get_unix_ms() - UNDO_SECONDS * 1000
