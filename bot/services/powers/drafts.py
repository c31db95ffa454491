"""A check that is being put together, kept so that no question about it costs what was typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from bot.db.models import Character
from bot.services.core.errors import RefusedError
from bot.services.core.events import UNLISTED, Deed, Tagged
from bot.services.core.roster import UnknownCharacterError
from bot.services.core.seat import Seat
from bot.services.core.texts import NOTE_LIMIT, as_note, fold, shortened, tidy
from bot.services.powers import deeds
from bot.services.powers.deeds import Evil
from rules.chance import Combine, Working

EVIL_LIMIT = 5
NAMES_LIMIT = 20

_COMMA = re.compile("[,\u060c\u3001\uff0c]")


@dataclass(frozen=True)
class DeedInput:
    """A deed as the GM typed it."""

    acts: tuple[str | None, ...]
    combine: Combine | None = None
    motive: float = 1
    sacred_innocent: float = 1
    chance: int | None = None
    note: str | None = None
    message_id: int | None = None


class Draft(Tagged, frozen=True, tag="draft"):
    who: tuple[str, ...]
    """Ids, and names that are not yet settled."""
    evils: tuple[Evil, ...]
    combine: Combine
    motive: float = 1
    sacred_innocent: float = 1
    pace: float = 1
    chance: int | None = None
    note: str | None = None
    message: str | None = None
    entered: int | None = None
    new: tuple[str, ...] = ()
    """NPCs to create when it is rolled."""
    party: bool = False
    at_once: bool = False
    """The GM asked for a roll and left no doubt about the deed, so settling the names rolls it."""

    @property
    def open_slot(self) -> int | None:
        """The first evil that needs an act. A named chance needs none."""
        unsettled = (slot for slot, evil in enumerate(self.evils) if not evil.act and self.chance is None)
        return next(unsettled, None)

    @property
    def is_lone_spell(self) -> bool:
        """A spell of another school is evil only in the service of a crime, which may be the greater evil."""
        [evil, *others] = self.evils
        return bool(not others and evil.words and evil.act and evil.act.key.startswith("evil-spell:"))

    def deed(self) -> Deed:
        listed = tuple(evil.act for evil in self.evils if evil.act)
        working = Working(listed, self.combine, self.motive, self.sacred_innocent, self.chance, self.pace)
        name = deeds.name_of(self.evils, UNLISTED)
        return Deed(working, self.note, self.message, name and shortened(name, NOTE_LIMIT))

    def with_evil(self, slot: int, evil: Evil) -> "Draft":
        if not 0 <= slot <= min(len(self.evils), EVIL_LIMIT - 1):
            raise RefusedError(f"A deed has at most {EVIL_LIMIT} evils. Press **Name a chance** for a worse one.")
        return replace(self, evils=(*self.evils[:slot], evil, *self.evils[slot + 1 :]), at_once=False)


@dataclass(frozen=True)
class Suspects:
    known: list[Character]
    unknown: UnknownCharacterError | None
    """The first name that is not exactly one character."""
    who: tuple[str, ...]
    """With each known name as its id, so that Roll is for those whom the card showed."""


def begin(seat: Seat, typed: DeedInput, entered: int | None = None, *, roll: bool = False) -> Draft:
    campaign = seat.campaign
    draft = Draft(
        who=(),
        evils=tuple(deeds.take(campaign, text) for text in typed.acts if text is not None),
        combine=typed.combine or campaign.options.combine,
        motive=typed.motive,
        sacred_innocent=typed.sacred_innocent,
        pace=campaign.options.pace,
        chance=typed.chance,
        note=as_note(typed.note),
        message=str(typed.message_id) if typed.message_id else None,
        entered=entered,
    )
    chosen = deeds.JOINER in (typed.acts[0] or "")
    doubt = draft.chance is None and (draft.open_slot is not None or (draft.is_lone_spell and not chosen))
    return replace(draft, at_once=roll and not doubt)


def with_names(seat: Seat, draft: Draft, text: str | None) -> Draft:
    """One name, several with commas, or `party`. A character who really has such a name wins."""
    if text is None:
        return draft
    if _is_party(seat, text):
        return replace(draft, who=tuple(it.id for it in seat.roster.party(entered=draft.entered)), new=(), party=True)
    names = list({fold(name): name for part in _split(seat, text) if (name := tidy(part))}.values())
    if len(names) > NAMES_LIMIT:
        raise RefusedError(f"Name up to {NAMES_LIMIT} characters, or type `party`.")
    if len(names) > 1 and draft.entered is not None:
        raise RefusedError("A `roll` is one character's die. Leave it out, or name one `character`.")
    if any(_is_party(seat, name) for name in names):
        party = [it.id for it in seat.roster.party(entered=draft.entered)]
        names = [*party, *(name for name in names if not _is_party(seat, name))]
    return replace(draft, who=tuple(names), new=(), party=False)


def suspects(seat: Seat, draft: Draft) -> Suspects:
    if draft.party:
        return Suspects([it for it in seat.roster.among(list(draft.who)) if not it.retired], None, draft.who)
    known, unknown = {}, None
    for name in (*draft.who, *(name for name in draft.new if seat.roster.namesakes(fold(name)))):
        try:
            known[name] = seat.roster.in_play(name)
        except UnknownCharacterError as error:
            unknown = unknown or error
    who = dict.fromkeys(known[name].id if name in known else name for name in draft.who)
    return Suspects(list(dict.fromkeys(known.values())), unknown, tuple(who))


def _is_party(seat: Seat, name: str) -> bool:
    return fold(name) in ("party", "the party") and not seat.roster.namesakes(fold(name))


def _split(seat: Seat, text: str) -> Iterator[str]:
    """At each comma that is not part of a character's name."""
    parts = _COMMA.split(text)
    if len(parts) == 1 or seat.roster.knows(text):
        yield text
        return
    with_commas = any("," in it.name for it in seat.roster.listed)
    while parts:
        runs = range(min(len(parts), 3), 1, -1) if with_commas else ()
        length = next((n for n in runs if seat.roster.knows(tidy(",".join(parts[:n])))), 1)
        yield ",".join(parts[:length])
        del parts[:length]
