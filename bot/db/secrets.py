"""A character's corruption. import-linter keeps the services that players can run from importing this."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from bot.db.columns import Packed
from bot.db.models import Base, owned_by
from rules.corruption import Path


class PathRow(Base):
    __tablename__ = "souls"

    character_id: Mapped[str] = owned_by("characters", primary_key=True)
    path: Mapped[Path] = mapped_column(Packed(Path))
    checked_at: Mapped[tuple[datetime, ...]] = mapped_column(Packed(tuple[datetime, ...]))
    """The last few checks, so that counting the recent ones never reads the journal."""
