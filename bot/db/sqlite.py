"""SQLite. A transaction runs whole on a thread: through aiosqlite, each statement would cross there several times."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, event, exc

from bot.db.address import SQLiteAddress
from bot.db.transactions import Work, commit, run_read, run_write

T = TypeVar("T")

GROUP_LIMIT = 64


class SQLiteBackend:
    """One writer, so no write waits on SQLite's own lock, and two readers, so no read waits on a write.

    Writes that arrive together share a hand-off and a commit. None is answered before that commit.
    """

    def __init__(self, address: SQLiteAddress) -> None:
        durable = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON")
        self.writer = _engine(address, *durable, "secure_delete=ON", "temp_store=MEMORY")
        self.reader = _engine(address, "query_only=ON")
        self._write_thread, self._read_threads = ThreadPoolExecutor(1, "writer"), ThreadPoolExecutor(2, "reader")
        self._queue: list[tuple[Work[Any], asyncio.Future[Any]]] = []
        self._writing: asyncio.Task[None] | None = None

    async def read(self, work: Work[T]) -> T:
        def connected() -> T:
            with self.reader.connect() as connection:
                return run_read(connection, work)

        return await asyncio.get_running_loop().run_in_executor(self._read_threads, connected)

    async def write(self, work: Work[T]) -> T:
        result: asyncio.Future[T] = asyncio.Future()
        self._queue.append((work, result))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())
        return await result

    async def close(self) -> None:
        if self._writing:
            await self._writing
        for threads, engine in ((self._read_threads, self.reader), (self._write_thread, self.writer)):
            await asyncio.to_thread(threads.shutdown)
            engine.dispose()

    async def _write_all(self) -> None:
        while self._queue:
            await self._gather()
            group, self._queue = self._queue[:GROUP_LIMIT], self._queue[GROUP_LIMIT:]
            works = [work for work, _ in group]
            try:
                outcomes = await asyncio.get_running_loop().run_in_executor(self._write_thread, self._transact, works)
            except Exception as error:
                outcomes = [error] * len(group)
            for (_, result), outcome in zip(group, outcomes, strict=True):
                if not result.cancelled():
                    (result.set_exception if isinstance(outcome, Exception) else result.set_result)(outcome)

    async def _gather(self) -> None:
        """Wait until the queue stops growing: a thread that runs beside a busy loop spends its time on the GIL."""
        waiting = 0
        while waiting < len(self._queue) < GROUP_LIMIT:
            waiting = len(self._queue)
            for _ in range(4):  # About the turns that a reply from Discord takes to reach its command.
                await asyncio.sleep(0)

    def _transact(self, works: list[Work[Any]]) -> list[Any]:
        with self.writer.connect() as connection:
            # The driver would begin only at the first change, after the reads that the change depends on.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            outcomes = [_attempt(connection, work) for work in works]
            commit(connection)
            return outcomes


def _attempt(connection: Connection, work: Work[T]) -> T | Exception:
    """A refusal takes back its own changes. A failed statement may have ended the transaction, so it fails them all."""
    execute = connection.connection.cursor().execute
    execute("SAVEPOINT work")
    try:
        outcome: T | Exception = run_write(connection, work)
    except Exception as error:
        if isinstance(error, exc.DBAPIError) or not connection.in_transaction():
            raise
        execute("ROLLBACK TO work")
        outcome = error
    execute("RELEASE work")
    return outcome


def _engine(address: SQLiteAddress, *pragmas: str) -> Engine:
    engine = address.thread_engine()

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")

    return engine
