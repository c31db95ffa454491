"""Who is a GM, and how that ends."""

from datetime import timedelta

import pytest

from tests.services.campaign.helpers import add_bot, remove_bot
from tests.table import Seen


def rejoin(table, person):
    table.guild.remove_member(person.actor)
    table.env.backend.advance_clock(60)
    person.actor = table.guild.add_member(person.actor.user)


async def running_for(table, **delta):
    """Time passes with the bot up, which sweeps as it goes."""
    for _ in range(timedelta(**delta) // timedelta(hours=2)):
        table.now += timedelta(hours=2)
        await table.bot.sweep()


@pytest.mark.parametrize("first", ["command", "button"])
async def test_a_co_gm_who_rejoins_is_a_player_until_invited_again(table, first):
    await table.invite(table.ben)
    await table.fall()
    card = table.ben.inbox[-1]
    rejoin(table, table.ben)
    await table.fall()
    assert table.ben.inbox[-1].message.id == card.message.id
    assert "invite you again" in await (
        table.ben("campaign export") if first == "command" else table.ben.press(card, "Undo")
    )
    assert "failed" not in await table.ben("campaign history")
    await table.invite(table.ben)
    assert (await table.ben("campaign export")).title == "The campaign file"


async def test_a_co_gm_who_rejoined_does_not_inherit_the_campaign_by_asking_twice(table):
    await table.invite(table.ben)
    rejoin(table, table.ben)
    for _ in range(2):
        assert "failed" not in await table.ben("campaign history")
        assert "Only a GM" in await table.ben("campaign export")
    assert f"GMs: <@{table.gm.id}>\n" in await table.gm("campaign gm")


async def test_the_only_gm_keeps_the_campaign_after_rejoining(table):
    rejoin(table, table.gm)
    await table.fall()
    assert "Mara failed" in table.gm.inbox[-1]
    await table.invite(table.ben)
    assert (await table.gm("campaign export")).title == "The campaign file"


async def test_a_removed_gm_is_told_and_their_invitations_end(table):
    await table.invite(table.ben)
    invitation = await table.ben("campaign gm", add=table.ada)
    await table.gm("campaign gm", remove=table.ben)
    assert table.ben.inbox[-1].title == "Removed"
    assert "no invitation" in await table.ada.press(invitation, "Accept")


async def test_a_rescue_works_after_seven_days(table):
    await table.gm("campaign gm", direct_messages=False)
    assert "Manage Server" in await table.ada("campaign rescue")
    assert not (await table.owner("campaign rescue")).private
    assert "Object" in table.gm.inbox[-1].buttons
    assert "take this campaign over" in await table.gm("powers status")
    await running_for(table, days=6, hours=22)
    assert "have until" in await table.owner("campaign rescue")
    assert "Only a GM" in await table.owner("rules show")
    await running_for(table, hours=2)
    await table.owner("campaign rescue")
    assert table.ada.sees[-1].title == table.gm.inbox[-1].title == "Taken over"
    assert (await table.owner("rules show")).title == "The tables"
    assert "Only a GM" in await table.gm("rules show")


async def test_a_rescue_starts_again_if_the_bot_was_removed_meanwhile(table):
    await table.owner("campaign rescue")
    await remove_bot(table)
    await table.wait(days=8)
    assert "Invite it" in await table.owner("campaign rescue")
    await add_bot(table)
    assert (await table.owner("campaign rescue")).title == "A manager asks to take over"
    assert "Only a GM" in await table.owner("campaign export")


@pytest.mark.parametrize("then", ["restart", "sweep", "nothing"])
async def test_time_in_which_the_bot_was_not_running_does_not_count_for_a_rescue(table, then):
    await table.owner("campaign rescue")
    table.now += timedelta(days=8)
    if then != "nothing":
        await (table.restart() if then == "restart" else table.bot.sweep())
    assert "have until" in await table.owner("campaign rescue")


async def test_a_second_managers_request_keeps_the_first(table, monkeypatch):
    monkeypatch.setattr("bot.services.campaign.gms.RESCUE_WAIT", timedelta(hours=4))
    cleo = table.person("Cleo", manager=True)
    await table.owner("campaign rescue")
    await running_for(table, hours=2)
    await cleo("campaign rescue")
    await running_for(table, hours=2)
    assert "have until" in await cleo("campaign rescue")
    await table.owner("campaign rescue")
    assert (await table.owner("rules show")).title == "The tables"


async def test_a_gm_who_was_thrown_out_can_still_object(table):
    await table.owner("campaign rescue")
    table.guild.remove_member(table.gm.actor)
    assert "keeps its GMs" in await table.gm.press(table.gm.inbox[-1], "Object")


async def test_a_setup_that_displaces_a_campaign_says_so_and_tells_its_gms(table):
    await table.gm("campaign gm", direct_messages=False)
    assert "Long Night → Usurper" in await table.owner("campaign setup", name="Usurper", place=table.channel)
    assert "Long Night → Usurper" in table.gm.inbox[-1]


async def test_setup_does_not_betray_whether_a_campaign_with_no_gm_has_secrets(table):
    side = table.guild.create_text_channel("side")
    await table.gm("campaign setup", name="Long Night", place=side)
    await table.fall()
    policy = Seen((await table.gm.actor.user.slash("privacy")).response.message)
    table.guild.remove_member(table.gm.actor)
    assert (await table.gm.press(await table.gm.press(policy, "Forget me"), "Yes, forget me")).title == "Forgotten"
    async with table.unchanged():
        assert (await table.owner("campaign setup")).text == (await table.owner("campaign setup", place=side)).text
