"""Who is asking, and from where."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Caller:
    user_id: int
    request_id: str
    """A second request with the same id is a repeat."""
    guild_id: int | None = None
    channel_id: int | None = None
    """None in a direct message."""
    places: tuple[int, ...] = ()
    """Where the command was typed, nearest first: channel, category, server."""
    manager: bool = False
    campaign_id: str | None = None
    """Set by a button, which belongs to its campaign wherever it is pressed."""
    joined_at: datetime | None = None
    """When they last joined the server."""
    invite_link: str | None = None
    """Set where the server has the bot's commands, but not the bot as a member."""
