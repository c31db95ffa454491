"""Sensing magic: rolled in secret, or by players who are not told why."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import exists, select

from bot.db.models import Character, EntryRow
from bot.services.core import offers, roster
from bot.services.core.entries import TABLE, Entry, Report, read_event
from bot.services.core.errors import RefusedError
from bot.services.core.events import Asked, Magic, Rolled, Sensed, Tagged, Told
from bot.services.core.jobs import command, query
from bot.services.core.seat import Seat
from bot.services.core.texts import as_name, as_note
from rules.options import Options
from rules.sensing import Insight, sense, strength


class AskOffer(Tagged, frozen=True, tag="askoffer"):
    magic: Magic
    options: Options
    character_id: str | None
    results: dict[str, str]
    """The hidden entry of each character who has been rolled for."""
    seen: set[str]


@dataclass(frozen=True)
class Progress:
    """A call for rolls, as a GM sees it."""

    offer_id: str
    waiting: tuple[str, ...]
    results: Report


@dataclass(frozen=True)
class OwnRolls:
    rolls: dict[str, Rolled]


@command(gm=True)
def detect(
    seat: Seat, name: str | None, level: int, spell: str | None, where: str | None, entered: int | None, *, ask: bool
) -> Report | Progress:
    magic = Magic(level, as_name(spell) if spell else None, as_note(where))
    characters = roster.party(seat, name, entered=entered)
    if not ask:
        for character in characters:
            _sense(seat, character, magic, seat.campaign.options, entered)
        return seat.report()
    if entered is not None or characters[0].npc:
        raise RefusedError("`ask` has players roll for themselves. Leave it out for an NPC or an entered `roll`.")
    record = seat.journal(Asked(), characters[0] if name else None, reader=TABLE)
    seat.send_to_channel()
    offer = AskOffer(magic, seat.campaign.options, record.character_id, {}, set())
    return _progress(seat, offers.make(seat, offer, record.id), offer)


@query(gm=True)
def progress(seat: Seat, offer_id: str) -> Progress:
    return _progress(seat, offer_id, offers.terms(seat, offer_id, AskOffer))


@command(gm=False)
def roll_own(seat: Seat, offer_id: str) -> OwnRolls | Progress:
    """The public Roll button. A player sees the same whether or not a GM has already rolled for them."""
    offer = offers.terms(seat, offer_id, AskOffer)
    own = [it for it in roster.characters_of(seat, seat.user_id) if offer.character_id in (None, it.id)]
    own = [character for character in own if not character.retired]
    if seat.is_gm and all(character.id in offer.seen for character in own):
        return _progress(seat, offer_id, offer)
    if not own:
        raise RefusedError("This roll is not for any character of yours.")
    _roll_for(seat, offer, own)
    checks = {record.character_id: sensed.sensing.check for record, sensed in _sensings(_results(seat, offer))}
    rolls = {character: Rolled(checks[character.id].die, checks[character.id].roll.value) for character in own}
    for character, roll in rolls.items():
        if character.id not in offer.seen:
            offer.seen.add(character.id)
            seat.journal(roll, character, reader=seat.user_id)
    offers.revise(seat, offer_id, offer)
    return OwnRolls({character.name: roll for character, roll in rolls.items()})


@command(gm=True)
def roll_rest(seat: Seat, offer_id: str) -> Progress:
    offer = offers.terms(seat, offer_id, AskOffer)
    _roll_for(seat, offer, roster.party(seat, offer.character_id))
    offers.revise(seat, offer_id, offer)
    return _progress(seat, offer_id, offer)


@command(gm=True)
def tell(seat: Seat, entry_id: str) -> Report:
    """Pass on what each character earned. Those who sensed nothing hear nothing, not even that there was a roll."""
    entry = seat.entry(entry_id)
    asked = isinstance(read_event(entry.event), Asked)
    records = (
        _results(seat, offers.terms(seat, entry_id, AskOffer)) if asked else seat.stored_report(entry.batch).records
    )
    for record, sensed in _sensings(records):
        # Its id follows from the result's, so each result is told once, whichever card's button is pressed.
        told_id = sha256(record.id.encode()).hexdigest()[:16]
        if sensed.sensing.insight and not seat.session.scalar(select(exists().where(EntryRow.id == told_id))):
            character = roster.find(seat, record.character_id)
            if character.owner_id:
                seat.journal(_earned(sensed), character, reader=character.owner_id, entry_id=told_id)
                seat.send_to_owner(character)
    if not seat.records:
        raise RefusedError("Everyone who sensed it, and has a player, has been told already.")
    return seat.report()


def _earned(sensed: Sensed) -> Told:
    insight, magic = sensed.sensing.insight, sensed.magic
    return Told(
        insight,
        where=magic.where if insight >= Insight.PRESENCE else None,
        strength=strength(magic.level) if insight >= Insight.STRENGTH else None,
        spell=magic.spell if insight >= Insight.SPELL else None,
    )


def _progress(seat: Seat, offer_id: str, offer: AskOffer) -> Progress:
    waiting = tuple(it.name for it in roster.party(seat, offer.character_id) if it.id not in offer.results)
    return Progress(offer_id, waiting, Report(seat.heading, tuple(_results(seat, offer)), for_gm=True))


def _results(seat: Seat, offer: AskOffer) -> list[Entry]:
    stored = seat.session.scalars(select(EntryRow).where(EntryRow.id.in_(offer.results.values())))
    records = {record.id: record for record in (*map(Entry.of, stored), *seat.records)}
    return [records[entry_id] for entry_id in offer.results.values()]


def _sensings(records: Iterable[Entry]) -> list[tuple[Entry, Sensed]]:
    return [(record, record.event) for record in records if isinstance(record.event, Sensed)]


def _roll_for(seat: Seat, offer: AskOffer, characters: Iterable[Character]) -> None:
    for character in characters:
        if character.id not in offer.results:
            offer.results[character.id] = _sense(seat, character, offer.magic, offer.options).id


def _sense(seat: Seat, character: Character, magic: Magic, options: Options, entered: int | None = None) -> Entry:
    seat.send_to_gms()
    return seat.journal(Sensed(magic, sense(character.power, magic.level, options, seat.dice, entered)), character)
