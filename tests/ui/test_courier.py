from datetime import timedelta

from sqlalchemy import func, select

from bot.db.models import OutboxRow
from bot.ui import courier


async def test_a_retry_set_while_the_clock_ran_a_day_fast_does_not_wait_a_day(table):
    before = len(table.gm.inbox)
    table.now += timedelta(days=1)
    table.env.inject_error("POST", "/channels/*/messages", status=503)
    assert "keeps trying" in await table.fall()
    await table.wait(days=-1)
    assert len(table.gm.inbox) == before + 1


async def test_with_its_hands_full_the_courier_leaves_a_fresh_card_in_the_outbox(table, monkeypatch):
    before = len(table.gm.inbox)
    with monkeypatch.context() as patch:
        patch.setattr(courier, "MOST_IN_HAND", 0)
        assert "keeps trying" in await table.fall()
    assert await table.database.read(lambda session: session.scalar(select(func.count(OutboxRow.id)))) == 1
    await table.wait(seconds=5)
    assert len(table.gm.inbox) == before + 1
