"""The manual is current and whole. Its examples are run by pages.py."""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest
import reference
from pages import BLOCK

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def code(page):
    """The page's blocks of code, and each span of code on a line of its own."""
    blocks = [block["text"] for block in BLOCK.finditer(page.read_text(encoding="utf-8"))]
    return "\n".join(blocks + re.findall(r"`([^`]*)`", prose(page)))


def anchors(page):
    """Those that GitHub gives the headings."""
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """The file and the anchor of each link within the project."""
    for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        if "://" not in target:
            file, _, anchor = unquote(target).partition("#")
            yield (page.parent / file).resolve() if file else page, anchor


def test_the_generated_pages_are_current():
    for path, text in reference.generated().items():
        assert path.read_text(encoding="utf-8") == text, "run `make reference`"


def test_every_public_name_and_option_is_explained():
    names = reference.public_names()
    assert [name for name, value in names if not reference.first_sentence(value)] == []
    commands = reference.all_commands().values()
    assert [(c.name, p.name) for c in commands for p in c.params if not p.help] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(ROOT.glob("docs/*.md")) - {file for file, _ in links(ROOT / "README.md")} == set()
    pictures = {file for file in ROOT.glob("docs/**/*") if file.suffix in (".png", ".svg")}
    assert pictures - {file for page in PAGES for file, _ in links(page)} == set()


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/*.md")), ids=lambda page: page.name)
def test_a_command_line_that_is_not_run_has_real_options(page):
    commands = reference.all_commands()
    for name, rest in re.findall(r"(?:^|\$ |\| )begriff ([a-z]+)([^|#\n]*)", code(page), re.M):
        flags = {"-h", "--help"}.union(*(p.opts + p.secondary_opts for p in commands[name].params))
        assert set(re.findall(r"(?<=[ \[])--?[a-z][\w-]*", rest)) <= flags, f"begriff {name}{rest}"
