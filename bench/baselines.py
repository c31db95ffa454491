"""Two bots that answer a hidden check with the same three calls: `bare` stores nothing, `plain` uses the ORM."""

import asyncio
import os
import secrets
import sys

import discord
from discord import app_commands

CHOICES = [app_commands.Choice(name=f"Character {number}", value=str(number)) for number in range(25)]


async def store_nothing(*_check):
    pass


async def plain_store():
    """One session for each command, on SQLite's defaults."""
    from sqlalchemy import BigInteger, select
    from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine
    from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

    class Base(DeclarativeBase):
        pass

    class Character(Base):
        __tablename__ = "characters"
        id: Mapped[int] = mapped_column(primary_key=True)
        guild: Mapped[int] = mapped_column(BigInteger, index=True)
        name: Mapped[str]
        checks: Mapped[int]

    class Check(Base):
        __tablename__ = "checks"
        id: Mapped[int] = mapped_column(primary_key=True)
        character: Mapped[str]
        roll: Mapped[int]

    engine = create_async_engine(os.environ["DATABASE_URL"].replace("sqlite:", "sqlite+aiosqlite:"))
    async with engine.begin() as connection:
        await connection.run_sync(Base.metadata.create_all)
    sessions = async_sessionmaker(engine)

    async def store(guild, name, roll):
        async with sessions.begin() as session:
            character = await session.scalar(select(Character).filter_by(guild=guild, name=name))
            character = character or Character(guild=guild, name=name, checks=0)
            character.checks += 1
            session.add_all([character, Check(character=name, roll=roll)])

    return store


async def main(kind):
    discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
    store = await plain_store() if kind == "plain" else store_nothing
    client = discord.AutoShardedClient(intents=discord.Intents(guilds=True), max_messages=None)
    powers = app_commands.Group(name="powers", description="Powers checks")
    app_commands.CommandTree(client).add_command(powers)

    @powers.command()
    async def check(interaction: discord.Interaction, character: str, act: str):
        await interaction.response.defer(ephemeral=True)
        roll = secrets.randbelow(100) + 1
        try:
            await store(interaction.guild_id, character, roll)
        except Exception:
            await interaction.edit_original_response(content="lost")
            return
        card = discord.ui.LayoutView(timeout=None)
        card.add_item(
            discord.ui.Container(discord.ui.TextDisplay(f"### A powers check\n{character}, {act}: Rolled {roll}"))
        )
        card.stop()
        await client.get_partial_messageable(interaction.user.id).send(view=card)
        await interaction.edit_original_response(view=card)

    @check.autocomplete("character")
    async def suggest(_interaction, _text: str):
        return CHOICES

    await client.start(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
