"""Setting a password. One transaction also revokes every other way into the account."""

from dataclasses import asdict, dataclass

import sqlalchemy as sa

from goldtower_backend.lineup import generate_id
from goldtower_game.sql import mail_address_changes, mail_addresses, players
from goldtower_game.sql.players import StoredPlayer


@dataclass(frozen=True)
class Credentials:
    password_hash: str
    recovery_hash: str
    request_id: str


@dataclass(frozen=True)
class PasswordChange:
    player: StoredPlayer
    session_id: str  # For the caller's new session.


def set_password(
    connection: sa.Connection, seen: StoredPlayer, credentials: Credentials, session_id: str
) -> PasswordChange | None:
    """Store `credentials`, and revert other sessions' address changes. None if `seen` is stale.

    The new generation revokes tokens, reset links, the bot token and push subscriptions.
    """
    stored = players.set_password(connection, seen, **asdict(credentials))
    if stored is None:
        return None
    mail_addresses.erase_pending(connection, seen.id)
    mail_address_changes.revert_other_sessions(connection, seen.id, session_id)
    return PasswordChange(stored, session_id)


def set_password_by_mail(
    connection: sa.Connection, seen: StoredPlayer, credentials: Credentials, address_id: str
) -> PasswordChange | None:
    """Like `set_password`, for the reader of `address_id`, which is restored if it was replaced.

    The reader continues the session that set that address, so the address is not reverted.
    """
    players.lock_account(connection, seen.id)
    if change := mail_address_changes.get_change(connection, address_id):
        mail_address_changes.undo_change(connection, change.previous)
        # An intruder must not be able to block an undo by repeatedly raising the generation.
        seen = players.get_by_id(connection, seen.id) or seen
    elif not mail_addresses.get_by_id(connection, address_id):
        return None
    session_id = mail_address_changes.get_last_session_id(connection, seen.id) or generate_id()
    return set_password(connection, seen, credentials, session_id)
