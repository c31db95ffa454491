"""Offers: what a button will do, stored so that it survives a restart and puts no secret in the button's id."""

from datetime import timedelta
from typing import TypeVar

import msgspec

from bot.db.columns import pack
from bot.db.models import Offer
from bot.services.core.errors import RefusedError
from bot.services.core.events import Tagged
from bot.services.core.seat import Seat, new_id

T = TypeVar("T", bound=Tagged)
OFFER_LIFE = timedelta(days=90)


def make(seat: Seat, terms: Tagged, offer_id: str | None = None) -> str:
    offer = Offer(id=offer_id or new_id(), campaign_id=seat.campaign.id, at=seat.now, terms=pack(terms))
    seat.session.add(offer)
    return offer.id


def terms(seat: Seat, offer_id: str, shape: type[T]) -> T:
    offer = seat.session.get(Offer, offer_id)
    if offer is None or offer.campaign_id != seat.campaign.id:
        raise RefusedError("That button has expired. Type the command again.")
    return msgspec.json.decode(offer.terms, type=shape)


def revise(seat: Seat, offer_id: str, terms: Tagged) -> None:
    seat.session.get_one(Offer, offer_id).terms = pack(terms)
