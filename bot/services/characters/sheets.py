"""Character sheets."""

from dataclasses import dataclass, fields

from sqlalchemy import func, select

from bot.db.models import Campaign, Character, EntryRow
from bot.services.core import roster
from bot.services.core.entries import GMS, TABLE, Report
from bot.services.core.errors import RefusedError
from bot.services.core.events import Change, Created, Edited, Notice
from bot.services.core.jobs import command, query
from bot.services.core.paging import Page, page_of_characters
from bot.services.core.seat import Seat, new_id
from bot.services.core.texts import as_name, fold
from rules.errors import require_range
from rules.power import require_power, roll_power
from rules.retention import Spells

CHARACTER_LIMIT = 5000
CASTER_LEVELS = (0, 40)
SAVE_NUMBERS = (1, 30)

_LABELS = {"name": "Name", "power": "Power", "caster_level": "Caster level", "save": "Save", "accustomed": "Accustomed"}


@dataclass(frozen=True)
class Sheet:
    name: str
    owner_id: int | None
    npc: bool
    active: bool
    retired: bool
    power: int
    caster_level: int
    save: int | None
    accustomed: bool
    save_modifier: int


@dataclass(frozen=True)
class SheetList:
    page: Page[Sheet]


@command(gm=False, public=True)
def create(
    seat: Seat, name: str, power: int | None, caster_level: int, save: int | None, player_id: int | None, *, npc: bool
) -> Report:
    if npc or player_id not in (None, seat.user_id):
        seat.require_gm("use `player` or `npc`")
    if npc and player_id:
        raise RefusedError("An NPC has no player. Leave out `player` or `npc`.")
    add(seat, name, None if npc else player_id or seat.user_id, power, caster_level, save)
    return seat.report()


def add(
    seat: Seat,
    name: str,
    owner_id: int | None,
    power: int | None = None,
    caster_level: int = 0,
    save: int | None = None,
) -> Character:
    """A new character. Without an owner it is an NPC."""
    npc = owner_id is None
    name = _free_name(seat, name, npc=npc)
    require_room(seat, 1, npc=npc)
    require_numbers(power, caster_level, save, by_gm=seat.is_gm)
    character = Character(
        id=new_id(),
        campaign_id=seat.campaign.id,
        name=name,
        key=fold(name),
        owner_id=owner_id,
        npc=npc,
        active=False,
        retired=False,
        power=power or roll_power(seat.dice),
        caster_level=caster_level,
        save=save,
        accustomed=False,
        spells=Spells(),
    )
    earlier = _activate(seat, character)
    seat.session.add(character)
    event = Created(character.power, power is None, caster_level, save, earlier, npc)
    seat.journal(event, character, reader=TABLE, subject_id=owner_id)
    return character


@query(gm=False)
def show(seat: Seat, name: str | None) -> Sheet:
    return _sheet(seat, roster.find(seat, name))


@query(gm=False)
def show_all(seat: Seat, number: int | str = 0) -> SheetList:
    page = page_of_characters(seat, number, roster.visible(seat))
    return SheetList(page.map(lambda it: _sheet(seat, it)))


@command(gm=False)
def use(seat: Seat, name: str) -> Report:
    character = roster.in_play(seat, name)
    if character.owner_id != seat.user_id:
        raise RefusedError("{} is not your own character. Name it in each command's `character`.", character.name)
    _activate(seat, character)
    seat.journal(Notice("chosen"), character, reader=seat.user_id)
    return seat.report()


@dataclass(frozen=True)
class Edit:
    name: str | None = None
    caster_level: int | None = None
    save: int | None = None
    power: int | None = None
    accustomed: bool | None = None


