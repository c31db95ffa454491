"""Saves against magic, ordinary and overwhelming."""

from collections.abc import Sequence

from bot.db.models import Character
from bot.services.core import roster
from bot.services.core.entries import TABLE, Report
from bot.services.core.errors import RefusedError
from bot.services.core.events import Exposed, Saved
from bot.services.core.jobs import command
from bot.services.core.seat import Seat
from rules.overwhelming import exemption, expose, require_overwhelming
from rules.saves import roll_save


@command(gm=False, public=True)
def save(seat: Seat, name: str | None, target: int | None, bonus: int, entered: int | None) -> Report:
    character, entered = roster.in_play(seat, name), seat.entered(entered)
    [number] = _targets([character], target)
    result = roll_save(character.power, number, seat.campaign.options.save_bands, seat.dice, bonus, entered)
    seat.journal(Saved(result), character, reader=TABLE)
    return seat.report()


@command(gm=True)
def exposure(seat: Seat, name: str | None, level: int, target: int | None, entered: int | None) -> Report:
    require_overwhelming(level)
    options, characters = seat.campaign.options, roster.party(seat, name, entered=entered)
    exempt = {it: why for it in characters if (why := exemption(it.power, options, accustomed=it.accustomed))}
    exposed = [character for character in characters if character not in exempt]
    for character, number in zip(exposed, _targets(exposed, target), strict=True):
        result = expose(character.power, number, options, seat.dice, entered)
        seat.journal(Exposed(level, character.power, exposure=result), character)
    for character, why in exempt.items():
        seat.journal(Exposed(level, character.power, exemption=why), character)
    seat.send_to_gms()
    return seat.report()


def _targets(characters: Sequence[Character], target: int | None) -> list[int]:
    if missing := [character.name for character in characters if not (target or character.save)]:
        raise RefusedError("{} has no save number. Add a `target`, or type `/character edit save`.", missing[0])
    return [target or character.save or 0 for character in characters]
