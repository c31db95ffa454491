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
ROOM_FOR_WORDS = 65
"""Of the 100 characters in a suggestion's value."""


@use_case(as_gm)
def deeds_like(seat: Seat, text: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for value, label in _deeds_like(seat, tidy(text)):
        if label not in found.values():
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
        if key in table and len(phrase) <= ROOM_FOR_WORDS:
            yield _with_words(text if fold(text) == phrase else phrase, table[key], shown=True)
    if fold(acts.OTHER_LABEL).startswith(fold(text)):
        yield acts.OTHER, acts.OTHER_LABEL
    if (evil := deeds.read(campaign, text)).act and evil.words:
        yield _with_words(evil.words, evil.act, shown=True)
    yield from map(_plain, fits := acts.fitting(table, text)[:25])
    if fits:
        return
    guesses = deeds.guesses(campaign, text)[:ROWS_OFFERED] if len(text) <= ROOM_FOR_WORDS else []
    rows = [sorted(deeds.cells(table, it.row).items(), key=lambda cell: cell[0] != it.column) for it in guesses]
    for act in (*(row[0][1] for row in rows), *(act for row in rows for _, act in row[1:5])):
        yield _plain(act) if acts.resembles(act, text) else _with_words(text, act)
    for spell in spell_names.beginning(campaign.options.spell_list, text)[:5]:
        yield _with_words(spell.name, table[deeds.spell_key(spell, spell.level)], shown=True)
    yield text, text  # As typed, for the deed card.


def _plain(act: Act) -> tuple[str, str]:
    return act.key, acts.suggestion(act)


def _with_words(words: str, act: Act, *, shown: bool = False) -> tuple[str, str]:
    label = acts.suggestion(act)
    return f"{words}{JOINER}{act.key}", f"{words}{JOINER}{label}" if shown and len(words + label) < 95 else label
