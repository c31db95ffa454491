"""What the bot does unasked: forgetting servers that removed it, and keeping the clocks of rescues honest."""

import logging
from collections.abc import Callable, Collection
from datetime import timedelta

from sqlalchemy import delete, select, update

from bot.db.models import NO_SERVER, Campaign, Member, Offer, Place
from bot.services.campaign.deletion import bury, purge
from bot.services.core.caller import Caller
from bot.services.core.ids import new_id
from bot.services.core.jobs import Job, Mode, use_case
from bot.services.core.members import SWEEP_GAP, watch_rescue
from bot.services.core.offers import OFFER_LIFE
from bot.services.core.runner import JobRunner
from bot.services.core.seat import anyone
from bot.services.core.unit_of_work import UnitOfWork

log = logging.getLogger(__name__)

GRACE = timedelta(days=30)


async def sweep(
    runner: JobRunner, present: Collection[int], reachable: Collection[int], is_mine: Callable[[int], bool]
) -> None:
    """Compare the stored servers with those `present`. Only the process that holds a server's shard can tell."""
    servers = select(Campaign.guild_id, Campaign.removed_at.is_not(None)).where(Campaign.guild_id != NO_SERVER)
    for guild_id, marked in await runner.database.read(lambda session: session.execute(servers.distinct()).all()):
        if is_mine(guild_id) and (marked or guild_id not in present):
            await note_server(runner, guild_id, present=guild_id in present)
    await _run(runner, _watch_rescues(SWEEP_GAP, lambda guild_id: is_mine(guild_id) and guild_id in reachable))
    await _run(runner, _expire_offers())
    buried = select(Campaign.id).where(Campaign.guild_id == NO_SERVER, Campaign.removed_at <= runner.clock())
    for campaign_id in await runner.database.read(lambda session: session.scalars(buried).all()):
        await _run(runner, purge(campaign_id))


async def resume(runner: JobRunner) -> None:
    """At start: nobody could object to a rescue while the bot was down."""
    await _run(runner, _watch_rescues(timedelta(0), lambda _guild_id: True))


async def note_server(runner: JobRunner, guild_id: int, *, present: bool) -> None:
    await _run(runner, _note_server(present=present), guild_id)


async def free_place(runner: JobRunner, guild_id: int, place_id: int) -> None:
    """A deleted channel can no longer be chosen in `/campaign place remove`."""
    await runner.database.write(lambda it: it.execute(delete(Place).filter_by(guild_id=guild_id, place_id=place_id)))


async def _run(runner: JobRunner, job: Job[None], guild_id: int | None = None) -> None:
    await runner.run(Caller(0, new_id(), guild_id), job)


@use_case(anyone, Mode.WRITES)
def _note_server(work: UnitOfWork, *, present: bool) -> None:
    for campaign in work.session.scalars(select(Campaign).filter_by(guild_id=work.caller.guild_id)):
        # The bot has been away, so a rescue must be asked for again.
        work.before_commit(update(Member).filter_by(campaign_id=campaign.id).values(rescue_at=None))
        if present:
            campaign.removed_at = None
        elif campaign.removed_at is None:
            log.info("Server %d has no bot, so campaign %s goes once it lies unused", campaign.guild_id, campaign.id)
            campaign.removed_at = work.now
        elif work.now - campaign.removed_at >= GRACE:
            bury(work, campaign, f"it has had no bot, and no use, for {GRACE.days} days")


@use_case(anyone, Mode.WRITES)
def _watch_rescues(work: UnitOfWork, gap: timedelta, can_object: Callable[[int], bool]) -> None:
    asking = select(Member, Campaign.guild_id).join(Campaign).where(Member.rescue_at.is_not(None))
    for member, guild_id in work.session.execute(asking):
        if can_object(guild_id):
            watch_rescue(member, work.now, gap)


@use_case(anyone, Mode.WRITES)
def _expire_offers(work: UnitOfWork) -> None:
    if ids := work.session.scalars(select(Offer.id).where(Offer.at < work.now - OFFER_LIFE).limit(500)).all():
        work.before_commit(delete(Offer).where(Offer.id.in_(ids)))
        work.then(_expire_offers())
