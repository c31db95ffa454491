"""What the bot does unasked: forgetting servers that removed it, and buttons that nobody pressed."""

from collections.abc import Callable, Collection
from datetime import timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from bot.db.models import Campaign, Offer, Place
from bot.db.transactions import lock_server
from bot.services.campaign.gms import RESCUE_LAPSE
from bot.services.core.jobs import JobRunner
from bot.services.core.offers import OFFER_LIFE

GRACE = timedelta(days=30)


async def sweep(runner: JobRunner, present: Collection[int], is_mine: Callable[[int], bool]) -> None:
    """Compare the stored servers with those `present`. Only the process that holds a server's shard can tell."""
    stored = await runner.database.read(
        lambda session: session.execute(select(Campaign.guild_id, Campaign.removed_at).distinct()).all()
    )
    for guild_id, removed_at in stored:
        if is_mine(guild_id) and (removed_at or guild_id not in present):
            await note_server(runner, guild_id, present=guild_id in present)

    def expire(session: Session) -> None:
        now = runner.clock()
        session.execute(delete(Offer).where(Offer.at < now - OFFER_LIFE))
        lapsed = Campaign.rescue_by.is_not(None), Campaign.rescue_at < now - RESCUE_LAPSE
        session.execute(update(Campaign).where(*lapsed).values(rescue_by=None, rescue_at=None))

    await runner.database.write(expire)


async def note_server(runner: JobRunner, guild_id: int, *, present: bool) -> None:
    def work(session: Session) -> None:
        lock_server(session, guild_id)
        here, now = Campaign.guild_id == guild_id, runner.clock()
        if present:
            session.execute(update(Campaign).where(here).values(removed_at=None))
        else:
            session.execute(update(Campaign).where(here, Campaign.removed_at.is_(None)).values(removed_at=now))
            session.execute(delete(Campaign).where(here, Campaign.removed_at <= now - GRACE))

    await runner.database.write(work)


async def free_place(runner: JobRunner, guild_id: int, place_id: int) -> None:
    """A deleted channel can no longer be chosen in `/campaign place remove`."""
    await runner.database.write(lambda it: it.execute(delete(Place).filter_by(guild_id=guild_id, place_id=place_id)))
