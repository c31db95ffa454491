"""The way back: atonements fill a sin's tally, and then its check is rolled again."""

from dataclasses import dataclass, replace

from rules.checks import Check, roll_check
from rules.corruption import Path, Sin
from rules.dice import Dice
from rules.errors import RuleError
from rules.tables import AUTO


@dataclass(frozen=True)
class Redemption:
    sin: Sin
    """The sin as the attempt left it."""
    check: Check | None
    """None for an automatic sin, which no roll could pass and its tally alone redeems."""

    @property
    def redeemed(self) -> bool:
        return self.check is None or not self.check.failed


def atone(path: Path, sin: Sin, count: int = 1) -> tuple[Path, Sin]:
    path.require_open()
    if count < 1:
        raise RuleError("Add at least one atonement.")
    if sin.atoned:
        raise RuleError("That tally is full, and atonements are not banked. Type `/powers redeem`.")
    sin = replace(sin, atonements=min(sin.atonements + count, sin.needed))
    return path.with_sin(sin), sin


def redeem(path: Path, sin: Sin, dice: Dice, entered: int | None = None) -> tuple[Path, Redemption]:
    path.require_open()
    if not sin.atoned:
        raise RuleError(f"That sin has {sin.atonements} of {sin.needed} atonements. Add the rest with `/powers atone`.")
    attempt = Redemption(sin, None if sin.chance == AUTO else roll_check(sin.chance, dice, entered))
    if attempt.redeemed:
        return path.absolve(sin), attempt
    sin = replace(sin, setbacks=sin.setbacks + 1)
    return path.with_sin(sin), replace(attempt, sin=sin)
