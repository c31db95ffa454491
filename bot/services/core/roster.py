"""Finding characters. The one place that decides which of them a caller can see and act for."""

import re

from sqlalchemy import ColumnElement, and_, bindparam, false, or_, select

from bot.db.models import Character
from bot.services.core.errors import RefusedError
from bot.services.core.seat import Seat
from bot.services.core.texts import fold, nearest, tidy

PARTY_LIMIT = 200

_SUFFIX = re.compile(r"(.+) \((npc|player|retired)\)")
_NAMED = select(Character).where(
    or_(
        Character.id == bindparam("key"),
        and_(Character.campaign_id == bindparam("campaign"), Character.key == bindparam("key")),
    )
)


class UnknownCharacterError(RefusedError):
    def __init__(self, name: str, near: list[str]) -> None:
        hint = "Did you mean {}?" if near else "`/character list` shows them all, and `/character create` adds one."
        super().__init__(f"There is no character called {{}}. {hint}", name, *([near] if near else []))
        self.near = tuple(near)


def visible(seat: Seat) -> ColumnElement[bool]:
    here = Character.campaign_id == seat.campaign.id
    return here if seat.is_gm else and_(here, Character.npc == false())


def label(name: str, *, npc: bool, retired: bool) -> str:
    """How a character is suggested. `find` accepts it back."""
    return f"{name} (NPC)" if npc else f"{name} (retired)" if retired else name


def namesakes(seat: Seat, key: str) -> list[Character]:
    """The characters in the caller's sight with this folded name, or this id."""
    found = seat.session.scalars(_NAMED, {"campaign": seat.campaign.id, "key": key})
    return [it for it in found if it.campaign_id == seat.campaign.id and (seat.is_gm or not it.npc)]


def find(seat: Seat, name: str | None) -> Character:
    """The character with this name or id. Without one, the caller's active character."""
    if name is None:
        return _active(seat)
    found = namesakes(seat, key := fold(name))
    if not found and (match := _SUFFIX.fullmatch(key)):
        found = [it for it in namesakes(seat, match[1]) if it.npc == (match[2] == "npc")]
    if len(found) > 1:
        options = [f"{found[0].name} ({kind})" for kind in ("player", "NPC")]
        raise RefusedError("Two characters have that name. Type {}.", options)
    if not found:
        names = seat.session.scalars(select(Character.name).where(visible(seat)).order_by(Character.key))
        raise UnknownCharacterError(tidy(name), nearest(name, names))
    return found[0]


def owned(seat: Seat, name: str | None) -> Character:
    """A character that the caller may act for."""
    character = find(seat, name)
    if not seat.is_gm and character.owner_id != seat.user_id:
        raise RefusedError("{} is not your character. Leave out `character` to act for your own.", character.name)
    return character


def in_play(seat: Seat, name: str | None) -> Character:
    character = owned(seat, name)
    if character.retired:
        raise RefusedError("{} is retired. A GM can type `/character retire` with `back: True`.", character.name)
    return character


def party(seat: Seat, name: str | None = None, *, entered: int | None = None) -> list[Character]:
    """One character, or without a name every player's character in play."""
    if name is not None:
        return [in_play(seat, name)]
    if entered is not None:
        raise RefusedError("A `roll` is one character's die. Name the `character` too.")
    playing = select(Character).where(visible(seat), ~Character.npc, ~Character.retired)
    characters = list(seat.session.scalars(playing.order_by(Character.key).limit(PARTY_LIMIT + 1)))
    if not characters:
        raise RefusedError("The party is empty. Players join it with `/character create`.")
    if len(characters) > PARTY_LIMIT:
        raise RefusedError(f"A party rolls together up to {PARTY_LIMIT} characters. Name one `character`.")
    return characters


def characters_of(seat: Seat, user_id: int) -> list[Character]:
    query = select(Character).where(Character.owner_id == user_id, Character.campaign_id == seat.campaign.id)
    return sorted(seat.session.scalars(query), key=lambda character: character.key)


def active_of(seat: Seat, user_id: int) -> Character | None:
    playing = [character for character in characters_of(seat, user_id) if not character.retired]
    return playing[0] if len(playing) == 1 else next((it for it in playing if it.active), None)


def _active(seat: Seat) -> Character:
    if character := active_of(seat, seat.user_id):
        return character
    if seat.is_gm:
        raise RefusedError("Name the `character`.")
    raise RefusedError("You have no active character. Type `/character create`, or choose one with `/character use`.")
