"""Messages as plain text."""

import re
import textwrap

import discord

from bot.demo.table import Table

WIDTH = 96


def print_message(table: Table, where: str, message: discord.Message) -> None:
    parts = [message.content, *(f"{embed.title}\n{embed.description or ''}" for embed in message.embeds)]
    buttons = [item for row in message.components for item in getattr(row, "children", ())]
    parts.append(" ".join(f"[{button.label}]" for button in buttons if isinstance(button, discord.Button)))
    text = "\n".join(filter(None, parts))
    for person in table.everyone:
        text = text.replace(person.mention, f"@{person.name}")
    text = re.sub(r" · \[channel\]\(\S+\)", "", text)
    text = re.sub(r"\\(.)|[*`\u200b]", lambda match: match[1] or "", text)
    print(f"  {where}")
    for line in filter(None, text.splitlines()):
        print(textwrap.fill(line, WIDTH, initial_indent="  | ", subsequent_indent="  |   "))


class Inboxes:
    """Prints each direct message once."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._seen: set[int] = set()

    def print_new(self) -> None:
        for person in self._table.everyone:
            for message in person.user.dm_channel.history():
                if message.id not in self._seen:
                    self._seen.add(message.id)
                    print_message(self._table, f"Direct message to {person.name}", message)
