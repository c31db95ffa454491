"""Which help to show."""

from dataclasses import dataclass
from typing import Literal

from bot.services.core.errors import NoCampaignError
from bot.services.core.jobs import use_case
from bot.services.core.seat import anyone, as_player
from bot.services.core.unit_of_work import UnitOfWork

Topic = Literal["player", "gm", "story", "path", "power", "table", "data"]


@dataclass(frozen=True)
class Guide:
    topic: Topic
    uses_power: bool


@use_case(anyone)
def guide(work: UnitOfWork, topic: Topic | None) -> Guide:
    try:
        seat = as_player(work)
    except NoCampaignError:
        return Guide(topic or ("gm" if work.caller.manager else "player"), uses_power=True)
    return Guide(topic or ("gm" if seat.is_gm else "player"), seat.campaign.options.power)
