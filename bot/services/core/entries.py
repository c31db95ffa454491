"""The journal, as one reader may see it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

import msgspec

from bot.db.models import EntryRow
from bot.services.core.events import Event, Undone

GMS = None
TABLE = 0
"""An entry's reader is `GMS`, `TABLE` or one user's id. The GMs read everything."""

read_event = msgspec.json.Decoder(Event).decode


@dataclass(frozen=True)
class Entry:
    id: str
    event: Event
    at: datetime
    character_id: str | None
    name: str | None
    channel_id: int | None
    actor_id: int | None
    subject_id: int | None
    reader: int | None
    undone: bool = False

    @classmethod
    def of(cls, entry: EntryRow) -> "Entry":
        event = read_event(entry.event)
        undone = entry.undone and not isinstance(event, Undone)
        about = (entry.character_id, entry.name, entry.channel_id, entry.actor_id, entry.subject_id, entry.reader)
        return cls(entry.id, event, entry.at, *about, undone)


@dataclass(frozen=True)
class CampaignRef:
    """Which campaign a result is about."""

    id: str
    guild_id: int
    name: str


@dataclass(frozen=True)
class Report:
    """The entries that one command wrote."""

    campaign: CampaignRef
    records: tuple[Entry, ...]
    for_gm: bool
    repeat: bool = False
    unreached: tuple[str, ...] = ()
    """Characters whose players may not be sent a direct message."""

    @classmethod
    def to(cls, user_id: int | None, campaign: CampaignRef, records: Iterable[Entry], *, gm: bool) -> "Report":
        """Keep what `user_id` may read, or without one what the whole table may."""
        readers = {TABLE, user_id or TABLE}
        return cls(campaign, tuple(record for record in records if gm or record.reader in readers), gm)

    def for_table(self) -> "Report":
        return replace(Report.to(None, self.campaign, self.records, gm=False), repeat=self.repeat)


@dataclass(frozen=True)
class Letter:
    """A queued report: to a user, or without one to a channel."""

    id: str
    report: Report
    user_id: int | None
    channel_id: int | None
    attempts: int = 0
