"""The Path of Corruption: one stage, and one dark gift, for each unredeemed sin."""

from dataclasses import dataclass, replace

from rules.dice import Dice
from rules.errors import RuleError, require_range
from rules.gifts import Gift, draw_gift
from rules.tables import AUTO, Theme

STAGES = ("Unnoticed", "The Caress", "The Enticement", "The Invitation", "The Embrace", "The Creature", "The Darklord")
LAST_STAGE = len(STAGES) - 1


@dataclass(frozen=True)
class Sin:
    id: str
    deed: str
    chance: int
    theme: Theme | None = None
    note: str | None = None
    atonements: int = 0
    setbacks: int = 0
    """Failed redemption rolls, each of which asks for one more atonement."""

    def __post_init__(self) -> None:
        require_range("A sin's chance", self.chance, 1, AUTO)
        require_range("Setbacks", self.setbacks, 0, self.atonements)
        require_range("Atonements", self.atonements, 0, self.needed)

    @property
    def needed(self) -> int:
        return self.chance + self.setbacks

    @property
    def atoned(self) -> bool:
        return self.atonements == self.needed


@dataclass(frozen=True)
class Path:
    sins: tuple[Sin, ...] = ()
    gifts: tuple[Gift, ...] = ()
    """By stage, not by sin: whichever sin goes, the last gift leaves with it."""

    def __post_init__(self) -> None:
        require_range("The stage", self.stage, 0, LAST_STAGE)
        if len(self.gifts) != self.stage:
            raise RuleError("A path has exactly one gift for each sin.")

    @property
    def stage(self) -> int:
        return len(self.sins)

    def require_open(self) -> None:
        if self.stage == LAST_STAGE:
            raise RuleError(
                "At stage 6 the path has ended: no more checks, atonements or redemption rolls. "
                "`/powers absolve` and `/campaign undo` still work."
            )

    def fall(self, sin: Sin, dice: Dice) -> "Path":
        self.require_open()
        return Path((*self.sins, sin), (*self.gifts, draw_gift(self.stage + 1, sin.theme, dice)))

    def absolve(self, sin: Sin) -> "Path":
        return Path(tuple(other for other in self.sins if other.id != sin.id), self.gifts[:-1])

    def with_sin(self, sin: Sin) -> "Path":
        return replace(self, sins=tuple(sin if other.id == sin.id else other for other in self.sins))

    def gift_at(self, stage: int) -> Gift:
        if not self.gifts:
            raise RuleError("At stage 0 there is no gift. A failed `/powers check` brings the first.")
        require_range("For this character the stage", stage, 1, self.stage)
        return self.gifts[stage - 1]

    def with_gift(self, stage: int, gift: Gift) -> "Path":
        self.gift_at(stage)
        return replace(self, gifts=(*self.gifts[: stage - 1], gift, *self.gifts[stage:]))

    def glimpse(self, *, tallies: bool) -> "Glimpse":
        return Glimpse(self.gifts, tuple(Tally(sin.atonements, sin.needed) for sin in self.sins) if tallies else ())


@dataclass(frozen=True)
class Tally:
    atonements: int
    needed: int

    def __post_init__(self) -> None:
        if self.needed < 1 or not 0 <= self.atonements <= self.needed:
            raise RuleError("A tally runs from 0 to the atonements needed.")


@dataclass(frozen=True)
class Glimpse:
    """What a reveal shows of a path. It has no room for a deed, a roll or a note."""

    gifts: tuple[Gift, ...]
    tallies: tuple[Tally, ...] = ()

    def __post_init__(self) -> None:
        require_range("The stage", self.stage, len(self.tallies), LAST_STAGE)

    @property
    def stage(self) -> int:
        return len(self.gifts)
