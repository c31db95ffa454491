"""Delivering the outbox. Each letter goes on its own, so one closed door holds up nobody else."""

import asyncio
import logging
from collections.abc import Iterable
from enum import Enum, auto

import discord

from bot.services.core import deliveries
from bot.services.core.deliveries import DeliveryResult
from bot.services.core.entries import Letter
from bot.services.core.jobs import JobRunner, UnavailableError, UnconfirmedError
from bot.ui.card import message
from bot.ui.cards import render
from bot.ui.errors import DISCORD_FAULTS, fault_name

log = logging.getLogger(__name__)

SEND_SECONDS = 45
"""Shorter than the lease, so that no other process takes a letter that is still being sent."""

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
CLOSED_DOORS = {50007, 50278}
TRY_LATER = {40003, 40004}


class Delivery(Enum):
    SENT = auto()
    LATER = auto()
    CLOSED = auto()
    REFUSED = auto()


class Courier:
    def __init__(self, client: discord.Client, runner: JobRunner) -> None:
        self._client, self._runner = client, runner
        self._in_hand: dict[str, asyncio.Task[Delivery]] = {}
        self._results: list[DeliveryResult] = []
        self._settling: asyncio.Task[None] | None = None

    def send(self, letters: Iterable[Letter], present: int | None = None) -> list[asyncio.Task[Delivery]]:
        """Start sending. `present` is a user who was just seen in the server, and need not be looked up."""
        tasks = {letter.id: asyncio.create_task(self._deliver(letter, present)) for letter in letters}
        self._in_hand |= tasks
        return list(tasks.values())

    async def send_due(self) -> None:
        self._settle_soon()
        while letters := await deliveries.claim(self._runner, set(self._in_hand)):
            self.send(letter for letter in letters if letter.id not in self._in_hand)

    async def finish(self) -> None:
        if self._in_hand:
            await asyncio.wait(self._in_hand.values())
        self._settle_soon()
        if self._settling:
            await self._settling

    async def _deliver(self, letter: Letter, present: int | None) -> Delivery:
        delivery, channel_id = Delivery.LATER, letter.channel_id
        try:
            async with asyncio.timeout(SEND_SECONDS):
                if letter.user_id and letter.report.for_gm and letter.user_id != present:
                    await self._client.http.get_member(letter.report.campaign.guild_id, letter.user_id)
                if letter.user_id and not channel_id:
                    channel_id = await self._open(letter.user_id)
                try:
                    await self._post(letter, channel_id)
                except discord.NotFound as error:
                    if error.code != UNKNOWN_CHANNEL or not letter.user_id:
                        raise
                    channel_id = await self._open(letter.user_id)
                    await self._post(letter, channel_id)
            delivery = Delivery.SENT
        except DISCORD_FAULTS as error:
            delivery = _verdict(error)
            log.info("A message was not delivered (%s): %s", fault_name(error), delivery.name)
        except Exception:
            log.exception("A message could not be written")
        self._results.append(DeliveryResult(letter, delivery is not Delivery.LATER, channel_id))
        self._settle_soon()
        return delivery

    async def _open(self, user_id: int) -> int:
        return int((await self._client.http.start_private_message(user_id))["id"])

    async def _post(self, letter: Letter, channel_id: int | None) -> None:
        # Discord drops a second message with the same nonce, which makes a retry safe.
        parts = message(render(letter.report), letter.report.campaign.id)
        await self._client.get_partial_messageable(channel_id or 0).send(nonce=letter.id, **parts)

    def _settle_soon(self) -> None:
        if self._results and (self._settling is None or self._settling.done()):
            self._settling = asyncio.create_task(self._settle())

    async def _settle(self) -> None:
        """Receipts that arrive during one commit share the next."""
        while results := self._results[:]:
            try:
                await deliveries.settle(self._runner, results)
            except (UnavailableError, UnconfirmedError) as error:
                log.warning("Deliveries cannot be marked yet: %s", error)
                return
            del self._results[: len(results)]
            for result in results:
                del self._in_hand[result.letter.id]


def _verdict(error: Exception) -> Delivery:
    """By code, because the same code has come with different statuses."""
    if not isinstance(error, discord.HTTPException):
        return Delivery.LATER
    if error.code == UNKNOWN_MESSAGE:  # An earlier try arrived, and has been deleted since.
        return Delivery.SENT
    if error.code in CLOSED_DOORS:
        return Delivery.CLOSED
    if error.code in TRY_LATER or error.status in (401, 408, 429) or error.status >= 500:
        return Delivery.LATER
    return Delivery.REFUSED
