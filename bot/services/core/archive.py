"""Bulk changes to the hidden tables, a short step at a time. Nothing here returns what they hold."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Text, delete, func, insert, literal, or_, select, type_coerce, update
from sqlalchemy.orm import Session

from bot.db.entries import EntryRow
from bot.db.models import Base, Campaign, Character, Offer, OutboxRow
from bot.db.secrets import SoulRow

STEP_ROWS = 500
STEP_BYTES = 1 << 20

# Wherever users' text is kept, which may mention anyone: each table's key, its texts, and its columns of user ids.
_SEARCHED: list[tuple[type[Base], str, tuple[str, ...], tuple[str, ...]]] = [
    (EntryRow, "seq", ("name", "event", "before"), ("actor_id", "subject_id", "reader")),
    (SoulRow, "character_id", ("path",), ()),
    (Character, "id", ("name", "key", "spells", "told_owner", "told_table"), ()),
    (Offer, "id", ("terms",), ()),
    (Campaign, "id", ("name", "house_rules", "phrases"), ()),
]


class Bookmark(NamedTuple):
    table: int = 0
    after: int | str | None = None


def store_entries(session: Session, campaign_id: str, rows: Sequence[dict[str, Any]]) -> None:
    session.connection().execute(insert(EntryRow).values(campaign_id=campaign_id).inline(), rows)


def store_souls(session: Session, rows: Sequence[dict[str, Any]]) -> None:
    session.connection().execute(insert(SoulRow), rows)


def move_campaign(session: Session, old_id: str, new_id: str) -> None:
    session.connection().execute(update(EntryRow).filter_by(campaign_id=old_id).values(campaign_id=new_id))


def move_some(session: Session, old_id: str, new_id: str | None) -> bool:
    """Give some of a character's entries to another, or to nobody. False when there were none left."""
    if seqs := _some(session, EntryRow.character_id == old_id):
        # One character's day of spells is nothing that another's undo could go back to.
        moved = {"character_id": new_id, "track": func.nullif(EntryRow.track, "spells")}
        session.connection().execute(update(EntryRow).where(EntryRow.seq.in_(seqs)).values(moved))
    return bool(seqs)


def delete_some(session: Session, campaign_id: str) -> bool:
    """Delete some of a campaign's entries, but none that is still to be delivered. False when there were none left."""
    queued = select(OutboxRow.batch).filter_by(campaign_id=campaign_id)
    if seqs := _some(session, EntryRow.campaign_id == campaign_id, EntryRow.batch.not_in(queued)):
        session.connection().execute(delete(EntryRow).where(EntryRow.seq.in_(seqs)))
    return bool(seqs)


def erase_user(session: Session, user_id: int, alias: str, start: Bookmark) -> Bookmark | None:
    """Take an id out of one stretch of one table, and say where to go on. A mention of it gets the alias instead."""
    model, key, texts, ids = _SEARCHED[start.table]
    columns = model.__table__.c
    where = [] if start.after is None else [columns[key] > start.after]
    last = session.scalar(select(columns[key]).where(*where).order_by(columns[key]).offset(STEP_ROWS).limit(1))
    where += [] if last is None else [columns[key] <= last]
    values: dict[str, Any] = {name: func.nullif(columns[name], literal(user_id, BigInteger)) for name in ids}
    found = [columns[name] == user_id for name in ids]
    for name in texts:
        values[name] = type_coerce(columns[name], Text)
        found.append(values[name].contains(f"{user_id}>"))
        for prefix in ("@", "@!"):
            values[name] = func.replace(values[name], f"{prefix}{user_id}>", f"{prefix}{alias}>", type_=Text)
    session.connection().execute(update(model).where(*where, or_(*found)).values(values))
    if last is not None:
        return Bookmark(start.table, last)
    return Bookmark(start.table + 1) if start.table + 1 < len(_SEARCHED) else None


def _some(session: Session, *where: Any) -> list[int]:
    size = func.length(EntryRow.event) + func.coalesce(func.length(EntryRow.before), 0)
    seqs, total = [], 0
    for seq, length in session.execute(select(EntryRow.seq, size).where(*where).limit(STEP_ROWS)).all():
        seqs.append(seq)
        if (total := total + length) > STEP_BYTES:
            break
    return seqs
