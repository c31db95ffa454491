"""The wording of every result. Importing a module registers its cards."""

from bot.ui.card import render
from bot.ui.cards import campaign, characters, corruption, guides, house_rules, journal, magic, powers

__all__ = ["campaign", "characters", "corruption", "guides", "house_rules", "journal", "magic", "powers", "render"]