@command(gm=False, public=True)
def edit(seat: Seat, name: str | None, wanted: Edit, player_id: int | None) -> Report:
    character = roster.owned(seat, name)
    if (wanted.power, wanted.accustomed, player_id) != (None, None, None):
        seat.require_gm("change `power`, `player` or `accustomed`")
    require_numbers(wanted.power, wanted.caster_level, wanted.save, by_gm=True)
    values = {field.name: getattr(wanted, field.name) for field in fields(wanted)}
    stays_npc = character.npc and not player_id
    values["name"] = _free_name(seat, wanted.name or character.name, npc=stays_npc, its_own=character)
    changes = []
    for field, new in values.items():
        if new is not None and new != (old := getattr(character, field)):
            changes.append(Change(_LABELS[field], spoken(old), spoken(new)))
            setattr(character, field, new)
    character.key = fold(character.name)
    # An NPC's old values stay hidden even as it is handed over.
    reader = GMS if character.npc else TABLE
    new_owner = player_id if player_id != character.owner_id else None
    if new_owner:
        _hand_over(seat, character, new_owner)
    elif not changes:
        raise RefusedError("That would change nothing. Add a new `name`, `caster_level` or `save`.")
    seat.journal(Edited(tuple(changes)), character, reader=reader, subject_id=new_owner)
    return seat.report()


@command(gm=False)
def retire(seat: Seat, name: str, *, back: bool) -> Report:
    character = roster.owned(seat, name)
    if back:
        seat.require_gm("bring a character back")
    if character.retired != back:
        raise RefusedError("{} is not retired." if back else "{} is retired already.", character.name)
    character.retired, character.active = not back, False
    seat.journal(Notice("returned" if back else "retired"), character, reader=TABLE)
    return seat.report()


def spoken(value: object) -> str:
    return "none" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)


def require_numbers(power: int | None, caster_level: int | None, save: int | None, *, by_gm: bool) -> None:
    if power is not None:
        require_power(power, by_gm=by_gm)
    if caster_level is not None:
        require_range("A caster level", caster_level, *CASTER_LEVELS)
    if save is not None:
        require_range("A save number", save, *SAVE_NUMBERS)


def require_room(seat: Seat, more: int, *, npc: bool) -> None:
    # NPCs are counted apart, and by campaign, or a full server would tell how many there are.
    scope = Campaign.id == seat.campaign.id if npc else Campaign.guild_id == seat.campaign.guild_id
    count = select(func.count()).select_from(Character).join(Campaign).where(scope, Character.npc == npc)
    if (seat.session.scalar(count) or 0) + more > CHARACTER_LIMIT:
        holder, kind = ("campaign", "NPCs") if npc else ("server", "players' characters")
        raise RefusedError(f"A {holder} holds at most {CHARACTER_LIMIT:,} {kind}. Reuse one with `/character edit`.")


def _free_name(seat: Seat, text: str, *, npc: bool, its_own: Character | None = None) -> str:
    name = as_name(text)
    if any(it.npc == npc and it is not its_own for it in roster.namesakes(seat, fold(name))):
        raise RefusedError(
            "The name {} is taken. Choose another, or rename its bearer with `/character edit name`.", name
        )
    return name


def _activate(seat: Seat, character: Character) -> int:
    """Make it its owner's active character, and count the others."""
    if character.owner_id is None:
        return 0
    others = [it for it in roster.characters_of(seat, character.owner_id) if it is not character]
    for other in others:
        other.active = False
    character.active = True
    return len(others)


def _hand_over(seat: Seat, character: Character, player_id: int) -> None:
    if character.npc:
        require_room(seat, 1, npc=False)
        # What it cast as an NPC stays hidden, so no undo may bring that back.
        character.spells = Spells()
        casts = select(EntryRow).where(EntryRow.character_id == character.id, EntryRow.track == "spells")
        for entry in seat.session.scalars(casts):
            entry.track = entry.before = None
    character.npc, character.owner_id, character.active = False, player_id, False
    character.told_owner = character.told_table


def _sheet(seat: Seat, character: Character) -> Sheet:
    stored = {field.name: getattr(character, field.name) for field in fields(Sheet) if field.name != "save_modifier"}
    return Sheet(**stored, save_modifier=seat.campaign.options.save_bands.modifier(character.power))
