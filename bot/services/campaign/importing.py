"""Filling a campaign from a file.

The rows go in short steps into a campaign that is in no server, and one last step puts it in the empty one's place.
So other servers never wait long, and an import that stops half way has changed nothing that anyone can see.
"""

from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import delete, exists, insert, select, update

from bot.db.models import NO_SERVER, Campaign, Character, Member, Offer, OutboxRow, Place
from bot.services.campaign.file_format import FileCall
from bot.services.campaign.file_reading import Contents, Row, snowflake
from bot.services.core import archive, offers
from bot.services.core.entries import Report
from bot.services.core.errors import RefusedError
from bot.services.core.events import Change, Notice
from bot.services.core.ids import digest, new_id
from bot.services.core.jobs import Mode, use_case
from bot.services.core.seat import Seat, anyone, as_gm
from bot.services.core.unit_of_work import UnitOfWork
from bot.services.magic.calls import Call
from rules.acts import HouseRules

ABANDONED_AFTER = timedelta(hours=1)
EMPTY_ENTRIES = 1000
"""A campaign with no characters may still have the entries of its setting up."""
CHARACTERS_A_STEP = 100

_ELSEWHERE = "For a new one, someone with Manage Server types `/campaign setup` with another channel as its `place`."


@dataclass(frozen=True)
class Staging:
    """An import under way."""

    contents: Contents
    target_id: str
    id: str

    def entry_id(self, index: int) -> str:
        return digest((self.id, index))

    def entry_row(self, index: int) -> Row:
        """Made as it is stored: all at once they would take several times the file's size."""
        contents, entry = self.contents, self.contents.entries[index]
        return {
            "id": self.entry_id(index),
            "batch": f"{self.id}-{contents.batches[index]:06}",
            "character_id": None if entry.character is None else contents.characters[entry.character]["id"],
            "name": entry.name,
            "at": entry.at,
            "channel_id": snowflake(entry.channel),
            "actor_id": snowflake(entry.actor),
            "subject_id": snowflake(entry.subject),
            "reader": snowflake(entry.reader),
            "event": str(entry.event, "utf-8"),
            "kind": contents.kinds[index],
            "topic": entry.topic,
            "track": entry.track,
            "before": None if bytes(entry.before) == b"null" else str(entry.before, "utf-8"),
            "undone": entry.undone,
        }


@use_case(as_gm)
def require_empty(seat: Seat) -> None:
    _require_empty(seat)


@use_case(as_gm, Mode.WRITES)
def fill(seat: Seat, contents: Contents) -> None:
    _require_empty(seat)
    staging = Staging(contents, seat.campaign.id, new_id())
    settings = {key: getattr(contents, key) for key in ("name", "options", "house_rules", "phrases")}
    removed_at = seat.now + ABANDONED_AFTER
    seat.session.add(Campaign(id=staging.id, guild_id=NO_SERVER, had_gm=True, removed_at=removed_at, **settings))
    seat.work.then(_store_characters(staging, 0))


@use_case(anyone, Mode.WRITES | Mode.EVERY_SERVER)
def _store_characters(work: UnitOfWork, staging: Staging, start: int) -> None:
    some = slice(start, start + CHARACTERS_A_STEP)
    if rows := staging.contents.characters[some]:
        work.session.connection().execute(insert(Character).values(campaign_id=staging.id), rows)
        archive.store_souls(work.session, staging.contents.souls[some])
    work.then(_store_characters(staging, some.stop) if rows else _store_entries(staging, 0))


@use_case(anyone, Mode.WRITES | Mode.EVERY_SERVER)
def _store_entries(work: UnitOfWork, staging: Staging, start: int) -> None:
    rows, size = [], 0
    for index in range(start, min(start + archive.STEP_ROWS, len(staging.contents.entries))):
        rows.append(row := staging.entry_row(index))
        if (size := size + len(row["event"]) + len(row["before"] or "")) > archive.STEP_BYTES:
            break
    if rows:
        archive.store_entries(work.session, staging.id, rows)
    work.then(_store_entries(staging, start + len(rows)) if rows else _take_over(staging))


@use_case(anyone, Mode.WRITES)
def _take_over(work: UnitOfWork, staging: Staging) -> Report:
    session, contents = work.session, staging.contents
    work.caller = replace(work.caller, campaign_id=staging.target_id)
    _require_empty(as_gm(work))
    work.seats.clear()
    session.expunge_all()
    for table in (Place, Member, Offer, OutboxRow):
        session.execute(update(table).filter_by(campaign_id=staging.target_id).values(campaign_id=staging.id))
    archive.move_campaign(session, staging.target_id, staging.id)
    session.execute(delete(Campaign).filter_by(id=staging.target_id))
    arrived = {"guild_id": work.caller.guild_id, "former_id": staging.target_id, "removed_at": None}
    session.execute(update(Campaign).filter_by(id=staging.id).values(arrived))
    seat = as_gm(work)
    for index, call in contents.calls.items():
        offers.make(seat, _call(call, contents.characters), staging.entry_id(index))
    counts = {"Characters": len(contents.characters), "Entries": len(contents.entries)}
    seat.journal.add(Notice("imported", tuple(Change(what, "0", f"{count:,}") for what, count in counts.items())))
    return seat.report()


def _call(call: FileCall, characters: list[Row]) -> Call:
    called, seen = ([characters[index]["id"] for index in indexes] for indexes in (call.called, call.seen))
    results = {characters[index]["id"]: result for index, result in call.results.items()}
    return Call(call.magic, call.options, called, results, set(seen), call.closed)


def _require_empty(seat: Seat) -> None:
    if seat.session.scalar(select(exists().where(Character.campaign_id == seat.campaign.id))):
        raise RefusedError(f"A file can only fill a campaign with no characters. {_ELSEWHERE}")
    if seat.journal.count(up_to=EMPTY_ENTRIES) == EMPTY_ENTRIES:
        raise RefusedError(f"A file can only fill a campaign with no long history of its own. {_ELSEWHERE}")
    if seat.campaign.house_rules != HouseRules():
        raise RefusedError("The file would replace your house rules. First `/rules export` them, and `/rules reset`.")
