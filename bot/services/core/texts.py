"""Text as people type it."""

import re
import unicodedata
from collections.abc import Iterable

from rapidfuzz import fuzz, process

from bot.services.core.errors import RefusedError

NAME_LIMIT = 64
NOTE_LIMIT = 500

# Controls and lone surrogates, which a database refuses, and marks that hide or reorder text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff]")
_TYPOGRAPHY = str.maketrans("’‘“”–—", "''\"\"--")


def tidy(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub("", text).split())


def fold(text: str) -> str:
    """The form in which two spellings of a name are equal."""
    return tidy(unicodedata.normalize("NFKC", text)).casefold().translate(_TYPOGRAPHY)


def simple(text: str) -> str:
    """Folded, and without punctuation."""
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def as_name(text: str) -> str:
    if not 1 <= len(name := tidy(text)) <= NAME_LIMIT:
        raise RefusedError(f"A name needs 1 to {NAME_LIMIT} characters, and that one has {len(name)}.")
    return name


def as_note(text: str | None) -> str | None:
    if len(note := tidy(text or "")) > NOTE_LIMIT:
        raise RefusedError(f"A text may have {NOTE_LIMIT} characters, and that one has {len(note)}.")
    return note or None


def nearest(text: str, names: Iterable[str]) -> list[str]:
    found = process.extract(text, list(names), scorer=fuzz.WRatio, processor=fold, limit=5, score_cutoff=65)
    return [name for name, _score, _index in found]
