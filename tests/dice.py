from collections import deque
from random import Random

from rules.dice import RandomDice


class LoadedDice:
    """Gives the rolls that a test loads. Any other roll is a fault, unless the dice were seeded."""

    def __init__(self, *rolls):
        self.rolls = deque(rolls)
        self.fair = None
        self.draws = RandomDice(Random(0))

    def load(self, *rolls):
        self.rolls.extend(rolls)

    def seed(self, seed):
        self.fair = self.draws = RandomDice(Random(seed))

    def roll(self, sides):
        if not self.rolls:
            assert self.fair, f"an unexpected d{sides} was rolled"
            return self.fair.roll(sides)
        assert 1 <= self.rolls[0] <= sides
        return self.rolls.popleft()

    def choose(self, options):
        return self.draws.choose(options)
