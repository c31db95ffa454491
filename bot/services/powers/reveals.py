"""Telling a player, or the table, where a character stands."""

from dataclasses import dataclass

from sqlalchemy import select

from bot.db.models import Character, EntryRow
from bot.services.core import paths, roster
from bot.services.core.entries import TABLE, Report
from bot.services.core.errors import RefusedError
from bot.services.core.events import Revealed
from bot.services.core.jobs import command
from bot.services.core.seat import Seat
from rules.corruption import Glimpse


@dataclass(frozen=True)
class ChangedSince:
    """A Reveal button that would tell more, or less, than its card shows."""

    name: str
    glimpse: Glimpse
    entry_id: str


@command(gm=True)
def reveal(seat: Seat, name: str, *, to_table: bool, tallies: bool) -> Report:
    return _reveal(seat, roster.find(seat, name), to_table=to_table, tallies=tallies)


@command(gm=True, once="reveal")
def reveal_after(seat: Seat, entry_id: str) -> Report | ChangedSince:
    entry = seat.entry(entry_id)
    character = roster.find(seat, entry.character_id)
    later = select(EntryRow.id).filter_by(character_id=character.id, track="corruption").where(EntryRow.seq > entry.seq)
    changes = later if entry.undone else later.where(EntryRow.before.is_not(None))
    if change_id := seat.session.scalar(changes.order_by(EntryRow.seq.desc()).limit(1)):
        return ChangedSince(character.name, paths.soul_of(seat, character).path.glimpse(tallies=False), change_id)
    return _reveal(seat, character, to_table=False, tallies=False)


def _reveal(seat: Seat, character: Character, *, to_table: bool, tallies: bool) -> Report:
    if character.npc:
        raise RefusedError("{} is an NPC, unseen by players. `/character edit player` hands it over.", character.name)
    if not to_table and character.owner_id is None:
        raise RefusedError("{} has no player. Type `/powers reveal` with `to: table`.", character.name)
    glimpse = character.told_owner = paths.soul_of(seat, character).path.glimpse(tallies=tallies)
    if to_table:
        character.told_table = glimpse
        seat.send_to_channel()
    else:
        seat.send_to_owner(character)
    seat.journal(Revealed(glimpse), character, reader=TABLE if to_table else character.owner_id, track="reveals")
    return seat.report()
