"""Finding a spell of the campaign's list by its name."""

import re
from collections.abc import Mapping
from functools import cache

from bot.services.core.texts import fold, simple
from rules.spells import Spell, SpellList, spells

_LEVEL = re.compile(r" \(level [0-9]\)$")


def spell_label(spell: str, level: int) -> str:
    return f"{spell} (level {level})"


def find(which: SpellList, text: str) -> Spell | None:
    """By its whole name or its label, in any letter case and with any punctuation."""
    return _by_name(which).get(_key(_LEVEL.sub("", fold(text))))


def beginning(which: SpellList, text: str) -> list[Spell]:
    """Those whose name begins so, and then those with a later word that does."""
    if not (typed := _key(text)) and text.strip():
        return []
    fits = [(not key.startswith(typed), spell) for key, spell in _by_name(which).items() if f" {typed}" in f" {key}"]
    return [spell for _, spell in sorted(fits, key=lambda fit: fit[0])]


def _key(text: str) -> str:
    return simple(fold(text).replace("'", ""))


@cache
def _by_name(which: SpellList) -> Mapping[str, Spell]:
    return {_key(spell.name): spell for spell in spells(which)}
