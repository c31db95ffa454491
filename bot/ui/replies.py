"""Answering an interaction. Commands, buttons and forms all come through here, and so do their errors."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self, TypeVar

import discord

from bot.services.campaign import setup
from bot.services.core.entries import Letter, Report
from bot.services.core.errors import RefusedError
from bot.services.core.jobs import Job, Outcome
from bot.services.core.seat import Caller
from bot.ui.card import Card, message
from bot.ui.cards import render
from bot.ui.client import Interaction, caller_of
from bot.ui.courier import Delivery
from bot.ui.errors import DISCORD_FAULTS, explain, fault_name
from bot.ui.notices import notices

log = logging.getLogger(__name__)
T = TypeVar("T")

DELIVERY_SECONDS = 2
"""How long a reply waits to hear whether its direct messages arrived."""


async def respond(interaction: Interaction, job: Job[object]) -> None:
    async with Reply(interaction) as reply:
        await reply.run(job)


class Reply:
    """One interaction's answer. An error inside the `async with` is told to the user in private."""

    def __init__(self, interaction: Interaction, campaign_id: str | None = None) -> None:
        self._interaction, self._client, self._campaign_id = interaction, interaction.client, campaign_id
        self._caller: Caller | None = None
        self._public = self._in_place = self._recorded = self._acknowledging = False

    async def __aenter__(self) -> Self:
        if task := asyncio.current_task():
            self._client.replies.add(task)
            task.add_done_callback(self._client.replies.discard)
        return self

    async def __aexit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        if isinstance(error, Exception):
            await self.fail(error)
        return isinstance(error, Exception)

    async def run(self, job: Job[object], *, page: int = 0, in_place: bool = False) -> None:
        if not self._interaction.response.is_done():
            # A reply cannot be made private later, so a public command is tried out first.
            public = job.public and _table_view(await self.peek(job)) is not None
            await self.defer(public=public, in_place=in_place)
        caller = await self._who()
        outcome = await self._client.runner.run(caller, job)
        self._recorded = outcome.recorded
        notes = notices(outcome, caller.user_id, await self._deliver(outcome.letters, caller))
        await self._show(outcome, notes, page)

    async def peek(self, job: Job[T]) -> T:
        return await self._client.runner.peek(await self._who(), job)

    async def defer(self, *, public: bool = False, in_place: bool = False) -> None:
        """Acknowledge. Nothing is changed before Discord has taken this."""
        if self._client.stopping:
            raise RefusedError("The bot is restarting, and did nothing. Try again in a minute.")
        carrier = self._interaction.message
        # Editing the button's own message is safe only where nobody else can see it.
        self._in_place = bool(in_place and carrier and carrier.flags.ephemeral)
        self._public, self._acknowledging = public, True
        await self._interaction.response.defer(ephemeral=not public, thinking=not self._in_place)
        self._acknowledging = False

    async def fail(self, error: BaseException) -> None:
        text = explain(error, recorded=self._recorded)
        if self._acknowledging:
            return  # Late, repeated or lost: another answer would fail too, or overwrite the real one.
        try:
            if not self._interaction.response.is_done():
                await self._interaction.response.send_message(text, ephemeral=True)
            elif self._public or self._in_place:
                await self._aside({"content": text})
            else:
                await self._interaction.edit_original_response(content=text)
        except DISCORD_FAULTS as fault:
            log.warning("An error could not be shown: %s", fault_name(fault))

    async def has_left(self, guild_id: int) -> bool:
        try:
            await self._client.courier.member(guild_id, self._interaction.user.id)
        except (discord.NotFound, discord.Forbidden):
            return True
        return False

    async def _who(self) -> Caller:
        if self._caller is None:
            caller = caller_of(self._interaction, self._campaign_id)
            if caller.guild_id is None and caller.campaign_id:
                caller = replace(caller, guild_id=await self._server_of(caller))
            self._caller = caller
        return self._caller

    async def _server_of(self, caller: Caller) -> int:
        """A press in a direct message proves nothing about the server, so ask."""
        guild_id = await self._client.runner.peek(caller, setup.server_of())
        if await self.has_left(guild_id):
            raise RefusedError("You and the bot are no longer both in that campaign's server.")
        return guild_id

    async def _deliver(self, letters: Sequence[Letter], caller: Caller) -> list[tuple[Letter, Delivery]]:
        sending = zip(letters, self._client.courier.send(letters, caller.user_id), strict=True)
        # Other GMs' letters are not waited for: they are not the caller's business, and the wait could betray them.
        watched = [(it, task) for it, task in sending if it.user_id == caller.user_id or not it.report.for_gm]
        if watched:
            await asyncio.wait([task for _, task in watched], timeout=DELIVERY_SECONDS)
        return [(letter, task.result() if task.done() else Delivery.LATER) for letter, task in watched]

    async def _show(self, outcome: Outcome[object], notes: str | None, page: int) -> None:
        campaign_id = outcome.campaign.id if outcome.campaign else ""
        edit = self._interaction.edit_original_response
        if not self._public:
            await edit(content=notes, **message(render(outcome.result), campaign_id, page))
        elif shared := _table_view(outcome.result):
            await edit(**message(render(shared), campaign_id, page))
            if notes:
                await self._interaction.followup.send(notes, ephemeral=True)
        else:
            await self._aside({"content": notes, **message(render(outcome.result), campaign_id, page)})

    async def _aside(self, parts: dict[str, Any]) -> None:
        if self._public:
            # The first follow-up would take the public placeholder's place, whatever its flag, so fill that first.
            await self._interaction.edit_original_response(**message(Card("Answered in private", [])))
        await self._interaction.followup.send(ephemeral=True, **{key: it for key, it in parts.items() if it})


def _table_view(result: object) -> Report | None:
    return shared if isinstance(result, Report) and (shared := result.for_table()).records else None
