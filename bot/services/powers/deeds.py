"""From a GM's words to the acts that they are, or may be."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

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
PHRASE_LENGTH = 120
OWN = ""
"""The one column of an own act, which tells it from a row of the same name."""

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
    for joint in re.finditer(JOINER, text):
        words, chosen = as_note(text[: joint.start()]), text[joint.end() :]
        if act := acts.named(table, chosen) or acts.by_token(table, chosen):
            return Evil(words, act)
    if act := acts.certain(table, text):
        return Evil(act=act)
    if (cast := _cast(campaign, text)) and fold(cast[0].name) not in _ASKS:
        return Evil(cast[0].name, table[spell_key(*cast)])
    return Evil(as_note(text))


def take(campaign: Campaign, text: str) -> Evil:
    """Read what was sent, and learn from it if it was a suggestion that kept the GM's words."""
    evil = read(campaign, text)
    if evil.words and evil.act and JOINER in text:
        learn(campaign, evil.words, evil.act)
    return evil


def spell_key(spell: Spell, level: int) -> str:
    return f"{'necromancy' if spell.necromancy else 'evil-spell'}:{level}"


def guesses(campaign: Campaign, words: str) -> list[Guess]:
    """Best first."""
    table = campaign.house_rules.acts()
    own = {name: table[name] for name in campaign.house_rules.own_acts}
    keys = [key for _, key in learned(campaign, words) if key in table]
    if cast := _cast(campaign, words):
        keys.append(spell_key(*cast))
    keys += [act.key for act in acts.fitting(own, words) if acts.resembles(act, words)][:3]
    found = [Guess(key, OWN) if key in own else Guess(*key.split(":")) for key in keys]
    found += guess(words, campaign.options.spell_list)
    best: dict[tuple[str, bool], Guess] = {}
    for it in found:
        best.setdefault((it.row, it.column == OWN), it)
    return list(best.values())


def learned(campaign: Campaign, words: str, *, begun: bool = False) -> Iterator[tuple[str, str]]:
    """These words, with the key that a GM chose for words like them. With `begun`, also the phrases that they begin."""
    if not (typed := loose(words)):
        return
    known = {_loose_phrase(phrase): (phrase, key) for phrase, key in reversed(list(campaign.phrases.items()))}
    longer = [it for it in known if it.startswith(typed) and it != typed] if begun else []
    near = process.extractOne(typed, list(known), scorer=fuzz.ratio, score_cutoff=88)
    if near and near[0] not in longer:
        yield words, known[near[0]][1]
    yield from (known[it] for it in longer)


def learn(campaign: Campaign, words: str, act: Act) -> None:
    if phrase := loose(words):
        others = [(known, key) for known, key in campaign.phrases.items() if _loose_phrase(known) != phrase]
        campaign.phrases = dict([*others, (words[:PHRASE_LENGTH].rstrip(), act.key)][-PHRASE_LIMIT:])


def name_of(evils: tuple[Evil, ...], unlisted: str) -> str | None:
    """None when the acts' labels say it all."""
    if not any(evil.words for evil in evils) and len({bool(evil.act) for evil in evils}) == 1:
        return None
    return " + ".join(evil.words or (evil.act.label if evil.act else unlisted) for evil in evils)


def cells(table: Mapping[str, Act], guessed: Guess) -> dict[str, Act]:
    """The acts of its row, by column."""
    if guessed.column == OWN:
        return {OWN: table[guessed.row]}
    return {column: table[f"{guessed.row}:{column}"] for column in ROWS[guessed.row][0].columns}


@lru_cache(maxsize=4 * PHRASE_LIMIT)
def _loose_phrase(phrase: str) -> str:
    return loose(phrase)


def _cast(campaign: Campaign, text: str) -> tuple[Spell, int] | None:
    """A spell's whole name, and the level at which it was cast."""
    match = _UPCAST.fullmatch(fold(text)[:100])
    spell = spell_names.find(campaign.options.spell_list, match[1]) if match else None
    if not match or not spell or int(match[2] or spell.level) < spell.level:
        return None
    return spell, int(match[2] or spell.level)
