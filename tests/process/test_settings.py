import logging
import re
from pathlib import Path

import pytest

from bot import logs, settings
from bot.settings import StartError

EXAMPLE = Path(__file__).parents[2] / ".env.example"
NAMES = re.findall(r"^(\w+)=", EXAMPLE.read_text(), re.MULTILINE)


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in NAMES:
        monkeypatch.delenv(name, raising=False)

    def from_file(text):
        Path(".env").write_text(text)
        return settings.load()

    return from_file


def test_the_example_lists_every_setting_at_its_default(load):
    assert set(NAMES) == set(re.findall(r'values\.get\("(\w+)"', Path(settings.__file__).read_text()))
    assert load(EXAMPLE.read_text()) == load("")


def test_values_are_read_as_people_write_them_and_the_environment_wins(load, monkeypatch):
    monkeypatch.setenv("SHARD_COUNT", "4")
    text = (
        '\ufeffDISCORD_TOKEN = "abc"\r\nSHARD_COUNT=9\nSHARD_IDS=[2, 0]\nDATABASE_URL=postgres://h/db\nLOG_LEVEL=debug'
    )
    loaded = load(text)
    assert (loaded.token, loaded.shard_count, loaded.shard_ids, loaded.log_level) == ("abc", 4, (0, 2), logging.DEBUG)
    assert "abc" not in repr(loaded)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SHARD_IDS=0", "SHARD_COUNT"),
        ("SHARD_COUNT=two", "SHARD_COUNT"),
        ("SHARD_COUNT=2\nSHARD_IDS=2", "SHARD_IDS"),
        ("SHARD_COUNT=2\nSHARD_IDS=1", "PostgreSQL"),
        ("LOG_LEVEL=loud", "LOG_LEVEL"),
        ("DISCORD_API_URL=localhost", "DISCORD_API_URL"),
    ],
)
def test_a_bad_setting_is_named(load, text, cause):
    with pytest.raises(StartError, match=cause):
        load(text)


def test_a_logged_exception_gives_its_place_and_not_its_message():
    note = "classified"
    with pytest.raises(ValueError, match=note) as caught:
        int(note)
    logged = logs.Discreet().formatException((caught.type, caught.value, caught.tb))
    assert "int(note)" in logged
    assert "ValueError" in logged
    assert note not in logged
