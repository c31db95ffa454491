"""A command that named no character exactly, kept so that a button can run it again with the one that was meant."""

from bot.services.core import offers
from bot.services.core.events import Tagged
from bot.services.core.jobs import Mode, use_case
from bot.services.core.seat import Seat, as_player

Value = str | int | float | bool


class Retry(Tagged, frozen=True, tag="retry"):
    command: str
    options: dict[str, Value]
    """A user is kept as a mention, which Forget me can find."""
    unclear: str
    """The option that had the name."""


@use_case(as_player, Mode.WRITES)
def keep(seat: Seat, retry: Retry) -> str:
    return offers.make(seat, retry)


@use_case(as_player)
def corrected(seat: Seat, offer_id: str, character_id: str) -> Retry:
    retry = offers.terms(seat, offer_id, Retry)
    return Retry(retry.command, retry.options | {retry.unclear: character_id}, retry.unclear)
