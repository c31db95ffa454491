"""House rules as a spreadsheet: the printed tables one below another, then the GM's own acts."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from rapidfuzz import fuzz, process

from bot.services.core.errors import RefusedError
from bot.services.core.texts import fold, simple, tidy
from bot.services.powers import acts
from rules.acts import DEFAULT_ACTS, HouseRules
from rules.tables import AUTO, TABLES, Table

SIZE_LIMIT = 256 * 1024
ACT_LIMIT = 1000
OWN_ACTS = Table("Own acts", {"chance": "chance"}, ())

_ENDS_IN_A_CHANCE = re.compile(r"(^|[,;\t|]) *(100|[0-9]{1,2}|auto|\*) ?%?\s*$", re.IGNORECASE)
_FORMULA = re.compile(r"'*[=+\-@]")


def write(rules: HouseRules) -> bytes:
    chances = {key: "auto" if act.chance == AUTO else act.chance for key, act in rules.acts().items()}
    sheet = io.StringIO()
    out = csv.writer(sheet)
    for table in TABLES:
        out.writerow([table.title, *table.columns.values()])
        out.writerows([row.label, *(chances[f"{row.key}:{column}"] for column in table.columns)] for row in table.rows)
        out.writerow([])
    out.writerow([OWN_ACTS.title, *OWN_ACTS.columns])
    # The apostrophe keeps a spreadsheet from running a name as a formula. Quoting keeps it in one cell, whichever
    # separator the spreadsheet assumes.
    own = ([f"'{name}" if _FORMULA.match(name) else name, chances[name]] for name in rules.own_acts)
    csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC).writerows(own)
    return sheet.getvalue().encode("utf-8-sig")  # Without the mark, Excel reads it as Windows-1252.


def read(data: bytes) -> dict[str, int]:
    """The chances in a file, by a cell's key or an own act's name. What the file leaves out or empty is left alone."""
    from charset_normalizer import from_bytes  # Nearly 3 MB, which most processes never need.

    require_size(len(data))
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_16_le", "cp1252"], threshold=10).best()
    chances: dict[str, tuple[str, int]] = {}
    for cell in _cells(_rows(str(text or ""))):
        try:
            chance = acts.read_chance(cell.text)
        except RefusedError as bad:
            raise RefusedError(f"{cell.place} ({{}}): {bad}", cell.label, *bad.quoted) from None
        if chances.setdefault(fold(cell.key), (cell.key, chance))[1] != chance:
            raise RefusedError(f"{cell.place}: {{}} has another chance further up. Keep one.", cell.label)
        if len(chances) > ACT_LIMIT:
            raise RefusedError(f"{cell.place}: the file has more than {ACT_LIMIT:,} acts.")
    if not chances:
        raise RefusedError("That file has a heading but no chances under it.")
    return dict(chances.values())


def require_size(size: int) -> None:
    if size > SIZE_LIMIT:
        raise RefusedError(f"A rules file may have {SIZE_LIMIT // 1024} KiB. Start from `/rules export`.")


@dataclass(frozen=True)
class _Cell:
    place: str
    key: str
    label: str
    text: str


_TITLES = {simple(table.title): table for table in (*TABLES, OWN_ACTS)}
_ROWS = {simple(name): (table, row) for table in TABLES for row in table.rows for name in (row.key, row.label)}


def _rows(text: str) -> list[list[str]]:
    """Split by the separator under which some table's heading appears."""
    for separator in ",;\t|":
        split = partial(csv.reader, text.splitlines(keepends=True), delimiter=separator, skipinitialspace=True)
        rows: list[list[str]] = []
        try:
            if any(map(_heading, split())):
                rows.extend(split(strict=True))
                return rows
        except csv.Error:
            raise RefusedError(f"Row {len(rows) + 1} has a stray quotation mark, or is not CSV.") from None
    raise RefusedError(
        "That is not a rules file: no row is a table's heading, such as `Crimes, evil victim, neutral victim`. "
        "Start from `/rules export`, and save it as CSV."
    )


def _heading(cells: list[str]) -> tuple[Table, int] | None:
    """The table that this row heads, and the column of its names."""
    for index, cell in enumerate(cells):
        if cell and (table := _TITLES.get(simple(cell))):
            return (table, index) if any(_column(table, other) for other in cells) else None
    return None


def _column(table: Table, text: str) -> str | None:
    return next((key for key, label in table.columns.items() if simple(text) in (simple(key), label)), None)


def _cells(rows: list[list[str]]) -> Iterator[_Cell]:
    table: Table | None = None
    for number, row in enumerate(rows, 1):
        filled = {index: text for index, cell in enumerate(row) if (text := tidy(cell))}
        if found := _heading(row):
            (table, names), heading = found, filled
        elif table and len(filled) > 1:
            yield from _row(table, heading, number, filled.pop(names, ""), filled)
        elif _ENDS_IN_A_CHANCE.search(";".join(filter(str.strip, row))):
            fault = "needs a name and its chances in separate cells" if table else "has no heading above it"
            raise RefusedError(f"Row {number} {fault}. Start from `/rules export`.")


def _row(table: Table, heading: dict[int, str], number: int, name: str, filled: dict[int, str]) -> Iterator[_Cell]:
    name = name[1:] if name.startswith("'") and _FORMULA.match(name) else name
    if not name:
        raise RefusedError(f"Row {number} has chances but no name.")
    for index, text in filled.items() if simple(name) != "total" else ():
        place = f"Row {number}, column {_letter(index)}"
        if column := _column(table, heading.get(index, "")):
            yield _Cell(place, *_act(table, name, column, place), text)
        elif not _is_remark(heading.get(index, ""), text):
            columns = list(table.columns.values())
            raise RefusedError(f"{place}: {{}} is under no column that this table has. It takes {{}}.", text, columns)


def _is_remark(heading: str, text: str) -> bool:
    """A chance beside the table's columns would be lost without a word, so only remarks may stand there."""
    return simple(heading).startswith(("note", "comment", "page")) or not re.match(
        r"['+]?\d|[*−-]|auto|none$", fold(text)
    )


def _act(table: Table, name: str, column: str, place: str) -> tuple[str, str]:
    """A cell's key and label. A row that no table has is an act of the GM's own, unless it looks like a typo."""
    if table is not OWN_ACTS:
        if known := _ROWS.get(simple(name)):
            if known[0] is not table:
                raise RefusedError(f"{place}: {{}} belongs under the heading {known[0].title}.", name)
            act = DEFAULT_ACTS[f"{known[1].key}:{column}"]
            return act.key, act.label
        if near := process.extractOne(simple(name), list(_ROWS), scorer=fuzz.ratio, score_cutoff=80):
            hint = f"{place}: there is no row {{}}. Write {{}}, or move it under Own acts."
            raise RefusedError(hint, name, _ROWS[near[0]][1].label)
        name = f"{name}, {table.columns[column]}"
    if cell := acts.named(DEFAULT_ACTS, name):
        return cell.key, cell.label
    try:
        return acts.as_own_act(name), name
    except RefusedError as bad:
        raise RefusedError(f"{place}: {bad}", *bad.quoted) from None


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
