"""Powers checks: the odds, and the hidden roll."""

from dataclasses import dataclass, replace
from datetime import timedelta

from bot.db.models import Character
from bot.services.characters import sheets
from bot.services.core import offers, paths, roster
from bot.services.core.entries import Report
from bot.services.core.errors import RefusedError
from bot.services.core.events import Checked, Deed, Tagged
from bot.services.core.jobs import command, query
from bot.services.core.seat import Seat, new_id
from bot.services.core.texts import as_name, as_note, fold
from bot.services.powers import acts
from rules.chance import Combine, Working
from rules.checks import roll_check
from rules.corruption import Sin

LATELY = timedelta(days=30)
LATELY_CAP = 20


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


class CheckOffer(Tagged, frozen=True, tag="checkoffer"):
    character: str
    """An id, or the name of a character still to be created."""
    deed: Deed
    entered: int | None = None


@dataclass(frozen=True)
class Odds:
    deed: Deed
    name: str | None = None
    offer_id: str | None = None


@dataclass(frozen=True)
class UnknownCharacter:
    """A check for a name that the campaign does not know."""

    name: str
    near: tuple[str, ...]
    offer_id: str


@dataclass(frozen=True)
class Candidates:
    """The acts that a form's words might mean, each with its offer. A form has no autocomplete."""

    labels: dict[str, str]


@command(gm=True)
def check(seat: Seat, name: str, account: DeedInput, entered: int | None) -> Report | UnknownCharacter:
    deed = _deed(seat, account)
    try:
        character = roster.in_play(seat, name)
    except roster.UnknownCharacterError as unknown:
        name = as_name(name)
        return UnknownCharacter(name, unknown.near, offers.make(seat, CheckOffer(name, deed, entered)))
    return _roll(seat, character, deed, entered)


@command(gm=True)
def odds(seat: Seat, name: str | None, account: DeedInput) -> Odds:
    deed = _deed(seat, account)
    return Odds(deed) if name is None else _offer(seat, roster.in_play(seat, name), deed)


@query(gm=True)
def suspect(seat: Seat, author_id: int) -> str | None:
    """Whom a message is probably about: its author's active character."""
    character = roster.active_of(seat, author_id)
    return character.name if character else None


@command(gm=True)
def odds_from_form(seat: Seat, name: str, account: DeedInput, chance: str) -> Odds | Candidates:
    character = roster.in_play(seat, name)
    account = replace(account, chance=acts.read_chance(chance) if chance.strip() else None)
    try:
        return _offer(seat, character, _deed(seat, account))
    except acts.UnclearActError as unclear:
        if not unclear.candidates:
            raise
        deeds = {acts.suggestion(act): _deed(seat, replace(account, acts=(act.key,))) for act in unclear.candidates}
        return Candidates({offers.make(seat, CheckOffer(character.id, deed)): label for label, deed in deeds.items()})


@query(gm=True)
def show_offer(seat: Seat, offer_id: str) -> Odds:
    offer = offers.terms(seat, offer_id, CheckOffer)
    return Odds(offer.deed, roster.in_play(seat, offer.character).name, offer_id)


@command(gm=True, once="roll")
def roll_offer(seat: Seat, offer_id: str) -> Report:
    offer = offers.terms(seat, offer_id, CheckOffer)
    return _roll(seat, roster.in_play(seat, offer.character), offer.deed, offer.entered)


@command(gm=True, once="roll")
def create_and_roll(seat: Seat, offer_id: str) -> Report:
    offer = offers.terms(seat, offer_id, CheckOffer)
    if roster.namesakes(seat, fold(offer.character)):
        character = roster.in_play(seat, offer.character)
    else:
        # As an NPC: a new name in the players' list would tell them of the check.
        character = sheets.add(seat, offer.character, owner_id=None)
    return _roll(seat, character, offer.deed, offer.entered)


def _deed(seat: Seat, account: DeedInput) -> Deed:
    table = seat.campaign.house_rules.acts()
    typed = [text for text in account.acts if text is not None]
    listed = tuple(acts.resolve(table, text) for text in typed if not acts.is_other(text))
    if len(listed) < len(typed) and account.chance is None:
        raise RefusedError("A deed that no table lists needs a `chance`, from 0 to 100.")
    combine = account.combine or seat.campaign.options.combine
    working = Working(listed, combine, account.motive, account.sacred_innocent, account.chance)
    return Deed(working, as_note(account.note), str(account.message_id) if account.message_id else None)


def _offer(seat: Seat, character: Character, deed: Deed) -> Odds:
    paths.soul_of(seat, character).path.require_open()
    return Odds(deed, character.name, offers.make(seat, CheckOffer(character.id, deed)))


def _roll(seat: Seat, character: Character, deed: Deed, entered: int | None) -> Report:
    soul = paths.soul_of(seat, character)
    path, working = soul.path, deed.working
    path.require_open()
    result = roll_check(working.chance, seat.dice, entered)
    if result.failed:
        what = " + ".join(act.label for act in working.acts) or "An unlisted deed"
        theme = working.gravest.theme if working.gravest else None
        path = path.fall(Sin(new_id(), what, result.chance, theme, deed.note), seat.dice)
    recent = (*(at for at in soul.checked_at if seat.now - at < LATELY), seat.now)
    soul = replace(soul, checked_at=recent[-LATELY_CAP:])
    seat.send_to_gms()
    event = Checked(deed, result, path.stage, len(soul.checked_at), path.gifts[-1] if result.failed else None)
    return paths.change(seat, character, soul, path, event)
