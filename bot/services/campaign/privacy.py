"""Forgetting a user, in every server."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import delete, select, update
from sqlalchemy.orm import aliased

from bot.db.models import Campaign, Character, EntryRow, Member, OutboxRow
from bot.db.transactions import lock_server
from bot.services.core.errors import RefusedError
from bot.services.core.jobs import Job, visit
from bot.services.core.seat import UnitOfWork


@dataclass(frozen=True)
class Policy:
    confirming: bool


@dataclass(frozen=True)
class Forgotten:
    pass


@visit()
def policy(_visit: UnitOfWork, confirming: str = "") -> Policy:
    return Policy(bool(confirming))


@visit()
def servers_run_alone(visit: UnitOfWork) -> set[int]:
    return {campaign.guild_id for campaign in _run_alone(visit)}


def forget(left: Collection[int]) -> Job[Forgotten]:
    """In a server that the caller has `left`, they can no longer hand a campaign over, and it waits for a rescue."""
    return Job(partial(_forget, left), writes=True, locks_itself=True)


def _run_alone(visit: UnitOfWork) -> Sequence[Campaign]:
    user, other = visit.caller.user_id, aliased(Member)
    shared = select(other).where(other.campaign_id == Campaign.id, other.role == "gm", other.user_id != user).exists()
    return visit.session.scalars(
        select(Campaign).join(Member).where(Member.user_id == user, Member.role == "gm", ~shared)
    ).all()


def _forget(left: Collection[int], visit: UnitOfWork) -> Forgotten:
    session, user = visit.session, visit.caller.user_id
    # In order, so that two of these never wait for each other.
    for guild_id in sorted(set(session.scalars(select(Campaign.guild_id).join(Member).where(Member.user_id == user)))):
        lock_server(session, guild_id)
    if alone := [campaign.name for campaign in _run_alone(visit) if campaign.guild_id not in left]:
        raise RefusedError(
            "You are the only GM of {}. First `/campaign gm add` another, or `/campaign delete`.", alone[0]
        )
    session.execute(delete(Member).filter_by(user_id=user))
    session.execute(delete(OutboxRow).filter_by(user_id=user))
    session.execute(update(Campaign).filter_by(rescue_by=user).values(rescue_by=None, rescue_at=None))
    # The characters stay with the GM, so that this cannot wash away a sin.
    session.execute(update(Character).filter_by(owner_id=user).values(owner_id=None, active=False))
    for column in (EntryRow.actor_id, EntryRow.subject_id, EntryRow.reader):
        session.execute(update(EntryRow).where(column == user).values({column: None}))
    return Forgotten()
