"""Recovery from a PostgreSQL connection that stalls without closing."""

from contextlib import closing

import pytest
import sqlalchemy as sa

from goldtower_game.sql.database import Database, DatabaseUnavailableError
from tests.support.postgres import Postgres
from tests.support.proxy import Proxy


def select_one(connection):
    return connection.scalar(sa.select(1))


async def test_stall_during_the_first_connection_blocks_no_later_query(postgres):
    """SQLAlchemy queries the server on its first connection, and holds a lock meanwhile."""
    async with Proxy(postgres.port) as proxy:
        with closing(Database(Postgres(proxy.port).build_database_url("postgres"))) as database:
            sa.event.listen(
                database.engine, "connect", lambda *_: proxy.stall(), insert=True, once=True
            )
            with pytest.raises(DatabaseUnavailableError, match="no answer"):
                await database.read(select_one)
            assert await database.read(select_one) == 1
