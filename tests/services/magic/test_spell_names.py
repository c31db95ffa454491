import pytest


async def check(table, act, **options):
    return await table.gm("powers check", character="Mara", act=act, **options)


async def test_necromancy_rolls_by_name_and_may_be_upcast(table):
    for typed, level in {"animate dead": 3, "Animate Dead 5": 5, "cast animate dead at 4th level": 4}.items():
        card = await check(table, typed, roll=99)
        assert "The deed: Animate Dead" in card
        assert f"Necromancy, level {level}" in card
        assert "Mara passed" in card


async def test_a_spell_of_another_school_offers_the_crime_as_a_second_evil(table):
    async with table.unchanged():
        odds = await check(table, "fireball")
    assert "Evil spell, level 3" in odds
    assert (await table.gm.press(odds, "Add an evil")).title == "What else was done?"
    assert "against 6%" in await check(table, "fireball", also="murder unplanned good", roll=99)


async def test_a_name_in_doubt_asks(table):
    async with table.unchanged():
        card = await check(table, "Bestow curse")
        assert "Necromancy" in card
        assert "Laying a curse" in card
        for words in ("harm", "HARM!", "harm 7", "animate dead 2", "animate"):
            assert (await check(table, words)).title == "What was it?"


@pytest.mark.parametrize(
    ("spell_list", "spell", "act"),
    [
        ("2014", "poison spray", "Evil spell, level 0"),
        ("2024", "poison spray", "Necromancy, level 0"),
        ("old-school", "animate dead", "Necromancy, level 5"),
    ],
)
async def test_the_campaigns_list_gives_the_level_and_the_school(table, spell_list, spell, act):
    await table.gm("campaign settings", spell_list=spell_list)
    assert act in await table.gm("powers odds", act=spell)
    for typed in (spell, spell[:-2]):
        [suggested] = [it for it in (await table.gm.suggest("powers odds", "act", typed)).items() if "·" in it[0]]
        for form in suggested:
            assert act in await table.gm("powers odds", act=form)


async def test_a_typed_level_wins_then_a_remembered_one_then_the_lists(table):
    async def offered():
        return next(iter(await table.ada.suggest("retain attempt", "spell", "slee")))

    table.dice.load(1, 1, 1)
    assert await offered() == "Sleep (level 1)"
    assert "level 1" in await table.ada("retain attempt", spell=await offered())
    assert "level 2" in await table.ada("retain attempt", spell="sleep", level=2)
    assert await offered() == "Sleep (level 2)"
    await table.gm("retain newday")
    assert "level 2" in await table.ada("retain attempt", spell="SLEEP")
    for _ in range(3):
        await table.gm.press(await table.gm("campaign undo", character="Mara"), "Undo")
    assert await offered() == "Sleep (level 1)"


async def test_a_spell_with_no_level_to_keep_asks_for_one(table):
    async with table.unchanged():
        assert "cantrip" in await table.ada("retain attempt", spell="light")
        assert "`level`" in await table.ada("retain attempt", spell="Zap")
        assert "`level`" in await table.gm("magic detect", spell="Zap")


async def test_magic_is_detected_by_its_name(table):
    table.dice.seed(0)
    for form in next(iter((await table.gm.suggest("magic detect", "spell", "invis")).items())):
        assert "level 2" in (await table.gm("magic detect", spell=form)).text.lower()
    assert "level 5" in (await table.gm("magic detect", spell="invisibility", level=5)).text.lower()
