"""Who is asking, and their seat at one campaign's table."""

import secrets
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Text, and_, bindparam, exists, func, insert, or_, select
from sqlalchemy.orm import Session

from bot.db.columns import pack
from bot.db.models import Campaign, Character, EntryRow, Member, OutboxRow, Place, Role, Track
from bot.services.core.entries import GMS, TABLE, CampaignRef, Entry, Letter, Report
from bot.services.core.errors import NoCampaignError, RefusedError
from bot.services.core.events import Event, Undone
from rules.dice import Dice

LEASE = timedelta(seconds=60)


def new_id() -> str:
    """Random, because a sequence would count the hidden entries for anyone who saw two ids."""
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Caller:
    user_id: int
    interaction_id: int
    guild_id: int | None = None
    channel_id: int | None = None
    """None in a direct message."""
    places: tuple[int, ...] = ()
    """Where the command was typed, nearest first: channel, category, server."""
    manager: bool = False
    campaign_id: str | None = None
    """Set by a button, which belongs to its campaign wherever it is pressed."""


@dataclass
class UnitOfWork:
    """One transaction."""

    session: Session
    caller: Caller
    dice: Dice
    now: datetime
    batch: str
    seat: "Seat | None" = None

    def sit(self, *, gm: bool = False) -> "Seat":
        self.seat = _find_seat(self)
        if gm:
            self.seat.require_gm()
        return self.seat

    def campaigns_run(self) -> list[Campaign]:
        """Those in this server of which the caller is a GM."""
        mine = select(Campaign).join(Member).where(Member.user_id == self.caller.user_id, Member.role == "gm")
        return list(self.session.scalars(mine.where(Campaign.guild_id == self.caller.guild_id).order_by(Campaign.id)))


@dataclass
class Seat:
    """A campaign as one caller meets it. What it journals and sends is stored by `save`."""

    visit: UnitOfWork
    campaign: Campaign
    members: dict[int, Member]
    """The GMs, and the caller if the campaign knows them."""
    repeated: bool = False
    records: list[Entry] = field(default_factory=list)
    _rows: list[dict[str, Any]] = field(default_factory=list)
    _recipients: dict[int | None, Member | None] = field(default_factory=dict)
    _unreached: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.session, self.caller, self.dice = self.visit.session, self.visit.caller, self.visit.dice
        self.now, self.user_id = self.visit.now, self.visit.caller.user_id
        self.heading = CampaignRef(self.campaign.id, self.campaign.guild_id, self.campaign.name)

    @property
    def gms(self) -> list[Member]:
        return [member for member in self.members.values() if member.role == "gm"]

    @property
    def is_gm(self) -> bool:
        return self.user_id in self.members and self.members[self.user_id].role == "gm"

    @property
    def is_newcomer(self) -> bool:
        return self.user_id not in self.members or not self.members[self.user_id].used_bot

    @property
    def faces_rescue(self) -> bool:
        return self.is_gm and self.campaign.rescue_by is not None

    def require_gm(self, what: str = "do that") -> None:
        if not self.is_gm:
            raise RefusedError(f"Only a GM of {{}} can {what}. `/help` shows what a player can do.", self.campaign.name)

    def entered(self, roll: int | None) -> int | None:
        if roll is not None:
            self.require_gm("enter a `roll` by hand")
        return roll

    def member(self, user_id: int) -> Member | None:
        return self.members.get(user_id) or self.session.get(Member, (self.campaign.id, user_id))

    def enrol(self, user_id: int, role: Role | None = None) -> Member:
        if not (member := self.member(user_id)):
            member = Member(
                campaign_id=self.campaign.id, user_id=user_id, role="player", used_bot=False, wants_messages=True
            )
            self.session.add(member)
        member.role = role or member.role
        self.members[user_id] = member
        return member

    def journal(
        self,
        event: Event,
        character: Character | None = None,
        *,
        reader: int | None = GMS,
        subject_id: int | None = None,
        track: Track | None = None,
        before: object = None,
        entry_id: str | None = None,
    ) -> Entry:
        """Add an entry. An NPC's entries are the GMs' alone, whatever `reader` says."""
        about = {
            "id": entry_id or new_id(),
            "at": self.now,
            "character_id": character and character.id,
            "name": character and character.name,
            "channel_id": self.caller.channel_id,
            "actor_id": self.user_id,
            "subject_id": subject_id,
            "reader": GMS if character and character.npc else reader,
        }
        stored = {
            "campaign_id": self.campaign.id,
            "batch": self.visit.batch,
            "event": pack(event),
            "track": track,
            "before": None if before is None else pack(before),
            "undone": isinstance(event, Undone),  # A reversal is never itself reversed: the next undo goes further.
        }
        self._rows.append(about | stored)
        self.records.append(Entry(event=event, **about))  # type: ignore[arg-type]
        return self.records[-1]

    def send_to_gms(self, *, always: bool = False) -> None:
        self._recipients |= {gm.user_id: gm for gm in self.gms if gm.wants_messages or always}

    def send_to(self, member: Member) -> None:
        self._recipients[member.user_id] = member

    def send_to_owner(self, character: Character) -> None:
        owner = self.member(character.owner_id) if character.owner_id else None
        if owner and (owner.used_bot or owner.user_id == self.user_id):
            self.send_to(owner)
        else:
            self._unreached.append(character.name)

    def send_to_channel(self) -> None:
        self._recipients[None] = None

    def report(self) -> Report:
        report = Report.to(self.user_id, self.heading, self.records, gm=self.is_gm)
        return replace(report, unreached=tuple(self._unreached))

    def stored_report(self, batch: str) -> Report:
        return Report.to(
            self.user_id, self.heading, batch_records(self.session, self.campaign.id, batch), gm=self.is_gm
        )

    def entry(self, entry_id: str) -> EntryRow:
        """An entry of this campaign that the caller may read."""
        query = select(EntryRow).where(EntryRow.id == entry_id, EntryRow.campaign_id == self.campaign.id)
        entry = self.session.scalar(query)
        if not entry or not (self.is_gm or entry.reader in (TABLE, self.user_id)):
            raise RefusedError("There is no such entry. Choose one from the suggestions, or leave `entry` out.")
        return entry

    def save(self, holder: str) -> tuple[Letter, ...]:
        """Store the entries, and queue their letters under a lease to `holder`, who sends them after the commit."""
        if self.is_newcomer:
            self.enrol(self.user_id).used_bot = True
        if self._rows:
            self.session.connection().execute(_ADD_ENTRY, self._rows)
        letters = tuple(map(self._letter, self._recipients.values()))
        shared = {"campaign_id": self.campaign.id, "batch": self.visit.batch, "holder": holder, "attempts": 0}
        posts = [
            {"id": it.id, "user_id": it.user_id, "channel_id": it.channel_id, "due_at": self.now + LEASE, **shared}
            for it in letters
        ]
        if posts:
            self.session.connection().execute(_ADD_POST, posts)
        return letters

    def _letter(self, to: Member | None) -> Letter:
        if to is None:
            return Letter(new_id(), self.report().for_table(), None, self.caller.channel_id)
        report = Report.to(to.user_id, self.heading, self.records, gm=to.role == "gm")
        return Letter(new_id(), report, to.user_id, to.dm_channel_id)


