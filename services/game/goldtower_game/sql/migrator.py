"""Runs the Alembic migrations."""

from pathlib import Path
from typing import Final

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from goldtower_game.sql.database import acquire_advisory_lock

_SCRIPTS: Final = str(Path(__file__).with_name("migrations"))
_LOCK: Final = 0x601D_7083  # Any number that other programs on the database do not lock.


def needs_migration(connection: sa.Connection) -> bool:
    """Return whether the schema is outdated. An unknown revision counts as a later one."""
    scripts = ScriptDirectory(_SCRIPTS)
    current = MigrationContext.configure(connection).get_current_revision()
    known = {None, *(script.revision for script in scripts.walk_revisions())}
    return current in known and current != scripts.get_current_head()


def migrate_schema(connection: sa.Connection) -> bool:
    """Migrate, and return whether there was anything to do. Many callers may run at once."""
    acquire_advisory_lock(connection, _LOCK)
    if not needs_migration(connection):
        return False
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", _SCRIPTS.replace("%", "%%"))
    command.upgrade(config, "head")
    return True
