"""A short scene of the three mechanics, and then the table in the browser."""

import asyncio
import webbrowser
from typing import Any

import simcord

from bot.connection import until_stopped
from bot.demo.table import Table, open_table
from bot.demo.terminal import Inboxes, print_message


async def show(*, browser: bool) -> None:
    async with open_table() as table:
        inboxes = Inboxes(table)
        print("This is the real bot, with real dice, on a simulated Discord.")
        await _scene(table, inboxes)
        if browser:
            await until_stopped(_open_browser(table, inboxes))


async def _scene(table: Table, inboxes: Inboxes) -> None:
    gm, ada, ben = table.everyone

    async def play(who: simcord.MemberActor, command: str, **options: Any) -> None:
        print(f"\n{who.name} types /{command}", *(f"{key}:{value}" for key, value in options.items()))
        reply = (await who.slash(table.channel, command, **options)).response
        last = who.user.dm_channel.last_message
        if reply and reply.ephemeral and last and last.embeds == reply.embeds:
            print(f"  The channel sees nothing. {who.name}'s private reply is the same as this:")
        elif reply:
            print_message(table, f"Only {who.name} sees" if reply.ephemeral else "The channel sees", reply.message)
        inboxes.print_new()

    await play(gm, "campaign setup", name="The Long Night")
    await play(ada, "character create", name="Mara", power=15, caster_level=3, save=14)
    await play(ben, "character create", name="Tobias", save=15)
    print("\n== A powers check. Mara kills the miller, and raises him to ask where the key is.")
    deed = {"act": "murder prem good", "also": "necro 3", "combine": "sum", "motive": 2.0}
    await play(gm, "powers check", character="Mara", **deed)
    await play(ada, "powers status")
    print("\n== Sensing magic. Something unseen follows the party.")
    await play(gm, "magic detect", level=2, spell="Invisibility", where="behind you, on the stairs")
    print("\n== Retaining a spell.")
    await play(ada, "retain attempt", spell="Sleep", level=1)
    await play(ada, "retain remaining")


async def _open_browser(table: Table, inboxes: Inboxes) -> None:
    async with table.env.preview(table.channel, viewers=table.everyone, layout="channel") as preview:
        print(f"\nThe table is open at {preview.url}")
        print("Type / for the commands, and switch between GM, Ada and Ben. Direct messages appear here. Ctrl-C stops.")
        await asyncio.to_thread(webbrowser.open, preview.url)
        closed = asyncio.create_task(preview.wait_closed())
        while not closed.done():
            await asyncio.wait([closed], timeout=0.25)
            inboxes.print_new()
