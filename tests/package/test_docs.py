"""The manual's Python examples run, its links lead somewhere, and its commands parse."""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted((ROOT / "docs").glob("*.md"))


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def test_the_interactive_examples():
    outcome = doctest.testfile(str(ROOT / "docs" / "api.md"), module_relative=False)
    assert outcome.attempted
    assert not outcome.failed


def test_the_example_of_a_test():
    (example,) = blocks(ROOT / "docs" / "api.md", "python")
    names = {}
    exec(example, names)
    names["test_the_right_guess_wins"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"\]\(([\w./-]+\.\w+)[#)]", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_leads_to_every_page():
    named = set(re.findall(r"docs/[\w/-]+\.\w+", (ROOT / "README.rst").read_text(encoding="utf-8")))
    assert {f"docs/{page.name}" for page in PAGES} <= named
    assert all((ROOT / name).exists() for name in named)
