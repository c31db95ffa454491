"""Character sheets."""

from bot.services.characters.sheets import Sheet, SheetList
from bot.services.core.entries import CampaignRef, Entry
from bot.services.core.events import Created, Edited
from bot.ui.card import Card, render
from bot.ui.cards.powers import NOBODY
from bot.ui.cards.words import Words, changed, mention, page_title, plural, turners, words
from bot.ui.escaping import bold


@words.register
def _created(event: Created, record: Entry, _campaign: CampaignRef) -> Words:
    who = "is a new NPC, unseen by players" if event.npc else f"joins the party, played by {mention(record.subject_id)}"
    how = "rolled on 3d6" if event.rolled else "entered"
    details = [f"{bold(record.name)} {who}.", f"Power **{event.power}**, {how}."]
    details += [f"{what} {n}." for what, n in (("Caster level", event.caster_level), ("Save", event.save)) if n]
    if event.earlier:
        details.append(f"Not their first: they already have {plural(event.earlier, 'character')} here.")
    return Words("A new character", f"was created with Power {event.power}, {how}", [*details, ""])


@words.register
def _edited(event: Edited, record: Entry, _campaign: CampaignRef) -> Words:
    details = [bold(record.name), *changed(event.changes)]
    if record.subject_id:
        details.append(f"Now played by {mention(record.subject_id)}.")
    summary = ", ".join(f"{change.what} {change.old} → {change.new}" for change in event.changes) or "changed hands"
    return Words("The sheet has changed", summary, details)


def _owner(sheet: Sheet) -> str:
    owner = "NPC" if sheet.npc else mention(sheet.owner_id) if sheet.owner_id else "no player"
    return f"{owner}, retired" if sheet.retired else f"{owner}, active" if sheet.active else owner


@render.register
def _sheet(sheet: Sheet) -> Card:
    blocks = [f"{bold(sheet.name)} · {_owner(sheet)}", f"Power: **{sheet.power}**"]
    blocks.append(f"Caster level: {sheet.caster_level or 'none'}")
    blocks.append(f"Save: {sheet.save or 'not set'}, with {sheet.save_modifier:+} for Power")
    return Card("Character", [*blocks, *(["Accustomed to overwhelming magic."] if sheet.accustomed else [])])


@render.register
def _sheets(sheets: SheetList) -> Card:
    blocks = [f"{bold(sheet.name)} · Power {sheet.power} · {_owner(sheet)}" for sheet in sheets.page.items]
    return Card(page_title("Characters", sheets.page), blocks or [NOBODY], buttons=turners(sheets.page, "list"))