def batch_records(session: Session, campaign_id: str, batch: str) -> list[Entry]:
    # Filtered and sorted here, so that no planner prefers walking the campaign's whole journal.
    entries = sorted(session.scalars(select(EntryRow).where(EntryRow.batch == batch)), key=lambda entry: entry.seq)
    return [Entry.of(entry) for entry in entries if entry.campaign_id == campaign_id]


# Every command runs these, so they are built once.
_ADD_ENTRY = insert(EntryRow).inline()
_ADD_POST = insert(OutboxRow).inline()
_SEATED = and_(Member.campaign_id == Campaign.id, or_(Member.role == "gm", Member.user_id == bindparam("user")))
_NEAREST = [
    select(Place.campaign_id)
    .filter_by(guild_id=bindparam("guild"), place_id=bindparam(f"place{index}"))
    .scalar_subquery()
    for index in range(3)
]
_FIND_SEAT = (
    select(Campaign, Member, exists().where(EntryRow.batch == bindparam("batch")))
    .select_from(Campaign)
    .outerjoin(Member, _SEATED)
    .where(Campaign.id == func.coalesce(bindparam("campaign", type_=Text), *_NEAREST))
    .where(Campaign.guild_id == bindparam("guild"))
)


def _find_seat(visit: UnitOfWork) -> Seat:
    caller = visit.caller
    places = {f"place{index}": place for index, place in enumerate((*caller.places, None, None, None)[:3])}
    values = {"guild": caller.guild_id, "user": caller.user_id, "batch": visit.batch, "campaign": caller.campaign_id}
    rows = visit.session.execute(_FIND_SEAT, values | places).all()
    if rows:
        members = {member.user_id: member for _, member, _ in rows if member}
        return Seat(visit, rows[0][0], members, repeated=rows[0][2])
    if caller.campaign_id:
        raise NoCampaignError("That campaign no longer exists.")
    if visit.campaigns_run():
        raise NoCampaignError(
            "There is no campaign here. To bring yours, type `/campaign place` with `campaign` and `add`."
        )
    who = "Type" if caller.manager else "Ask someone who has Manage Server to type"
    raise NoCampaignError(f"There is no campaign here yet. {who} `/campaign setup`.")
