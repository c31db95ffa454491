"""Every table, for the migrations."""

from bot.db import entries, models, secrets

__all__ = ["METADATA", "entries", "secrets"]

METADATA = models.Base.metadata
