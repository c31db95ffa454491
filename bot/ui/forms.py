"""Forms. Each is authorised when it opens, and again when it is sent."""

from typing import Any

import discord
from discord import TextStyle, ui

from bot.services.core.texts import NAME_LIMIT, NOTE_LIMIT
from bot.services.powers import checks, gifts
from bot.services.powers.checks import DeedInput
from bot.services.powers.gifts import GiftChoice
from bot.ui.replies import Reply, respond


class Form(ui.Modal):
    def __init__(self, title: str) -> None:
        super().__init__(title=title, timeout=3600)

    def ask(self, label: str, limit: int, **options: Any) -> ui.TextInput["Form"]:
        style = TextStyle.paragraph if limit == NOTE_LIMIT else TextStyle.short
        field: ui.TextInput[Form] = ui.TextInput(custom_id=label.lower(), max_length=limit, style=style, **options)
        self.add_item(ui.Label(text=label, component=field))
        return field


class GiftForm(Form):
    def __init__(self, campaign_id: str | None, choice: GiftChoice) -> None:
        super().__init__(f"The gift of stage {choice.stage}")
        self.campaign_id, self.choice = campaign_id, choice
        self.boon = self.ask("Boon", NOTE_LIMIT, default=choice.gift.boon)
        self.curse = self.ask("Curse", NOTE_LIMIT, default=choice.gift.curse)

    async def on_submit(self, interaction: discord.Interaction[Any], /) -> None:
        async with Reply(interaction, self.campaign_id) as reply:
            job = gifts.write(self.choice.character_id, self.choice.stage, self.boon.value, self.curse.value)
            await reply.run(job, in_place=True)


class DeedForm(Form):
    def __init__(self, message_id: int, suspect: str | None) -> None:
        super().__init__("Powers check")
        self.message_id = message_id
        self.character = self.ask("Character", NAME_LIMIT + 10, default=suspect)
        self.act = self.ask("Act", 100, placeholder="murder good, necro 3, or other")
        self.chance = self.ask("Chance", 10, required=False, placeholder="Leave empty to use the tables")
        self.note = self.ask("Note", NOTE_LIMIT, required=False)

    async def on_submit(self, interaction: discord.Interaction[Any], /) -> None:
        account = DeedInput((self.act.value,), note=self.note.value, message_id=self.message_id)
        await respond(interaction, checks.odds_from_form(self.character.value, account, self.chance.value))
