"""The queue of letters. A row is written with its roll, and deleted only when Discord has answered for good."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from bot.db.models import Campaign, Member, Post
from bot.services.jobs import Game
from bot.services.reports import Heading, Letter, Report
from bot.services.seat import LEASE, batch_records

CLAIM_SIZE = 100
LONGEST_WAIT = timedelta(minutes=15)

_FINISH = delete(Post).where(Post.id == bindparam("post"))


@dataclass(frozen=True)
class Receipt:
    letter: Letter
    finished: bool
    channel_id: int | None
    """Where it went, so that the next letter need not open the channel again."""


async def settle(game: Game, receipts: Sequence[Receipt]) -> None:
    """Mark any number of deliveries in one commit."""

    def work(session: Session) -> None:
        if finished := [{"post": receipt.letter.id} for receipt in receipts if receipt.finished]:
            session.connection().execute(_FINISH, finished)
        for receipt in receipts:
            letter = receipt.letter
            if not receipt.finished:
                wait = min(timedelta(seconds=5 << min(letter.attempts, 10)), LONGEST_WAIT)
                retry = {"attempts": letter.attempts + 1, "due_at": game.clock() + wait, "holder": None}
                session.execute(update(Post).filter_by(id=letter.id).values(retry))
            if letter.user_id and receipt.channel_id != letter.channel_id:
                member = update(Member).filter_by(campaign_id=letter.report.campaign.id, user_id=letter.user_id)
                session.execute(member.values(dm_channel_id=receipt.channel_id))

    await game.database.write(work)


async def reclaim(game: Game) -> None:
    """At start: what this process held when it stopped is due now."""
    held = update(Post).filter_by(holder=game.holder).values(holder=None, due_at=game.clock())
    await game.database.write(lambda session: session.execute(held))


async def claim(game: Game, in_hand: Collection[str]) -> list[Letter]:
    """Lease the letters that are due, as their readers may see them now."""
    due = select(Post).where(Post.due_at <= game.clock()).order_by(Post.due_at)
    if not await game.database.read(lambda session: session.scalar(due.limit(1)) is not None):
        return []

    def work(session: Session) -> list[Letter]:
        letters = []
        for post in session.scalars(due.limit(CLAIM_SIZE).with_for_update(skip_locked=True)).all():
            post.holder, post.due_at = game.holder, game.clock() + LEASE
            if post.id in in_hand:
                continue
            if letter := _letter(session, post):
                letters.append(letter)
            else:
                session.delete(post)
        return letters

    return await game.database.write(work)


def _letter(session: Session, post: Post) -> Letter | None:
    campaign = session.get_one(Campaign, post.campaign_id)
    member = session.get(Member, (campaign.id, post.user_id)) if post.user_id else None
    heading = Heading(campaign.id, campaign.guild_id, campaign.name)
    records = batch_records(session, campaign.id, post.batch)
    report = Report.to(post.user_id, heading, records, gm=bool(member and member.role == "gm"))
    channel_id = member.dm_channel_id if member else post.channel_id
    return Letter(post.id, report, post.user_id, channel_id, post.attempts) if report.records else None
