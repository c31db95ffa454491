"""The real bot and a real database at a simulated table. Only Discord, the dice and the clock are replaced."""

import asyncio
import re
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import discord
import simcord
from sqlalchemy import select

from bot.client import DarkPowers
from bot.db.address import parse_address
from bot.db.database import Database
from bot.db.secrets import PathRow
from bot.services.core.jobs import JobRunner
from bot.ui.escaping import units
from tests.dice import LoadedDice

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class Seen:
    """A message as a person reads it. Making one checks it against Discord's limits."""

    def __init__(self, message):
        self.message, self.private = message, message.flags.ephemeral
        embeds = message.embeds
        self.title = embeds[0].title if embeds else ""
        self.raw = "\n".join([message.content, *(f"{it.title}\n{it.description or ''}" for it in embeds)]).strip()
        self.text = re.sub(r"\\(.)|\*|\u200b", lambda match: match[1] or "", self.raw).replace("\xa0", " ")
        items = [item for row in message.components for item in row.children]
        self.buttons = {item.label: item.custom_id for item in items if isinstance(item, discord.Button)}
        self.menu = {option.value: option.label for item in items for option in getattr(item, "options", ())}
        assert units(message.content) <= 2000
        assert all(units(it.title) <= 256 and units(it.description or "") <= 4096 for it in embeds)
        assert all(units(label) <= 80 and len(custom_id) <= 100 for label, custom_id in self.buttons.items())
        assert all(units(label) <= 100 for label in self.menu.values())

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        return f"<{'private' if self.private else 'public'} {self.text!r} {list(self.buttons)}>"

    async def file(self):
        return await self.message.attachments[0].read()


class Person:
    def __init__(self, table, actor):
        self.table, self.actor, self.id = table, actor, actor.id

    async def __call__(self, command, at=None, **options):
        options = {key: it.actor if isinstance(it, Person) else it for key, it in options.items()}
        return self._answer(await self.actor.slash(at or self.table.channel, command, **options))

    async def suggest(self, command, option, text="", at=None, **filled):
        choices = await self.actor.autocomplete(at or self.table.channel, command, option, text, **filled)
        assert len(choices) <= 25
        assert all(units(choice["name"]) <= 100 and units(choice["value"]) <= 100 for choice in choices)
        return {choice["name"]: choice["value"] for choice in choices}

    async def press(self, seen, label):
        result = await self._presser(seen).click(seen.message, custom_id=seen.buttons[label])
        return result if result.modal else self._answer(result)

    async def forge(self, custom_id, value=None, where="private"):
        """Press a button, or choose from a menu, on an embed that the bot is made to have sent."""
        backend, direct = self.table.env.backend, where == "direct"
        item = {"type": 2, "style": 2, "label": "Old"}
        if value is not None:
            item = {"type": 3, "options": [{"label": "Old", "value": value}]}
        channel = self.actor.user.dm_channel if direct else self.table.channel
        user = {"id": str(self.id), "username": self.actor.name, "discriminator": "0", "avatar": None}
        typed = {"id": "1", "type": 2, "user": user, "authorizing_integration_owners": {}}
        backend.create_message(
            channel.id,
            backend.bot_user.id,
            "An old notice",
            embeds=[{"title": "Old"}],
            components=[{"type": 1, "components": [item | {"custom_id": custom_id}]}],
            **({"flags": 64, "interaction_metadata": typed} if where == "private" else {}),
        )
        seen = (self.inbox if direct else self.sees)[-1]
        return await (self.press(seen, "Old") if value is None else self.open(seen))

    async def open(self, seen, index=0):
        return self._answer(await self._presser(seen).select(seen.message, [list(seen.menu)[index]]))

    async def fill(self, shown, dm=False, **values):
        return self._answer(await (self.actor.user if dm else self.actor).submit_modal(shown, values))

    async def pages(self, seen, label="Next"):
        pages = [seen]
        while label in pages[-1].buttons:
            pages.append(await self.press(pages[-1], label))
        return pages

    @property
    def inbox(self):
        return [Seen(message) for message in self.actor.user.dm_channel.history()]

    @property
    def sees(self):
        return [Seen(message) for message in self.table.channel.history(viewer=self.actor)]

    def _presser(self, seen):
        return self.actor.user if seen.message.channel.id == self.actor.user.dm_channel.id else self.actor

    def _answer(self, result):
        assert result.acknowledged
        return Seen((result.followups or [result.response])[-1].message)


class Table:
    def __init__(self, url, now):
        self.url, self.dice, self.now = url, LoadedDice(), now

    def new_bot(self):
        self.database = Database(parse_address(self.url))
        self.bot = DarkPowers(JobRunner(self.database, self.dice, lambda: self.now), shard_count=1)
        return self.bot

    def furnish(self, env):
        self.env, owner = env, env.create_user("Owner")
        self.guild = env.create_guild("Mists", owner=owner)
        self.channel = self.guild.create_text_channel("game")
        self.managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.owner = Person(self, self.guild.add_member(owner))
        self.gm, self.ada, self.ben = self.person("GM", manager=True), self.person("Ada"), self.person("Ben")

    def person(self, name, *, manager=False, **traits):
        user = self.env.create_user(name, **traits)
        return Person(self, self.guild.add_member(user, roles=[self.managers] if manager else []))

    async def begin(self):
        await self.gm("campaign setup", name="Long Night")
        await self.ada("character create", name="Mara", power=15, caster_level=3, save=14)
        await self.ben("character create", name="Tobias", power=8, save=15)

    async def restart(self):
        old = self.database
        await self.env.restart_bot(self.new_bot())
        await old.close()

    async def wait(self, **delta):
        """Move the game's clock, and let the bot's loops come round once."""
        self.now += timedelta(**delta)
        await self.env.advance_time(2)

    async def fall(self, character="Mara", chance=10, **options):
        self.dice.load(1)
        return await self.gm("powers check", character=character, act="other", chance=chance, **options)

    async def invite(self, person):
        return await person.press(await self.gm("campaign gm", add=person), "Accept")

    async def stored(self, *, without=("offers", "members")):
        return await dump(self.database, without)

    @asynccontextmanager
    async def unchanged(self):
        before = await self.stored()
        yield
        assert await self.stored() == before


async def dump(database, without=()):
    tables = [table for table in PathRow.metadata.sorted_tables if table.name not in without]
    return await database.read(
        lambda session: {it.name: session.execute(select(it).order_by(*it.primary_key)).all() for it in tables}
    )


@asynccontextmanager
async def open_table(url, now=datetime(2026, 1, 1, tzinfo=UTC)):
    table, opened, closing = Table(url, now), asyncio.Event(), asyncio.Event()

    async def host():  # SimCord must be entered and left in one task, and a fixture has two.
        async with simcord.run(table.new_bot()) as env:
            table.furnish(env)
            opened.set()
            await closing.wait()

    hosting = asyncio.create_task(host())
    hosting.add_done_callback(lambda _: opened.set())
    await opened.wait()
    try:
        yield table
    finally:
        closing.set()
        await hosting
        await table.database.close()
    for request in table.env.http_requests:
        body = request.json.get("data", request.json) if isinstance(request.json, dict) else {}
        assert not body.get("content") or body["allowed_mentions"] == {"parse": []}, "a message could ping"
