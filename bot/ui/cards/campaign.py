"""Running a campaign: notices, its set-up, its files and its end."""

from dataclasses import fields

from discord import ButtonStyle

from bot.services.campaign.gms import RESCUE_LAPSE, RESCUE_WAIT
from bot.services.campaign.setup import ConfirmDelete, Deleted, Overview
from bot.services.characters.sheets import spoken
from bot.services.core.entries import CampaignRef, Entry
from bot.services.core.events import Notice, NoticeKind
from bot.services.core.files import Download
from bot.ui.card import Button, Card, Tone, render
from bot.ui.cards.words import Words, changed, mention, words
from bot.ui.escaping import bold

_FIRST_STEPS = "Hidden results come to you by direct message. Next: `/character create`, `/powers check` or `/help`."

# Each kind's title, its line in the history, and its text.
_NOTICES: dict[NoticeKind, tuple[str, str, str]] = {
    "founded": ("The mists gather", "the campaign began", "{actor} is the GM of {campaign}.\n" + _FIRST_STEPS),
    "invited": (
        "An invitation",
        "a GM was invited",
        "{subject}, {actor} asks you to be a GM of {campaign}. A GM sees its secrets, and gets direct messages.",
    ),
    "accepted": ("A new GM", "a GM accepted", "{actor} is now a GM of {campaign}.\n`/help` shows the commands."),
    "declined": ("Declined", "an invitation was declined", "{actor} will not be a GM of {campaign}."),
    "dismissed": ("Removed", "a GM or an invitation was removed", "{subject} is not a GM of {campaign} from now on."),
    "switched": ("Direct messages", "a GM switched direct messages", "{actor} changed their own switch."),
    "bound": ("A new place", "a place was added", "{campaign} is now played in {place}."),
    "unbound": ("A place was freed", "a place was removed", "{campaign} is no longer bound to {place}."),
    "settings": ("Settings", "the settings changed", "The settings have changed."),
    "rules": ("House rules", "the house rules changed", "Sins keep the chance that they were rolled at."),
    "imported": (
        "Imported",
        "a campaign file was imported",
        "The campaign now has the name, settings and house rules of the file.",
    ),
    "rescue": (
        "A manager asks to take over",
        "a manager asked to take over",
        (
            "{actor} asks to become the GM of {campaign}, and see its secrets. "
            "Unless a GM objects, typing `/campaign rescue` again after {ready}, "
            "and within {lapse} days of then, replaces every present GM."
        ),
    ),
    "objected": ("A GM objects", "a GM objected", "{actor} objected, so {campaign} keeps its GMs."),
    "rescued": ("Taken over", "a manager took over", "Nobody objected, so {actor} is now the only GM of {campaign}."),
    "chosen": ("Active character", "became the active character", "Your commands now act for {name}."),
    "retired": ("Retired", "retired", "{name} has retired, and keeps their name and record."),
    "returned": ("Back in play", "came back", "{name} is back in play."),
}
_NOTICE_BUTTONS = {
    "invited": [
        Button("Accept", "answer", ("accept",), ButtonStyle.success),
        Button("Decline", "answer", ("decline",)),
    ],
    "rescue": [Button("Object", "object", style=ButtonStyle.danger)],
}


def _place(place_id: object, guild_id: int) -> str:
    return "the whole server" if str(place_id) == str(guild_id) else f"<#{place_id}>"


@words.register
def _notice(event: Notice, record: Entry, campaign: CampaignRef) -> Words:
    title, summary, template = _NOTICES[event.kind]
    text = template.format(
        actor=mention(record.actor_id),
        subject=mention(record.subject_id),
        campaign=bold(campaign.name),
        name=bold(record.name),
        place=_place(event.place, campaign.guild_id),
        lapse=(RESCUE_LAPSE - RESCUE_WAIT).days,
        ready=f"<t:{int(record.at.timestamp() + RESCUE_WAIT.total_seconds())}:f>",
    )
    return Words(title, summary, [text, *changed(event.changes)], buttons=_NOTICE_BUTTONS.get(event.kind, ()))


@render.register
def _overview(it: Overview) -> Card:
    heading = CampaignRef("", it.guild_id, it.name)
    done = [line for record in it.changes for line in words(record.event, record, heading).details]
    blocks = [*done, "", bold(it.name), f"GMs: {', '.join(map(mention, it.gms))}"]
    if it.invited:
        blocks.append(f"Invited: {', '.join(map(mention, it.invited))}")
    blocks.append(f"Played in: {', '.join(_place(place, it.guild_id) for place in it.places)}")
    blocks += [f"Your direct messages: {'on' if it.wants_messages else 'off'}", "\n**Settings**"]
    blocks += [f"`{field.name}`: {spoken(getattr(it.options, field.name))}" for field in fields(it.options)]
    return Card("The campaign", blocks)


@render.register
def _download(file: Download) -> Card:
    if file.kind == "rules":
        return Card("House rules", ["Change it in a spreadsheet, save it as CSV, and `/rules import` it."], file=file)
    return Card("The whole campaign", ["It holds every secret. `/campaign import` reads it back."], file=file)


@render.register
def _doomed(doomed: ConfirmDelete) -> Card:
    text = f"This deletes {bold(doomed.name)} with every character, sin and entry, for good. **Export** it first?"
    buttons = [Button("Export", "export"), Button("Delete", "delete", style=ButtonStyle.danger)]
    return Card("Delete the campaign?", [text], Tone.DARK, buttons)


@render.register
def _deleted(deleted: Deleted) -> Card:
    return Card("Deleted", [f"{bold(deleted.name)} is gone. `/campaign setup` starts another."])
