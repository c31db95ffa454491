"""SQLite's one writer: one connection, on one thread, so that no write ever waits on SQLite's own lock."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from sqlalchemy import Connection, create_engine, exc

from bot.db.address import LOCK_WAIT_SECONDS, SQLiteFile
from bot.db.transactions import Work, apply, commit, set_pragmas

T = TypeVar("T")

GROUP_LIMIT = 64


class SQLiteWriter:
    """Writes that arrive together share a thread hand-off and a commit. None is answered before that commit."""

    def __init__(self, address: SQLiteFile) -> None:
        arguments = {"timeout": LOCK_WAIT_SECONDS, "isolation_level": None}
        self.engine = create_engine(address.url("pysqlite"), connect_args=arguments, hide_parameters=True)
        durable = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON")
        set_pragmas(self.engine, *durable, "secure_delete=ON", "temp_store=MEMORY")
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._queue: list[tuple[Work[Any], asyncio.Future[Any]]] = []
        self._writing: asyncio.Task[None] | None = None

    async def run(self, work: Work[T]) -> T:
        result: asyncio.Future[T] = asyncio.Future()
        self._queue.append((work, result))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())
        return await result

    async def close(self) -> None:
        if self._writing:
            await self._writing
        await asyncio.get_running_loop().run_in_executor(self._thread, self.engine.dispose)
        self._thread.shutdown()

    async def _write_all(self) -> None:
        while self._queue:
            await self._gather()
            group, self._queue = self._queue[:GROUP_LIMIT], self._queue[GROUP_LIMIT:]
            works = [work for work, _ in group]
            try:
                outcomes = await asyncio.get_running_loop().run_in_executor(self._thread, self._transact, works)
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
        with self.engine.connect() as connection:
            # The driver would begin only at the first change, after the reads that the change depends on.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            outcomes = [_attempt(connection, work) for work in works]
            commit(connection)
            return outcomes


def _attempt(connection: Connection, work: Work[T]) -> T | Exception:
    """A refusal takes back its own changes. A failed statement may have ended the transaction, so it fails them all."""
    connection.exec_driver_sql("SAVEPOINT work")
    try:
        outcome: T | Exception = apply(connection, work)
    except Exception as error:
        if isinstance(error, exc.DBAPIError) or not connection.in_transaction():
            raise
        connection.exec_driver_sql("ROLLBACK TO work")
        outcome = error
    connection.exec_driver_sql("RELEASE work")
    return outcome
