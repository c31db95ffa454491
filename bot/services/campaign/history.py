"""Reading the journal, newest first. A page starts from an entry, not an offset, so its cost never grows."""

from dataclasses import dataclass

from sqlalchemy import select

from bot.db.models import EntryRow
from bot.services.core import roster
from bot.services.core.entries import TABLE, Entry, Report
from bot.services.core.jobs import query
from bot.services.core.seat import Seat

PAGE_SIZE = 10


@dataclass(frozen=True)
class History:
    records: tuple[Entry, ...]
    character_id: str
    """Empty for the whole campaign."""
    has_newer: bool
    has_older: bool


@query(gm=False)
def page(seat: Seat, name: str | None, direction: str = "older", from_id: str | None = None) -> History:
    character_id = roster.find(seat, name).id if name else ""
    older = direction == "older"
    scope = EntryRow.character_id == character_id if character_id else EntryRow.campaign_id == seat.campaign.id
    query = select(EntryRow).where(scope).order_by(EntryRow.seq.desc() if older else EntryRow.seq).limit(PAGE_SIZE + 1)
    if from_id:
        start = seat.entry(from_id).seq
        query = query.where(EntryRow.seq < start if older else EntryRow.seq > start)
    # One query for each reader, so that a player's page never steps over the hidden entries.
    queries = [query] if seat.is_gm else [query.where(EntryRow.reader == reader) for reader in (TABLE, seat.user_id)]
    found = sorted((it for one in queries for it in seat.session.scalars(one)), key=lambda it: it.seq, reverse=older)
    records = tuple(map(Entry.of, found[:PAGE_SIZE]))
    more = len(found) > PAGE_SIZE
    if older:
        return History(records, character_id, has_newer=from_id is not None, has_older=more)
    return History(records[::-1], character_id, has_newer=more, has_older=True)


@query(gm=False)
def reopen(seat: Seat, entry_id: str) -> Report:
    """An entry's card, as it was first shown."""
    return seat.stored_report(seat.entry(entry_id).batch)
