"""A campaign's own chances and acts."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.services.core import offers
from bot.services.core.entries import Report
from bot.services.core.errors import RefusedError
from bot.services.core.events import Change, Notice, Tagged
from bot.services.core.files import Download
from bot.services.core.jobs import command, query
from bot.services.core.seat import Seat
from bot.services.core.texts import fold
from bot.services.house_rules import rules_file
from bot.services.powers import acts
from rules.acts import DEFAULT_ACTS, HouseRules

OWN_ACT_LIMIT = 200


class RulesOffer(Tagged, frozen=True, tag="rulesoffer"):
    chances: dict[str, int | None]
    """None puts a cell back to its default, and removes an act of the GM's own."""


@dataclass(frozen=True)
class Tables:
    rules: HouseRules


@dataclass(frozen=True)
class Proposal:
    changes: tuple[Change, ...]
    offer_id: str


@query(gm=True)
def show(seat: Seat) -> Tables:
    return Tables(seat.campaign.house_rules)


@command(gm=True)
def set_chance(seat: Seat, text: str, chance: str, *, new: bool) -> Report:
    table = seat.campaign.house_rules.acts()
    if new:
        key = known.key if (known := acts.named(table, text)) else acts.as_own_act(text)
    else:
        try:
            key = acts.resolve(table, text).key
        except acts.UnclearActError as unclear:
            raise RefusedError(f"{unclear} To add an act of your own, add `new: True`.", *unclear.quoted) from None
    return _apply(seat, {key: acts.read_chance(chance)})


@command(gm=True)
def reset(seat: Seat, text: str | None) -> Report | Proposal:
    rules = seat.campaign.house_rules
    if text is not None:
        return _apply(seat, {acts.resolve(rules.acts(), text).key: None})
    return _propose(seat, dict.fromkeys([*rules.cells, *rules.own_acts]))


@query(gm=True)
def export(seat: Seat) -> Download:
    return Download("house-rules.csv", rules_file.write(seat.campaign.house_rules), "rules")


@command(gm=True)
def propose(seat: Seat, chances: dict[str, int]) -> Proposal:
    """`chances` is what `rules_file.read` found."""
    return _propose(seat, _by_present_keys(seat, chances))


@query(gm=True)
def show_proposal(seat: Seat, offer_id: str) -> Proposal:
    return Proposal(_after(seat, offers.terms(seat, offer_id, RulesOffer).chances)[1], offer_id)


@command(gm=True, once="rules")
def apply(seat: Seat, offer_id: str) -> Report:
    return _apply(seat, offers.terms(seat, offer_id, RulesOffer).chances)


def _by_present_keys(seat: Seat, chances: Mapping[str, int | None]) -> dict[str, int | None]:
    """An act that the campaign has under another spelling is the same act."""
    spellings = {fold(name): name for name in seat.campaign.house_rules.own_acts}
    return {spellings.get(fold(key), key): chance for key, chance in chances.items()}


def _propose(seat: Seat, chances: dict[str, int | None]) -> Proposal:
    _rules, changes = _after(seat, chances)
    # Only the differences, so that Apply does not put back a cell that was set in the meantime.
    now = seat.campaign.house_rules.acts()
    different = {key: chance for key, chance in chances.items() if key not in now or now[key].chance != chance}
    return Proposal(changes, offers.make(seat, RulesOffer(different)))


def _apply(seat: Seat, chances: dict[str, int | None]) -> Report:
    seat.campaign.house_rules, changes = _after(seat, chances)
    seat.journal(Notice("rules", changes))
    return seat.report()


def _after(seat: Seat, chances: dict[str, int | None]) -> tuple[HouseRules, tuple[Change, ...]]:
    before, chances = seat.campaign.house_rules, _by_present_keys(seat, chances)
    rules = before.with_chances({key: chance for key, chance in chances.items() if chance is not None})
    for key in (key for key, chance in chances.items() if chance is None):
        rules = rules.without(key)
    if len(rules.own_acts) > OWN_ACT_LIMIT:
        raise RefusedError(f"A campaign has at most {OWN_ACT_LIMIT} acts of its own. `/rules reset` removes one.")
    old, new = ({key: acts.percent(act.chance) for key, act in it.acts().items()} for it in (before, rules))
    changes = tuple(
        Change(DEFAULT_ACTS[key].label if key in DEFAULT_ACTS else key, old.get(key, "none"), new.get(key, "removed"))
        for key in old | new
        if old.get(key) != new.get(key)
    )
    if not changes:
        raise RefusedError("The tables say that already, so nothing changes. `/rules show` lists them.")
    return rules, changes
