import asyncio

import pytest
from sqlalchemy import event, func, select, text

from bot.db.address import parse_address
from bot.db.database import Database
from bot.db.models import Fact
from bot.db.transactions import lock_server
from tests.conftest import sqlite_only


@pytest.fixture
async def database(databases):
    async with databases() as url:
        database = Database(parse_address(url))
        yield database
        await database.close()


def counting(refuse=False):
    def work(session):
        lock_server(session, 1)
        count = session.scalar(select(func.count()).select_from(Fact))
        session.add(Fact(key=str(count), value=""))
        session.flush()
        if refuse:
            raise LookupError
        return count

    return work


async def test_writes_at_once_see_each_other_and_a_refusal_takes_back_only_its_own(database):
    outcomes = await asyncio.gather(*(database.write(counting(n % 2)) for n in range(20)), return_exceptions=True)
    assert sorted(outcomes[::2]) == list(range(10))
    assert all(isinstance(outcome, LookupError) for outcome in outcomes[1::2])
    assert await database.write(counting()) == 10


@sqlite_only
async def test_writes_at_once_share_one_durable_commit(database):
    commits = []
    event.listen(database.backend.writer, "commit", commits.append)
    await asyncio.gather(*(database.write(counting()) for _ in range(50)))
    assert len(commits) == 1
    assert await database.write(lambda session: session.scalar(text("PRAGMA synchronous"))) == 2  # FULL


async def test_nobody_is_told_of_a_write_that_a_neighbours_failed_statement_undid(database):
    works = [counting(), lambda session: session.add(Fact(key="no value")), counting()]
    outcomes = await asyncio.gather(*map(database.write, works), return_exceptions=True)
    assert isinstance(outcomes[1], Exception)
    assert await database.write(counting()) == sum(isinstance(outcome, int) for outcome in outcomes)
