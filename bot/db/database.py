"""Reading and writing, the same on SQLite and PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import Connection, exc
from sqlalchemy.orm import Session

from bot.db.address import Address, PostgreSQL, SQLiteFile
from bot.db.sqlite_writer import SQLiteWriter
from bot.db.transactions import UnavailableError, Work, apply, commit, set_pragmas

T = TypeVar("T")


class Database:
    def __init__(self, address: Address) -> None:
        # Readers have their own connections, so autocomplete never queues behind writes.
        self.readers = address.engine(pool_size=2 if isinstance(address, SQLiteFile) else 4, max_overflow=0)
        self.writer = SQLiteWriter(address) if isinstance(address, SQLiteFile) else _PostgreSQLWriter(address)
        if isinstance(address, SQLiteFile):
            set_pragmas(self.readers.sync_engine, "query_only=ON")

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


class _PostgreSQLWriter:
    def __init__(self, address: PostgreSQL) -> None:
        self._pool = address.engine(pool_size=6, max_overflow=0)
        self.engine = self._pool.sync_engine

    async def run(self, work: Work[T]) -> T:
        async with self._pool.connect() as connection:
            await connection.begin()
            result = await connection.run_sync(apply, work)
            await connection.run_sync(commit)
            return result

    async def close(self) -> None:
        await self._pool.dispose()


def _read(connection: Connection, work: Work[T]) -> T:
    with Session(connection, autoflush=False) as session:
        return work(session)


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
