"""`make screenshots`: the README's pictures. With a folder as its argument, every card at phone width instead."""

import asyncio
import sys
from pathlib import Path

from bot.demo.table import open_table
from tests.browser import open_page
from tests.dice import LoadedDice

README_PICTURES = {"check", "sins", "party"}


async def cards(table, dice):
    """Play, and yield a name for each card, who sees it, and the card."""
    gm, ada, ben = table.everyone

    async def play(name, who, command, /, *rolls, **options):
        dice.load(*rolls)
        return name, who, (await who.slash(table.channel, command, **options)).response

    async def press(name, shown, label, *rolls):
        dice.load(*rolls)
        return name, gm, (await gm.click(shown[2].message, label=label)).response

    yield await play("setup", gm, "campaign setup", name="The Long Night")
    yield await play("create", ada, "character create", 6, 5, 4, name="Mara", caster_level=3, save=14)
    await play("", ben, "character create", name="Tobias", power=8, save=15)
    await play("", gm, "character create", name="Sister Ilse", power=17, save=12)
    deed = {"act": "murder prem good", "also": "necro 3", "combine": "sum"}
    yield await play("odds", gm, "powers odds", character="Mara", motive=0.75, **deed)
    check = await play("check", gm, "powers check", 12, character="Mara", note="The miller, for his key", **deed)
    yield check
    yield await press("undo", check, "Undo")
    yield await press("gift", check, "Gift")
    yield await play("pass", gm, "powers check", 61, character="Tobias", act="theft major good")
    yield await play("stranger", gm, "powers check", character="Marra", act="necro 1")
    yield await play("ambiguous", gm, "powers check", character="Mara", act="murder good")
    yield await play("atone", gm, "powers atone", character="Mara", count=11, note="Paid the miller's debts")
    yield await play(
        "record", gm, "powers record", character="Mara", chance=4, atonements=4, note="Left Jon in the well"
    )
    await play("", gm, "powers check", 3, character="Sister Ilse", act="oath own")
    yield await play("reveal", gm, "powers reveal", character="Mara", tallies=True)
    yield await play("party", gm, "powers status")
    yield await play("sins", gm, "powers status", character="Mara")
    yield await play("known", ada, "powers status")
    yield await play("redeem", gm, "powers redeem", 80, character="Mara", sin="2")
    detect = await play("detect", gm, "magic detect", 9, 1, 17, level=2, spell="Invisibility", where="On the stairs")
    yield detect
    yield await press("tell", detect, "Tell")
    yield await play("ask", gm, "magic detect", level=2, ask=True)
    yield await play("exposure", gm, "magic exposure", 2, 3, 4, 15, level=8)
    yield await play("save", ada, "magic save", 12, bonus=1)
    yield await play("retain", ada, "retain attempt", 7, spell="Sleep", level=1)
    yield await play("remaining", ada, "retain remaining")
    yield await play("edit", ada, "character edit", caster_level=4)
    yield await play("sheet", ada, "character show")
    yield await play("list", ada, "character list")
    yield await play("history", gm, "campaign history")
    yield await play("settings", gm, "campaign settings", combine="sum")
    yield await play("invitation", gm, "campaign gm", add=ben)
    yield await play("proposal", gm, "rules import", file=("r.csv", b"Curses,lethal\ncurse,40\nGrave robbing,5"))
    await play("", gm, "rules set", act="lying good", chance="2")
    yield await play("tables", gm, "rules show")
    yield await play("help-gm", gm, "help")
    yield await play("help-player", ada, "help")
    yield await play("privacy", ada, "privacy")
    yield await play("delete", gm, "campaign delete")


async def main(folder, width, wanted):
    dice = LoadedDice()
    async with open_table(dice) as table, open_page("about:blank", width, 2400) as page:
        async for name, who, _card in cards(table, dice):
            if not wanted or name in wanted:
                async with table.env.preview(table.channel, viewers=[who], layout="channel") as preview:
                    await page.goto(preview.url)
                    await page.locator("#channel-message-list > article").last.screenshot(path=folder / f"{name}.png")


if len(sys.argv) > 1:
    asyncio.run(main(Path(sys.argv[1]), 390, None))
else:
    asyncio.run(main(Path(__file__).parents[1] / "docs/pictures", 480, README_PICTURES))
