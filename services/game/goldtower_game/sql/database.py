"""The connection to SQL. Queries are plain functions of a connection, run off the event loop."""

import asyncio
import os
import socket
import sqlite3
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Concatenate, Final

import sqlalchemy as sa
from prometheus_client import Counter, Gauge, Histogram
from sqlalchemy import exc
from sqlalchemy.dialects import postgresql, sqlite

from goldtower_backend import tracing
from goldtower_backend.errors import StartupError
from goldtower_backend.metrics import FAST_BUCKETS, observe_store_latency

POOL_SIZE: Final = 4
TIMEOUT_SECONDS: Final = 5
MIN_SQLITE_VERSION: Final = (3, 30)
SQL_ERRORS: Final = Counter("goldtower_sql_errors_total", "Queries that found SQL down or stalled.")
SQL_SECONDS: Final = Histogram(
    "goldtower_sql_duration_seconds",
    "How long a transaction took, with its wait for a thread.",
    buckets=FAST_BUCKETS,
)
SQL_DAMAGED: Final = Gauge(
    "goldtower_sql_damaged", "1 once a SQLite file proves damaged.", ["file"]
)
SQL_DISK_FULL: Final = Gauge(
    "goldtower_sql_disk_full", "1 if the last write found the database's disk full."
)
_DISK_FULL: Final = {"SQLITE_FULL", "53100"}  # SQLite's error name, and PostgreSQL's SQLSTATE.
_CORRUPTION_CODES: Final = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class DatabaseUnavailableError(Exception):
    """SQL is down, stalled or busy. A write may still have been committed."""


class DatabaseCorruptError(DatabaseUnavailableError):
    """A SQLite file is corrupt, so a retry will not succeed."""

    def __init__(self, file: object, detail: object) -> None:
        super().__init__(
            f"{file} is damaged ({detail}), so accounts, ratings and finished matches may be lost. "
            "Restore a backup with `goldtower restore`, or save the rest with sqlite3's .recover"
        )
        SQL_DAMAGED.labels(file).set(1)


class _Job:
    """One transaction that is queued or running in the thread pool."""

    connection: Any = None  # The driver's, while it has one to PostgreSQL.

    def shut_down_socket(self) -> None:
        """Unblock the job's thread, which a stalled but open socket would hold indefinitely."""
        if (connection := self.connection) and not connection.closed:
            with suppress(OSError), socket.socket(fileno=os.dup(connection.fileno())) as link:
                link.shutdown(socket.SHUT_RDWR)


