"""PostgreSQL, through asyncpg."""

from typing import TypeVar

from bot.db.address import PostgresAddress
from bot.db.transactions import Work, commit, run_read, run_write

T = TypeVar("T")


class PostgresBackend:
    """Readers have their own pool, so autocomplete never queues behind writes that wait for a lock."""

    def __init__(self, address: PostgresAddress) -> None:
        self._readers, self._writers = (address.engine(pool_size=size, max_overflow=0) for size in (4, 6))
        self.reader, self.writer = self._readers.sync_engine, self._writers.sync_engine

    async def read(self, work: Work[T]) -> T:
        async with self._readers.connect() as connection:
            return await connection.run_sync(run_read, work)

    async def write(self, work: Work[T]) -> T:
        async with self._writers.connect() as connection:
            await connection.begin()
            result = await connection.run_sync(run_write, work)
            await connection.run_sync(commit)
            return result

    async def close(self) -> None:
        await self._readers.dispose()
        await self._writers.dispose()
