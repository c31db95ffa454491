"""A database serves one Discord application. To another, every server looks gone and every card undeliverable."""

import json
from contextlib import suppress
from pathlib import Path

import discord

from bot import sync
from bot.services.core import facts
from bot.services.core.runner import JobRunner
from bot.settings import StartError

FIRST_COMMANDS = Path(__file__).with_name("commands-0.1.0.json")
"""Release 0.1.0 stored its application's id only in a digest with these."""


async def claim(client: discord.Client, runner: JobRunner) -> None:
    if not await check(client, runner):
        await facts.remember(runner, facts.APPLICATION, str(client.application_id))


async def check(client: discord.Client, runner: JobRunner) -> bool:
    """Refuse a database of another application. The result is whether it has ours on record."""
    stored = await facts.recall(runner, facts.APPLICATION)
    if stored == str(client.application_id):
        return True
    if stored is None and await _may_adopt(client, runner):
        return False
    owner = f"application {stored}" if stored else "another application"
    raise StartError(
        f"The database belongs to {owner}, but DISCORD_TOKEN is for {client.application_id}. "
        "Use the right token, or run `darkpowers move` to hand the campaigns to this one."
    )


async def _may_adopt(client: discord.Client, runner: JobRunner) -> bool:
    synced = await facts.recall(runner, facts.COMMANDS)
    if synced is None or not await facts.has_campaigns(runner):
        return True
    if synced == sync.digest(client.application_id, json.loads(FIRST_COMMANDS.read_bytes())):
        return True
    # Another discord.py may have spelled the commands differently. Only its own bot can see a direct-message channel.
    for channel_id in await facts.some_dm_channels(runner):
        with suppress(discord.Forbidden, discord.NotFound):
            await client.http.get_channel(channel_id)
            return True
    return False
