"""Runs migrations on the bot's connection or, from the `alembic` command, on a scratch SQLite file."""

from alembic import context
from sqlalchemy import Connection, create_engine

from bot.db.tables import METADATA


def run(connection: Connection) -> None:
    context.configure(connection, target_metadata=METADATA, render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
else:
    with create_engine("sqlite:///scratch.db").begin() as scratch:
        run(scratch)
