"""The campaign file's shape, and reading one that cannot be trusted. docs/files.md describes it for users."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from bot.db.models import Track
from bot.services.characters.sheets import CHARACTER_LIMIT, require_numbers
from bot.services.core.errors import RefusedError
from bot.services.core.events import DiscordId, Event, Exposed, OnCorruptionTrack, OnSpellsTrack, Sensed
from bot.services.core.seat import new_id
from bot.services.core.texts import NAME_LIMIT, NOTE_LIMIT, fold, tidy
from bot.services.house_rules.changes import OWN_ACT_LIMIT
from bot.services.powers import acts
from rules.acts import HouseRules
from rules.corruption import Glimpse, Path
from rules.errors import RuleError
from rules.options import Options
from rules.retention import Spells

FORMAT = "darkpowers-campaign"
VERSION = 1
SIZE_LIMIT = 8 * 1024 * 1024
UNPACKED_LIMIT = 64 * 1024 * 1024
ENTRY_LIMIT = 150_000
PART_LIMIT = 256 * 1024
"""No honest event or sheet comes near this, and a larger one is refused before it is decoded."""

Name = Annotated[str, Meta(min_length=1, max_length=NAME_LIMIT)]
Moment = Annotated[datetime, Meta(tz=True)]
Row = dict[str, Any]


class Label(Struct):
    format: str = ""
    version: int = 0


class FileCharacter(Struct, gc=False):
    name: Name
    owner: DiscordId | None
    npc: bool
    active: bool
    retired: bool
    power: int
    caster_level: int
    save: int | None
    accustomed: bool
    spells: Raw
    path: Raw
    checked_at: Raw
    told_owner: Raw
    told_table: Raw


class FileEntry(Struct, gc=False):
    character: Annotated[int, Meta(ge=0)] | None
    """An index into `characters`."""
    name: Name | None
    at: Moment
    channel: DiscordId | None
    actor: DiscordId | None
    subject: DiscordId | None
    reader: DiscordId | None
    track: Track | None
    undone: bool
    event: Raw
    before: Raw


class File(Struct):
    format: str
    version: int
    name: Name
    options: Options
    house_rules: Raw
    characters: list[FileCharacter]
    entries: list[FileEntry]


@dataclass(frozen=True)
class Contents:
    """A file that passed every check. Its characters have fresh ids."""

    name: str
    options: Options
    house_rules: HouseRules
    characters: list[Row]
    souls: list[Row]
    entries: list[FileEntry]

    def entry_rows(self) -> Iterator[Row]:
        """One at a time: all at once they would take several times the file's size."""
        batch = new_id()
        for index, entry in enumerate(self.entries):
            yield {
                "id": new_id(),
                "batch": f"{batch}:{index:06}",
                "character_id": None if entry.character is None else self.characters[entry.character]["id"],
                "name": entry.name,
                "at": entry.at,
                "channel_id": _snowflake(entry.channel),
                "actor_id": _snowflake(entry.actor),
                "subject_id": _snowflake(entry.subject),
                "reader": _snowflake(entry.reader),
                "event": str(entry.event, "utf-8"),
                "track": entry.track,
                "before": None if bytes(entry.before) == b"null" else str(entry.before, "utf-8"),
                "undone": entry.undone,
            }


def require_size(size: int) -> None:
    if size > SIZE_LIMIT:
        raise RefusedError(f"A campaign file may have {SIZE_LIMIT >> 20} MiB. Compress it with gzip.")


def read(data: bytes) -> Contents:
    require_size(len(data))
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(UNPACKED_LIMIT + 1)
        if len(data) > UNPACKED_LIMIT:
            raise RefusedError(f"A campaign file may unpack to {UNPACKED_LIMIT >> 20} MiB, and that one is larger.")
        data = data.removeprefix(b"\xef\xbb\xbf")
        label = msgspec.json.decode(data, type=Label)
    except RecursionError:
        raise RefusedError("That file is nested too deeply to be a campaign file.") from None
    except (EOFError, OSError, zlib.error, UnicodeError, msgspec.DecodeError):
        raise RefusedError("That file is cut short, or is not a campaign file. `/campaign export` makes one.") from None
    if label.format != FORMAT or label.version < 1:
        raise RefusedError("That is not a campaign file. `/campaign export` makes one.")
    if label.version > VERSION:
        raise RefusedError("That file is from a newer darkpowers. Ask this bot's host to upgrade it.")
    try:
        file = msgspec.json.decode(data, type=File)
    except (msgspec.DecodeError, UnicodeError) as fault:
        raise _damaged("its outline", fault) from None
    return _contents(file)


