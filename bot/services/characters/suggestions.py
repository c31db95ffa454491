"""Autocomplete for characters, as labels by value. It is authorised like a command: Discord checks nothing for it."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Boolean, bindparam, or_, select

from bot.db.models import Character
from bot.services.core.jobs import use_case
from bot.services.core.roster import label
from bot.services.core.seat import Seat, as_gm, as_player
from bot.services.core.texts import fold, loose

LIMIT = 25

_MATCHING = (
    select(Character.id, Character.name, Character.npc, Character.retired)
    .where(Character.campaign_id == bindparam("campaign"), or_(~Character.npc, bindparam("npcs", type_=Boolean)))
    .where(or_(Character.npc, bindparam("players", type_=Boolean)))
    .where(or_(~Character.retired, bindparam("retired", type_=Boolean)))
    .where(or_(Character.retired, bindparam("playing", type_=Boolean)))
    .order_by(Character.key, Character.npc)
    .limit(LIMIT)
)
_BEGINNING = _MATCHING.where(Character.key >= bindparam("key"), Character.key.like(bindparam("like"), escape="/"))
_CONTAINING = _MATCHING.where(Character.key.like(bindparam("like"), escape="/"))


@dataclass(frozen=True)
class Wanted:
    """Which characters a command would take."""

    gm_only: bool = False
    own_only: bool = False
    players: bool = True
    npcs: bool = True
    playing: bool = True
    retired: bool = True

    def takes(self, it: Any) -> bool:
        return (self.npcs if it.npc else self.players) and (self.retired if it.retired else self.playing)


@use_case(as_player)
def characters(seat: Seat, text: str, wanted: Wanted) -> dict[str, str]:
    if wanted.gm_only:
        seat.require_gm()
    return _labels(seat, text, wanted)


@use_case(as_player)
def retiring(seat: Seat, text: str, *, back: bool) -> dict[str, str]:
    """`back` is usually typed after the name, so a GM who has begun to type a retired one's is offered it too."""
    return _labels(seat, text, Wanted(own_only=True, playing=not back, retired=seat.is_gm and (back or bool(text))))


def _labels(seat: Seat, text: str, wanted: Wanted) -> dict[str, str]:
    rows: list[Any]
    if wanted.own_only and not seat.is_gm:
        rows = [it for it in seat.roster.characters_of(seat.user_id) if loose(text) in loose(it.name)]
    else:
        rows = _spelled(seat, fold(text)[:30], wanted) or _sounded(seat, loose(text))
    return {it.id: label(it.name, npc=it.npc, retired=it.retired) for it in rows if wanted.takes(it)}


@use_case(as_gm)
def suspects(seat: Seat, text: str) -> dict[str, str]:
    """For a check, which also takes `party`, or names with commas."""
    wanted = Wanted(retired=False)
    found = _labels(seat, text, wanted)
    before, comma, last = text.rpartition(",")
    if comma and not found:
        lists = (f"{before}, {name}" for name in _labels(seat, last, wanted).values())
        return {names: names for names in lists if len(names) <= 100}
    return found | {"party": "party"} if "party".startswith(fold(text)) and len(found) < LIMIT else found


def _spelled(seat: Seat, key: str, wanted: Wanted) -> list[Any]:
    literal = key.replace("/", "//").replace("%", "/%").replace("_", "/_")
    values = vars(wanted) | {"campaign": seat.campaign.id, "npcs": wanted.npcs and seat.is_gm, "key": key}
    rows = list(seat.session.connection().execute(_BEGINNING, values | {"like": f"{literal}%"}))
    if len(rows) < LIMIT and key:
        rows += seat.session.connection().execute(_CONTAINING, values | {"like": f"%{literal}%"})
    return rows


def _sounded(seat: Seat, typed: str) -> list[Any]:
    """Without accents, which the databases cannot ignore alike."""
    return [it for it in seat.roster.listed if typed in it.loose]
