"""The manual's pages, and their code blocks."""

import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


def blocks(page, language):
    found = _BLOCK.findall(PAGES[page].read_text("utf-8"))
    return [textwrap.dedent(code) for marked, code in found if marked == language]


def prose(path):
    return _BLOCK.sub("", path.read_text("utf-8"))
