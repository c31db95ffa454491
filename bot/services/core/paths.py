"""Reading and changing a character's hidden path. Only GMs' use cases import this."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from textwrap import shorten

from sqlalchemy import bindparam, insert, select, update

from bot.db.models import Character
from bot.db.secrets import PathRow
from bot.services.core.entries import Report
from bot.services.core.errors import RefusedError
from bot.services.core.events import Undoable
from bot.services.core.seat import Seat
from bot.services.core.texts import fold, tidy
from rules.corruption import Path, Sin

_READ = select(PathRow.path, PathRow.checked_at).where(PathRow.character_id == bindparam("id"))
_ADD = insert(PathRow).values(character_id=bindparam("id"))
_WRITE = update(PathRow).where(PathRow.character_id == bindparam("id"))


@dataclass(frozen=True)
class State:
    path: Path = field(default_factory=Path)
    checked_at: tuple[datetime, ...] = ()
    stored: bool = False
    """A soul gets its row when it first changes."""


def soul_of(seat: Seat, character: Character) -> State:
    row = seat.session.connection().execute(_READ, {"id": character.id}).first()
    return State(row.path, row.checked_at, stored=True) if row else State()


def store(seat: Seat, character: Character, soul: State) -> None:
    values = {"id": character.id, "path": soul.path, "checked_at": soul.checked_at}
    seat.session.connection().execute(_WRITE if soul.stored else _ADD, values)


def change(seat: Seat, character: Character, soul: State, path: Path, event: Undoable) -> Report:
    seat.journal(event, character, track="corruption", before=None if path == soul.path else soul.path)
    store(seat, character, replace(soul, path=path))
    return seat.report()


def sin_name(sin: Sin) -> str:
    """The note tells apart two sins of the same deed."""
    return f"{sin.deed}: {shorten(sin.note, 60, placeholder='…')}" if sin.note else sin.deed


def sin_labels(path: Path) -> list[str]:
    return [f"{n}. {sin_name(sin)} ({sin.atonements} of {sin.needed})" for n, sin in enumerate(path.sins, 1)]


def find_sin(character: Character, path: Path, text: str | None) -> Sin:
    """By id, by its number on the status card, or by words from its deed or note."""
    if not path.sins:
        raise RefusedError("{} has no sins. `/powers record` enters an old one.", character.name)
    labels = sin_labels(path)
    if text is None:
        if path.stage > 1:
            raise RefusedError("{} has several sins. Name the `sin`: {}.", character.name, labels)
        return path.sins[0]
    typed = fold(text)
    for number, (sin, label) in enumerate(zip(path.sins, labels, strict=True), 1):
        if typed in (sin.id, str(number), fold(label)):
            return sin
    fits = [sin for sin in path.sins if all(word in fold(f"{sin.deed} {sin.note or ''}") for word in typed.split())]
    if len(fits) != 1 or typed.isdigit():
        raise RefusedError("{} is not exactly one sin. Choose {}.", tidy(text), labels)
    return fits[0]
