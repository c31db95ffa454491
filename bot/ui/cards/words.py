"""How one entry is told. A reply, a direct message and the history all start from the same words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from bot.services.core.entries import CampaignRef, Entry
from bot.services.core.events import Change
from bot.services.core.paging import Page
from bot.ui.card import Button, Tone
from bot.ui.escaping import escape
from rules.dice import Roll


@dataclass(frozen=True)
class Words:
    title: str
    summary: str
    """One line of plain text, not yet escaped."""
    details: Sequence[str]
    tone: Tone = Tone.PLAIN
    lead: Sequence[str] = ()
    """Said once, above the details of a whole party."""
    gm_buttons: Sequence[Button] = ()
    buttons: Sequence[Button] = ()


@singledispatch
def words(event: object, _record: Entry, _campaign: CampaignRef) -> Words:
    raise NotImplementedError(type(event))


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def some(names: Sequence[str], shown: int = 5) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown} more" if len(names) > shown else "")


def rolled(roll: Roll) -> str:
    return f"**{roll.value}** (entered by hand)" if roll.by_hand else f"**{roll.value}**"


def mention(user_id: int | None) -> str:
    return f"<@{user_id}>" if user_id else "someone"


def quote(note: str | None) -> list[str]:
    return [f"> {escape(note)}\n"] if note else []


def changed(changes: Sequence[Change]) -> list[str]:
    return [f"{escape(change.what)}: {escape(change.old)} → **{escape(change.new)}**" for change in changes]


def channel_link(campaign: CampaignRef, channel_id: int | None) -> str:
    return f"https://discord.com/channels/{campaign.guild_id}/{channel_id}"


def page_title(title: str, page: Page[Any]) -> str:
    return f"{title}, page {page.number + 1} of {page.count}" if page.count > 1 else title


def turners(page: Page[Any], action: str) -> list[Button]:
    neighbours = {"Previous": page.number - 1, "Next": page.number + 1}
    return [Button(label, action, (number,)) for label, number in neighbours.items() if 0 <= number < page.count]
