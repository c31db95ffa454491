"""Power at work: sensing, saves, overwhelming magic and retained spells."""

from discord import ButtonStyle

from bot.services.core.entries import CampaignRef, Entry
from bot.services.core.events import Asked, Exposed, Rested, Retained, Rolled, Saved, Sensed, Told
from bot.services.magic.retention import Remaining, spell_label
from bot.services.magic.sensing import OwnRolls, Progress
from bot.ui.card import Button, Card, Tone, render
from bot.ui.cards.words import Words, plural, quote, rolled, some, words
from bot.ui.escaping import bold, escape
from rules.overwhelming import Exemption, Exposure
from rules.power import PowerCheck
from rules.retention import Attempt
from rules.saves import Save
from rules.sensing import Insight, strength

NAMES_SHOWN = 20


def _power_roll(check: PowerCheck) -> str:
    target = f"{check.target} or under (Power {check.power} − level {check.level})"
    return f"Rolled {rolled(check.roll)} on {check.die}, needing {target}."


@words.register
def _sensed(event: Sensed, record: Entry, _campaign: CampaignRef) -> Words:
    sensing, magic = event.sensing, event.magic
    learned = {
        Insight.NOTHING: "has too little Power to sense magic" if sensing.too_weak else "senses nothing",
        Insight.PRESENCE: "senses magic and its rough direction",
        Insight.STRENGTH: f"senses {strength(magic.level)} magic and its rough direction",
        Insight.SPELL: f"senses {strength(magic.level)} magic, its rough direction and which spell it is",
    }[sensing.insight]
    return Words(
        "Sensing magic",
        f"{learned} ({sensing.check.roll.value} against {sensing.check.target})",
        [f"\n{bold(record.name)} {learned}.\n{_power_roll(sensing.check)}"],
        lead=[f"{escape(magic.spell or 'Magic')}, level {magic.level}", *quote(magic.where)],
        gm_buttons=[Button("Tell", "tell", (record.id,), ButtonStyle.primary)] if sensing.insight else [],
    )


@words.register
def _asked(_event: Asked, record: Entry, _campaign: CampaignRef) -> Words:
    who = bold(record.name) if record.name else "everyone"
    roll = Button("Roll", "own", (record.id,), ButtonStyle.primary)
    return Words("Roll, please", "the GM asked for a roll", [f"The GM asks {who} for a roll."], buttons=[roll])


@words.register
def _rolled(event: Rolled, record: Entry, _campaign: CampaignRef) -> Words:
    return Words("Your roll", f"rolled {event.value} on {event.die}", [_own_roll(record.name, event)])


def _own_roll(name: str | None, roll: Rolled) -> str:
    return f"{bold(name)} rolled **{roll.value}** on {roll.die}."


@render.register
def _own_rolls(own: OwnRolls) -> Card:
    return Card("Your roll", [_own_roll(name, roll) for name, roll in own.rolls.items()])


@render.register
def _progress(progress: Progress) -> Card:
    waiting, results, about = progress.waiting, progress.results, (progress.offer_id,)
    names = some([bold(name) for name in waiting], NAMES_SHOWN)
    blocks = [f"Still to roll: {names}. Players see only their own number." if waiting else "Everyone has rolled."]
    told = [words(record.event, record, results.campaign) for record in results.records]
    blocks += [line for each in told for line in each.details]
    buttons = [Button("Refresh", "asked", about), Button("Roll for the rest", "rest", about)] if waiting else []
    buttons += [Button("Tell", "tell", about, ButtonStyle.primary)] if any(each.gm_buttons for each in told) else []
    # Two actions for one use case, because the ids in a message must differ.
    return Card("A roll is asked for", blocks, buttons=buttons, again=Button("", "results", about))


