"""Sins entered by hand, and the ways back from them."""

from bot.db.models import Character
from bot.services.core import paths, roster
from bot.services.core.entries import Report, read_event
from bot.services.core.errors import RefusedError
from bot.services.core.events import Absolved, Atoned, Recorded, Redeemed
from bot.services.core.jobs import command
from bot.services.core.seat import Seat, new_id
from bot.services.core.texts import as_note
from rules import redemption
from rules.corruption import Sin


@command(gm=True)
def record(seat: Seat, name: str, chance: int, atonements: int, note: str | None) -> Report:
    character = roster.in_play(seat, name)
    soul = paths.soul_of(seat, character)
    sin = Sin(new_id(), "An old sin", chance, note=as_note(note), atonements=atonements)
    path = soul.path.fall(sin, seat.dice)
    return paths.change(seat, character, soul, path, Recorded(sin, path.stage, path.gifts[-1]))


@command(gm=True)
def atone(seat: Seat, name: str, which: str | None, count: int, note: str | None) -> Report:
    character = roster.in_play(seat, name)
    soul = paths.soul_of(seat, character)
    soul.path.require_open()
    before = paths.find_sin(character, soul.path, which)
    path, sin = redemption.atone(soul.path, before, count)
    return paths.change(seat, character, soul, path, Atoned(sin, sin.atonements - before.atonements, as_note(note)))


@command(gm=True)
def redeem(seat: Seat, name: str, which: str | None, entered: int | None) -> Report:
    return _redeem(seat, roster.in_play(seat, name), which, entered)


@command(gm=True, once="redeem")
def redeem_after(seat: Seat, entry_id: str) -> Report:
    """The Redeem button on the entry that filled a tally."""
    entry = seat.entry(entry_id)
    character = roster.in_play(seat, entry.character_id)
    event = read_event(entry.event)
    if not isinstance(event, Atoned) or event.sin not in paths.soul_of(seat, character).path.sins:
        raise RefusedError("That sin has changed since. `/powers status` shows where {} stands.", character.name)
    return _redeem(seat, character, event.sin.id, None)


@command(gm=True)
def absolve(seat: Seat, name: str, which: str | None) -> Report:
    character = roster.find(seat, name)
    soul = paths.soul_of(seat, character)
    sin = paths.find_sin(character, soul.path, which)
    path = soul.path.absolve(sin)
    return paths.change(seat, character, soul, path, Absolved(sin, path.stage, soul.path.gifts[-1]))


def _redeem(seat: Seat, character: Character, which: str | None, entered: int | None) -> Report:
    soul = paths.soul_of(seat, character)
    soul.path.require_open()
    path, attempt = redemption.redeem(soul.path, paths.find_sin(character, soul.path, which), seat.dice, entered)
    seat.send_to_gms()
    event = Redeemed(attempt, path.stage, soul.path.gifts[-1] if attempt.redeemed else None)
    return paths.change(seat, character, soul, path, event)
