"""A backlog after an outage, under Discord's limits and the default settings."""

import asyncio
import time

from bench import seed
from bench.measures import CHECK, Bot
from tests.standin.backlog import queue
from tests.standin.payloads import guild_id
from tests.standin.process import eventually, running
from tests.standin.server import stand_in

SERVERS, CARDS = 100, 1500


async def backlog(folder):
    for to_gms in (False, True):
        async for row in _drain(folder, to_gms):
            yield row


async def _drain(folder, to_gms):
    """GMs cost more, because the bot first asks whether each is still in the server."""
    url = await seed.database(folder / f"backlog-{to_gms}.db", campaigns=SERVERS + 1)
    async with (
        stand_in([guild_id(server) for server in range(SERVERS + 1)]) as discord,
        running(discord, url, DISCORD_RATE_LIMIT="") as process,
    ):
        bot, limits, waits = Bot(discord, process), discord.limits, []
        for server in range(SERVERS):
            await bot.timed(server, "retain attempt", {"level": 1})
        limits.as_discord()
        before, requests = bot.cards, limits.allowed
        readers = [(server, None if to_gms else guild_id(server) + 1) for server in range(SERVERS)]
        await queue(url, readers * (CARDS // SERVERS))
        await eventually(lambda: limits.allowed > requests)
        start, inbox = time.perf_counter(), discord.inboxes[100 + SERVERS]

        async def play():
            """One more table rolls, and presses a button on its card, all the while."""
            while True:
                await asyncio.sleep(3)
                waits.append((await bot.timed(SERVERS, *CHECK))[0])
                press = await discord.press(None, 100 + SERVERS, inbox[-1], "Undo")
                await press.answer
                waits.append(press.acknowledged_at - press.sent_at)

        playing = asyncio.create_task(play())
        await eventually(lambda: playing.done() or bot.cards - before - len(inbox) >= CARDS, seconds=300)
        seconds, requests = time.perf_counter() - start, limits.allowed - requests
        assert playing.cancel(), playing.exception()
    rate, refused = requests / seconds, limits.refused / (requests + limits.refused)
    text = f"{CARDS / seconds:.1f} cards and {rate:.1f} requests a second, {discord.repeats} sent twice"
    met = CARDS / seconds >= 42 and not discord.repeats
    yield f"A backlog of 1,500 cards, to 100 {'GMs' if to_gms else 'channels'}", text, "42 cards", met
    yield "429s in that backlog", f"{limits.refused}: {refused:.1%}", "1%", refused < 0.01
    yield "A fresh card or a button meanwhile", f"slowest {max(waits):.2f} s", "1 s", max(waits) < 1
