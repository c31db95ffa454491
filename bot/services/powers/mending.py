"""What taking one entry back does to a path: the entries that depended on it go too, and the rest stand."""

from dataclasses import dataclass, replace

import msgspec

from bot.services.core.entries import Entry
from bot.services.core.errors import RefusedError
from bot.services.core.events import Absolved, Atoned, Checked, Fated, Gifted, Recorded, Redeemed, Undone
from bot.services.core.seat import Seat
from bot.services.powers.gifts import FATE_TOPIC, gift_topic
from rules.corruption import LAST_STAGE, Fate, Path, Sin
from rules.gifts import Gift, draw_gift
from rules.redemption import Step, Turn, replay


@dataclass(frozen=True)
class Reversal:
    path: Path
    also: tuple[Entry, ...] = ()
    draws: bool = False
    """A sin comes back at a new stage, whose gift has to be drawn."""


def reverse(seat: Seat, entry: Entry, path: Path) -> Reversal:
    """It works on the present path. Going back to the entry's `before` would bring back sins undone since."""
    if isinstance(entry.event, Gifted | Fated):
        return _unchoose(seat, entry, path)
    story = seat.journal.about(entry.topic, character_id=entry.character_id) if entry.topic else []
    later = [it for it in story if _step(it) is not None]
    standing = [it for it in later if not it.undone and it.id != entry.id]
    lifted = next((it for it in later if not it.undone and _lost(it)), None)
    present = next((sin for sin in path.sins if sin.id == entry.topic), None)
    if isinstance(entry.event, Checked | Recorded):
        stage, gift = (path.stage, path.gifts[-1]) if present else (_lost(lifted) if lifted else None) or (0, None)
        rewrites = _rewrites(seat, entry, stage, gift)
        fates = _standing(seat, entry, FATE_TOPIC) if present and path.fate else []
        also = sorted([*standing, *rewrites, *fates], key=lambda it: it.seq)
        return Reversal(path.absolve(present) if present else path, tuple(also))
    if not later:
        return Reversal(path)
    sin, impossible = replay(_at_first(later[0]), [_step(it) or 0 for it in standing])
    also = [standing[index] for index in impossible]
    if sin and present:
        return Reversal(path.with_sin(sin), tuple(also))
    return _bring_back(seat, path, sin, lifted, tuple(also)) if sin and lifted else Reversal(path, tuple(also))


def _step(entry: Entry) -> Step | None:
    match entry.event:
        case Atoned(added=added):
            return added
        case Redeemed(attempt=attempt):
            return Turn.REDEMPTION if attempt.redeemed else Turn.SETBACK
        case Absolved():
            return Turn.ABSOLUTION
    return None


def _at_first(first: Entry) -> Sin:
    """The sin as it was before the first entry about it. Its own entry may have been left out of a file."""
    match first.event:
        case Atoned(sin=sin, added=added):
            return replace(sin, atonements=sin.atonements - added)
        case Redeemed(attempt=attempt):
            return replace(attempt.sin, setbacks=attempt.sin.setbacks - (not attempt.redeemed))
        case Absolved(sin=sin):
            return sin
    raise ValueError


def _lost(entry: Entry) -> tuple[int, Gift] | None:
    """The gift that left with a lifted sin, and its stage."""
    event = entry.event
    return (event.stage + 1, event.lost) if isinstance(event, Redeemed | Absolved) and event.lost else None


def _bring_back(seat: Seat, path: Path, sin: Sin, lifted: Entry, also: tuple[Entry, ...]) -> Reversal:
    if path.stage == LAST_STAGE:
        raise RefusedError("That would bring a sin back to a path that has six. First undo or absolve one of those.")
    before, (stage, gift) = _before(lifted), _lost(lifted) or (0, Gift("", ""))
    if draws := stage != path.stage + 1:
        gift = draw_gift(path.stage + 1, sin.theme, seat.dice)
    else:
        gift = _without_undone(_earlier(seat, lifted, gift_topic(stage)), gift)
    place = next((index for index, it in enumerate(before.sins) if it.id == sin.id), path.stage)
    fate = None
    if before.fate and path.stage + 1 == LAST_STAGE:
        fate = _without_undone_fates(_earlier(seat, lifted, FATE_TOPIC), before.fate)
    return Reversal(Path((*path.sins[:place], sin, *path.sins[place:]), (*path.gifts, gift), fate), also, draws)


def _without_undone(choices: list[Entry], gift: Gift) -> Gift:
    """A gift that left with a sin returns without the choices that have been undone since."""
    for it in choices:
        if _chosen(it) == gift:
            if not it.undone:
                break
            gift = _replaced(it) or gift
    return gift


def _without_undone_fates(choices: list[Entry], fate: Fate | None) -> Fate | None:
    for it in choices:
        if it.event == (fate and Fated(fate)):
            if not it.undone:
                break
            fate = _before(it).fate
    return fate


def _rewrites(seat: Seat, origin: Entry, stage: int, gift: Gift | None) -> list[Entry]:
    """The draws and rewordings that led to a gift which is going."""
    found = []
    for it in reversed(_standing(seat, origin, gift_topic(stage))):
        if _chosen(it) == gift:
            found.append(it)
            gift = _replaced(it) or gift
    return found


def _unchoose(seat: Seat, entry: Entry, path: Path) -> Reversal:
    """A gift or a fate goes back to what it replaced, and so do the choices made on top of it."""
    later = _standing(seat, entry, entry.topic or "")
    if not isinstance(entry.event, Gifted):
        return Reversal(replace(path, fate=_before(entry).fate) if path.fate else path, tuple(later))
    stage, gift, also = entry.event.stage, _chosen(entry), []
    for it in later:
        if (_replaced(it) or _chosen(it)) == gift:
            also.append(it)
            gift = _chosen(it)
    if path.gifts[stage - 1 : stage] == (gift,):
        path = path.with_gift(stage, _replaced(entry) or entry.event.gift)
    return Reversal(path, tuple(also))


def _standing(seat: Seat, after: Entry, topic: str) -> list[Entry]:
    found = seat.journal.about(topic, character_id=after.character_id)
    return [it for it in found if it.seq > after.seq and not it.undone and not isinstance(it.event, Undone)]


def _earlier(seat: Seat, than: Entry, topic: str) -> list[Entry]:
    """Newest first, undone ones too."""
    return [it for it in reversed(seat.journal.about(topic, character_id=than.character_id)) if it.seq < than.seq]


def _chosen(entry: Entry) -> Gift | None:
    return entry.event.gift if isinstance(entry.event, Gifted) else None


def _replaced(entry: Entry) -> Gift | None:
    stage = entry.event.stage if isinstance(entry.event, Gifted) else 0
    return next(iter(_before(entry).gifts[stage - 1 : stage]), None)


def _before(entry: Entry) -> Path:
    return msgspec.json.decode(entry.before, type=Path) if entry.before else Path()
