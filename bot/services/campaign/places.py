"""Binding a campaign to channels and categories."""

from dataclasses import replace

from sqlalchemy import select

from bot.db.models import Place
from bot.services.campaign.setup import Overview, overview
from bot.services.core.errors import RefusedError
from bot.services.core.events import Notice
from bot.services.core.jobs import visit
from bot.services.core.seat import Seat, UnitOfWork
from bot.services.core.texts import fold, tidy

PLACE_LIMIT = 50


@visit(writes=True)
def manage(
    visit: UnitOfWork, campaign: str | None, add: tuple[int, ...], remove_id: int | None, *, server: bool | None
) -> Overview:
    """`add` is a place and those that it is inside, nearest first."""
    if campaign is not None:
        found = [it for it in visit.campaigns_run() if fold(campaign) in (it.id, fold(it.name))]
        if len(found) != 1:
            raise RefusedError("{} is not exactly one campaign of yours. Choose from the suggestions.", tidy(campaign))
        visit.caller = replace(visit.caller, campaign_id=found[0].id)
    seat = visit.sit(gm=True)
    bound = {it.place_id: it for it in seat.session.scalars(select(Place).filter_by(guild_id=seat.campaign.guild_id))}
    for nested in filter(None, (add, (seat.campaign.guild_id,) if server else ())):
        _bind(seat, bound, nested)
    for place_id in filter(None, (remove_id, server is False and seat.campaign.guild_id)):
        if place_id not in bound or bound[place_id].campaign_id != seat.campaign.id:
            raise RefusedError("This campaign is not bound there. `/campaign place` lists where it is.")
        seat.session.flush()
        seat.session.delete(bound.pop(place_id))
        seat.journal(Notice("unbound", place=str(place_id)))
    count = sum(place.campaign_id == seat.campaign.id for place in bound.values())
    if not 1 <= count <= PLACE_LIMIT:
        raise RefusedError(f"A campaign has 1 to {PLACE_LIMIT} places. Use `add` and `remove` together to move it.")
    seat.session.flush()
    return overview(seat)


def _bind(seat: Seat, bound: dict[int, Place], nested: tuple[int, ...]) -> None:
    if nested[0] in bound:
        raise RefusedError("That place is taken. Its campaign's GM can free it with `/campaign place remove`.")
    around = next((bound[place_id] for place_id in nested if place_id in bound), None)
    if around and around.campaign_id != seat.campaign.id and not seat.caller.manager:
        raise RefusedError("Another campaign is played there, so only a GM who has Manage Server can take it.")
    bound[nested[0]] = Place(guild_id=seat.campaign.guild_id, place_id=nested[0], campaign_id=seat.campaign.id)
    seat.session.add(bound[nested[0]])
    seat.journal(Notice("bound", place=str(nested[0])))
