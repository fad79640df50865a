"""The SQL queries that backup and restore need besides the database's own tools."""

import sqlalchemy as sa

from goldtower_game.sql.schema import INSTALLATION, MATCHES, METADATA


def get_last_serial(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(MATCHES.c.serial))) or 0


def list_archived_after(connection: sa.Connection, serial: int) -> list[str]:
    return list(connection.scalars(sa.select(MATCHES.c.id).where(MATCHES.c.serial > serial)))


def list_tables(connection: sa.Connection) -> set[str]:
    """Return the names of those of our tables that exist."""
    return {*sa.inspect(connection).get_table_names()} & METADATA.tables.keys()


def has_data(connection: sa.Connection) -> bool:
    """Whether any of our tables has a row. The installation id does not count."""
    present = list_tables(connection) - {INSTALLATION.name}
    return any(
        connection.scalar(sa.select(1).select_from(sa.table(name)).limit(1)) for name in present
    )


def drop_tables(connection: sa.Connection) -> None:
    METADATA.drop_all(connection)
    connection.execute(sa.text("DROP TABLE IF EXISTS alembic_version"))
