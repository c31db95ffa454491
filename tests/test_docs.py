import re

from tests import observer, reference

PAGES = [reference.DOCS.parent / "README.md", *reference.DOCS.glob("*.md")]


def test_the_generated_parts_are_current():
    for path, text in reference.pages():
        assert path.read_text("utf-8") == text, "run make docs"


async def test_the_reference_has_every_command_and_no_page_or_card_names_another(server):
    real = {command.qualified_name for command in observer.leaves(server.bot)}
    assert set(re.findall(r"### `/(.+)`", (reference.DOCS / "commands.md").read_text("utf-8"))) == real
    for path in (*PAGES, *reference.DOCS.parent.glob("bot/**/*.py")):
        named = re.findall(r"`/((?:powers|magic|retain|character|campaign|rules) \w+)", path.read_text("utf-8"))
        assert set(named) <= real, path


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r'(?:\]\(|src=")(?!http)([^)"#]+)', page.read_text("utf-8")):
            assert (page.parent / target).exists(), page
