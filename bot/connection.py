"""Connecting to Discord, and staying until told to stop."""

import asyncio
import gc
import logging
import signal
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import discord
from discord.gateway import DiscordWebSocket
from yarl import URL

from bot.client import DarkPowers
from bot.db.database import Database
from bot.db.schema import migrate
from bot.db.transactions import UnavailableError
from bot.services.core.jobs import JobRunner
from bot.settings import Settings, StartError

log = logging.getLogger(__name__)

PORTAL = "https://discord.com/developers/applications"


def prepare(settings: Settings) -> None:
    if not settings.token:
        raise StartError(f"DISCORD_TOKEN is not set. Get a token at {PORTAL}, under Bot, and put it in .env.")
    if not settings.token.isascii() or not settings.token.isprintable():
        raise StartError("DISCORD_TOKEN has characters that no token has. Copy it again.")
    discord.http.Route.BASE = settings.api_url
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


@contextmanager
def plain_failures() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise StartError(f"Discord rejected DISCORD_TOKEN. Reset it at {PORTAL}, under Bot.") from None
    except discord.ConnectionClosed as error:
        raise StartError(f"Discord closed the gateway (code {error.code}). Check the token and the shards.") from None
    except discord.HTTPException as error:
        raise StartError(f"Discord answered with status {error.status}. Check DISCORD_API_URL, or try later.") from None
    except (aiohttp.ClientError, discord.RateLimited, discord.GatewayNotFound, OSError) as error:
        raise StartError(f"Cannot reach Discord ({type(error).__name__}). Check the network.") from None
    except UnavailableError as error:
        raise StartError(f"The database cannot be written ({error}). Check its disk and permissions.") from None


async def run(settings: Settings) -> None:
    prepare(settings)
    log.info("Using the %s", settings.database)
    await migrate(settings.database)
    database = Database(settings.database)
    bot = DarkPowers(JobRunner(database, holder=settings.holder), settings.shard_count, settings.shard_ids)
    try:
        with plain_failures():
            async with bot:
                await until_stopped(_serve(bot, settings.token))
    finally:
        await database.close()
    log.info("Stopped")


async def _serve(bot: DarkPowers, token: str) -> None:
    await bot.login(token)
    # Given a shard count, or after a failed resume, discord.py would use its built-in address instead of asking.
    DiscordWebSocket.DEFAULT_GATEWAY = URL((await bot.http.get_bot_gateway())[1])
    # What is loaded by now lives for good, and the collector would walk all of it several times a second under load.
    gc.collect()
    gc.freeze()
    await bot.connect()


async def until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Run `work` until it ends, or until SIGTERM or Ctrl-C cancels it."""
    loop, task = asyncio.get_running_loop(), asyncio.create_task(work)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(task.cancel))
    await asyncio.wait([task])
    if not task.cancelled():
        task.result()
