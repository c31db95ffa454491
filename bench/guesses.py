"""How often a deed's row is guessed, on phrases that were written without sight of the word lists.

They are model-written and model-labelled. Never tune the lists on them, or the figure means nothing.
"""

import csv
from pathlib import Path

from bot.services.powers.guessing import guess


async def guesses(_folder):
    text = Path(__file__).with_name("unseen_deeds.tsv").read_text("utf-8")
    phrases = list(csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    for what, places, target in (("first", 1, 0.70), ("among the first three", 3, 0.85)):
        right = sum(any(it.row in row["rows"].split(",") for it in guess(row["phrase"])[:places]) for row in phrases)
        share = right / len(phrases)
        yield f"The right row {what}, {len(phrases)} unseen phrases", f"{share:.0%}", f"{target:.0%}", share >= target
