"""Entries on the Path of Corruption."""

from discord import ButtonStyle

from bot.services.core.entries import CampaignRef, Entry
from bot.services.core.events import Absolved, Atoned, Checked, Gifted, Recorded, Redeemed, Revealed
from bot.services.core.paths import sin_name
from bot.services.powers.checks import LATELY, LATELY_CAP
from bot.ui.card import Button, Tone
from bot.ui.cards.path import bar, gift_lines, glimpse_lines, track, working_lines
from bot.ui.cards.words import Words, channel_link, plural, quote, rolled, words
from bot.ui.escaping import bold, escape
from rules.checks import Check
from rules.corruption import LAST_STAGE


def _buttons(record: Entry, gift_stage: int = 0) -> list[Button]:
    gift = [Button("Gift", "gift", (record.character_id, gift_stage))] if gift_stage else []
    return [Button("Reveal", "reveal", (record.id,)), *gift, Button("Undo", "plan", (record.id,))]


def _roll_line(check: Check) -> str:
    if check.roll is None:
        return "No roll: it fails by itself." if check.failed else "No roll: it cannot fail."
    verdict = "at or under, so it fails" if check.failed else "over, so it passes"
    return f"Rolled {rolled(check.roll)} against {check.chance}%: {verdict}."


def _against(check: Check) -> str:
    return f"{check.roll.value} against {check.chance}%" if check.roll else f"{check.chance}%, no roll"


@words.register
def _checked(event: Checked, record: Entry, campaign: CampaignRef) -> Words:
    check, deed = event.check, event.deed
    verdict = "failed" if check.failed else "passed"
    details = [f"{bold(record.name)} {verdict} a powers check.", *quote(deed.note)]
    if deed.message:
        details.append(f"[The deed]({channel_link(campaign, record.channel_id)}/{deed.message})")
    details += ["", *working_lines(deed.working), _roll_line(check), "", track(event.stage)]
    if event.gift:
        details.append(gift_lines("The end of the path" if event.stage == LAST_STAGE else "Suggested gift", event.gift))
    count = f"{LATELY_CAP} or more checks" if event.lately >= LATELY_CAP else plural(event.lately, "check")
    details.append(f"\n{count} in the last {LATELY.days} days.")
    what = " + ".join(act.label for act in deed.working.acts) or "an unlisted deed"
    return Words(
        "The Dark Powers have noticed" if check.failed else "The Dark Powers did not notice",
        f"{verdict} a check ({_against(check)}): {what}",
        details,
        Tone.DARK if check.failed else Tone.GOOD,
        gm_buttons=_buttons(record, event.stage if event.gift else 0),
    )


@words.register
def _recorded(event: Recorded, record: Entry, _campaign: CampaignRef) -> Words:
    details = [f"{bold(record.name)} carries a sin of {event.sin.chance}%.", *quote(event.sin.note), bar(event.sin)]
    details += ["", track(event.stage), gift_lines("Suggested gift", event.gift)]
    summary = f"an old sin of {event.sin.chance}% was recorded"
    return Words("An old sin", summary, details, Tone.DARK, gm_buttons=_buttons(record, event.stage))


@words.register
def _atoned(event: Atoned, record: Entry, _campaign: CampaignRef) -> Words:
    sin = event.sin
    details = [f"{bold(record.name)} made {plural(event.added, 'atonement')}.", f"Sin: {escape(sin_name(sin))}"]
    details += [*quote(event.note), bar(sin), *(["The tally is full."] if sin.atoned else [])]
    redeem = [Button("Redeem", "redeem", (record.id,), ButtonStyle.success)] if sin.atoned else []
    summary = f"atoned, {sin.atonements} of {sin.needed}: {sin_name(sin)}"
    return Words("Atonement", summary, details, gm_buttons=[*redeem, Button("Undo", "plan", (record.id,))])


@words.register
def _redeemed(event: Redeemed, record: Entry, _campaign: CampaignRef) -> Words:
    attempt, sin = event.attempt, event.attempt.sin
    verdict = "was redeemed" if attempt.redeemed else "was not yet redeemed"
    details = [f"{bold(record.name)} {verdict}.", f"Sin: {escape(sin_name(sin))}"]
    details.append(_roll_line(attempt.check) if attempt.check else "No roll: an automatic sin needs only its tally.")
    if not attempt.redeemed:
        details += ["One more atonement is needed before the next try.", bar(sin)]
    details += ["", track(event.stage), *([gift_lines("The gift that leaves", event.lost)] if event.lost else [])]
    return Words(
        "Redeemed" if attempt.redeemed else "Not yet redeemed",
        f"{verdict} ({_against(attempt.check) if attempt.check else 'no roll'}): {sin_name(sin)}",
        details,
        Tone.GOOD if attempt.redeemed else Tone.DARK,
        gm_buttons=_buttons(record),
    )


@words.register
def _absolved(event: Absolved, record: Entry, _campaign: CampaignRef) -> Words:
    details = [f"{bold(record.name)} was absolved.", f"Sin: {escape(sin_name(event.sin))}", "", track(event.stage)]
    details.append(gift_lines("The gift that leaves", event.lost))
    return Words("Absolved", f"was absolved: {sin_name(event.sin)}", details, Tone.GOOD, gm_buttons=_buttons(record))


@words.register
def _gifted(event: Gifted, record: Entry, _campaign: CampaignRef) -> Words:
    details = [f"{bold(record.name)} has a new gift.", gift_lines(f"Gift of stage {event.stage}", event.gift)]
    summary = f"the gift of stage {event.stage} was changed"
    return Words("A dark gift", summary, details, gm_buttons=_buttons(record, event.stage))


@words.register
def _revealed(event: Revealed, record: Entry, _campaign: CampaignRef) -> Words:
    stage = event.glimpse.stage
    details = [f"{bold(record.name)} {'walks' if stage else 'is not on'} the Path of Corruption."]
    details += glimpse_lines(event.glimpse)
    summary = f"stage {stage} of {LAST_STAGE} was revealed"
    return Words("The mists part", summary, details, Tone.DARK if stage else Tone.GOOD)
