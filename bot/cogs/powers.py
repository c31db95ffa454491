"""`/powers`, and the message command for play-by-post."""

from typing import Literal, TypeVar

import discord
from discord import app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot.cogs.options import D100, Chance, CombineOption, Lookup, Note
from bot.services.powers import checks, gifts, redemption, reveals, status
from bot.services.powers.checks import DeedInput
from bot.ui import autocomplete
from bot.ui.client import Interaction
from bot.ui.forms import DeedForm
from bot.ui.replies import Reply, respond
from rules.chance import Combine

T = TypeVar("T")

MOTIVES = {"Vile: ×2": 2.0, "Base: ×1.5": 1.5, "Well meant: ×0.75": 0.75, "Selfless: ×0.5": 0.5}
INNOCENTS = {"It may corrupt one: ×1.5": 1.5, "It surely will: ×2": 2.0}


def deed_options(command: T) -> T:
    """The options that `check` and `odds` share. Built anew for each, because discord.py consumes them."""
    app_commands.describe(
        act="What was done: try murder good, necro 3, or other",
        also="A second evil in the same deed",
        also2="A third evil in the same deed",
        combine="Take the highest chance of several acts, or their sum",
        motive="Why it was done",
        sacred_innocent="Would it corrupt a sacred innocent?",
        chance="Name the chance of failure yourself. It is final",
        note="For the GMs' eyes only",
    )(command)
    app_commands.choices(
        motive=[Choice(name=name, value=value) for name, value in MOTIVES.items()],
        sacred_innocent=[Choice(name=name, value=value) for name, value in INNOCENTS.items()],
    )(command)
    return app_commands.autocomplete(act=autocomplete.act, also=autocomplete.act, also2=autocomplete.act)(command)


class Powers(commands.GroupCog, name="powers", description="Powers checks and the Path of Corruption"):
    @app_commands.command(description="GM: roll a powers check in secret")
    @app_commands.describe(character="Who did it", roll="A d100 thrown at the table")
    @app_commands.autocomplete(character=autocomplete.gm_character)
    @deed_options
    async def check(
        self,
        interaction: Interaction,
        character: Lookup,
        act: Lookup,
        also: Lookup | None = None,
        also2: Lookup | None = None,
        combine: CombineOption | None = None,
        motive: float = 1.0,
        sacred_innocent: float = 1.0,
        chance: Chance | None = None,
        note: Note | None = None,
        roll: D100 | None = None,
    ) -> None:
        account = DeedInput((act, also, also2), combine and Combine(combine), motive, sacred_innocent, chance, note)
        await respond(interaction, checks.check(character, account, roll))

    @app_commands.command(description="GM: work out a deed's chance, without rolling")
    @app_commands.describe(character="Who did it, for a Roll button")
    @app_commands.autocomplete(character=autocomplete.gm_character)
    @deed_options
    async def odds(
        self,
        interaction: Interaction,
        act: Lookup,
        character: Lookup | None = None,
        also: Lookup | None = None,
        also2: Lookup | None = None,
        combine: CombineOption | None = None,
        motive: float = 1.0,
        sacred_innocent: float = 1.0,
        chance: Chance | None = None,
        note: Note | None = None,
    ) -> None:
        account = DeedInput((act, also, also2), combine and Combine(combine), motive, sacred_innocent, chance, note)
        await respond(interaction, checks.odds(character, account))

    @app_commands.command(description="Where the party, or one character, stands on the path, as far as you may know")
    @app_commands.describe(character="Whose path to show")
    @app_commands.autocomplete(character=autocomplete.any_character)
    async def status(self, interaction: Interaction, character: Lookup | None = None) -> None:
        await respond(interaction, status.status(character))

    @app_commands.command(description="GM: enter a sin from before the bot arrived")
    @app_commands.describe(
        character="Who sinned", chance="The chance it failed at", atonements="Made so far", note="What it was"
    )
    @app_commands.autocomplete(character=autocomplete.gm_character)
    async def record(
        self,
        interaction: Interaction,
        character: Lookup,
        chance: D100,
        atonements: Chance = 0,
        note: Note | None = None,
    ) -> None:
        await respond(interaction, redemption.record(character, chance, atonements, note))

    @app_commands.command(description="GM: add atonements to a sin's tally")
    @app_commands.describe(
        character="Who atoned", sin="Which sin, if there are several", count="How many", note="What they did"
    )
    @app_commands.autocomplete(character=autocomplete.gm_character, sin=autocomplete.sin)
    async def atone(
        self,
        interaction: Interaction,
        character: Lookup,
        sin: Lookup | None = None,
        count: D100 = 1,
        note: Note | None = None,
    ) -> None:
        await respond(interaction, redemption.atone(character, sin, count, note))

    @app_commands.command(description="GM: roll in secret to redeem a sin whose tally is full")
    @app_commands.describe(
        character="Who seeks redemption", sin="Which sin, if there are several", roll="A d100 thrown at the table"
    )
    @app_commands.autocomplete(character=autocomplete.gm_character, sin=autocomplete.sin)
    async def redeem(
        self, interaction: Interaction, character: Lookup, sin: Lookup | None = None, roll: D100 | None = None
    ) -> None:
        await respond(interaction, redemption.redeem(character, sin, roll))

    @app_commands.command(description="GM: lift a sin by decree")
    @app_commands.describe(character="Who is absolved", sin="Which sin, if there are several")
    @app_commands.autocomplete(character=autocomplete.gm_character, sin=autocomplete.sin)
    async def absolve(self, interaction: Interaction, character: Lookup, sin: Lookup | None = None) -> None:
        await respond(interaction, redemption.absolve(character, sin))

    @app_commands.command(description="GM: draw a stage's boon and curse again, or write your own")
    @app_commands.describe(character="Whose gift", stage="Which stage's gift, if not the latest")
    @app_commands.autocomplete(character=autocomplete.gm_character)
    async def gift(self, interaction: Interaction, character: Lookup, stage: Range[int, 1, 6] | None = None) -> None:
        await respond(interaction, gifts.show(character, stage))

    @app_commands.command(description="GM: tell a character's present stage and gifts")
    @app_commands.describe(
        character="Whose path", to="Who is told", tallies="Tell the atonements too, which gives the chances away"
    )
    @app_commands.autocomplete(character=autocomplete.gm_character)
    async def reveal(
        self,
        interaction: Interaction,
        character: Lookup,
        to: Literal["player", "table"] = "player",
        tallies: bool = False,
    ) -> None:
        await respond(interaction, reveals.reveal(character, to_table=to == "table", tallies=tallies))


async def check_message(interaction: Interaction, message: discord.Message) -> None:
    async with Reply(interaction) as reply:
        await interaction.response.send_modal(DeedForm(message.id, await reply.peek(checks.suspect(message.author.id))))
