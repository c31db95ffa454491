"""Retaining spells, and the game day."""

from dataclasses import dataclass
from fractions import Fraction

from sqlalchemy import select

from bot.db.models import Character
from bot.services.core import roster
from bot.services.core.entries import TABLE, Report
from bot.services.core.errors import RefusedError
from bot.services.core.events import Rested, Retained
from bot.services.core.jobs import command, query
from bot.services.core.seat import Seat
from bot.services.core.texts import as_name, fold
from rules.retention import Caster, Spells


@dataclass(frozen=True)
class Remaining:
    character_id: str
    name: str
    caster: Caster
    prospects: dict[int, Fraction]


def spell_label(spell: str, level: int) -> str:
    return f"{spell} (level {level})"


@command(gm=False, public=True)
def attempt(seat: Seat, name: str | None, spell: str | None, level: int | None, entered: int | None) -> Report:
    character, entered = roster.in_play(seat, name), seat.entered(entered)
    caster = _caster(character)
    if spell is not None:
        spell, remembered = _recall(character.spells, spell)
        level = level or remembered
    if level is None:
        raise RefusedError("Add the spell's `level`. If you name the `spell` too, its level is remembered.")
    made = caster.attempt(spell, level, seat.campaign.options.power_die, seat.dice, entered)
    _change(seat, character, character.spells.after(made), Retained(made, caster.left - level, caster.level))
    return seat.report()


@query(gm=False)
def remaining(seat: Seat, name: str | None) -> Remaining:
    character = roster.owned(seat, name)
    caster = _caster(character)
    return Remaining(character.id, character.name, caster, caster.prospects(seat.campaign.options.power_die))


@command(gm=False, public=True)
def new_day(seat: Seat, name: str | None) -> Report:
    if not seat.campaign.options.players_end_day:
        seat.require_gm("end the day")
    if name is None and seat.is_gm:
        seat.journal(Rested(), reader=TABLE)
        everyone = seat.session.scalars(select(Character).where(roster.visible(seat)).order_by(Character.key))
        resting = [character for character in everyone if character.spells.today]
    else:
        resting = [roster.in_play(seat, name)]
    for character in resting:
        _change(seat, character, character.spells.next_day(), Rested())
    return seat.report()


def _caster(character: Character) -> Caster:
    return Caster(character.power, character.caster_level, character.spells.today)


def _recall(spells: Spells, text: str) -> tuple[str, int | None]:
    typed = fold(text)
    for spell, level in spells.known.items():
        if typed in (fold(spell), fold(spell_label(spell, level))):
            return spell, level
    return as_name(text), None


def _change(seat: Seat, character: Character, spells: Spells, event: Retained | Rested) -> None:
    # Of the remembered spells, only the one cast is kept for undo, or every entry would be as long as the spellbook.
    old, cast = character.spells, event.attempt.spell if isinstance(event, Retained) else None
    before = Spells(old.today, {spell: level for spell, level in old.known.items() if spell == cast})
    seat.journal(event, character, reader=TABLE, track="spells", before=before)
    character.spells = spells
