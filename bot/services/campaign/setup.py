"""Starting, setting and ending a campaign."""

from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import delete, exists, func, select

from bot.db.models import Campaign, EntryRow, Member, Place
from bot.services.characters.sheets import spoken
from bot.services.core.entries import TABLE, Entry, Report
from bot.services.core.errors import NoCampaignError, RefusedError
from bot.services.core.events import Change, Notice
from bot.services.core.jobs import command, query, visit
from bot.services.core.seat import Seat, UnitOfWork, new_id
from bot.services.core.texts import as_name
from rules.acts import HouseRules
from rules.options import Options

CAMPAIGN_LIMIT = 100


@dataclass(frozen=True)
class Overview:
    """How a campaign is set up, after whatever the command changed."""

    name: str
    guild_id: int
    gms: tuple[int, ...]
    invited: tuple[int, ...]
    places: tuple[int, ...]
    options: Options
    wants_messages: bool
    changes: tuple[Entry, ...]


@dataclass(frozen=True)
class Guide:
    gm: bool


@dataclass(frozen=True)
class ConfirmDelete:
    name: str


@dataclass(frozen=True)
class Deleted:
    name: str


@visit(writes=True, public=True)
def setup(visit: UnitOfWork, name: str | None, gm_id: int | None, place_id: int | None) -> Report:
    caller, session = visit.caller, visit.session
    if not caller.manager or not caller.guild_id:
        raise RefusedError("Ask someone who has Manage Server to type `/campaign setup`, with you as its `gm`.")
    place_id = place_id or caller.guild_id
    if place := session.get(Place, (caller.guild_id, place_id)):
        campaign = _unclaimed(visit, place)
    else:
        count = select(func.count()).where(Campaign.guild_id == caller.guild_id)
        if (session.scalar(count) or 0) >= CAMPAIGN_LIMIT:
            raise RefusedError(f"A server holds at most {CAMPAIGN_LIMIT} campaigns. A GM can `/campaign delete` one.")
        campaign = Campaign(id=new_id(), guild_id=caller.guild_id, options=Options(), house_rules=HouseRules())
        session.add_all([campaign, Place(guild_id=caller.guild_id, place_id=place_id, campaign_id=campaign.id)])
    campaign.name = as_name(name or campaign.name or "Ravenloft")
    campaign.rescue_by = campaign.rescue_at = None
    seat = visit.seat = Seat(visit, campaign, {})
    if gm_id in (None, caller.user_id):
        seat.enrol(caller.user_id, "gm")
        seat.journal(Notice("founded"))
        seat.send_to_gms()
    elif gm_id:
        seat.enrol(gm_id, "invited")
        seat.journal(Notice("invited"), reader=TABLE, subject_id=gm_id)
    return seat.report()


def _unclaimed(visit: UnitOfWork, place: Place) -> Campaign:
    """A campaign whose GM never accepted may be set up again. One with a GM, or with secrets, needs a rescue."""
    session = visit.session
    campaign = session.get_one(Campaign, place.campaign_id)
    staff = session.scalars(select(Member).filter_by(campaign_id=campaign.id).where(Member.role != "player")).all()
    has_secrets = session.scalar(select(exists().where(EntryRow.reader.is_(None), EntryRow.campaign_id == campaign.id)))
    if has_secrets or any(member.role == "gm" for member in staff):
        raise RefusedError(
            "{} is played there already. For a second campaign, give `/campaign setup` another `place`. "
            "If its GM has gone, type `/campaign rescue`.",
            campaign.name,
        )
    for member in staff:
        member.role = "player"
    return campaign


@command(gm=True)
def settings(seat: Seat, /, name: str | None, **wanted: Any) -> Overview:
    old = seat.campaign.options
    changed = {key: value for key, value in wanted.items() if value is not None and value != getattr(old, key)}
    seat.campaign.options = replace(old, **changed)
    changes = [Change(key, spoken(getattr(old, key)), spoken(value)) for key, value in changed.items()]
    if name is not None and (name := as_name(name)) != seat.campaign.name:
        changes.append(Change("name", seat.campaign.name, name))
        seat.campaign.name = name
    if changes:
        seat.journal(Notice("settings", tuple(changes)))
    return overview(seat)


def overview(seat: Seat) -> Overview:
    campaign, session = seat.campaign, seat.session
    invited = session.scalars(select(Member).filter_by(campaign_id=campaign.id, role="invited"))
    return Overview(
        campaign.name,
        campaign.guild_id,
        tuple(sorted(gm.user_id for gm in seat.gms)),
        tuple(sorted(member.user_id for member in invited if member.role == "invited")),
        tuple(sorted(session.scalars(select(Place.place_id).filter_by(campaign_id=campaign.id)))),
        campaign.options,
        seat.members[seat.user_id].wants_messages,
        tuple(seat.records),
    )


@visit()
def guide(visit: UnitOfWork, *, gm: bool | None) -> Guide:
    try:
        runs_it = visit.sit().is_gm
    except NoCampaignError:
        runs_it = visit.caller.manager
    return Guide(runs_it if gm is None else gm)


@visit()
def server_of(visit: UnitOfWork) -> int:
    """Where a button's campaign is played. A press in a direct message does not say."""
    if not (campaign := visit.session.get(Campaign, visit.caller.campaign_id)):
        raise NoCampaignError("That campaign no longer exists.")
    return campaign.guild_id


@query(gm=True)
def ask_to_delete(seat: Seat) -> ConfirmDelete:
    return ConfirmDelete(seat.campaign.name)


@visit(writes=True)
def delete_for_good(visit: UnitOfWork) -> Deleted:
    campaign = visit.sit(gm=True).campaign
    visit.session.execute(delete(Campaign).filter_by(id=campaign.id))
    visit.seat = None
    return Deleted(campaign.name)
