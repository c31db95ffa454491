"""Every button and menu. A press carries all that it needs in its id, so it works after any restart.

The ids live on in old messages: add actions freely, but keep the names and arguments of these.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import discord

from bot.services.campaign import gms, history, privacy, setup, transfer, undo
from bot.services.characters import sheets
from bot.services.core.jobs import Job
from bot.services.house_rules import changes
from bot.services.magic import retention, sensing
from bot.services.powers import checks, gifts, redemption, reveals, status
from bot.ui.forms import GiftForm
from bot.ui.replies import Reply

Action = Callable[..., Job[object]]

ANSWERED_BELOW: dict[str, Action] = {
    "answer": gms.answer,
    "export": transfer.export,
    "gift": gifts.show,
    "object": gms.object_to_rescue,
    "odds": checks.show_offer,
    "open": history.reopen,
    "own": sensing.roll_own,
    "plan": undo.plan_entry,
    "redeem": redemption.redeem_after,
    "reveal": reveals.reveal_after,
    "tell": sensing.tell,
}
ANSWERED_IN_PLACE: dict[str, Action] = {
    "apply": changes.apply,
    "asked": sensing.progress,
    "board": partial(status.status, None),
    "create": checks.create_and_roll,
    "delete": setup.delete_for_good,
    "draw": gifts.draw_again,
    "entry": history.reopen,
    "history": history.page,
    "list": sheets.show_all,
    "privacy": privacy.policy,
    "proposal": changes.show_proposal,
    "remaining": retention.remaining,
    "results": sensing.progress,
    "rest": sensing.roll_rest,
    "roll": checks.roll_offer,
    "status": status.status,
    "tables": changes.show,
    "undo": undo.undo,
}
ACTIONS = ANSWERED_BELOW | ANSWERED_IN_PLACE


class ActionButton(
    discord.ui.DynamicItem[discord.ui.Item[Any]],
    template=r"dp:(?P<action>[a-z]+):(?P<campaign>[0-9a-f]*):(?P<page>[0-9]+)(?P<arguments>(:[0-9a-z]*)*)",
):
    def __init__(self, item: discord.ui.Item[Any], match: re.Match[str]) -> None:
        super().__init__(item)
        self.match = match

    @classmethod
    async def from_custom_id(
        cls, _interaction: discord.Interaction[Any], item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(item, match)

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        action, campaign_id = self.match["action"], self.match["campaign"] or None
        arguments = [*self.match["arguments"].split(":")[1:], *getattr(self.item, "values", ())]
        async with Reply(interaction, campaign_id) as reply:
            if action == "write":
                choice = await reply.peek(gifts.show(*arguments))
                await interaction.response.send_modal(GiftForm(campaign_id, choice))
            elif action == "forget":
                await reply.defer(in_place=True)
                servers = await reply.peek(privacy.servers_run_alone())
                await reply.run(privacy.forget([server for server in servers if await reply.has_left(server)]))
            else:
                job = ACTIONS[action](*arguments)
                await reply.run(job, page=int(self.match["page"]), in_place=action in ANSWERED_IN_PLACE)
