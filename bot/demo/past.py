"""Ten evenings of a campaign, played through the real commands, with their dice entered by hand."""

from datetime import timedelta
from typing import Any

from bot.demo.table import Table


def _check(character: str, words: str, act: str, roll: int) -> tuple[str, dict[str, Any]]:
    # As a chosen suggestion sends it: the GM's words, and the act.
    return "powers check", {"character": character, "act": f"{words} · {act}", "roll": roll}


EVENINGS: list[list[tuple[str, dict[str, Any]]]] = [
    [_check("Tobias", "stole the widow's savings", "theft-major:good", 58)],
    [_check("Mara", "raised the drowned ferryman", "necromancy:3", 4), ("powers reveal", {"character": "Mara"})],
    [_check("Sister Ilse", "broke the seal of confession", "vow:good", 12)],
    [_check("Tobias", "tortured the cultist for a name", "torture-routine:neutral", 3)],
    [_check("Mara", "cursed the innkeeper", "curse:troublesome", 71)],
    [("powers atone", {"character": "Tobias", "count": 7, "note": "Nursed him back to health"})],
    [("powers redeem", {"character": "Tobias", "roll": 64})],
    [_check("Mara", "left the guide to the wolves", "betrayal-major:good", 2)],
    [("powers atone", {"character": "Mara", "sin": "ferryman", "count": 2, "note": "Laid him to rest"})],
    [_check("Sister Ilse", "burned the heretic", "murder-premeditated:neutral", 5)],
]


async def play_the_past(table: Table) -> None:
    gm, ada, ben = table.everyone
    table.clock.behind = timedelta(weeks=len(EVENINGS) + 1)
    await gm.slash(table.channel, "campaign setup", name="The Long Night")
    await ada.slash(table.channel, "character create", name="Mara", power=15, caster_level=3, save=14)
    await ben.slash(table.channel, "character create", name="Tobias", power=8, save=15)
    await gm.slash(table.channel, "character create", name="Sister Ilse", power=17, save=12)
    for evening in EVENINGS:
        table.clock.behind -= timedelta(weeks=1)
        for command, options in evening:
            await gm.slash(table.channel, command, **options)
    table.clock.behind = timedelta(0)
