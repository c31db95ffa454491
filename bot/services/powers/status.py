"""Where everyone stands on the path."""

from dataclasses import dataclass

from sqlalchemy import select

from bot.db.models import Character
from bot.db.secrets import PathRow
from bot.services.core import paths, roster
from bot.services.core.jobs import query
from bot.services.core.paging import Page, page_of_characters
from bot.services.core.seat import Seat
from bot.services.powers import told
from rules.corruption import Glimpse, Path


@dataclass(frozen=True)
class Standing:
    character_id: str
    name: str
    npc: bool
    path: Path
    told: Glimpse | None


@dataclass(frozen=True)
class Board:
    page: Page[Standing]


@query(gm=False)
def status(
    seat: Seat, name: str | None, number: int | str | None = None
) -> Standing | Board | told.Known | told.KnownBoard:
    if not seat.is_gm:
        return told.known(seat, name, number)
    if name is not None:
        character = roster.find(seat, name)
        return _standing(character, paths.soul_of(seat, character).path)
    page = page_of_characters(seat, number or 0, roster.visible(seat), ~Character.retired)
    stored = seat.session.scalars(select(PathRow).where(PathRow.character_id.in_([it.id for it in page.items])))
    by_id = {soul.character_id: soul.path for soul in stored}
    return Board(page.map(lambda it: _standing(it, by_id.get(it.id, Path()))))


def _standing(character: Character, path: Path) -> Standing:
    return Standing(character.id, character.name, character.npc, path, character.told_owner)
