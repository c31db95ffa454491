"""Keeping under Discord's global rate limit, to which discord.py only reacts."""

import asyncio
from contextvars import ContextVar
from enum import IntEnum
from typing import Any

import aiohttp
import discord
from aiolimiter import AsyncLimiter

DISCORD_RATE_LIMIT = 50
LONGEST_PAUSE = 30
"""Told to wait longer than this, a request fails with `discord.RateLimited`."""
# No second can hold more than a burst and a steady second's worth, which leaves a little for uneven latency.
STEADY, BURST = 0.94, 0.04


class Lane(IntEnum):
    PROMPT = 0
    """An interaction's three seconds are running."""
    FRESH = 1
    BACKLOG = 2


lane = ContextVar("lane", default=Lane.PROMPT)
"""The lane of the current task's requests."""


class Pacer:
    """It sits in discord.py's HTTP session, so it also paces the library's own requests and retries."""

    def __init__(self, per_second: float) -> None:
        burst = max(1, per_second * BURST)
        self._limiter = AsyncLimiter(burst, burst / (per_second * STEADY))
        self._queues, self._door = [asyncio.Lock() for _ in Lane], asyncio.Lock()
        self._paused_until = 0.0
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_start.append(self._before)
        self.trace.on_request_end.append(self._after)

    async def admit(self) -> None:
        """Hold a backlog's request outside discord.py, where it would take a route's bucket from an urgent one."""
        if lane.get() is Lane.BACKLOG:
            async with self._door, self._queues[Lane.BACKLOG]:
                pass

    async def _before(self, _session: object, _context: object, request: aiohttp.TraceRequestStartParams) -> None:
        # Answers to interactions carry no token, and do not count.
        if "Authorization" in request.headers:
            await self._turn(lane.get())

    async def _turn(self, queue: int) -> None:
        """Only the head of each queue joins the next, so a long queue delays a more urgent one by one request."""
        async with self._queues[queue]:
            if queue:
                await self._turn(queue - 1)
                return
            await self._limiter.acquire()
            while (pause := self._paused_until - asyncio.get_running_loop().time()) > 0:
                if pause > LONGEST_PAUSE:
                    raise discord.RateLimited(pause)
                await asyncio.sleep(pause)

    async def _after(self, _session: object, _context: object, request: aiohttp.TraceRequestEndParams) -> None:
        """Stop everything after a global 429, or Cloudflare's, which has no Via: each further one counts to a ban."""
        if request.response.status != 429 or "Authorization" not in request.headers:
            return
        headers = request.response.headers
        if "X-RateLimit-Global" in headers or "Via" not in headers:
            try:
                seconds = float(headers.get("Retry-After", ""))
            except ValueError:
                seconds = 1
            self._paused_until = max(self._paused_until, asyncio.get_running_loop().time() + seconds)


class PromptBucket(discord.http.Ratelimit):
    """discord.py keeps back the answer that empties a route's bucket until it refills. This waits in the background."""

    __slots__ = ()

    async def __aexit__(self, *outcome: Any) -> None:
        refill = asyncio.create_task(super().__aexit__(*outcome))
        _refills.add(refill)
        refill.add_done_callback(_refills.discard)


_refills: set[asyncio.Task[None]] = set()
