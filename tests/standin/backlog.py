"""An outbox as an outage leaves it."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import insert, select, text
from sqlalchemy.ext.asyncio import AsyncSession

from bot.db.address import parse_address
from bot.db.entries import EntryRow
from bot.db.models import Campaign, OutboxRow
from bot.services.core.ids import new_id
from tests.standin.payloads import guild_id


async def write(url, work):
    """Not through `Database`, whose checkpoints a running bot would take for a file copied over its own."""
    engine = parse_address(url).engine()
    try:
        async with AsyncSession(engine) as session, session.begin():
            if url.startswith("sqlite"):
                await session.execute(text("BEGIN IMMEDIATE"))
            return await session.run_sync(work)
    finally:
        await engine.dispose()


async def queue(url, cards):
    """Make copies of servers' latest cards due, oldest first. Each is a server, and a channel or None for its GM."""

    def work(session):
        rows, start = [], datetime.now(UTC) - timedelta(hours=1)
        newest = select(EntryRow).join(Campaign).order_by(EntryRow.seq.desc()).limit(1)
        latest = {it: session.scalar(newest.where(Campaign.guild_id == guild_id(it))) for it in dict(cards)}
        for place, (server, channel) in enumerate(cards):
            row = {"id": new_id(), "campaign_id": latest[server].campaign_id, "batch": latest[server].batch}
            row |= {"user_id": None if channel else 100 + server, "channel_id": channel, "attempts": 1}
            rows.append(row | {"due_at": start + timedelta(milliseconds=place)})
        session.execute(insert(OutboxRow), rows)

    await write(url, work)
