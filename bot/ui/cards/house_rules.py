"""The tables, and changes to them."""

from discord import ButtonStyle

from bot.services.house_rules.changes import Proposal, Tables
from bot.services.powers.acts import percent
from bot.ui.card import Button, Card, render
from bot.ui.cards.words import changed, plural
from bot.ui.escaping import escape
from rules.acts import HouseRules
from rules.tables import AUTO, TABLES

SOURCES = (
    "Chances of failure, in percent. The original rules give premeditated murder of a good victim and necromancy of "
    "level 3, and the curses are from *Domains of Dread*. The other numbers, the columns and where `auto` stands are "
    "this bot's defaults. `/rules set` replaces any cell, and **bold** with ✎ marks a house rule."
)


def _cell(rules: HouseRules, key: str, default: int) -> str:
    chance = rules.cells.get(key, default)
    text = "auto" if chance == AUTO else str(chance)
    return f"**{text}**✎" if key in rules.cells else text


@render.register
def _tables(tables: Tables) -> Card:
    blocks = [SOURCES]
    for table in TABLES:
        lines = [f"\n**{table.title}**", f"*{' · '.join(table.columns).replace('-', ' ')}*"]
        for row in table.rows:
            cells = zip(table.columns, row.chances, strict=True)
            lines.append(f"{row.label}: " + " · ".join(_cell(tables.rules, f"{row.key}:{key}", n) for key, n in cells))
        blocks.append("\n".join(lines))
    if own_acts := tables.rules.own_acts:
        blocks += ["\n**Own acts**", *(f"{escape(name)}: **{percent(n)}**✎" for name, n in own_acts.items())]
    return Card("The tables", blocks, again=Button("", "tables"))


@render.register
def _proposal(proposal: Proposal) -> Card:
    return Card(
        f"Apply {plural(len(proposal.changes), 'change')}?",
        [*changed(proposal.changes), "\nNothing has changed yet."],
        buttons=[Button("Apply", "apply", (proposal.offer_id,), ButtonStyle.primary)],
        again=Button("", "proposal", (proposal.offer_id,)),
    )