def _contents(file: File) -> Contents:
    if len(file.characters) > 2 * CHARACTER_LIMIT:
        raise RefusedError(f"A campaign holds at most {CHARACTER_LIMIT:,} players' characters, and as many NPCs.")
    if len(file.entries) > ENTRY_LIMIT:
        raise RefusedError(f"A campaign file may have {ENTRY_LIMIT:,} entries.")
    characters, souls = [], []
    where = "house_rules"
    try:
        rules = _checked(file.house_rules, HouseRules)
        names = {fold(name) for name in rules.own_acts if name == acts.as_own_act(name)}
        if not len(rules.own_acts) == len(names) <= OWN_ACT_LIMIT:
            raise RuleError(f"There may be {OWN_ACT_LIMIT} own acts, with plain and different names.")
        for index, character in enumerate(file.characters):
            where = f"character {index + 1}"
            characters.append(_character(character))
            recent = _checked(character.checked_at, tuple[Moment, ...])
            souls.append({"character_id": characters[-1]["id"], "path": _path(character.path), "checked_at": recent})
        where = "characters"
        if len({(row["key"], row["npc"]) for row in characters}) < len(characters):
            raise RuleError("Two have the same name.")
        for index, entry in enumerate(file.entries):
            where = f"entry {index + 1}"
            _check_entry(entry, len(characters))
        where = "name"
        return Contents(_name(file.name), file.options, rules, characters, souls, file.entries)
    except (RuleError, msgspec.DecodeError, RecursionError, UnicodeError, OverflowError) as fault:
        raise _damaged(where, fault) from None


def _character(sheet: FileCharacter) -> Row:
    require_numbers(sheet.power, sheet.caster_level, sheet.save, by_gm=True)
    if sheet.npc and sheet.owner:
        raise RuleError("An NPC has no owner.")
    plain = ("npc", "active", "retired", "power", "caster_level", "save", "accustomed")
    return {field: getattr(sheet, field) for field in plain} | {
        "id": new_id(),
        "name": _name(sheet.name),
        "key": fold(sheet.name),
        "owner_id": _snowflake(sheet.owner),
        "spells": _checked(sheet.spells, Spells),
        "told_owner": _checked(sheet.told_owner, Glimpse | None),
        "told_table": _checked(sheet.told_table, Glimpse | None),
    }


_TRACKED: dict[Track | None, UnionType] = {"corruption": OnCorruptionTrack, "spells": OnSpellsTrack}
_SECRET = OnCorruptionTrack | Sensed | Exposed


def _check_entry(entry: FileEntry, character_count: int) -> None:
    event = _checked(entry.event, Event)
    if entry.character is not None and entry.character >= character_count:
        raise RuleError("Its character is not in the file.")
    undoable = entry.track in _TRACKED and not entry.undone
    if undoable and (entry.character is None or not isinstance(event, _TRACKED[entry.track])):
        raise RuleError("Its event does not belong on its track.")
    if isinstance(event, _SECRET) and (entry.reader is not None or entry.character is None):
        raise RuleError("A hidden event needs a character, and can have no reader.")
    if not 2000 <= entry.at.year <= 3000:
        raise RuleError("Its date is not between the years 2000 and 3000.")
    if bytes(entry.before) != b"null":
        if entry.track == "spells":
            _checked(entry.before, Spells)
        else:
            _path(entry.before)
    _name(entry.name or "")
    for text in (entry.channel, entry.actor, entry.subject, entry.reader):
        _snowflake(text)


def _path(raw: Raw) -> Path:
    path: Path = _checked(raw, Path)
    ids = {sin.id for sin in path.sins if re.fullmatch("[0-9a-f]{16}", sin.id)}
    if len(ids) < path.stage:
        raise RuleError("Each sin needs its own id, of 16 hexadecimal digits.")
    return path


def _name(text: str) -> str:
    if text != tidy(text):
        raise RuleError("A name has stray spaces or control characters.")
    return text


def _snowflake(text: str | None) -> int | None:
    if text and int(text) >= 2**63:
        raise RuleError("A Discord id is too large.")
    return None if text is None else int(text)


def _checked(raw: Raw, shape: Any) -> Any:
    if len(raw) > PART_LIMIT:
        raise RuleError("It is far too large.")
    value = _decoder(shape).decode(str(raw, "utf-8"))
    _require_modest(msgspec.to_builtins(value))
    return value


_decoder = cache(msgspec.json.Decoder)


def _require_modest(value: object) -> None:
    """Hold every text and number to what a command could have stored, so that every card can show it."""
    if isinstance(value, str):
        if len(value) > NOTE_LIMIT or not (value.isprintable() or value == tidy(value)):
            raise RuleError(f"A text is longer than {NOTE_LIMIT} characters, or has control characters.")
    elif isinstance(value, dict):
        for key, item in value.items():
            _require_modest(key)
            _require_modest(item)
    elif isinstance(value, list | tuple):
        for item in value:
            _require_modest(item)
    elif isinstance(value, int) and abs(value) > 100_000:
        raise RuleError("A number is too large.")


def _damaged(where: str, fault: Exception) -> RefusedError:
    return RefusedError(f"That campaign file is damaged, in {where}: {{}}", str(fault))
