"""Checking a set-up, without changing it."""

import discord

from bot.client import invite_link
from bot.connection import plain_failures, prepare
from bot.db.address import DatabaseError
from bot.db.schema import revisions, stored_revision
from bot.settings import Settings, StartError


async def examine(settings: Settings) -> bool:
    healthy = True
    for what, check in (("Database", _database), ("Token", _token)):
        try:
            print(f"ok    {what}: {await check(settings)}")
        except (StartError, DatabaseError) as error:
            print(f"FAIL  {what}: {error}")
            healthy = False
    return healthy


async def _database(settings: Settings) -> str:
    stored, latest = await stored_revision(settings.database), revisions()[-1]
    if stored == latest:
        return f"{settings.database} is at the latest revision, {latest}."
    state = f"at revision {stored}" if stored else "new"
    return f"{settings.database} is {state}. `darkpowers run` will bring it to revision {latest}."


async def _token(settings: Settings) -> str:
    prepare(settings)
    with plain_failures():
        async with discord.Client(intents=discord.Intents.none()) as client:
            await client.login(settings.token)
            if client.application and client.application.interactions_endpoint_url:
                raise StartError("Clear Interactions Endpoint URL in the developer portal, or no command will arrive.")
            return f"accepted for {client.user}.\nInvite the bot with {invite_link(client.application_id or 0)}"
