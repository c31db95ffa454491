"""What a player has been told of the path: snapshots, which later changes leave as they are."""

from dataclasses import dataclass

from bot.db.models import Character
from bot.services.core import roster
from bot.services.core.paging import Page, page_of_characters
from bot.services.core.seat import Seat
from rules.corruption import Glimpse


@dataclass(frozen=True)
class Known:
    character_id: str
    name: str
    glimpse: Glimpse | None


@dataclass(frozen=True)
class KnownBoard:
    page: Page[Known]


def known(seat: Seat, name: str | None, number: int | str | None) -> Known | KnownBoard:
    """One character: by default the player's own, and if they have none, the party."""
    if name is not None:
        return _known(seat, roster.find(seat, name))
    if number is None and (own := roster.active_of(seat, seat.user_id)):
        return _known(seat, own)
    page = page_of_characters(seat, number or 0, roster.visible(seat), ~Character.retired)
    return KnownBoard(page.map(lambda it: _known(seat, it)))


def _known(seat: Seat, character: Character) -> Known:
    own = character.owner_id == seat.user_id
    return Known(character.id, character.name, character.told_owner if own else character.told_table)
