"""From a deed to its chance of failure."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from math import ceil

from rules.acts import Act
from rules.errors import RuleError, require_range
from rules.tables import AUTO


class Combine(StrEnum):
    HIGHEST = "highest"
    SUM = "sum"


@dataclass(frozen=True)
class Working:
    """Everything that went into a chance, so that it can be shown line by line."""

    acts: tuple[Act, ...]
    combine: Combine = Combine.HIGHEST
    motive: float = 1
    sacred_innocent: float = 1
    named: int | None = None
    """A chance that the GM named, which is final."""

    def __post_init__(self) -> None:
        require_range("The motive", self.motive, 0.5, 2)
        require_range("The factor for a sacred innocent", self.sacred_innocent, 1, 2)
        if self.named is not None:
            require_range("A chance", self.named, 0, AUTO)
        elif not self.acts:
            raise RuleError("A deed that no table lists needs a `chance`, from 0 to 100.")

    @property
    def gravest(self) -> Act | None:
        return max(self.acts, key=lambda act: act.chance, default=None)

    @property
    def has_automatic_act(self) -> bool:
        return any(act.chance == AUTO for act in self.acts)

    @property
    def base(self) -> int:
        chances = [act.chance for act in self.acts]
        return sum(chances) if self.combine is Combine.SUM else max(chances, default=0)

    @property
    def exact(self) -> Fraction:
        """The chance before rounding and the cap."""
        return _scaled(self.base, self.sacred_innocent, self.motive)

    @property
    def chance(self) -> int:
        if self.named is not None:
            return self.named
        return AUTO if self.has_automatic_act else min(ceil(self.exact), AUTO)


@lru_cache
def _scaled(base: int, one: float, other: float) -> Fraction:
    # Through str, so that 1.1 means eleven tenths and not the nearest binary fraction.
    return base * Fraction(str(one)) * Fraction(str(other))
