"""PostgreSQL, through asyncpg."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from typing import TypeVar
from weakref import WeakValueDictionary

from sqlalchemy.ext.asyncio import AsyncEngine

from bot.db.address import ANSWER_SECONDS, PostgresAddress
from bot.db.transactions import Work, commit, run_write

T = TypeVar("T")


def connect(address: PostgresAddress) -> tuple[AsyncEngine, "Writer"]:
    readers = address.engine(pool_size=4, max_overflow=0, execution_options={"postgresql_readonly": True})
    return readers, Writer(address.engine(pool_size=6, max_overflow=0))


class Writer:
    """A server's writes queue here, because each would hold a connection while it waited for the server's lock."""

    def __init__(self, pool: AsyncEngine) -> None:
        self._pool, self.engine = pool, pool.sync_engine
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def write(self, work: Work[T], server: int | None) -> T:
        async with nullcontext() if server is None else self._turn(server), self._pool.connect() as connection:
            await connection.begin()
            result = await connection.run_sync(run_write, work)
            await connection.run_sync(commit)
            return result

    async def close(self) -> None:
        await self._pool.dispose()

    @asynccontextmanager
    async def _turn(self, server: int) -> AsyncIterator[None]:
        turn = self._turns.setdefault(server, asyncio.Lock())
        async with asyncio.timeout(ANSWER_SECONDS):
            await turn.acquire()
        try:
            yield
        finally:
            turn.release()
