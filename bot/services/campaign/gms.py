"""Who runs a campaign: invitations, dismissals, and rescue from a GM who has gone."""

from datetime import timedelta

from sqlalchemy import func, select

from bot.db.models import Member, OutboxRow
from bot.services.campaign.setup import Overview, overview
from bot.services.characters.sheets import spoken
from bot.services.core.entries import TABLE, Report
from bot.services.core.errors import RefusedError
from bot.services.core.events import Change, Notice
from bot.services.core.jobs import command
from bot.services.core.seat import Seat

GM_LIMIT = 10
RESCUE_WAIT = timedelta(days=7)
RESCUE_LAPSE = timedelta(days=30)


@command(gm=True, public=True)
def manage(seat: Seat, add_id: int | None, remove_id: int | None, *, messages: bool | None) -> Report | Overview:
    if add_id:
        if remove_id or messages is not None:
            raise RefusedError("An invitation is public, so type `/campaign gm` with `add` alone.")
        return _invite(seat, add_id)
    me = seat.members[seat.user_id]
    if messages is not None and messages != me.wants_messages:
        me.wants_messages = messages
        seat.journal(Notice("switched", (Change("direct_messages", spoken(not messages), spoken(messages)),)))
    if remove_id:
        member = seat.member(remove_id)
        if not member or member.role == "player":
            raise RefusedError("They are not a GM here. `/campaign gm` lists those who are.")
        if seat.gms == [member]:
            raise RefusedError("The last GM cannot leave. First `/campaign gm add` another, or `/campaign delete`.")
        _dismiss(seat, member)
        seat.journal(Notice("dismissed"), subject_id=remove_id, reader=remove_id)
    return overview(seat) if seat.is_gm else seat.report()


@command(gm=False, public=True)
def answer(seat: Seat, reply: str) -> Report:
    me = seat.members.get(seat.user_id)
    if not me or me.role != "invited":
        raise RefusedError("There is no invitation waiting for you here.")
    if reply == "accept" and not seat.gms:  # A rescue that nobody could object to must start again.
        seat.campaign.rescue_by = seat.campaign.rescue_at = None
    me.role = "gm" if reply == "accept" else "player"
    seat.journal(Notice("accepted" if seat.is_gm else "declined"), reader=TABLE)
    if seat.is_gm:
        seat.send_to_gms()
    return seat.report()


@command(gm=False, public=True)
def rescue(seat: Seat) -> Report:
    """From a GM, this is the objection: the button may be in a message that they never got."""
    campaign = seat.campaign
    if seat.is_gm and campaign.rescue_by:
        return _object(seat)
    if seat.is_gm:
        raise RefusedError("You are a GM here already. `/campaign gm remove` dismisses one who has gone.")
    if not seat.caller.manager:
        raise RefusedError("Ask someone who has Manage Server to type `/campaign rescue`.")
    waited = seat.now - campaign.rescue_at if campaign.rescue_at else RESCUE_LAPSE
    if waited >= RESCUE_LAPSE or (waited >= RESCUE_WAIT and campaign.rescue_by != seat.user_id):
        campaign.rescue_by, campaign.rescue_at = seat.user_id, seat.now
        seat.journal(Notice("rescue"), reader=TABLE)
        seat.send_to_gms(always=True)
    elif waited < RESCUE_WAIT:
        ready = f"{seat.now + RESCUE_WAIT - waited:%d %B, %H:%M} UTC"
        raise RefusedError(
            f"The GMs have until {ready} to object. Whoever asked can then type `/campaign rescue` again."
        )
    else:
        campaign.rescue_by = campaign.rescue_at = None
        seat.journal(Notice("rescued"), reader=TABLE)
        seat.send_to_gms(always=True)
        for member in seat.session.scalars(select(Member).filter_by(campaign_id=campaign.id)):
            if member.role != "player":
                _dismiss(seat, member)
        seat.enrol(seat.user_id, "gm")
    return seat.report()


@command(gm=True)
def object_to_rescue(seat: Seat) -> Report:
    if seat.campaign.rescue_by is None:
        raise RefusedError("Nobody is waiting to take this campaign over.")
    if seat.caller.channel_id:
        seat.send_to_channel()
    elif manager := seat.member(seat.campaign.rescue_by):
        seat.send_to(manager)
    return _object(seat)


def _object(seat: Seat) -> Report:
    seat.campaign.rescue_by = seat.campaign.rescue_at = None
    seat.journal(Notice("objected"), reader=TABLE)
    return seat.report()


def _invite(seat: Seat, user_id: int) -> Report:
    if user_id in (gm.user_id for gm in seat.gms):
        raise RefusedError("They are a GM here already.")
    others = Member.campaign_id == seat.campaign.id, Member.role != "player", Member.user_id != user_id
    if (seat.session.scalar(select(func.count()).where(*others)) or 0) >= GM_LIMIT:
        raise RefusedError(f"A campaign has at most {GM_LIMIT} GMs and invitations. `/campaign gm remove` makes room.")
    seat.enrol(user_id, "invited")
    seat.journal(Notice("invited"), reader=TABLE, subject_id=user_id)
    return seat.report()


def _dismiss(seat: Seat, member: Member) -> None:
    member.role = "player"
    for post in seat.session.scalars(select(OutboxRow).filter_by(campaign_id=seat.campaign.id, user_id=member.user_id)):
        seat.session.delete(post)
