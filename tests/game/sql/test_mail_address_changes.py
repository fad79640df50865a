"""The log of address changes, on SQLite and on PostgreSQL."""

from goldtower_backend.lineup import generate_id
from goldtower_game.sql import credentials, mail_address_changes, mail_addresses, players
from goldtower_game.sql.credentials import Credentials
from goldtower_game.sql.database import Database
from tests.support.postgres import migrate_database

# Each change is a session and the address that it sets, or "-" to erase. Session R registered.
# Then come the session that changes the password, the confirmed address, and those that can undo.
CASES = [
    ("Ra", "B", "a", ""),
    ("Aa", "A", "a", ""),
    ("Bx", "A", None, ""),
    ("Ra Bx By", "A", "a", ""),
    ("Ra B- Bx", "A", "a", ""),
    ("Ra Rx", "A", "a", ""),
    ("Ra R- Rx", "A", "a", ""),
    ("Ra Bx By", "B", "y", "ax"),
    ("Ra Bx Ab", "A", "b", "a"),
    ("Ra Ab Bx", "A", "b", "a"),
    ("Ra Ab Bx Ac By", "A", "c", "ab"),
    ("Ra A- Bx", "A", None, "a"),
]


def apply_changes(connection, changes, changing_session):
    player = players.register(connection, generate_id(), generate_id(), "hash", "request")
    address_ids = {}
    for session, address in changes.split():
        identity = player.id, player.generation, player.id if session == "R" else session
        if address == "-":
            mail_address_changes.erase_addresses(connection, *identity)
            continue
        mail_addresses.request_address(connection, *identity, address, "en", True)
        address_ids[address] = mail_addresses.get_pending(connection, player.id).id
        mail_address_changes.confirm_pending(connection, address_ids[address])
    credentials.set_password(connection, player, Credentials("new", "code", "id"), changing_session)
    confirmed = mail_addresses.get_by_player(connection, player.id)
    return confirmed and confirmed.address, "".join(
        address
        for address, address_id in address_ids.items()
        if mail_address_changes.get_change(connection, address_id)
    )


async def test_password_change_keeps_only_its_own_sessions_changes(empty_database_url):
    database = Database(migrate_database(empty_database_url))
    for changes, session, *expected in CASES:
        assert [*await database.write(apply_changes, changes, session)] == expected, changes
    database.close()