@words.register
def _told(event: Told, record: Entry, _campaign: CampaignRef) -> Words:
    sensed = f"senses {event.strength} magic" if event.strength else "senses magic"
    lines = [f"{bold(record.name)} {sensed}.", f"Where: {escape(event.where or 'ask your GM for the rough direction')}"]
    if event.insight is Insight.SPELL:
        lines.append(f"The spell: {escape(event.spell or 'you know it, so ask your GM which')}")
    return Words("You sense something", f"was told: {sensed}", ["\n".join(lines) + "\n"])


def _save_roll(save: Save) -> str:
    extras = "".join(
        f" {'+' if amount > 0 else '−'} {abs(amount)} {what}"
        for what, amount in (("for Power", save.modifier), ("bonus", save.bonus))
        if amount
    )
    return (
        f"Rolled {rolled(save.roll)}{extras}{f' = **{save.total}**' if extras else ''}, needing {save.target} or more."
    )


@words.register
def _saved(event: Saved, record: Entry, _campaign: CampaignRef) -> Words:
    save = event.save
    verdict = "saves" if save.succeeded else "fails the save"
    return Words(
        "Save against magic",
        f"{verdict} ({save.total} against {save.target})",
        [f"{bold(record.name)} {verdict}.", _save_roll(save)],
        Tone.GOOD if save.succeeded else Tone.DARK,
    )


def _harm(exposure: Exposure) -> str:
    if exposure.seizure_rounds:
        damage = f" and takes {exposure.damage} damage" if exposure.damage else ""
        return f"has a seizure for {exposure.seizure_rounds} rounds{damage}"
    return "is stunned for one round" if exposure.stunned else "withstands it"


@words.register
def _exposed(event: Exposed, record: Entry, _campaign: CampaignRef) -> Words:
    if event.exposure:
        outcome, working = _harm(event.exposure), f"\n{_save_roll(event.exposure.save)}"
    else:
        why = "accustomed to it" if event.exemption is Exemption.ACCUSTOMED else f"Power {event.power} is too low"
        outcome, working = f"is exempt: {why}", ""
    details = [f"\n{bold(record.name)} {outcome}.{working}"]
    summary = f"met magic of level {event.level}, and {outcome}"
    return Words("Overwhelming magic", summary, details, lead=[f"Magic of level {event.level}"])


def _spell(attempt: Attempt) -> str:
    return spell_label(attempt.spell, attempt.check.level) if attempt.spell else f"a level {attempt.check.level} spell"


@words.register
def _retained(event: Retained, record: Entry, _campaign: CampaignRef) -> Words:
    check = event.attempt.check
    outcome = f"{'keeps' if check.succeeded else 'spends'} {_spell(event.attempt)}"
    details = [f"{bold(record.name)} casts and {escape(outcome)}.", _power_roll(check)]
    details.append(f"**{event.left} of {event.caster_level}** spell levels left today.")
    title, tone = ("The spell stays", Tone.GOOD) if check.succeeded else ("The spell is gone", Tone.DARK)
    return Words(title, f"{outcome}, {check.roll.value} against {check.target}", details, tone)


@words.register
def _rested(_event: Rested, record: Entry, _campaign: CampaignRef) -> Words:
    details = [f"{bold(record.name) if record.name else 'Every caster'} has a full day's spell levels again."]
    return Words("A new day", "a new day began", details)


@render.register
def _remaining(remaining: Remaining) -> Card:
    caster = remaining.caster
    blocks = [f"{bold(remaining.name)} has **{caster.left} of {caster.level}** spell levels left today."]
    blocks.append("\n**What still fits**" if remaining.prospects else "Nothing more can be attempted.")
    for level, odds in remaining.prospects.items():
        blocks.append(f"Level {level}: {round(float(odds) * 100, 1):g}%, on {caster.power - level} or under")
    if caster.today:
        blocks.append(f"\n**{plural(len(caster.today), 'attempt')} today**")
    for it in caster.today:
        verdict = "Kept" if it.check.succeeded else "Spent"
        blocks.append(f"{verdict} {escape(_spell(it))}, rolling {rolled(it.check.roll)}")
    return Card("Spell levels", blocks, again=Button("", "remaining", (remaining.character_id,)))
