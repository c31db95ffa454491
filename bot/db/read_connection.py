"""An aiosqlite connection that crosses to its thread once for each statement.

As it comes, it crosses four times, and again to roll back nothing. Each crossing waits for a turn of the loop, which
in a burst of commands adds up to seconds.
"""

import sqlite3
from collections.abc import Callable
from typing import Any, Self

import aiosqlite


class ReadConnection(aiosqlite.Connection):
    def __init__(self, connector: Callable[[], sqlite3.Connection]) -> None:
        super().__init__(connector, iter_chunk_size=64)
        self._thread.daemon = True  # As SQLAlchemy makes its own, so that an open one cannot keep the process alive.

    def cursor(self) -> Any:
        return _Cursor(self)

    async def rollback(self) -> None:
        if self.in_transaction:
            await super().rollback()

    async def run(self, statement: Callable[[sqlite3.Connection], sqlite3.Cursor]) -> tuple[Any, list[Any]]:
        """The statement's description, and all of its rows."""

        def whole() -> tuple[Any, list[Any]]:
            cursor = statement(self._conn)
            return cursor.description, cursor.fetchall()

        return await self._execute(whole)  # type: ignore[no-untyped-call, no-any-return]


class _Cursor:
    """As much of a cursor as SQLAlchemy uses for reading."""

    rowcount = -1

    def __init__(self, connection: ReadConnection) -> None:
        self._connection = connection
        self.description: Any = None
        self._rows: list[Any] = []

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, sql: str, values: Any = ()) -> None:
        self.description, self._rows = await self._connection.run(lambda it: it.execute(sql, values))

    async def executemany(self, sql: str, values: Any) -> None:
        self.description, self._rows = await self._connection.run(lambda it: it.executemany(sql, values))

    async def fetchall(self) -> list[Any]:
        rows, self._rows = self._rows, []
        return rows

    async def close(self) -> None:
        """Nothing is left open on the thread."""
