import pytest

from bot.db.address import parse_address
from bot.db.database import Database


@pytest.fixture
async def address(databases):
    async with databases() as url:
        yield parse_address(url)


@pytest.fixture
async def database(address):
    database = Database(address)
    yield database
    await database.close()
