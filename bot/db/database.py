"""Reading and writing, the same on SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import exc

from bot.db.address import Address, SQLiteAddress
from bot.db.postgres import PostgresBackend
from bot.db.sqlite import SQLiteBackend
from bot.db.transactions import UnavailableError, Work

T = TypeVar("T")


class Database:
    def __init__(self, address: Address) -> None:
        self.backend = SQLiteBackend(address) if isinstance(address, SQLiteAddress) else PostgresBackend(address)

    async def read(self, work: Work[T]) -> T:
        """Run `work`, and keep none of its changes."""
        with _faults():
            return await self.backend.read(work)

    async def write(self, work: Work[T]) -> T:
        """Run `work` and commit it, whole or not at all."""
        with _faults():
            return await self.backend.write(work)

    async def close(self) -> None:
        await self.backend.close()


@contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except (exc.IntegrityError, exc.ProgrammingError):
        raise  # Our mistake, not the database's trouble.
    except (exc.DBAPIError, sqlite3.OperationalError, exc.TimeoutError, OSError) as error:
        # Only the fault's name: a driver's message may quote what was being stored.
        cause = getattr(error, "orig", error)
        name = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or type(cause).__name__
        raise UnavailableError(name) from error
