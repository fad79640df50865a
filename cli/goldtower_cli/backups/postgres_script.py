"""Running the SQL script of any version of `pg_dump` on any version of PostgreSQL."""

import re
from itertools import takewhile
from pathlib import Path
from typing import Final

import psycopg

from goldtower_backend.errors import StartupError

_SET_STATEMENT: Final = re.compile(rb"SET (\w+) = .*;\n")
_COPY_STATEMENT: Final = re.compile(rb"COPY .* FROM stdin;\n")
_END_OF_COPY: Final = b"\\.\n"
_PSQL_COMMANDS: Final = (b"\\restrict ", b"\\unrestrict ")


def run_dump_script(url: str, script: Path) -> None:
    """Run `script` in one transaction.

    `pg_dump` sets every parameter of its own version, such as `transaction_timeout`, and an older
    server rejects unknown parameters. `pg_restore` and `psql` cannot skip them.
    """
    try:
        with (
            psycopg.connect(url) as connection,
            connection.cursor() as cursor,
            script.open("rb") as lines,
        ):
            parameters = {
                name.encode() for (name,) in cursor.execute("SELECT lower(name) FROM pg_settings")
            }
            statements = b""
            for line in lines:
                setting = _SET_STATEMENT.fullmatch(line)
                if _COPY_STATEMENT.fullmatch(line):
                    cursor.execute(statements)
                    statements = b""
                    with cursor.copy(line) as copy:
                        for row in takewhile(_END_OF_COPY.__ne__, lines):
                            copy.write(row)
                elif not (
                    line.startswith(_PSQL_COMMANDS) or (setting and setting[1] not in parameters)
                ):
                    statements += line
            cursor.execute(statements + b"RESET ALL")  # PgBouncer reuses the session.
    except psycopg.Error as error:
        raise StartupError(
            f"PostgreSQL refused the backup: {error.diag.message_primary or error}"
        ) from None
