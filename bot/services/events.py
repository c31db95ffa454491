"""What the journal can say. An event freezes its working, so later house rules cannot rewrite it.

These shapes are stored and exported: a new field needs a default. They hold no user ids, which live in the
journal's own columns, where they can be forgotten.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rules.chance import Working
from rules.checks import Check
from rules.corruption import LAST_STAGE, Glimpse, Sin
from rules.dice import Die
from rules.gifts import Gift
from rules.overwhelming import Exemption, Exposure
from rules.redemption import Redemption
from rules.retention import Attempt
from rules.saves import Save
from rules.sensing import Insight, Sensing

Stage = Annotated[int, Meta(ge=0, le=LAST_STAGE)]
DiscordId = Annotated[str, Meta(pattern=r"^[0-9]{1,19}\Z")]


class Tagged(Struct, frozen=True, omit_defaults=True, tag=str.lower):
    pass


class Deed(Struct, frozen=True, omit_defaults=True):
    working: Working
    note: str | None = None
    message: DiscordId | None = None
    """The message in which it was done."""


class Checked(Tagged, frozen=True):
    deed: Deed
    check: Check
    stage: Stage
    lately: int
    gift: Gift | None = None


class Recorded(Tagged, frozen=True):
    sin: Sin
    stage: Stage
    gift: Gift


class Atoned(Tagged, frozen=True):
    sin: Sin
    added: int
    note: str | None = None


class Redeemed(Tagged, frozen=True):
    attempt: Redemption
    stage: Stage
    lost: Gift | None = None


class Absolved(Tagged, frozen=True):
    sin: Sin
    stage: Stage
    lost: Gift


class Gifted(Tagged, frozen=True):
    stage: Stage
    gift: Gift


class Revealed(Tagged, frozen=True):
    glimpse: Glimpse


class Magic(Struct, frozen=True, omit_defaults=True):
    level: int
    spell: str | None = None
    where: str | None = None


class Sensed(Tagged, frozen=True):
    magic: Magic
    sensing: Sensing


class Asked(Tagged, frozen=True):
    """The GM called for a roll, and gave no reason."""


class Rolled(Tagged, frozen=True):
    """All that a player sees of a roll that was asked for."""

    die: Die
    value: int


class Told(Tagged, frozen=True):
    """What a character sensed. Whatever the roll did not earn is left out."""

    insight: Insight
    where: str | None = None
    strength: str | None = None
    spell: str | None = None


class Exposed(Tagged, frozen=True):
    level: int
    power: int
    exposure: Exposure | None = None
    exemption: Exemption | None = None


class Saved(Tagged, frozen=True):
    save: Save


class Retained(Tagged, frozen=True):
    attempt: Attempt
    left: int
    caster_level: int


class Rested(Tagged, frozen=True):
    """A new game day: for the entry's character, or without one for everybody."""


class Created(Tagged, frozen=True):
    power: int
    rolled: bool
    caster_level: int
    save: int | None
    earlier: int
    """How many characters its player had before."""
    npc: bool = False


class Change(Struct, frozen=True):
    what: str
    old: str
    new: str


class Edited(Tagged, frozen=True):
    changes: tuple[Change, ...]


NoticeKind = Literal[
    "founded", "invited", "accepted", "declined", "dismissed", "switched", "bound", "unbound", "settings", "rules",
    "imported", "rescue", "objected", "rescued", "chosen", "retired", "returned",
]  # fmt: skip


class Notice(Tagged, frozen=True):
    """Housekeeping, with no dice in it."""

    kind: NoticeKind
    changes: tuple[Change, ...] = ()
    place: DiscordId | None = None


OnCorruptionTrack = Checked | Recorded | Atoned | Redeemed | Absolved | Gifted
OnSpellsTrack = Retained | Rested
Undoable = OnCorruptionTrack | OnSpellsTrack


class Undone(Tagged, frozen=True):
    event: Undoable
    told: bool = False


Event = Undoable | Undone | Revealed | Sensed | Asked | Rolled | Told | Exposed | Saved | Created | Edited | Notice
