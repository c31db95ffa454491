"""The queue of letters. A row is written with its roll, and deleted only when Discord has answered for good."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from bot.db.models import Campaign, Member, OutboxRow
from bot.services.core.entries import CampaignRef, Letter, Report
from bot.services.core.jobs import JobRunner
from bot.services.core.seat import LEASE, batch_records

CLAIM_SIZE = 100
LONGEST_WAIT = timedelta(minutes=15)

_FINISH = delete(OutboxRow).where(OutboxRow.id == bindparam("post"))


@dataclass(frozen=True)
class DeliveryResult:
    letter: Letter
    finished: bool
    channel_id: int | None
    """Where it went, so that the next letter need not open the channel again."""


async def settle(runner: JobRunner, results: Sequence[DeliveryResult]) -> None:
    """Mark any number of deliveries in one commit."""

    def work(session: Session) -> None:
        if finished := [{"post": result.letter.id} for result in results if result.finished]:
            session.connection().execute(_FINISH, finished)
        for result in results:
            letter = result.letter
            if not result.finished:
                wait = min(timedelta(seconds=5 << min(letter.attempts, 10)), LONGEST_WAIT)
                retry = {"attempts": letter.attempts + 1, "due_at": runner.clock() + wait, "holder": None}
                session.execute(update(OutboxRow).filter_by(id=letter.id).values(retry))
            if letter.user_id and result.channel_id != letter.channel_id:
                member = update(Member).filter_by(campaign_id=letter.report.campaign.id, user_id=letter.user_id)
                session.execute(member.values(dm_channel_id=result.channel_id))

    await runner.database.write(work)


async def reclaim(runner: JobRunner) -> None:
    """At start: what this process held when it stopped is due now."""
    held = update(OutboxRow).filter_by(holder=runner.holder).values(holder=None, due_at=runner.clock())
    await runner.database.write(lambda session: session.execute(held))


async def claim(runner: JobRunner, in_hand: Collection[str]) -> list[Letter]:
    """Lease the letters that are due, as their readers may see them now."""
    due = select(OutboxRow).where(OutboxRow.due_at <= runner.clock()).order_by(OutboxRow.due_at)
    if not await runner.database.read(lambda session: session.scalar(due.limit(1)) is not None):
        return []

    def work(session: Session) -> list[Letter]:
        letters = []
        for post in session.scalars(due.limit(CLAIM_SIZE).with_for_update(skip_locked=True)).all():
            post.holder, post.due_at = runner.holder, runner.clock() + LEASE
            if post.id in in_hand:
                continue
            if letter := _letter(session, post):
                letters.append(letter)
            else:
                session.delete(post)
        return letters

    return await runner.database.write(work)


def _letter(session: Session, post: OutboxRow) -> Letter | None:
    campaign = session.get_one(Campaign, post.campaign_id)
    member = session.get(Member, (campaign.id, post.user_id)) if post.user_id else None
    heading = CampaignRef(campaign.id, campaign.guild_id, campaign.name)
    records = batch_records(session, campaign.id, post.batch)
    report = Report.to(post.user_id, heading, records, gm=bool(member and member.role == "gm"))
    channel_id = member.dm_channel_id if member else post.channel_id
    return Letter(post.id, report, post.user_id, channel_id, post.attempts) if report.records else None
