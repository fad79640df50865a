"""A real PostgreSQL: a container, else this machine's binaries, else conda-forge's."""

import asyncio
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg

from goldtower_cli.stack.ports import reserve_free_ports
from goldtower_game.sql.database import Database
from goldtower_game.sql.migrator import migrate_schema
from tests.support.containers import is_docker_available
from tests.support.programs import find_program_directory
from tests.support.waiting import wait_until

DEBIAN_BIN_DIRECTORIES = [file.parent for file in Path("/usr/lib/postgresql").glob("*/bin/initdb")]


@dataclass
class Postgres:
    port: int

    def build_database_url(self, name):
        return f"postgresql://tests:tests@127.0.0.1:{self.port}/{name}"

    def create_database(self):
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self.build_database_url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.build_database_url(name)

    def is_reachable(self):
        try:
            psycopg.connect(self.build_database_url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True


def migrate_database(url):
    database = Database(url)
    database.transact(True, migrate_schema)
    database.close()
    return url


def run_postgres():
    return _run_in_container() if is_docker_available() else _run_from_binaries()


async def find_postgres_bin_directory():
    """Return the directory of `initdb`. With Docker use conda-forge's: Debian's may be too old."""
    if DEBIAN_BIN_DIRECTORIES and not is_docker_available():
        return DEBIAN_BIN_DIRECTORIES[0]
    cache = Path("/var/cache/goldtower") if os.geteuid() == 0 else None  # /root is private.
    return await find_program_directory("initdb", "postgresql", cache)


@contextmanager
def _run_in_container():
    from testcontainers.community.postgres import PostgresContainer

    with PostgresContainer(
        "postgres:18", username="tests", password="tests", driver=None
    ) as server:
        yield Postgres(int(server.get_exposed_port(5432)))


@contextmanager
def _run_from_binaries():
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL does not run as root.
    with (
        asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner,
        tempfile.TemporaryDirectory(prefix="goldtower-postgres-") as directory,
    ):
        programs = runner.run(find_postgres_bin_directory())
        if user:
            shutil.chown(directory, user)
        process_options = {
            "user": user,
            "cwd": directory,
            "env": {"LC_ALL": "C"},
            "stdout": subprocess.DEVNULL,
        }
        set_up = ["-D", directory, "-U", "tests", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run([programs / "initdb", *set_up], check=True, **process_options)
        server = Postgres(reserve_free_ports(1)[0])
        options = ["-D", directory, "-h", "127.0.0.1", "-p", str(server.port), "-k", "", "-F"]
        with subprocess.Popen(
            [programs / "postgres", *options], stderr=subprocess.STDOUT, **process_options
        ) as process:
            try:
                runner.run(wait_until(server.is_reachable))
                yield server
            finally:
                process.send_signal(signal.SIGINT)
