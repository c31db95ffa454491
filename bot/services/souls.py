"""Reading and changing a character's hidden path. Only GMs' use cases import this."""

from sqlalchemy import bindparam, select

from bot.db.models import Character
from bot.db.secrets import Soul
from bot.services.errors import RefusedError
from bot.services.events import Undoable
from bot.services.reports import Report
from bot.services.seat import Seat
from bot.services.texts import fold, tidy
from rules.corruption import Path, Sin

_SOUL = select(Soul).where(Soul.character_id == bindparam("id"))


def soul_of(seat: Seat, character: Character) -> Soul:
    """A blank soul is stored only when `change` first touches it."""
    stored = seat.session.scalar(_SOUL, {"id": character.id})
    return stored or Soul(character_id=character.id, path=Path(), checked_at=())


def change(seat: Seat, character: Character, soul: Soul, path: Path, event: Undoable) -> Report:
    seat.journal(event, character, track="corruption", before=None if path == soul.path else soul.path)
    soul.path = path
    seat.session.add(soul)
    return seat.report()


def sin_labels(path: Path) -> list[str]:
    return [f"{n}. {sin.deed} ({sin.atonements} of {sin.needed})" for n, sin in enumerate(path.sins, 1)]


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
