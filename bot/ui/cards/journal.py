"""Entries as cards: a command's report, the history, and undo."""

from discord import ButtonStyle

from bot.services.campaign.history import History
from bot.services.campaign.undo import Overtaken, Plan
from bot.services.core.entries import TABLE, CampaignRef, Entry, Report
from bot.services.core.events import Rested, Rolled, Undone
from bot.ui.card import Button, Card, render
from bot.ui.cards.words import Words, channel_link, quote, words
from bot.ui.escaping import bold, clip, escape

ALREADY_TOLD = "The player has been told since, and still sees that. `/powers reveal` brings them up to date."
_ANY_CAMPAIGN = CampaignRef("", 0, "")


def summary(record: Entry) -> str:
    """One line of plain text."""
    return words(record.event, record, _ANY_CAMPAIGN).summary


def _line(record: Entry) -> str:
    name = f"{bold(record.name)} · " if record.name else ""
    return f"{name}{escape(clip(summary(record), 110))}{' *(undone)*' if record.undone else ''}"


@render.register
def _report(report: Report) -> Card:
    records = [record for record in report.records if not isinstance(record.event, Rolled)] or list(report.records)
    if isinstance(records[0].event, Rested):  # Each character's own entry is there to be undone.
        records = records[:1]
    told = [words(record.event, record, report.campaign) for record in records]
    main, last = told[-1], records[-1]
    blocks = [*main.lead, *(line for each in told for line in each.details)]
    offered = [it for each in told for it in (*each.buttons, *(each.gm_buttons if report.for_gm else ()))]
    buttons = list({button.label: button for button in offered}.values())
    if last.undone:
        blocks, buttons = ["*This was undone.*", *blocks], []
    if report.for_gm or last.reader != TABLE:
        link = f" · [channel]({channel_link(report.campaign, last.channel_id)})" if last.channel_id else ""
        blocks.append(f"\n*{escape(report.campaign.name)}*{link}")
    return Card(main.title, blocks, main.tone, buttons, again=Button("", "entry", (last.id,)))


@render.register
def _history(history: History) -> Card:
    records, scope = history.records, history.character_id
    if not records:
        return Card("History", ["There is nothing to show yet."])
    blocks = [f"<t:{int(record.at.timestamp())}:d> {_line(record)}" for record in records]
    buttons = [Button("Newer", "history", (scope, "newer", records[0].id))] if history.has_newer else []
    buttons += [Button("Older", "history", (scope, "older", records[-1].id))] if history.has_older else []
    entries = {it.id: f"{clip(it.name, 30)}: {summary(it)}" if it.name else summary(it) for it in records}
    return Card("History", blocks, buttons=buttons, entries=entries)


@words.register
def _undone(event: Undone, record: Entry, campaign: CampaignRef) -> Words:
    what = words(event.event, record, campaign).summary
    details = [f"{bold(record.name)} is as they were before this:", *quote(what)]
    return Words("Undone", f"undone: {what}", [*details, *([ALREADY_TOLD] if event.told else [])])


@render.register
def _plan(plan: Plan) -> Card:
    blocks = [f"This would reverse, from <t:{int(plan.record.at.timestamp())}:f>:", f"> {_line(plan.record)}\n"]
    undo = Button("Undo", "undo", (plan.record.id,), ButtonStyle.danger)
    return Card("Undo?", [*blocks, *([ALREADY_TOLD] if plan.told else [])], buttons=[undo])


@render.register
def _overtaken(overtaken: Overtaken) -> Card:
    blocks = ["Nothing was undone, because this came later. Undo it first with `/campaign undo`:"]
    return Card("A later entry stands in the way", [*blocks, f"> {_line(overtaken.later)}"])
