"""Settings, from the environment or `.env`. `.env.example` explains each."""

import logging
import os
import re
from dataclasses import dataclass, field

from dotenv import dotenv_values
from platformdirs import user_data_path

from bot.db.address import Address, SQLiteAddress, parse_address


class StartError(Exception):
    """The bot cannot start. The message is one line for the host."""


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    database: Address
    api_url: str
    shard_count: int | None
    shard_ids: tuple[int, ...] | None
    log_level: int

    @property
    def holder(self) -> str:
        return ",".join(map(str, self.shard_ids)) if self.shard_ids else "all"


def load() -> Settings:
    try:
        stated = dotenv_values(".env", interpolate=False, encoding="utf-8-sig") | os.environ
    except (OSError, UnicodeError):
        raise StartError("Cannot read .env. It must be a readable text file in UTF-8.") from None
    values = {key: value.strip() for key, value in stated.items() if value and value.strip()}
    url = values.get("DATABASE_URL")
    database = parse_address(url) if url else SQLiteAddress(user_data_path("darkpowers") / "darkpowers.db")
    api_url = values.get("DISCORD_API_URL", "https://discord.com/api/v10").rstrip("/")
    if not re.fullmatch(r"https?://\S+/v[0-9]+", api_url):
        raise StartError("DISCORD_API_URL must be an http or https address that ends in the version, as in /api/v10.")
    level = logging.getLevelNamesMapping().get(values.get("LOG_LEVEL", "INFO").upper())
    if level is None:
        raise StartError("LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")
    count, ids = _shards(values.get("SHARD_COUNT"), values.get("SHARD_IDS"))
    if ids and len(ids) != count and isinstance(database, SQLiteAddress):
        raise StartError("Several processes need PostgreSQL. Set DATABASE_URL, or leave SHARD_IDS empty.")
    return Settings(values.get("DISCORD_TOKEN", "").removeprefix("Bot "), database, api_url, count, ids, level)


def _shards(count: str | None, ids: str | None) -> tuple[int | None, tuple[int, ...] | None]:
    if count and not re.fullmatch("[1-9][0-9]{0,4}", count):
        raise StartError("SHARD_COUNT must be a whole number from 1, or empty.")
    if not ids:
        return int(count) if count else None, None
    numbers = re.split(r"[\s,;]+", ids.strip("[], "))
    if not count or not all(re.fullmatch("[0-9]{1,5}", number) and int(number) < int(count) for number in numbers):
        raise StartError("SHARD_IDS must list numbers below SHARD_COUNT, as in SHARD_COUNT=4 and SHARD_IDS=0,1.")
    return int(count), tuple(sorted(set(map(int, numbers))))
