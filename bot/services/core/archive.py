"""Bulk changes to the hidden tables, a short step at a time. Nothing here returns what they hold."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Select, Text, delete, func, insert, literal, or_, select, type_coerce, update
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
    after: object = None
    """The last key that was done."""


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
    ahead = select(columns[key], _size(*(columns[name] for name in texts))).where(*where).order_by(columns[key])
    if not (keys := _one_step(session, ahead)):
        return Bookmark(start.table + 1) if start.table + 1 < len(_SEARCHED) else None
    values: dict[str, Any] = {name: func.nullif(columns[name], literal(user_id, BigInteger)) for name in ids}
    found = [columns[name] == user_id for name in ids]
    for name in texts:
        values[name] = type_coerce(columns[name], Text)
        found.append(values[name].contains(f"{user_id}>"))
        for prefix in ("@", "@!"):
            values[name] = func.replace(values[name], f"{prefix}{user_id}>", f"{prefix}{alias}>", type_=Text)
    session.connection().execute(update(model).where(*where, columns[key] <= keys[-1], or_(*found)).values(values))
    return Bookmark(start.table, keys[-1])


def _some(session: Session, *where: Any) -> list[int]:
    return _one_step(session, select(EntryRow.seq, _size(EntryRow.event, EntryRow.before)).where(*where))


def _size(*texts: Any) -> Any:
    return sum(func.coalesce(func.length(text), 0) for text in texts)


def _one_step(session: Session, sizes: Select[Any, Any]) -> list[Any]:
    """The first keys of a query for keys and sizes, as many as one step takes."""
    keys, total = [], 0
    for key, size in session.execute(sizes.limit(STEP_ROWS)).all():
        keys.append(key)
        if (total := total + size) > STEP_BYTES:
            break
    return keys
