"""Sensing magic: rolled in secret, or by players who are not told why."""

from dataclasses import dataclass

from bot.db.models import Character
from bot.services import offers, roster
from bot.services.errors import RefusedError
from bot.services.events import Asked, Magic, Rolled, Sensed, Tagged, Told
from bot.services.jobs import command
from bot.services.reports import TABLE, Report
from bot.services.seat import Seat
from bot.services.texts import as_name, as_note
from rules.options import Options
from rules.sensing import Insight, sense, strength


class AskOffer(Tagged, frozen=True):
    magic: Magic
    options: Options
    character_id: str | None
    rolled: dict[str, Rolled]
    seen: set[str]


@dataclass(frozen=True)
class Waiting:
    """A call for rolls, as a GM sees it."""

    offer_id: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class OwnRolls:
    rolls: dict[str, Rolled]


def _magic(level: int, spell: str | None, where: str | None) -> Magic:
    return Magic(level, as_name(spell) if spell else None, as_note(where))


@command(gm=True)
def detect(
    seat: Seat, name: str | None, level: int, spell: str | None, where: str | None, entered: int | None, *, ask: bool
) -> Report | Waiting:
    magic, characters = _magic(level, spell, where), roster.party(seat, name, entered=entered)
    if not ask:
        for character in characters:
            _sense(seat, character, magic, seat.campaign.options, entered)
        return seat.report()
    if entered is not None or characters[0].npc:
        raise RefusedError("`ask` has players roll for themselves. Leave it out for an NPC or an entered `roll`.")
    record = seat.journal(Asked(), characters[0] if name else None, reader=TABLE)
    seat.send_to_channel()
    offers.make(seat, AskOffer(magic, seat.campaign.options, record.character_id, {}, set()), record.id)
    return Waiting(record.id, tuple(character.name for character in characters))


@command(gm=False)
def roll_own(seat: Seat, offer_id: str) -> OwnRolls | Waiting:
    """The public Roll button. A player sees the same whether or not a GM has already rolled for them."""
    offer = offers.terms(seat, offer_id, AskOffer)
    own = [it for it in roster.characters_of(seat, seat.user_id) if offer.character_id in (None, it.id)]
    own = [character for character in own if not character.retired]
    if seat.is_gm and all(character.id in offer.seen for character in own):
        return Waiting(offer_id, tuple(character.name for character in _waiting(seat, offer)))
    if not own:
        raise RefusedError("This roll is not for any character of yours. `/character create` makes one.")
    for character in own:
        if character.id not in offer.rolled:
            offer.rolled[character.id] = _sense(seat, character, offer.magic, offer.options)
        if character.id not in offer.seen:
            offer.seen.add(character.id)
            seat.journal(offer.rolled[character.id], character, reader=seat.user_id)
    offers.revise(seat, offer_id, offer)
    return OwnRolls({character.name: offer.rolled[character.id] for character in own})


@command(gm=True, once="rest")
def roll_rest(seat: Seat, offer_id: str) -> Report:
    offer = offers.terms(seat, offer_id, AskOffer)
    if not (waiting := _waiting(seat, offer)):
        raise RefusedError("Everyone has rolled. The results are in `/campaign history`.")
    for character in waiting:
        offer.rolled[character.id] = _sense(seat, character, offer.magic, offer.options)
    offers.revise(seat, offer_id, offer)
    return seat.report()


@command(gm=True, once="tell")
def tell(seat: Seat, entry_id: str) -> Report:
    """Pass on what each character earned. Those who sensed nothing hear nothing, not even that there was a roll."""
    for record in seat.stored_report(seat.entry(entry_id).batch).records:
        if isinstance(sensed := record.event, Sensed) and sensed.sensing.insight:
            character = seat.session.get_one(Character, record.character_id)
            if character.owner_id:
                seat.journal(earned(sensed), character, reader=character.owner_id)
                seat.send_to_owner(character)
    if not seat.records:
        raise RefusedError("None of those who sensed it has a player to tell.")
    return seat.report()


def earned(sensed: Sensed) -> Told:
    insight, magic = sensed.sensing.insight, sensed.magic
    return Told(
        insight,
        where=magic.where if insight >= Insight.PRESENCE else None,
        strength=strength(magic.level) if insight >= Insight.STRENGTH else None,
        spell=magic.spell if insight >= Insight.SPELL else None,
    )


def _waiting(seat: Seat, offer: AskOffer) -> list[Character]:
    return [character for character in roster.party(seat, offer.character_id) if character.id not in offer.rolled]


def _sense(seat: Seat, character: Character, magic: Magic, options: Options, entered: int | None = None) -> Rolled:
    sensing = sense(character.power, magic.level, options, seat.dice, entered)
    seat.journal(Sensed(magic, sensing), character)
    seat.send_to_gms()
    return Rolled(sensing.check.die, sensing.check.roll.value)
