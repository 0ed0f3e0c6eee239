"""Every link, path and name that a page mentions is still there."""

import re
from functools import cache

import pytest

from tests.docs.pages import PAGES, ROOT, prose

FOLDERS = ("vecbattle", "data", "compat", "examples", "benchmarks", "tests", "docs")
PATH = re.compile(r"\w[\w./-]*(/|\.(py|js|json|md|toml|pool|npz|txt))")
NAME = re.compile(r"--[a-z][a-z\d-]+|\b[A-Za-z]\w*_\w+|\b[A-Z][a-z]+[A-Z]\w+")
# Showdown's, another library's, or made by the reader or by a command.
ELSEWHERE = {
    "dist/data/", "scripts.js", "--help", "species_or_set",
    "GenData", "calculate_damage", "ShowdownServerConfiguration", "evaluate_player", "teampreview_team",
    "runs/", "skipped.txt", "data/MOD/", "vecbattle/mods/NAME/", "battle-FORMAT-N.txt",
    "gameplay_data.csv", "evaluation_summary.txt", "gameplay_data_edited_1.csv", "session_YYYYMMDD_HHMMSS",
}  # fmt: skip


@cache
def files():
    return [*ROOT.iterdir(), *(path for folder in FOLDERS for path in (ROOT / folder).rglob("*"))]


@cache
def words_in_code():
    code = [path for path in files() if path.suffix in (".py", ".js", ".toml") and path.parent.name != "docs"]
    text = "\n".join(path.read_text("utf-8") for path in code)
    return {*re.findall(r"\w+", text), *re.findall(r"--[\w-]+", text), *(path.stem for path in files())}


def quoted(page):
    return set(re.findall(r"`([^`]+)`", prose(PAGES[page]))) - ELSEWHERE


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(PAGES[page])):
        target = PAGES[page].parent / (file or page)
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.mark.parametrize("page", PAGES)
def test_paths_exist(page):
    paths = [each for each in quoted(page) if PATH.fullmatch(each)]
    assert [each for each in paths if not any(path.match(each) for path in files())] == []


@pytest.mark.parametrize("page", PAGES)
def test_names_and_flags_are_in_the_code(page):
    names = {name for each in quoted(page) for name in NAME.findall(each)}
    assert sorted(names - words_in_code() - ELSEWHERE) == []


def test_the_readme_links_every_page():
    assert [page for page in PAGES if page != "README.md" and f"(docs/{page})" not in prose(PAGES["README.md"])] == []
