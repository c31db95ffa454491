"""Powers checks: the questions that a deed leaves open, its odds, and the hidden roll."""

from dataclasses import dataclass, replace
from datetime import timedelta

from msgspec import structs

from bot.db.models import Character
from bot.services.characters import names, sheets
from bot.services.core import offers, souls
from bot.services.core.entries import Report
from bot.services.core.errors import RefusedError
from bot.services.core.events import Checked, Deed
from bot.services.core.ids import new_id
from bot.services.core.jobs import Mode, use_case
from bot.services.core.seat import Seat, as_gm
from bot.services.core.texts import fold
from bot.services.powers import deeds, drafts
from bot.services.powers.drafts import DeedInput, Draft
from bot.services.powers.guessing import Guess
from rules.acts import Act
from rules.checks import roll_check
from rules.corruption import LAST_STAGE, Sin
from rules.errors import RuleError

LATELY = timedelta(days=30)
LATELY_CAP = 20
ROWS_OFFERED = 3
CELLS_OFFERED = 18
"""More buttons than this would push the menu of rows onto a second page."""


@dataclass(frozen=True)
class UnknownCharacter:
    offer_id: str
    name: str
    near: dict[str, str]
    shared: bool
    may_create: bool
    rolls: bool
    """Whether the answer is the last thing that the roll waits for."""


@dataclass(frozen=True)
class WhichAct:
    offer_id: str
    slot: int
    """Which evil of the deed. One past the last adds another."""
    words: str | None
    adding: bool
    can_go_back: bool
    rows: dict[Guess, dict[str, Act]]
    own_acts: tuple[Act, ...]
    shown_row: str | None
    """The row that the GM asked to see, in place of the guesses."""


@dataclass(frozen=True)
class Odds:
    offer_id: str
    draft: Draft
    names: tuple[str, ...]


Step = UnknownCharacter | WhichAct | Odds | Report


@dataclass(frozen=True)
class Setback:
    """Part of what was typed was refused, and the rest is kept."""

    error: RuleError
    step: Step


@use_case(as_gm, Mode.WRITES)
def check(seat: Seat, who: str, typed: DeedInput, entered: int | None) -> Step | Setback:
    return for_names(seat, drafts.begin(seat, typed, entered, roll=True), who)


@use_case(as_gm, Mode.WRITES)
def odds(seat: Seat, who: str | None, typed: DeedInput) -> Step | Setback:
    return for_names(seat, drafts.begin(seat, typed), who)


def for_names(seat: Seat, draft: Draft, who: str | None) -> Step | Setback:
    try:
        return advance(seat, drafts.with_names(seat, draft, who))
    except RuleError as error:
        if seat.journal.added:  # Too late to carry on: all of it must be taken back.
            raise
        return Setback(error, advance(seat, structs.replace(draft, at_once=False)))


def advance(seat: Seat, draft: Draft, offer_id: str | None = None, *, roll: bool = False) -> Step:
    """Ask the next question. With none left, roll if the GM asked for that, and otherwise show the odds."""
    found = drafts.suspects(seat, draft)
    new = [name for name in draft.new if not seat.roster.namesakes(fold(name))]
    if (roll or draft.at_once) and not found.unknown and draft.open_slot is None and (found.known or new):
        # As NPCs: a new name in the players' list would tell them of the check.
        created = [sheets.add(seat, name, owner_id=None) for name in new]
        return _roll(seat, [*found.known, *created], draft.deed(), draft.entered)
    if len(found.known) == 1 and not (found.unknown or new):
        souls.of(seat, found.known[0]).path.require_open()
    draft = structs.replace(draft, who=found.who)
    offer_id = offers.revise(seat, offer_id, draft) if offer_id else offers.make(seat, draft)
    if unknown := found.unknown:
        last = draft.at_once and sum(not seat.roster.knows(name) for name in draft.who) <= 1
        may_create = _may_create(seat, unknown.name)
        return UnknownCharacter(offer_id, unknown.name, unknown.near, unknown.shared, may_create, last)
    if draft.open_slot is not None:
        return which_act(seat, offer_id, draft, draft.open_slot)
    return Odds(offer_id, draft, (*(it.name for it in found.known), *new))


def which_act(seat: Seat, offer_id: str, draft: Draft, slot: int, row: str | None = None) -> WhichAct:
    table, adding = seat.campaign.house_rules.acts(), not 0 <= slot < len(draft.evils)
    evil = draft.evils[0 if adding else slot]
    words = evil.words or (evil.act.label if evil.act and not adding else None)
    guesses = deeds.guesses(seat.campaign, words) if words else []
    if row:
        guesses = [next((it for it in guesses if it.row == row and it.column != deeds.OWN), Guess(row, None))]
    elif adding:
        taken = {it.act.key.partition(":")[0] for it in draft.evils if it.act}
        guesses = [it for it in guesses if it.row not in taken]
    rows = {it: deeds.cells(table, it) for it in guesses[:ROWS_OFFERED]}
    if sum(map(len, rows.values())) > CELLS_OFFERED:
        rows.popitem()
    own = tuple(table[name] for name in sorted(seat.campaign.house_rules.own_acts, key=fold))
    return WhichAct(offer_id, slot, words, adding, draft.open_slot is None, rows, own, row)


def _may_create(seat: Seat, name: str) -> bool:
    try:
        names.new_name(seat, name, npc=True)
    except RefusedError:
        return False
    return not seat.roster.namesakes(fold(name))


def _roll(seat: Seat, characters: list[Character], deed: Deed, entered: int | None) -> Report:
    states = {it.id: souls.of(seat, it) for it in characters}
    rolling = [it for it in characters if states[it.id].path.stage < LAST_STAGE] or characters
    for character in rolling:
        _roll_for(seat, character, states[character.id], deed, entered)
    seat.outbox.to_gms()
    return replace(seat.report(), at_the_end=tuple(it.name for it in characters if it not in rolling))


def _roll_for(seat: Seat, character: Character, soul: souls.Soul, deed: Deed, entered: int | None) -> None:
    path, working = soul.path, deed.working
    path.require_open()
    result = roll_check(working.chance, seat.dice, entered)
    if sin_id := new_id() if result.failed else None:
        theme = working.gravest.theme if working.gravest else None
        path = path.fall(Sin(sin_id, deed.name, result.chance, theme, deed.note), seat.dice)
    recent = (*(at for at in soul.checked_at if seat.now - at < LATELY), seat.now)
    soul = replace(soul, checked_at=recent[-LATELY_CAP:])
    event = Checked(deed, result, path.stage, len(soul.checked_at), path.gifts[-1] if sin_id else None)
    souls.change(seat, character, soul, path, event, sin_id)
