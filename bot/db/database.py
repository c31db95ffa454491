"""Transactions.

A transaction is a plain function of a session. It cannot await Discord while it holds a lock, and on SQLite a write
crosses to the writer's thread once, not three times for each statement.
"""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, create_engine, event, exc, text
from sqlalchemy.orm import Session

from bot.db.address import LOCK_WAIT_SECONDS, Address, PostgreSQL, SQLiteFile

T = TypeVar("T")
Work = Callable[[Session], T]

_LOCK = text(f"SELECT set_config('lock_timeout', '{LOCK_WAIT_SECONDS}s', true), pg_advisory_xact_lock(:key)")


class UnavailableError(Exception):
    """The database is locked, full or out of reach, and nothing was changed."""


class UnconfirmedError(Exception):
    """A commit got no answer: it may or may not have happened."""


class Database:
    def __init__(self, address: Address) -> None:
        # Readers have their own connections, so autocomplete never queues behind writes.
        self.readers = address.engine(pool_size=2 if isinstance(address, SQLiteFile) else 4, max_overflow=0)
        self.writer = _SQLiteWriter(address) if isinstance(address, SQLiteFile) else _PostgreSQLWriter(address)
        if isinstance(address, SQLiteFile):
            _set_pragmas(self.readers.sync_engine, "query_only=ON")

    async def read(self, work: Work[T]) -> T:
        """Run `work`, and keep none of its changes."""
        with _faults():
            async with self.readers.connect() as connection:
                return await connection.run_sync(_read, work)

    async def write(self, work: Work[T]) -> T:
        """Run `work` and commit it, whole or not at all."""
        with _faults():
            return await self.writer.run(work)

    async def close(self) -> None:
        await self.readers.dispose()
        await self.writer.close()


def lock_server(session: Session, guild_id: int) -> None:
    """Keep other writers out of a server's campaigns until the commit. On SQLite there is no other writer."""
    if session.get_bind().dialect.name == "postgresql":
        session.execute(_LOCK, {"key": guild_id})


def freeze(session: Session) -> None:
    """Make the rest of a read see one moment, however long it takes. Call it before the first query."""
    sqlite = session.get_bind().dialect.name == "sqlite"
    session.execute(text("BEGIN" if sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"))


class _SQLiteWriter:
    """One connection on one thread: writes take turns in order, and none waits on SQLite's own lock."""

    def __init__(self, address: SQLiteFile) -> None:
        arguments = {"timeout": LOCK_WAIT_SECONDS, "isolation_level": None}
        self.engine = create_engine(address.url("pysqlite"), connect_args=arguments, hide_parameters=True)
        _set_pragmas(self.engine, "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")

    async def run(self, work: Work[T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._transact, work)

    def _transact(self, work: Work[T]) -> T:
        with self.engine.connect() as connection:
            # The driver would begin only at the first change, after the reads that the change depends on.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            return _commit(connection, work)

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self.engine.dispose)
        self._thread.shutdown()


class _PostgreSQLWriter:
    def __init__(self, address: PostgreSQL) -> None:
        self._pool = address.engine(pool_size=6, max_overflow=0)
        self.engine = self._pool.sync_engine

    async def run(self, work: Work[T]) -> T:
        async with self._pool.connect() as connection:
            await connection.begin()
            return await connection.run_sync(_commit, work)

    async def close(self) -> None:
        await self._pool.dispose()


def _read(connection: Connection, work: Work[T]) -> T:
    with Session(connection, autoflush=False) as session:
        return work(session)


def _commit(connection: Connection, work: Work[T]) -> T:
    with Session(connection, autoflush=False) as session:
        result = work(session)
        session.flush()
        try:
            connection.commit()
        except (exc.DBAPIError, OSError) as error:
            refused = isinstance(error, exc.DBAPIError) and not (
                error.connection_invalidated or getattr(error.orig, "sqlite_errorname", "") == "SQLITE_IOERR_FSYNC"
            )
            if refused:
                raise
            raise UnconfirmedError from error
        return result


@contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except (exc.IntegrityError, exc.ProgrammingError):
        raise  # Our mistake, not the database's trouble.
    except (exc.DBAPIError, exc.TimeoutError, OSError) as error:
        # Only the fault's name: a driver's message may quote what was being stored.
        cause = getattr(error, "orig", error)
        name = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or type(cause).__name__
        raise UnavailableError(name) from error


def _set_pragmas(engine: Engine, *pragmas: str) -> None:
    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        cursor = connection.cursor()
        for pragma in pragmas:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()
