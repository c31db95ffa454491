"""Taking back the latest entry on one of a character's two tracks, by adding its reversal."""

from dataclasses import dataclass, replace

import msgspec
from sqlalchemy import select

from bot.db.models import Character, EntryRow, Track
from bot.services.core import paths, roster
from bot.services.core.entries import TABLE, Entry, Report
from bot.services.core.errors import RefusedError
from bot.services.core.events import Checked, Redeemed, Retained, Undoable, Undone
from bot.services.core.jobs import command, query
from bot.services.core.seat import Seat
from bot.services.core.texts import tidy
from rules.corruption import Path
from rules.retention import Spells

TRACKS: tuple[Track, ...] = ("corruption", "spells")


@dataclass(frozen=True)
class Plan:
    record: Entry
    told: bool


@dataclass(frozen=True)
class Overtaken:
    """A later entry must be undone first."""

    later: Entry


def latest(seat: Seat, character_id: str | None, track: Track, count: int = 1) -> list[EntryRow]:
    standing = select(EntryRow).where(EntryRow.character_id == character_id, EntryRow.track == track, ~EntryRow.undone)
    return list(seat.session.scalars(standing.order_by(EntryRow.seq.desc()).limit(count)))


@query(gm=True)
def plan(seat: Seat, name: str, entry_id: str | None) -> Plan | Overtaken:
    character = roster.find(seat, name)
    if entry_id is not None:
        entry = seat.entry(tidy(entry_id))
        if entry.character_id != character.id:
            raise RefusedError("That entry is not about {}. Choose the `entry` from the suggestions.", character.name)
        return _plan(seat, entry)
    entries = [entry for track in TRACKS for entry in latest(seat, character.id, track)]
    if not entries:
        raise RefusedError("{} has nothing to undo.", character.name)
    return _plan(seat, max(entries, key=lambda entry: entry.seq))


@query(gm=True)
def plan_entry(seat: Seat, entry_id: str) -> Plan | Overtaken:
    return _plan(seat, seat.entry(entry_id))


@command(gm=True, once="undo")
def undo(seat: Seat, entry_id: str) -> Report | Overtaken:
    entry = seat.entry(entry_id)
    if isinstance(planned := _plan(seat, entry), Overtaken):
        return planned
    character = seat.session.get_one(Character, entry.character_id)
    event = msgspec.json.decode(entry.event, type=Undoable)
    replaced: Path | None = None
    if entry.track == "corruption":
        soul = paths.soul_of(seat, character)
        if entry.before:
            replaced, soul = soul.path, replace(soul, path=msgspec.json.decode(entry.before, type=Path))
        if isinstance(event, Checked):
            soul = replace(soul, checked_at=soul.checked_at[:-1])
        paths.store(seat, character, soul)
    elif entry.before:
        before = msgspec.json.decode(entry.before, type=Spells)
        cast = event.attempt.spell if isinstance(event, Retained) else None
        others = {spell: level for spell, level in character.spells.known.items() if spell != cast}
        character.spells = Spells(before.today, {**others, **before.known})
    # Whoever was sent the entry is sent its reversal.
    if isinstance(event, Checked | Redeemed):
        seat.send_to_gms()
    elif entry.reader == TABLE and seat.caller.channel_id:
        seat.send_to_channel()
    entry.undone = True
    seat.journal(Undone(event, planned.told), character, reader=entry.reader, track=entry.track, before=replaced)
    return seat.report()


def _plan(seat: Seat, entry: EntryRow) -> Plan | Overtaken:
    if entry.track not in TRACKS:
        raise RefusedError("Only checks, sins, gifts and retained spells can be undone.")
    if entry.undone:
        raise RefusedError("That entry is undone already. `/campaign undo` goes further back.")
    if (last := latest(seat, entry.character_id, entry.track)[0]) is not entry:
        return Overtaken(Entry.of(last))
    reveals = latest(seat, entry.character_id, "reveals") if entry.track == "corruption" else []
    return Plan(Entry.of(entry), told=any(reveal.seq > entry.seq for reveal in reveals))
