"""Suggestions. Someone who may not ask gets an empty list, the same as someone with nothing to find."""

from collections.abc import Mapping
from itertools import islice
from typing import TypeVar

from discord.app_commands import Choice

from bot.services.core.jobs import Job, UnavailableError
from bot.services.powers import suggestions
from bot.ui.cards.journal import summary
from bot.ui.client import Interaction, caller_of
from bot.ui.escaping import clip, units
from rules.errors import RuleError

T = TypeVar("T")
Choices = list[Choice[str]]


async def any_character(interaction: Interaction, text: str) -> Choices:
    return _choices(await _ask(interaction, suggestions.characters(text)))


async def own_character(interaction: Interaction, text: str) -> Choices:
    return _choices(await _ask(interaction, suggestions.characters(text, own_only=True)))


async def gm_character(interaction: Interaction, text: str) -> Choices:
    return _choices(await _ask(interaction, suggestions.characters(text, gm_only=True)))


async def act(interaction: Interaction, text: str) -> Choices:
    return _choices(await _ask(interaction, suggestions.acts_like(text, other=True)))


async def listed_act(interaction: Interaction, text: str) -> Choices:
    return _choices(await _ask(interaction, suggestions.acts_like(text, other=False)))


async def sin(interaction: Interaction, text: str) -> Choices:
    return _choices(await _ask(interaction, suggestions.sins(interaction.namespace.character or "", text)))


async def spell(interaction: Interaction, text: str) -> Choices:
    return _choices(await _ask(interaction, suggestions.spells(interaction.namespace.character, text)))


async def entry(interaction: Interaction, _text: str) -> Choices:
    records = await _ask(interaction, suggestions.undoable(interaction.namespace.character or ""))
    return _choices({record.id: f"{record.at:%d %b}: {summary(record)}" for record in records or ()})


async def campaign(interaction: Interaction, text: str) -> Choices:
    return _choices(await _ask(interaction, suggestions.campaigns(text)))


async def _ask(interaction: Interaction, job: Job[T]) -> T | None:
    try:
        return await interaction.client.runner.peek(caller_of(interaction), job)
    except (RuleError, UnavailableError):
        return None


def _choices(labels: Mapping[str, str] | None) -> Choices:
    fitting = (
        Choice(name=clip(label, 100), value=value) for value, label in (labels or {}).items() if units(value) <= 100
    )
    return list(islice(fitting, suggestions.LIMIT))
