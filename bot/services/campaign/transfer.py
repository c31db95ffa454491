"""A whole campaign out to a file, and in from one."""

import gzip
import io
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import msgspec
from msgspec import Raw
from sqlalchemy import Row, Text, exists, insert, select, type_coerce

from bot.db.columns import pack
from bot.db.models import Character, EntryRow
from bot.db.secrets import PathRow
from bot.db.transactions import snapshot
from bot.services.campaign.campaign_file import (
    ENTRY_LIMIT,
    FORMAT,
    SIZE_LIMIT,
    UNPACKED_LIMIT,
    VERSION,
    Contents,
    FileCharacter,
    FileEntry,
)
from bot.services.characters.sheets import require_room
from bot.services.core.entries import Report
from bot.services.core.errors import RefusedError
from bot.services.core.events import Change, Notice
from bot.services.core.files import Download
from bot.services.core.jobs import Job, command, query
from bot.services.core.seat import Seat, UnitOfWork
from rules.acts import HouseRules
from rules.corruption import Path

TOO_LARGE = "This campaign is too large for one file. Ask the bot's host for a backup."
CHUNK = 500
"""Rows held in memory at a time."""


def export() -> Job[Download]:
    def work(visit: UnitOfWork) -> Download:
        snapshot(visit.session)
        return _download(_pieces(visit.sit(gm=True)))

    return Job(work, heavy=True)


@query(gm=True)
def require_empty(seat: Seat) -> None:
    _require_empty(seat)


@command(gm=True)
def fill(seat: Seat, contents: Contents) -> Report:
    _require_empty(seat)
    for npc in (False, True):
        require_room(seat, sum(row["npc"] == npc for row in contents.characters), npc=npc)
    campaign, connection = seat.campaign, seat.session.connection()
    campaign.name, campaign.options, campaign.house_rules = contents.name, contents.options, contents.house_rules
    for statement, rows in (
        (insert(Character).values(campaign_id=campaign.id), iter(contents.characters)),
        (insert(PathRow), iter(contents.souls)),
        (insert(EntryRow).values(campaign_id=campaign.id).inline(), contents.entry_rows()),
    ):
        while chunk := list(islice(rows, CHUNK)):
            connection.execute(statement, chunk)
    counts = {"Characters": len(contents.characters), "Entries": len(contents.entries)}
    seat.journal(Notice("imported", tuple(Change(what, "0", f"{count:,}") for what, count in counts.items())))
    return seat.report()


def _require_empty(seat: Seat) -> None:
    if seat.session.scalar(select(exists().where(Character.campaign_id == seat.campaign.id))):
        raise RefusedError("A file can only fill a campaign with no characters. Start one with `/campaign setup`.")
    if seat.campaign.house_rules != HouseRules():
        raise RefusedError("The file would replace your house rules. First `/rules export` them, and `/rules reset`.")


def _download(pieces: Iterator[bytes]) -> Download:
    """Plain JSON while it fits in an upload, and gzip after that."""
    start, size = [], 0
    for piece in pieces:
        start.append(piece)
        if (size := size + len(piece)) > SIZE_LIMIT:
            break
    else:
        return Download("campaign.json", b"".join(start), "campaign")
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6) as stream:
        for piece in chain(start, pieces):
            stream.write(piece)
            if (size := stream.tell()) > UNPACKED_LIMIT:
                break
    if size > UNPACKED_LIMIT or packed.tell() > SIZE_LIMIT:
        raise RefusedError(TOO_LARGE)
    return Download("campaign.json.gz", packed.getvalue(), "campaign")


def _pieces(seat: Seat) -> Iterator[bytes]:
    campaign, connection = seat.campaign, seat.session.connection()
    top = {"format": FORMAT, "version": VERSION, "name": campaign.name, "options": campaign.options}
    yield msgspec.json.encode(top | {"house_rules": campaign.house_rules})[:-1] + b',\n"characters":['
    # The packed columns are JSON already, and pass through undecoded.
    packed = (Character.spells, PathRow.path, PathRow.checked_at, Character.told_owner, Character.told_table)
    plain = (column for column in Character.__table__.c if column.name not in {it.key for it in packed})
    sheets = select(*plain, *(type_coerce(it, Text).label(it.key) for it in packed)).select_from(Character)
    sheets = (
        sheets.outerjoin(PathRow).where(Character.campaign_id == campaign.id).order_by(Character.key, Character.npc)
    )
    index: dict[str | None, int] = {}
    for row in connection.execute(sheets):
        yield (b",\n" if index else b"\n") + msgspec.json.encode(_character(row))
        index[row.id] = len(index)
    yield b'],\n"entries":['
    entries = select(EntryRow.__table__).where(EntryRow.campaign_id == campaign.id).order_by(EntryRow.seq).limit(CHUNK)
    last = count = 0
    while rows := connection.execute(entries.where(EntryRow.seq > last)).all():
        yield (b",\n" if last else b"\n") + b",\n".join(msgspec.json.encode(_entry(row, index)) for row in rows)
        last, count = rows[-1].seq, count + len(rows)
        if count > ENTRY_LIMIT:
            raise RefusedError(TOO_LARGE)
    yield b"]}\n"


def _character(row: Row[Any]) -> FileCharacter:
    sheet = (row.npc, row.active, row.retired, row.power, row.caster_level, row.save, row.accustomed)
    packed = (row.spells, row.path or pack(Path()), row.checked_at or "[]", row.told_owner, row.told_table)
    return FileCharacter(row.name, _text(row.owner_id), *sheet, *(Raw(it or "null") for it in packed))


def _entry(row: Row[Any], index: dict[str | None, int]) -> FileEntry:
    return FileEntry(
        character=index.get(row.character_id),
        name=row.name,
        at=row.at,
        channel=_text(row.channel_id),
        actor=_text(row.actor_id),
        subject=_text(row.subject_id),
        reader=_text(row.reader),
        track=row.track,
        undone=row.undone,
        event=Raw(row.event),
        before=Raw(row.before or "null"),
    )


def _text(snowflake: int | None) -> str | None:
    """Ids are strings in JSON, where many tools would round so large a number."""
    return None if snowflake is None else str(snowflake)
