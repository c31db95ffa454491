"""The tables. A character's corruption is apart, in `secrets`."""

from datetime import datetime
from typing import Annotated, Literal

from sqlalchemy import BigInteger, ForeignKey, Index, Integer, MetaData, Text, UniqueConstraint, text
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedColumn, mapped_column, registry

from bot.db.columns import Moment, Packed
from rules.acts import HouseRules
from rules.corruption import Glimpse
from rules.options import Options
from rules.retention import Spells

Snowflake = Annotated[int, "A Discord id, too large for INTEGER"]
Role = Literal["player", "invited", "gm"]
Track = Literal["corruption", "spells", "reveals"]


class Base(DeclarativeBase):
    registry = registry(
        # SQLite migrations rebuild tables, and keep only the constraints that have names.
        metadata=MetaData(
            naming_convention={
                "pk": "pk_%(table_name)s",
                "fk": "fk_%(table_name)s_%(column_0_name)s",
                "uq": "uq_%(table_name)s_%(column_0_N_name)s",
                "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            }
        ),
        type_annotation_map={str: Text, Role: Text, Track: Text, Snowflake: BigInteger, datetime: Moment},
    )


def owned_by(parent: str, *, primary_key: bool = False, index: bool = False) -> MappedColumn[str]:
    """A key to the row that this one is deleted with. It is checked at commit, so rows may be added in any order."""
    key = ForeignKey(f"{parent}.id", ondelete="CASCADE", deferrable=True, initially="DEFERRED")
    return mapped_column(key, primary_key=primary_key, index=index)


def present(column: str) -> Index:
    """An index of the rows where a mostly empty column has a value."""
    # On PostgreSQL it holds every row: naming that dialect here would load it into every SQLite process.
    return Index(None, column, sqlite_where=text(f"{column} IS NOT NULL"))


class Campaign(Base):
    __tablename__ = "campaigns"
    __table_args__ = (present("rescue_by"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    guild_id: Mapped[Snowflake] = mapped_column(index=True)
    name: Mapped[str]
    options: Mapped[Options] = mapped_column(Packed(Options))
    house_rules: Mapped[HouseRules] = mapped_column(Packed(HouseRules))
    rescue_by: Mapped[Snowflake | None]
    rescue_at: Mapped[datetime | None]
    removed_at: Mapped[datetime | None]
    """When the bot was first found missing from the server."""


class Place(Base):
    """A channel, a category or (under its own id) the whole server, bound to a campaign."""

    __tablename__ = "places"

    guild_id: Mapped[Snowflake] = mapped_column(primary_key=True)
    place_id: Mapped[Snowflake] = mapped_column(primary_key=True)
    campaign_id: Mapped[str] = owned_by("campaigns", index=True)


class Member(Base):
    __tablename__ = "members"
    __table_args__ = (Index(None, "campaign_id", "role"),)

    campaign_id: Mapped[str] = owned_by("campaigns", primary_key=True)
    user_id: Mapped[Snowflake] = mapped_column(primary_key=True, index=True)
    role: Mapped[Role]
    used_bot: Mapped[bool]
    """Discord's policy: no direct message to someone who never asked for anything."""
    wants_messages: Mapped[bool]
    dm_channel_id: Mapped[Snowflake | None]


class Character(Base):
    """What players may know of a character, unless it is an NPC."""

    __tablename__ = "characters"
    # NPCs have names of their own, or "that name is taken" would betray one.
    __table_args__ = (UniqueConstraint("campaign_id", "key", "npc"), Index(None, "owner_id", "campaign_id"))

    id: Mapped[str] = mapped_column(primary_key=True)
    campaign_id: Mapped[str] = owned_by("campaigns")
    name: Mapped[str]
    key: Mapped[str]
    """The name, folded in Python: the databases disagree about letter case."""
    owner_id: Mapped[Snowflake | None]
    npc: Mapped[bool]
    active: Mapped[bool]
    retired: Mapped[bool]
    power: Mapped[int]
    caster_level: Mapped[int]
    save: Mapped[int | None]
    accustomed: Mapped[bool]
    spells: Mapped[Spells] = mapped_column(Packed(Spells))
    told_owner: Mapped[Glimpse | None] = mapped_column(Packed(Glimpse))
    told_table: Mapped[Glimpse | None] = mapped_column(Packed(Glimpse))


class EntryRow(Base):
    """One line of a campaign's journal."""

    __tablename__ = "entries"
    # One index for each way the journal is read, so that no read grows with it.
    __table_args__ = (
        Index(None, "campaign_id", "seq"),
        Index(None, "character_id", "seq"),
        Index(None, "character_id", "track", "seq"),
        Index(None, "reader", "campaign_id", "seq"),
        Index(None, "character_id", "reader", "seq"),
        present("subject_id"),
        {"sqlite_autoincrement": True},
    )

    seq: Mapped[int] = mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True)
    """Never shown: a gap in it would tell of a hidden entry."""
    id: Mapped[str] = mapped_column(unique=True)
    batch: Mapped[str] = mapped_column(index=True)
    """What wrote this entry. A second command with the same batch is a repeat."""
    campaign_id: Mapped[str] = owned_by("campaigns")
    character_id: Mapped[str | None] = owned_by("characters")
    name: Mapped[str | None]
    at: Mapped[datetime]
    channel_id: Mapped[Snowflake | None]
    actor_id: Mapped[Snowflake | None] = mapped_column(index=True)
    subject_id: Mapped[Snowflake | None]
    reader: Mapped[Snowflake | None]
    """Who may read it besides the GMs: nobody (NULL), everybody (0), or one user."""
    event: Mapped[str]
    track: Mapped[Track | None]
    before: Mapped[str | None]
    """The track's earlier state, if this entry changed it."""
    undone: Mapped[bool]


class Offer(Base):
    """What a button will do when it is pressed. The button itself holds only the id."""

    __tablename__ = "offers"

    id: Mapped[str] = mapped_column(primary_key=True)
    campaign_id: Mapped[str] = owned_by("campaigns", index=True)
    at: Mapped[datetime] = mapped_column(index=True)
    terms: Mapped[str]


class OutboxRow(Base):
    """A message still to be delivered: to a user, or without one to a channel."""

    __tablename__ = "outbox"

    id: Mapped[str] = mapped_column(primary_key=True)
    campaign_id: Mapped[str] = owned_by("campaigns")
    batch: Mapped[str]
    user_id: Mapped[Snowflake | None]
    channel_id: Mapped[Snowflake | None]
    attempts: Mapped[int]
    due_at: Mapped[datetime]
    """The end of the holder's lease, or of the wait after a fault."""
    holder: Mapped[str | None]


class Fact(Base):
    """Something the installation remembers about itself."""

    __tablename__ = "facts"

    key: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]
