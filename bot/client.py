"""The Discord client: its commands, its background work, and an orderly stop."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands
from discord.ext import tasks

from bot.cogs.campaign import Campaign
from bot.cogs.character import Character
from bot.cogs.guides import Guides
from bot.cogs.house_rules import Rules
from bot.cogs.magic import Magic
from bot.cogs.powers import Powers, check_message
from bot.cogs.retain import Retain
from bot.services.campaign import upkeep
from bot.services.core import deliveries
from bot.services.core.errors import RefusedError
from bot.services.core.jobs import JobRunner, UnavailableError, UnconfirmedError
from bot.ui.buttons import ActionButton
from bot.ui.client import Client, Interaction
from bot.ui.courier import Courier
from bot.ui.replies import Reply

log = logging.getLogger(__name__)

COGS = (Powers, Magic, Retain, Character, Campaign, Rules, Guides)
STOP_SECONDS = 20
PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, embed_links=True, send_messages_in_threads=True
)


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


class Tree(app_commands.CommandTree[Client]):
    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """Errors from before a command's own code: an option or a command that Discord knows in an older form."""
        log.warning("A command could not be read: %s", type(error).__name__)
        await Reply(interaction).fail(
            RefusedError("The bot could not read that command. Reload Discord, and retype it.")
        )


class DarkPowers(Client):
    def __init__(
        self, runner: JobRunner, shard_count: int | None = None, shard_ids: Sequence[int] | None = None
    ) -> None:
        shards: dict[str, Any] = {"shard_count": shard_count, "shard_ids": shard_ids}
        super().__init__(
            command_prefix=(),
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            max_ratelimit_timeout=30,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            **shards,
        )
        self.runner, self.courier = runner, Courier(self, runner)
        self.replies, self.stopping = set(), False

    async def setup_hook(self) -> None:
        for cog in COGS:
            await self.add_cog(cog())
        self.tree.add_command(app_commands.ContextMenu(name="Powers check", callback=check_message))
        self.add_dynamic_items(ActionButton)
        await self._sync_if_changed()
        await deliveries.reclaim(self.runner)
        self.send_due.start()
        self.sweep.start()
        log.info("Invite the bot with %s", invite_link(self.application_id or 0))

    async def _sync_if_changed(self) -> None:
        commands = json.dumps([command.to_dict(self.tree) for command in self.tree.get_commands()], sort_keys=True)
        digest = hashlib.sha256(f"{self.application_id} {commands}".encode()).hexdigest()
        if await upkeep.recall(self.runner, "commands") != digest:
            await self.tree.sync()
            await upkeep.remember(self.runner, "commands", digest)
            log.info("Synced the commands")

    async def on_ready(self) -> None:
        log.info("Ready in %d servers", len(self.guilds))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await _in_background(upkeep.note_server(self.runner, guild.id, present=True))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await _in_background(upkeep.note_server(self.runner, guild.id, present=False))

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await _in_background(upkeep.free_place(self.runner, channel.guild.id, channel.id))

    @tasks.loop(seconds=2)
    async def send_due(self) -> None:
        await _in_background(self.courier.send_due())

    @tasks.loop(hours=1)
    async def sweep(self) -> None:
        # Servers in an outage are still among `guilds`. A shard that is down says nothing about its own.
        await self.wait_until_ready()
        connected = {shard_id for shard_id, shard in self.shards.items() if not shard.is_closed()}
        present, count = {guild.id for guild in self.guilds}, self.shard_count or 1
        await _in_background(upkeep.sweep(self.runner, present, lambda guild_id: (guild_id >> 22) % count in connected))

    async def close(self) -> None:
        """Finish the work in hand. A letter that takes too long stays in the outbox for the next start."""
        self.stopping = True
        self.send_due.cancel()
        self.sweep.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(STOP_SECONDS):
                while self.replies:
                    await asyncio.wait(self.replies)
                await self.courier.finish()
        await super().close()


async def _in_background(work: Awaitable[None]) -> None:
    """An exception would end a loop for good, and the next round may well succeed."""
    try:
        await work
    except (UnavailableError, UnconfirmedError) as error:
        log.warning("The database is unavailable: %s", error)
    except Exception:
        log.exception("Background work failed")
