"""A command that named no character exactly: keeping its options, and running it again with the name put right."""

from typing import Any

import discord
from discord import app_commands

from bot.services.core.errors import RefusedError
from bot.services.core.retries import Retry, Value
from bot.services.core.roster import MENTION, UnknownCharacterError
from bot.services.core.texts import tidy
from bot.ui.client import Interaction

REQUEST_ID = "request_id"
"""In an interaction's extras: the id by which a repeat is known, if not the interaction's own."""


def retry_of(interaction: Interaction, error: BaseException) -> Retry | None:
    command = interaction.command
    if not (isinstance(error, UnknownCharacterError) and error.near and isinstance(command, app_commands.Command)):
        return None
    options = {name: _kept(value) for name, value in interaction.namespace}
    unclear = (it.name for it in command.parameters if it.autocomplete and options.get(it.name) == error.name)
    return next((Retry(command.qualified_name, options, name) for name in unclear), None)


async def run_again(interaction: Interaction, offer_id: str, retry: Retry) -> None:
    commands = (it for it in interaction.client.tree.walk_commands() if isinstance(it, app_commands.Command))
    if not (command := next((it for it in commands if it.qualified_name == retry.command), None)):
        raise RefusedError("That command has changed since. Type it again.")
    options: dict[str, Any] = dict(retry.options)
    for parameter in command.parameters:
        if parameter.type is discord.AppCommandOptionType.user and parameter.name in options:
            if not (mention := MENTION.fullmatch(options[parameter.name])):
                raise RefusedError("That player has asked to be forgotten since. Type the command again.")
            options[parameter.name] = await interaction.client.fetch_user(int(mention[1]))
    interaction.extras[REQUEST_ID] = offer_id  # Whichever of the card's buttons is pressed, it applies once.
    callback: Any = command.callback
    await callback(command.binding, interaction, **options)


def _kept(value: Any) -> Value:
    return tidy(value) if isinstance(value, str) else value if isinstance(value, Value) else str(value.mention)
