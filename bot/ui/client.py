"""What the user interface needs from the client, and who is behind an interaction."""

import asyncio
from typing import Any

import discord
from discord.ext import commands

from bot.services.campaign.host import Host
from bot.services.core.errors import RefusedError
from bot.services.core.jobs import JobRunner
from bot.services.core.seat import Caller
from bot.ui.courier import Courier


class Client(commands.AutoShardedBot):
    runner: JobRunner
    courier: Courier
    host: Host
    replies: set[asyncio.Task[Any]]
    """Work in hand, which a shutdown waits for."""
    stopping: bool


Interaction = discord.Interaction[Client]


def caller_of(interaction: Interaction, campaign_id: str | None = None) -> Caller:
    guild_id, channel = interaction.guild_id, interaction.channel
    if guild_id is None or channel is None:
        return Caller(interaction.user.id, interaction.id, campaign_id=campaign_id)
    # Threads and forum posts follow their parent.
    place = channel.parent if isinstance(channel, discord.Thread) else channel
    if place is None and not campaign_id:
        raise RefusedError("The bot cannot tell yet which channel this thread is in. Try again in a moment.")
    places = nesting(place, guild_id) if place else ()
    manager = interaction.permissions.manage_guild or interaction.permissions.administrator
    return Caller(interaction.user.id, interaction.id, guild_id, channel.id, places, manager, campaign_id)


def nesting(place: discord.abc.Snowflake, guild_id: int) -> tuple[int, ...]:
    """A channel or category, then what it is inside."""
    return tuple(filter(None, (place.id, getattr(place, "category_id", None), guild_id)))
