"""What users stored with a released version opens, whole, in this one."""

import json
import shutil
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlalchemy import MetaData, create_engine, select, text

from bot.db.address import parse_address
from bot.db.schema import migrate
from tests.table import Seen, open_table

RELEASED = Path(__file__).parent / "released"
CAMPAIGN = json.loads((RELEASED / "campaign.json").read_bytes())
BUTTONS = json.loads((RELEASED / "buttons.json").read_bytes())
MADE_AT = datetime(2026, 1, 9, 10, tzinfo=UTC)  # Just before the queued card is due.

# What each action's released button must lead to.
ANSWERS = {
    "answer": "a GM of Long Night",
    "apply": "Arson: none → 5%",
    "asked": "Tobias senses",
    "board": "Tobias",
    "create": "Vasili failed",
    "delete": "had expired",
    "draw": "Mara now has",
    "entry": "The miller",
    "export": "every secret",
    "forget": "Forget you?",
    "gift": "Gift of stage",
    "history": "History",
    "list": "Strahd",
    "object": "keeps its GMs",
    "odds": "The bridge",
    "open": "Long Night",
    "own": "Mara rolled",
    "plan": "This would take back",
    "privacy": "Forget you?",
    "proposal": "Arson",
    "redeem": "Zoë was",
    "remaining": "2 of 4",
    "rest": "Mara senses",
    "results": "Tobias senses",
    "reveal": "Stage",
    "roll": "against 32%",
    "status": "Grave robbing",
    "tables": "Grave robbing",
    "tell": "",
    "undo": "no longer stands",
    "write": "Night sight",
}


def copy_rows(source, connection):
    """By reflection, so that revision 0001 is filled without today's models."""
    old, new = MetaData(), MetaData()
    engine = create_engine(f"sqlite:///{source}")
    with engine.connect() as released:
        old.reflect(released), new.reflect(connection)
        for table in (it for it in old.sorted_tables if it.name != "alembic_version"):
            for row in released.execute(select(table)):
                values = {
                    key: it.replace(tzinfo=UTC) if isinstance(it, datetime) else it for key, it in row._mapping.items()
                }
                connection.execute(new.tables[table.name].insert().values(values))
    engine.dispose()
    connection.execute(text("SELECT setval('entries_seq_seq', 1000)"))


@asynccontextmanager
async def upgraded(databases, tmp_path):
    copy = shutil.copy(RELEASED / "database.sqlite3", tmp_path)
    async with databases(migrated=False) as url:
        address = parse_address(url)
        if url.startswith("sqlite"):
            shutil.copy(copy, address.path)
        else:
            await migrate(address, target="0001")
            engine = address.engine()
            async with engine.begin() as connection:
                await connection.run_sync(lambda it: copy_rows(copy, it))
            await engine.dispose()
        await migrate(address)
        async with databases() as empty, open_table(empty, now=MADE_AT) as table:
            # SimCord hands out the same ids in the same order: first the people's, then the stored interactions'.
            table.cleo, table.dan = table.person("Cleo"), table.person("Dan")
            for _ in range(1000):
                table.env.backend.snowflake()
            table.url = url
            await table.restart()
            table.dice.seed(0)
            yield table


@pytest.fixture
async def old(databases, tmp_path):
    async with upgraded(databases, tmp_path) as table:
        yield table


def holds(whole, part):
    """Is all of `part` in `whole`, which may have gained keys?"""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], it) for key, it in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def by_name(file):
    """The file with its characters' order taken out."""
    names = [it["name"] for it in file["characters"]]
    entries = [
        it | {"character": None if it["character"] is None else names[it["character"]]} for it in file["entries"]
    ]
    return file | {"version": 0, "characters": dict(zip(names, file["characters"], strict=True)), "entries": entries}


async def exported(table):
    return by_name(json.loads(await (await table.gm("campaign export")).file()))


async def every_card(table):
    page, cards = await table.gm("campaign history"), []
    while True:
        cards += [await table.gm.open(page, index) for index in range(len(page.menu))]
        if "Older" not in page.buttons:
            return cards
        page = await table.gm.press(page, "Older")


async def test_the_released_database_is_whole_and_every_entry_reads(old):
    assert holds(await exported(old), by_name(CAMPAIGN))
    assert len([card for card in await every_card(old) if card.title]) == len(CAMPAIGN["entries"])
    await old.wait(minutes=20)
    assert "Still queued" in old.gm.inbox[-1]


async def test_the_released_campaign_file_is_whole_and_every_entry_reads(server):
    await server.gm("campaign setup")
    assert (await server.gm("campaign import", file=("c.json", (RELEASED / "campaign.json").read_bytes()))).title
    file = await exported(server)
    assert holds(file | {"entries": file["entries"][1:-1]}, by_name(CAMPAIGN))
    assert len([card for card in await every_card(server) if card.title]) == len(CAMPAIGN["entries"]) + 2


async def test_the_released_rules_file_reads(table):
    question = await table.gm("rules import", file=("r.csv", (RELEASED / "house-rules.csv").read_bytes()))
    assert question.title == "Apply 2 changes?"
    assert "Necromancy, level 2: 4% → 5%\nGrave robbing: none → 7%" in question


# These use up or change what other buttons act on, so each gets a database of its own.
ALONE = [[it] for it in BUTTONS if it["id"].split(":")[1] in ("answer", "apply", "delete", "forget", "undo")]
TOGETHER = [it for it in BUTTONS if [it] not in ALONE]


@pytest.mark.parametrize("buttons", [TOGETHER, *ALONE], ids=lambda buttons: buttons[0]["label"])
async def test_every_released_button_works(old, buttons):
    for button in buttons:
        answer = await getattr(old, button["who"]).forge(button["id"], button["value"], button["where"])
        if button["where"] == "public" and not answer.title:  # A private note about the public answer.
            answer = old.ben.sees[-1]
        wanted = ANSWERS[button["id"].split(":")[1]]
        if isinstance(answer, Seen):
            assert answer.title or "told already" in answer, (button, answer)
            assert wanted in answer, button
        else:
            assert wanted in str(answer.modal), button


async def test_a_gms_released_buttons_refuse_a_player_and_the_servers_owner(old):
    open_to_all = ("entry", "history", "list", "open", "remaining", "status")
    async with old.unchanged():
        for button in (it for it in BUTTONS if it["who"] == "gm" and it["id"].split(":")[1] not in open_to_all):
            for person in (old.ben, old.owner):
                assert "Only a GM" in await person.forge(button["id"], button["value"]), button
