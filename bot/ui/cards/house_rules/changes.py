"""The tables, and changes to them."""

from collections.abc import Iterator

from discord import ButtonStyle

from bot.services.house_rules.changes import Proposal, Tables
from bot.services.powers.acts import percent
from bot.ui import actions
from bot.ui.card import GAP, Block, Button, Card, Menu, render
from bot.ui.cards.powers.deeds import row_choices
from bot.ui.cards.words import changed, plural
from bot.ui.escaping import escape
from rules.acts import HouseRules
from rules.tables import AUTO, CRIMES, CURSES, ITEMS, ROWS, SPELLS, UNHOLY_ACTS, Row, Table

SOURCES = (
    "Chances of failure, in percent. The original rules give premeditated murder of a good victim and necromancy of "
    "level 3, and the curses are from *Domains of Dread*. The other numbers, the columns and where `auto` stands are "
    "this bot's defaults. `/rules set` replaces any cell, and `*` marks a house rule."
)
NOT_UTF8 = (
    "**That file is not UTF-8**, so names in other alphabets may have been misread. If any below looks wrong, save it "
    "again as **CSV UTF-8**, and import that."
)

# A phone shows about 26 characters of a code block, so the tables with many columns are turned on their side.
_ACROSS = ((CRIMES, "by the victim"), (UNHOLY_ACTS, "by the faith offended"))
_DOWN = (
    (SPELLS, "level", ("evil", "necromancy")),
    (ITEMS, "rarity", ("use", "attune", "craft")),
    (CURSES, "severity", ("laying one",)),
)


def _cell(rules: HouseRules, table: Table, row: Row, index: int) -> str:
    key = f"{row.key}:{list(table.columns)[index]}"
    chance = rules.cells.get(key, row.chances[index])
    return f"{'*' if key in rules.cells else ''}{'auto' if chance == AUTO else chance}"


def _grid(lines: list[list[str] | str], *, labelled: bool) -> str:
    """Lists are cells to align, and a plain string is a line of its own."""
    widths = [max(map(len, column)) for column in zip(*(it for it in lines if isinstance(it, list)), strict=True)]

    def aligned(cells: list[str]) -> Iterator[str]:
        for index, (cell, width) in enumerate(zip(cells, widths, strict=True)):
            yield cell.ljust(width) if labelled and not index else cell.rjust(width)

    return "```\n" + "\n".join(it if isinstance(it, str) else " ".join(aligned(it)) for it in lines) + "\n```"


@render.register
def _tables(tables: Tables) -> Card:
    rules, menu = tables.rules, Menu("What does a row mean?", row_choices(actions.TABLES))
    pace = [f"The pace is {tables.pace:g}, which multiplies each of these."] if tables.pace != 1 else []
    if tables.row:
        table, row = ROWS[tables.row]
        cells: list[list[str] | str] = [
            [it, _cell(rules, table, row, n)] for n, it in enumerate(table.columns.values())
        ]
        blocks: list[Block] = [f"{row.meaning.capitalize()}.", _grid(cells, labelled=True), *pace, menu]
        return Card(row.label, blocks, buttons=[Button("All the tables", actions.TABLES())])
    blocks = [SOURCES, *pace, menu]
    for table, by in _ACROSS:
        lines: list[list[str] | str] = [list(table.columns)]
        for row in table.rows:
            lines += [row.label, [_cell(rules, table, row, index) for index in range(len(table.columns))]]
        blocks.append(f"**{table.title}**, {by}\n{_grid(lines, labelled=False)}")
    for table, by, headings in _DOWN:
        lines = [[by, *headings]]
        for index, column in enumerate(table.columns):
            lines.append([column.replace("-", " "), *(_cell(rules, table, row, index) for row in table.rows)])
        blocks.append(f"**{table.title}**\n{_grid(lines, labelled=True)}")
    if rules.own_acts:
        blocks += [GAP, "**Own acts**", *(f"{escape(name)}: **{percent(n)}**" for name, n in rules.own_acts.items())]
    return Card("The tables", blocks, again=actions.TABLES(None))


@render.register
def _proposal(proposal: Proposal) -> Card:
    return Card(
        f"Apply {plural(len(proposal.changes), 'change')}?",
        [*([] if proposal.utf8 else [NOT_UTF8, GAP]), *changed(proposal.changes)],
        buttons=[Button("Apply", actions.APPLY_RULES(proposal.offer_id), ButtonStyle.primary)],
        again=actions.TURN_RULES(proposal.offer_id),
        footer="Nothing has changed yet.",
    )
