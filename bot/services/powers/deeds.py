"""From a GM's words to the acts that they are, or may be."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct
from rapidfuzz import fuzz, process

from bot.db.models import Campaign
from bot.services.core.texts import as_note, fold, loose
from bot.services.magic import spell_names
from bot.services.powers import acts
from bot.services.powers.guessing import Guess, guess
from rules.acts import Act
from rules.spells import Spell
from rules.tables import ROWS

JOINER = " · "
"""Between a GM's words and the act, in a suggestion that keeps both."""
PHRASE_LIMIT = 500

# Necromancy whose name may as well mean something else, or a second act.
_ASKS = {"bestow curse", "blight", "clone", "contagion", "harm", "reincarnation", "resurrection"}
_UPCAST = re.compile(r"(?:casts? )?(.+?)(?:,? \(?(?:at )?(?:level |lvl )?([0-9])(?:st|nd|rd|th)?(?: level)?\)?)?")


class Evil(Struct, frozen=True, omit_defaults=True):
    """One part of a deed. Without an act, the GM has still to choose one, or to name the chance."""

    words: str | None = None
    act: Act | None = None


def read(campaign: Campaign, text: str) -> Evil:
    """The act only if there is no doubt of it."""
    table = campaign.house_rules.acts()
    if act := acts.named(table, text):
        return Evil(act=act)
    if acts.is_other(text):
        return Evil()
    words, _, chosen = text.rpartition(JOINER)
    if words and (act := acts.named(table, chosen)):
        learn(campaign, words, act)
        return Evil(as_note(words), act)
    if act := acts.certain(table, text):
        return Evil(act=act)
    if (cast := _cast(campaign, text)) and fold(cast[0].name) not in _ASKS:
        return Evil(cast[0].name, table[spell_key(*cast)])
    return Evil(as_note(text))


def spell_key(spell: Spell, level: int) -> str:
    return f"{'necromancy' if spell.necromancy else 'evil-spell'}:{level}"


def guesses(campaign: Campaign, words: str) -> list[Guess]:
    """Best first. An own act is a row with no column."""
    table = campaign.house_rules.acts()
    own = {name: table[name] for name in campaign.house_rules.own_acts}
    keys = [key for _, key in learned(campaign, words) if key in table]
    if cast := _cast(campaign, words):
        keys.append(spell_key(*cast))
    keys += [act.key for act in acts.fitting(own, words)[:3]]
    found = [Guess(key, None) if key in own else Guess(*key.split(":")) for key in keys]
    found += guess(words, campaign.options.spell_list)
    best: dict[str, Guess] = {}
    for it in found:
        best.setdefault(it.row, it)
    return list(best.values())


def learned(campaign: Campaign, words: str, *, begun: bool = False) -> Iterator[tuple[str, str]]:
    """Phrases like this for which a GM chose an act, with its key. With `begun`, the words may be half typed."""
    phrases, typed = campaign.phrases, loose(words)
    if near := process.extractOne(typed, list(phrases), scorer=fuzz.ratio, score_cutoff=88):
        yield near[0], phrases[near[0]]
    if begun and typed:
        yield from ((phrase, phrases[phrase]) for phrase in reversed(list(phrases)) if phrase.startswith(typed))


def learn(campaign: Campaign, words: str, act: Act) -> None:
    if phrase := loose(words):
        others = [(known, key) for known, key in campaign.phrases.items() if known != phrase]
        campaign.phrases = dict([*others, (phrase, act.key)][-PHRASE_LIMIT:])


def name_of(evils: tuple[Evil, ...], unlisted: str) -> str | None:
    """None when the acts' labels say it all."""
    if not any(evil.words for evil in evils) and len({bool(evil.act) for evil in evils}) == 1:
        return None
    return " + ".join(evil.words or (evil.act.label if evil.act else unlisted) for evil in evils)


def cells(table: Mapping[str, Act], row: str) -> dict[str, Act]:
    """A row's acts by column, or an own act under no column."""
    return {"": table[row]} if row in table else {key.partition(":")[2]: table[key] for key in _keys(row)}


def _keys(row: str) -> list[str]:
    return [f"{row}:{column}" for column in ROWS[row][0].columns]


def _cast(campaign: Campaign, text: str) -> tuple[Spell, int] | None:
    """A spell's whole name, and the level at which it was cast."""
    match = _UPCAST.fullmatch(fold(text)[:100])
    spell = spell_names.find(campaign.options.spell_list, match[1]) if match else None
    if not match or not spell or int(match[2] or spell.level) < spell.level:
        return None
    return spell, int(match[2] or spell.level)