class Database:
    def __init__(self, url: str) -> None:
        self.engine = _create_engine(sa.make_url(url))
        self._threads = ThreadPoolExecutor(POOL_SIZE, "sql")
        self._thread_state = threading.local()
        if not self.is_sqlite:
            sa.event.listen(self.engine, "connect", self._attach_to_job, insert=True)
            sa.event.listen(self.engine, "checkout", self._ping)

    @property
    def is_sqlite(self) -> bool:
        return self.engine.dialect.name == "sqlite"

    async def read[**P, T](
        self, query: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        with tracing.start_client_span(self.engine.dialect.name, query.__name__):
            return await self._run(False, lambda connection: query(connection, *args, **kwargs))

    async def write[**P, T](
        self, change: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a change in one transaction."""
        with tracing.start_client_span(self.engine.dialect.name, change.__name__):
            return await self._run(True, lambda connection: change(connection, *args, **kwargs))

    def transact[T](self, writes: bool, work: Callable[[sa.Connection], T]) -> T:
        """Run `work` in a transaction on this thread, with no time limit."""
        try:
            with self.engine.execution_options(writes=writes).begin() as connection:
                result = work(connection)
        except exc.DBAPIError as error:
            if {
                getattr(error.orig, name, "") for name in ("sqlite_errorname", "sqlstate")
            } & _DISK_FULL:
                SQL_DISK_FULL.set(1)
            if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF in _CORRUPTION_CODES:
                SQL_ERRORS.inc()
                raise DatabaseCorruptError(self.engine.url.database, error.orig) from None
            lost = error.connection_invalidated
            if not lost and not isinstance(error, exc.OperationalError | exc.InterfaceError):
                raise
            SQL_ERRORS.inc()
            raise DatabaseUnavailableError(str(error.orig).partition("\n")[0]) from None
        if writes:
            SQL_DISK_FULL.set(0)
        return result

    def check_file(self) -> None:
        """Read all of a SQLite file, and raise `DatabaseCorruptError` if it is corrupt."""
        verdict = self.transact(False, lambda each: each.scalar(sa.text("PRAGMA quick_check(1)")))
        if verdict != "ok":
            raise DatabaseCorruptError(self.engine.url.database, verdict.splitlines()[-1])
        SQL_DAMAGED.labels(self.engine.url.database).set(0)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self.engine.dispose()

    async def _run[T](self, writes: bool, work: Callable[[sa.Connection], T]) -> T:
        job, started = _Job(), time.monotonic()

        def run() -> T:
            self._thread_state.job = job
            try:
                return self.transact(writes, work)
            finally:
                job.connection = None

        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await asyncio.get_running_loop().run_in_executor(self._threads, run)
        except TimeoutError:
            job.shut_down_socket()
            SQL_ERRORS.inc()
            raise DatabaseUnavailableError(f"no answer in {TIMEOUT_SECONDS} seconds") from None
        finally:
            observe_store_latency("sql", SQL_SECONDS, started)

    def _attach_to_job(self, connection: Any, *_: object) -> None:
        """Let a timeout interrupt SQLAlchemy's first queries, whose lock blocks every thread."""
        getattr(self._thread_state, "job", _Job()).connection = connection

    def _ping(self, connection: Any, *_: object) -> None:
        """Replace a dead connection. The pool's own ping could not be interrupted by a timeout."""
        job = getattr(self._thread_state, "job", _Job())
        is_first, job.connection = job.connection is None, connection
        try:
            if is_first:  # Otherwise it has just been opened.
                self.engine.dialect.do_ping(connection)
        except self.engine.dialect.loaded_dbapi.Error:
            raise exc.DisconnectionError from None


def insert_if_new(connection: sa.Connection, table: sa.Table, **values: Any) -> Any:
    """Returns the new row's key, or None if a unique column's value is taken."""
    insert = sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert
    statement = insert(table).values(values).on_conflict_do_nothing()
    inserted = connection.execute(statement.execution_options(preserve_rowcount=True))
    return (inserted.inserted_primary_key or [None])[0] if inserted.rowcount else None


def acquire_advisory_lock(connection: sa.Connection, number: int) -> None:
    """Hold lock `number` until the transaction ends. SQLite already serializes its writers."""
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(number)))


def _create_engine(url: sa.URL) -> sa.Engine:
    # Parameters stay out of errors, and so out of logs: one of them is a password's hash.
    options: dict[str, Any] = {"pool_size": POOL_SIZE, "hide_parameters": True}
    if url.get_backend_name() != "sqlite":
        # PgBouncer gives each transaction any connection, which may lack a prepared statement.
        limits = {"connect_timeout": 3, "tcp_user_timeout": 10_000, "prepare_threshold": None}
        url = url.set(drivername="postgresql+psycopg")
        unset = {name: value for name, value in limits.items() if name not in url.query}
        engine = sa.create_engine(url, connect_args=unset, **options)
        sa.event.listen(engine, "begin", _begin_postgresql)
        return engine

    if sqlite3.sqlite_version_info < MIN_SQLITE_VERSION:
        needed = ".".join(map(str, MIN_SQLITE_VERSION))
        raise StartupError(
            f"this Python has SQLite {sqlite3.sqlite_version}: use {needed} or newer, or PostgreSQL"
        )
    try:
        Path(url.database or "").parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StartupError(
            f"cannot make the directory of {url.database}: {error.strerror}"
        ) from None
    # The driver's own transactions leave out reads and DDL, so we begin them ourselves.
    driver = {"isolation_level": None, "timeout": TIMEOUT_SECONDS - 1}
    engine = sa.create_engine(url, connect_args=driver, **options)
    sa.event.listen(engine, "begin", _begin_sqlite)
    return engine


def _begin_postgresql(connection: sa.Connection) -> None:
    """Begin a transaction. A replica that freezes in it must not hold its rows for ever."""
    if connection.get_execution_options().get("writes"):
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 15000")


def _begin_sqlite(connection: sa.Connection) -> None:
    """Begin a transaction. SQLite has no row locks, so a writer locks it all before reading."""
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
