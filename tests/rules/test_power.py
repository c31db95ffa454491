import ast
import sys
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rules
from rules.dice import Die
from rules.errors import RuleError
from rules.options import Options
from rules.overwhelming import Exemption, exemption, expose, require_overwhelming
from rules.power import check_power
from rules.retention import Caster
from rules.saves import Bands, roll_save
from rules.sensing import Insight, sense, strength
from tests.dice import LoadedDice

FACES = {Die.D20: [(n,) for n in range(1, 21)], Die.THREE_D6: list(product(range(1, 7), repeat=3))}


@pytest.mark.parametrize("die", FACES)
def test_the_odds_match_every_way_the_dice_can_fall(die):
    for power, level in product(range(1, 26), (0, 1, 9)):
        wins = sum(check_power(power, level, die, LoadedDice(*faces)).succeeded for faces in FACES[die])
        assert die.odds(power - level) == Fraction(wins, len(FACES[die]))


@pytest.mark.parametrize(
    ("roll", "insight"),
    [(14, "NOTHING"), (13, "PRESENCE"), (10, "PRESENCE"), (9, "STRENGTH"), (2, "STRENGTH"), (1, "SPELL")],
)
def test_power_15_senses_invisibility(roll, insight):
    sensing = sense(15, 2, Options(), LoadedDice(roll))
    assert (sensing.check.target, sensing.insight.name) == (13, insight)


def test_sensing_follows_the_tables_options():
    assert sense(15, 2, Options(power_die=Die.THREE_D6), LoadedDice(1, 1, 1)).insight is Insight.SPELL
    assert sense(15, 2, Options(graded_sensing=False), LoadedDice(1)).insight is Insight.PRESENCE
    assert sense(15, 2, Options(min_power=16), LoadedDice(1)).insight is Insight.NOTHING
    assert sense(15, 2, Options(min_power=15), LoadedDice(1)).insight is Insight.SPELL


def test_no_natural_roll_decides_by_itself():
    assert sense(3, 3, Options(), LoadedDice(1)).insight is Insight.NOTHING
    assert sense(25, 1, Options(), LoadedDice(20)).insight is Insight.STRENGTH


def test_strength_bands():
    assert [strength(level) for level in range(9)] == (
        ["faint"] * 3 + ["moderate"] * 2 + ["strong"] * 2 + ["overwhelming"] * 2
    )


def test_save_modifiers():
    scores = range(1, 21)
    assert [Bands.SWORDS_AND_WIZARDRY.modifier(n) for n in scores] == [-1] * 8 + [0] * 4 + [1] * 8
    assert [Bands.BX.modifier(n) for n in scores] == (
        [-3] * 3 + [-2] * 2 + [-1] * 3 + [0] * 4 + [1] * 3 + [2] * 2 + [3] * 3
    )


def test_a_save_succeeds_on_reaching_its_number():
    assert [roll_save(13, 15, Bands.BX, LoadedDice(n), bonus=2).succeeded for n in (11, 12)] == [False, True]


@pytest.mark.parametrize(
    ("rolls", "effect"),
    [
        ((14,), (False, 0, 0)),
        ((13,), (True, 0, 0)),
        ((10,), (True, 0, 0)),
        ((9, 1), (False, 2, 0)),
        ((5, 4), (False, 5, 0)),
        ((4, 2, 6), (False, 3, 6)),
    ],
)
def test_overwhelming_magic_hurts_by_the_margin(rolls, effect):
    exposure = expose(13, 15, Options(), LoadedDice(*rolls))
    assert (exposure.stunned, exposure.seizure_rounds, exposure.damage) == effect


def test_who_is_spared_overwhelming_magic():
    assert exemption(12, Options(), accustomed=False) is Exemption.LOW_POWER
    assert exemption(13, Options(), accustomed=True) is Exemption.ACCUSTOMED
    assert exemption(13, Options(), accustomed=False) is None
    require_overwhelming(7)
    with pytest.raises(RuleError):
        require_overwhelming(6)


def after(caster, level, roll):
    return replace(caster, today=(*caster.today, caster.attempt(None, level, Die.D20, LoadedDice(roll))))


@pytest.mark.parametrize("levels", [(1, 1, 1), (1, 2)])
@pytest.mark.parametrize("roll", [1, 20])
def test_caster_level_three_attempts_three_levels_win_or_lose(levels, roll):
    caster = Caster(15, 3)
    for level in levels:
        caster = after(caster, level, roll)
    with pytest.raises(RuleError, match="0 of 3"):
        after(caster, 1, roll)


def test_a_hopeless_attempt_is_refused():
    with pytest.raises(RuleError, match="cannot be rolled"):
        Caster(5, 9).attempt(None, 3, Die.THREE_D6, LoadedDice())


@given(st.integers(1, 25), st.integers(1, 20), st.lists(st.tuples(st.integers(0, 10), st.integers(1, 20))))
def test_a_day_never_overspends(power, level, tries):
    caster = Caster(power, level)
    for spell_level, roll in tries:
        allowed, count = spell_level in caster.prospects(Die.D20), len(caster.today)
        with suppress(RuleError):
            caster = after(caster, spell_level, roll)
        assert len(caster.today) == count + allowed
    assert sum(attempt.check.level for attempt in caster.today) == level - caster.left


def test_the_rules_import_only_the_standard_library():
    nodes = [
        node for file in Path(rules.__file__).parent.glob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))
    ]
    names = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    assert {name.split(".")[0] for name in names} - sys.stdlib_module_names == {"rules"}
