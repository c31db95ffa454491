"""Autocomplete, as labels by value. It is authorised like any command, because Discord checks nothing for it."""

from sqlalchemy import bindparam, or_, select

from bot.db.models import Character
from bot.services.campaign import undo
from bot.services.core import paths, roster
from bot.services.core.entries import Entry
from bot.services.core.jobs import query, visit
from bot.services.core.seat import Seat, UnitOfWork
from bot.services.core.texts import fold
from bot.services.magic.retention import spell_label
from bot.services.powers import acts

LIMIT = 25

_MATCHING = (
    select(Character.id, Character.name, Character.npc, Character.retired)
    .where(Character.campaign_id == bindparam("campaign"), or_(~Character.npc, bindparam("gm")))
    .order_by(Character.key, Character.npc)
    .limit(LIMIT)
)
_BEGINNING = _MATCHING.where(Character.key >= bindparam("key"), Character.key.like(bindparam("like"), escape="/"))
_CONTAINING = _MATCHING.where(Character.key.like(bindparam("like"), escape="/"))


@query(gm=False)
def characters(seat: Seat, text: str, *, gm_only: bool = False, own_only: bool = False) -> dict[str, str]:
    if gm_only:
        seat.require_gm()
    key = fold(text)
    if own_only and not seat.is_gm:
        own = roster.characters_of(seat, seat.user_id)
        return {it.id: roster.label(it.name, npc=False, retired=it.retired) for it in own if key in it.key}
    literal = key.replace("/", "//").replace("%", "/%").replace("_", "/_")
    values = {"campaign": seat.campaign.id, "gm": seat.is_gm, "key": key}
    rows = list(seat.session.connection().execute(_BEGINNING, values | {"like": f"{literal}%"}))
    if len(rows) < LIMIT and key:
        rows += seat.session.connection().execute(_CONTAINING, values | {"like": f"%{literal}%"})
    return {row.id: roster.label(row.name, npc=row.npc, retired=row.retired) for row in rows}


@query(gm=True)
def acts_like(seat: Seat, text: str, *, other: bool) -> dict[str, str]:
    found = {act.key: acts.suggestion(act) for act in acts.search(seat.campaign.house_rules.acts(), text)[:LIMIT]}
    if other and (not found or fold(acts.OTHER_LABEL).startswith(fold(text))):
        return {acts.OTHER: acts.OTHER_LABEL} | found
    return found


@query(gm=True)
def sins(seat: Seat, name: str, text: str) -> dict[str, str]:
    path = paths.soul_of(seat, roster.find(seat, name)).path
    return {
        sin.id: label for sin, label in zip(path.sins, paths.sin_labels(path), strict=True) if fold(text) in fold(label)
    }


@query(gm=False)
def spells(seat: Seat, name: str | None, text: str) -> dict[str, str]:
    known = roster.owned(seat, name).spells.known
    return {spell: spell_label(spell, known[spell]) for spell in reversed(list(known)) if fold(text) in fold(spell)}


@query(gm=True)
def undoable(seat: Seat, name: str) -> list[Entry]:
    character = roster.find(seat, name)
    entries = [entry for track in undo.TRACKS for entry in undo.latest(seat, character.id, track, 10)]
    return [Entry.of(entry) for entry in sorted(entries, key=lambda entry: -entry.seq)]


@visit()
def campaigns(visit: UnitOfWork, text: str) -> dict[str, str]:
    return {it.id: it.name for it in visit.campaigns_run() if fold(text) in fold(it.name)}
