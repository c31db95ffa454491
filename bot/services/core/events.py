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


class Tagged(Struct, frozen=True, omit_defaults=True):
    """A stored shape. Each writes its `tag` out, so that renaming the class cannot change a format."""


class Deed(Struct, frozen=True, omit_defaults=True):
    working: Working
    note: str | None = None
    message: DiscordId | None = None
    """The message in which it was done."""


class Checked(Tagged, frozen=True, tag="checked"):
    deed: Deed
    check: Check
    stage: Stage
    lately: int
    gift: Gift | None = None


class Recorded(Tagged, frozen=True, tag="recorded"):
    sin: Sin
    stage: Stage
    gift: Gift


class Atoned(Tagged, frozen=True, tag="atoned"):
    sin: Sin
    added: int
    note: str | None = None


class Redeemed(Tagged, frozen=True, tag="redeemed"):
    attempt: Redemption
    stage: Stage
    lost: Gift | None = None


class Absolved(Tagged, frozen=True, tag="absolved"):
    sin: Sin
    stage: Stage
    lost: Gift


class Gifted(Tagged, frozen=True, tag="gifted"):
    stage: Stage
    gift: Gift


class Revealed(Tagged, frozen=True, tag="revealed"):
    glimpse: Glimpse


class Magic(Struct, frozen=True, omit_defaults=True):
    level: int
    spell: str | None = None
    where: str | None = None


class Sensed(Tagged, frozen=True, tag="sensed"):
    magic: Magic
    sensing: Sensing


class Asked(Tagged, frozen=True, tag="asked"):
    """The GM called for a roll, and gave no reason."""


class Rolled(Tagged, frozen=True, tag="rolled"):
    """All that a player sees of a roll that was asked for."""

    die: Die
    value: int


class Told(Tagged, frozen=True, tag="told"):
    """What a character sensed. Whatever the roll did not earn is left out."""

    insight: Insight
    where: str | None = None
    strength: str | None = None
    spell: str | None = None


class Exposed(Tagged, frozen=True, tag="exposed"):
    level: int
    power: int
    exposure: Exposure | None = None
    exemption: Exemption | None = None


class Saved(Tagged, frozen=True, tag="saved"):
    save: Save


class Retained(Tagged, frozen=True, tag="retained"):
    attempt: Attempt
    left: int
    caster_level: int


class Rested(Tagged, frozen=True, tag="rested"):
    """A new game day: for the entry's character, or without one for everybody."""


class Created(Tagged, frozen=True, tag="created"):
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


class Edited(Tagged, frozen=True, tag="edited"):
    changes: tuple[Change, ...]


NoticeKind = Literal[
    "founded", "invited", "accepted", "declined", "dismissed", "switched", "bound", "unbound", "settings", "rules",
    "imported", "rescue", "objected", "rescued", "chosen", "retired", "returned",
]  # fmt: skip


class Notice(Tagged, frozen=True, tag="notice"):
    """Housekeeping, with no dice in it."""

    kind: NoticeKind
    changes: tuple[Change, ...] = ()
    place: DiscordId | None = None


OnCorruptionTrack = Checked | Recorded | Atoned | Redeemed | Absolved | Gifted
OnSpellsTrack = Retained | Rested
Undoable = OnCorruptionTrack | OnSpellsTrack


class Undone(Tagged, frozen=True, tag="undone"):
    event: Undoable
    told: bool = False


Event = Undoable | Undone | Revealed | Sensed | Asked | Rolled | Told | Exposed | Saved | Created | Edited | Notice
