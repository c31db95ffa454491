"""Pictures of the path: the track, tallies, gifts, and the working of a chance."""

from bot.services.powers.acts import percent
from bot.ui.escaping import escape
from rules.chance import Combine, Working
from rules.corruption import LAST_STAGE, STAGES, Glimpse, Sin, Tally
from rules.gifts import Gift
from rules.tables import AUTO

BAR_LENGTH = 10


def short_track(stage: int) -> str:
    return f"{'●' * stage}{'○' * (LAST_STAGE - stage)} Stage {stage} of {LAST_STAGE}"


def track(stage: int) -> str:
    return f"**{short_track(stage)}**\n*{STAGES[stage]}*"


def bar(tally: Sin | Tally) -> str:
    full = tally.atonements * BAR_LENGTH // tally.needed or min(tally.atonements, 1)
    return f"{'▰' * full}{'▱' * (BAR_LENGTH - full)} {tally.atonements} of {tally.needed} atonements"


def gift_lines(heading: str, gift: Gift) -> str:
    return f"\n**{heading}**\n*Boon:* {escape(gift.boon)}\n*Curse:* {escape(gift.curse)}"


def gifts_by_stage(gifts: tuple[Gift, ...]) -> list[str]:
    return [gift_lines(f"Gift of stage {stage}", gift) for stage, gift in enumerate(gifts, 1)]


def glimpse_lines(glimpse: Glimpse) -> list[str]:
    return [track(glimpse.stage), *map(bar, glimpse.tallies), *gifts_by_stage(glimpse.gifts)]


def working_lines(working: Working) -> list[str]:
    steps = [f"{escape(act.label)}:\N{NO-BREAK SPACE}{percent(act.chance)}" for act in working.acts]
    if working.named is not None:
        steps.append(f"Named by the GM: {working.named}%")
    elif not working.has_automatic_act:
        if len(working.acts) > 1:
            steps.append(f"{'Summed' if working.combine is Combine.SUM else 'The highest'}: {working.base}%")
        factors = {"Sacred innocent": working.sacred_innocent, "Motive": working.motive}
        steps += [f"{what}: ×{factor:g}" for what, factor in factors.items() if factor != 1]
        if working.exact != working.chance:
            steps.append(f"{float(working.exact):g}%, {'capped' if working.exact > AUTO else 'rounded up'}")
    automatic = ", automatic" if working.chance == AUTO else ""
    return [*(f"• {step}" for step in steps), f"Chance of failure: **{working.chance}%**{automatic}"]
