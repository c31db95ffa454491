"""Choosing a stage's boon and curse."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bot.services.core import paths, roster
from bot.services.core.errors import RefusedError
from bot.services.core.events import Gifted
from bot.services.core.jobs import command, query
from bot.services.core.seat import Seat, new_id
from bot.services.core.texts import as_note
from rules import gifts
from rules.gifts import Gift


@dataclass(frozen=True)
class GiftChoice:
    character_id: str
    name: str
    stage: int
    gift: Gift
    changed: bool = False
    ticket: str = field(default_factory=new_id)
    """Makes a double press of Draw again draw once."""


@query(gm=True)
def show(seat: Seat, name: str, stage: int | str | None) -> GiftChoice:
    character = roster.find(seat, name)
    path = paths.soul_of(seat, character).path
    stage = int(stage or path.stage)
    return GiftChoice(character.id, character.name, stage, path.gift_at(stage))


@command(gm=True, once="draw")
def draw_again(seat: Seat, _ticket: str, name: str, stage: str) -> GiftChoice:
    return _replace(seat, name, int(stage), lambda old: gifts.draw_again(int(stage), old, seat.dice))


@command(gm=True)
def write(seat: Seat, name: str, stage: int, boon: str, curse: str) -> GiftChoice:
    gift = Gift(as_note(boon) or "", as_note(curse) or "")
    if not gift.boon or not gift.curse:
        raise RefusedError("A gift has both a boon and a curse. Press **Write my own** again.")
    return _replace(seat, name, stage, lambda _old: gift)


def _replace(seat: Seat, name: str, stage: int, choose: Callable[[Gift], Gift]) -> GiftChoice:
    character = roster.find(seat, name)
    soul = paths.soul_of(seat, character)
    gift = choose(soul.path.gift_at(stage))
    paths.change(seat, character, soul, soul.path.with_gift(stage, gift), Gifted(stage, gift))
    return GiftChoice(character.id, character.name, stage, gift, changed=True)
