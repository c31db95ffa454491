"""A card, and how it becomes a message that fits Discord's limits."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import singledispatch
from typing import Any

import discord
from discord import ButtonStyle

from bot.services.core.files import Download
from bot.ui.escaping import clip, units

DESCRIPTION_LIMIT = 4096


class Tone(IntEnum):
    PLAIN = 0x6B5B95
    GOOD = 0x3F8F6B
    DARK = 0xA3202F


@dataclass(frozen=True)
class Button:
    """`action` is a key of `buttons.ACTIONS`. Anyone who sees the message can read the arguments."""

    label: str
    action: str
    arguments: tuple[object, ...] = ()
    style: ButtonStyle = ButtonStyle.secondary

    def custom_id(self, campaign_id: str, page: int = 0) -> str:
        return ":".join(map(str, ("dp", self.action, campaign_id, page, *self.arguments)))


@dataclass(frozen=True)
class Card:
    title: str
    """Never users' text, which is only safe where it can be escaped."""
    blocks: Sequence[str]
    """Lines or paragraphs. A page breaks only between them."""
    tone: Tone = Tone.PLAIN
    buttons: Sequence[Button] = ()
    again: Button | None = None
    """What shows this card again, for one that may need several pages."""
    entries: Mapping[str, str] = field(default_factory=dict)
    """Labels by id, for a menu that opens an entry's card."""
    file: Download | None = None


@singledispatch
def render(result: object) -> Card:
    """Each module of `cards` registers the results that it can show."""
    raise NotImplementedError(type(result))


def message(card: Card, campaign_id: str = "", page: int = 0) -> dict[str, Any]:
    """The arguments for sending one page of a card, or editing a message into it."""
    pages = _pages(card.blocks)
    page = min(page, len(pages) - 1)
    embed = discord.Embed(title=card.title, description=pages[page], colour=int(card.tone))
    items: list[discord.ui.Item[Any]] = [
        discord.ui.Button(label=clip(button.label, 80), style=button.style, custom_id=button.custom_id(campaign_id))
        for button in card.buttons
    ]
    if len(pages) > 1:
        embed.set_footer(text=f"Page {page + 1} of {len(pages)}")
        for label, other in (("Previous", page - 1), ("Next", page + 1)):
            if card.again and 0 <= other < len(pages):
                items.append(discord.ui.Button(label=label, custom_id=card.again.custom_id(campaign_id, other)))
    if card.entries:
        options = [discord.SelectOption(label=clip(label, 100), value=key) for key, label in card.entries.items()]
        menu_id = Button("", "open").custom_id(campaign_id)
        items.append(discord.ui.Select(custom_id=menu_id, placeholder="Open an entry", options=options))
    parts: dict[str, Any] = {"embed": embed, "view": _view(items)}
    if card.file:
        parts["attachments"] = [discord.File(io.BytesIO(card.file.data), card.file.filename)]
    return parts


def _view(items: Sequence[discord.ui.Item[Any]]) -> discord.ui.View | None:
    if not items:
        return None
    view = discord.ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    view.stop()  # So discord.py keeps no copy. Presses arrive through `buttons.Press`, by their id alone.
    return view


def _pages(blocks: Sequence[str]) -> list[str]:
    if units(whole := _spaced("\n".join(blocks))) <= DESCRIPTION_LIMIT:
        return [whole]
    pages = [""]
    for block in blocks:
        if units(_spaced(pages[-1] + block)) > DESCRIPTION_LIMIT:
            pages.append("")
        pages[-1] += f"{block}\n"
    return [clip(_spaced(page), DESCRIPTION_LIMIT) for page in pages]


def _spaced(text: str) -> str:
    """One gap between paragraphs. Some renderers drop an empty line, which a quotation needs, to end it."""
    paragraphs = re.split("\n{2,}", text.strip())
    gaps = ("\n\n" if paragraph.rpartition("\n")[2].startswith(">") else "\n\u200b\n" for paragraph in paragraphs[:-1])
    return "".join(paragraph + next(gaps, "") for paragraph in paragraphs)
