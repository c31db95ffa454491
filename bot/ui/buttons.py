"""Where presses, choices and submitted forms arrive. Each carries its call in its id, so it outlives any restart."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import discord

from bot.services.campaign import privacy
from bot.services.core import retries
from bot.ui import action, actions
from bot.ui.action import CUSTOM_ID, Answer
from bot.ui.client import Interaction
from bot.ui.replies import Reply
from bot.ui.retrying import run_again


class ActionButton(discord.ui.DynamicItem[discord.ui.Item[Any]], template=CUSTOM_ID):
    def __init__(self, item: discord.ui.Item[Any], match: re.Match[str]) -> None:
        super().__init__(item)
        self.match = match

    @classmethod
    async def from_custom_id(
        cls, _interaction: discord.Interaction[Any], item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(item, match)

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        await _answer(interaction, self.match, getattr(self.item, "values", ()), {})


async def on_submit(interaction: Interaction) -> None:
    """discord.py would hand a form only to the object that opened it, which a restart loses."""
    data: Any = interaction.data
    if match := CUSTOM_ID.fullmatch(data["custom_id"]):
        await _answer(interaction, match, (), dict(_fields(data["components"])))


def _fields(components: Sequence[Any]) -> Iterator[tuple[str, str]]:
    for box in (it["component"] for it in components if "component" in it):
        yield box["custom_id"], box.get("value") or ""


async def _answer(
    interaction: Interaction, match: re.Match[str], chosen: Sequence[str], fields: Mapping[str, str]
) -> None:
    arguments = [*match["arguments"].split(":")[1:], *chosen]
    # Being thrown out of the server, or the bot being, must not stop a GM from objecting to a rescue.
    anywhere = match["action"] == actions.OBJECT.name
    async with Reply(interaction, match["campaign"] or None, members_only=not anywhere) as reply:
        pressed = action.find(match["action"])
        job = pressed.job(arguments, fields)
        if pressed.answer is Answer.FORM:
            await reply.ask(job)
        elif pressed is actions.RETRY:
            await run_again(interaction, arguments[0], await reply.peek(retries.corrected(*arguments[:2])))
        elif pressed is actions.FORGET:
            await reply.defer(in_place=True)
            await _forget(reply, await reply.peek(job))
        else:
            await reply.run(job, page=0 if chosen else int(match["page"]), in_place=pressed.answer is Answer.IN_PLACE)


async def _forget(reply: Reply, run_alone: Any) -> None:
    """Only Discord knows which servers they have left, and a use case cannot ask it."""
    if run_alone is None:
        await reply.run(privacy.ask_to_forget())
    else:
        await reply.run(privacy.forget([server for server in run_alone if not await reply.member(server)]))
