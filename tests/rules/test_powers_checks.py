from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.acts import DEFAULT_ACTS, HouseRules
from rules.chance import Combine, Working
from rules.checks import roll_check
from rules.errors import RuleError
from rules.tables import AUTO, TABLES
from tests.dice import LoadedDice

acts = st.lists(st.sampled_from(list(DEFAULT_ACTS.values())), min_size=1, max_size=3).map(tuple)
motives = st.floats(0.5, 2)


def chance(*keys, **factors):
    return Working(tuple(DEFAULT_ACTS[key] for key in keys), **factors).chance


@pytest.mark.parametrize(
    ("keys", "factors", "expected"),
    [
        (["murder-premeditated:good", "necromancy:3"], {}, 10),
        (["murder-premeditated:good", "necromancy:3"], {"combine": Combine.SUM}, 16),
        (["murder-premeditated:good"], {"motive": 2}, 20),
        (["murder-premeditated:good"], {"motive": 0.5}, 5),
        (["lying:innocent"], {"motive": 0.5}, 1),
        (["extortion:good"], {"motive": 1.5}, 5),
        (["curse:lethal"], {"motive": 2, "sacred_innocent": 2}, AUTO),
        (["torture-sadistic:good", "lying:evil"], {"motive": 0.5}, AUTO),
        (["torture-sadistic:good"], {"named": 7, "motive": 2}, 7),
        (["lying:evil"], {"motive": 2}, 0),
        (["murder-premeditated:good"], {"motive": 1.1}, 11),
        (["lying:innocent"], {"motive": 0.5, "sacred_innocent": 1.5}, 1),
    ],
)
def test_worked_chances(keys, factors, expected):
    assert chance(*keys, **factors) == expected


def test_every_cell_and_factor_agrees_with_whole_number_arithmetic():
    for act, quarters, halves in product(DEFAULT_ACTS.values(), (2, 3, 4, 6, 8), (2, 3, 4)):
        naive = next((n for n in range(100) if n * 8 >= act.chance * quarters * halves), 100)
        expected = 100 if act.chance == 100 else naive
        assert chance(act.key, motive=quarters / 4, sacred_innocent=halves / 2) == expected


def test_a_check_fails_exactly_as_often_as_its_chance():
    for percent in range(101):
        failures = [roll for roll in range(1, 101) if roll_check(percent, LoadedDice(roll)).failed]
        assert failures == list(range(1, percent + 1))


@pytest.mark.parametrize("percent", [0, AUTO])
def test_certainties_are_not_rolled(percent):
    assert roll_check(percent, LoadedDice()).roll is None


@given(acts, motives, motives)
def test_a_viler_motive_or_a_sum_never_lowers_the_chance(deed, one, other):
    mild, vile = sorted((one, other))
    assert 0 <= Working(deed, motive=mild).chance <= Working(deed, motive=vile).chance <= AUTO
    assert Working(deed, motive=mild).chance <= Working(deed, Combine.SUM, motive=mild).chance


@given(acts, motives)
def test_rounding_adds_less_than_one_point(deed, motive):
    working = Working(deed, motive=motive)
    if working.chance < AUTO:
        assert Fraction(0) <= working.chance - working.exact < 1


@pytest.mark.parametrize("factors", [{"motive": 3}, {"motive": 0.4}, {"sacred_innocent": 0.5}, {"named": 101}])
def test_factors_outside_the_rules_are_refused(factors):
    with pytest.raises(RuleError):
        chance("lying:good", **factors)


def test_the_tables_are_whole_and_never_get_milder_to_the_right():
    assert len(DEFAULT_ACTS) == 14 * 4 + 5 * 4 + 2 * 10 + 3 * 6 + 5
    assert all(list(row.chances) == sorted(row.chances) for table in TABLES for row in table.rows)


def test_a_house_rule_set_back_to_the_default_is_no_longer_one():
    rules = HouseRules().with_chances({"lying:good": 4, "Arson": 9})
    assert (rules.acts()["lying:good"].chance, rules.acts()["Arson"].chance) == (4, 9)
    assert rules.with_chances({"lying:good": 0}).without("Arson") == HouseRules()
