"""Autocomplete for acts and sins, as labels by value."""

from collections.abc import Iterator

from bot.services.core import souls
from bot.services.core.events import Checked
from bot.services.core.jobs import use_case
from bot.services.core.seat import Seat, as_gm
from bot.services.core.texts import fold, tidy
from bot.services.magic import spell_names
from bot.services.powers import acts, deeds
from bot.services.powers.checks import ROWS_OFFERED
from bot.services.powers.deeds import JOINER
from bot.services.powers.sins import sin_labels
from rules.acts import Act

RECENT_CHECKS = 30
VALUE_LIMIT = 100
"""Discord's, for a suggestion. One that would lose some of the GM's words is not made."""


@use_case(as_gm)
def deeds_like(seat: Seat, text: str) -> dict[str, str]:
    found: dict[str, str] = {}
    own = seat.campaign.house_rules.own_acts
    for value, label in _deeds_like(seat, tidy(text)):
        if (_fits(value) or value in own) and label not in found.values():
            found.setdefault(value, label)
    return found


@use_case(as_gm)
def sins(seat: Seat, name: str, text: str) -> dict[str, str]:
    path = souls.of(seat, seat.roster.find(name)).path
    return {sin.id: label for sin, label in zip(path.sins, sin_labels(path), strict=True) if fold(text) in fold(label)}


def _deeds_like(seat: Seat, text: str) -> Iterator[tuple[str, str]]:
    campaign, table = seat.campaign, seat.campaign.house_rules.acts()
    if not text:
        events = (entry.event for entry in seat.journal.latest(Checked, RECENT_CHECKS))
        keys = [act.key for event in events if isinstance(event, Checked) for act in event.deed.working.acts]
        yield from (_plain(table[key]) for key in keys if key in table)
    if act := acts.named(table, text):
        yield _plain(act)
        return
    for phrase, key in deeds.learned(campaign, text, begun=True):
        if key in table:
            yield _with_words(phrase, table[key], shown=True)
    if fold(acts.OTHER_LABEL).startswith(fold(text)):
        yield acts.OTHER, acts.OTHER_LABEL
    if (evil := deeds.read(campaign, text)).act and evil.words:
        yield _with_words(evil.words, evil.act, shown=True)
    fits = [act for act in acts.fitting(table, text)[:25] if not text or acts.resembles(act, text)]
    yield from map(_plain, fits)
    if fits:
        return
    guesses = deeds.guesses(campaign, text)[:ROWS_OFFERED] if _fits(text) else []
    rows = [sorted(deeds.cells(table, it).items(), key=lambda cell: cell[0] != it.column) for it in guesses]
    for act in (*(row[0][1] for row in rows), *(act for row in rows for _, act in row[1:5])):
        yield _plain(act) if acts.resembles(act, text) else _with_words(text, act)
    for spell in spell_names.beginning(campaign.options.spell_list, text)[:5]:
        yield _with_words(spell.name, table[deeds.spell_key(spell, spell.level)], shown=True)
    yield text, text  # As typed, for the deed card.


def _plain(act: Act) -> tuple[str, str]:
    return act.key, acts.suggestion(act)


def _with_words(words: str, act: Act, *, shown: bool = False) -> tuple[str, str]:
    label = acts.suggestion(act)
    value, both = f"{words}{JOINER}{act.key}", f"{words}{JOINER}{label}"
    return value if _fits(value) else f"{words}{JOINER}{acts.token(act)}", both if shown and _fits(both) else label


def _fits(text: str) -> bool:
    return len(text.encode("utf-16-le")) <= 2 * VALUE_LIMIT
