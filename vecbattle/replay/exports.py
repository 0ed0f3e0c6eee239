"""The forms that a replay is written in."""

import base64
import hashlib
import html
import json
import os
from importlib import resources
from pathlib import Path
from string import Template
from typing import Literal, get_args

from vecbattle.dex.names import quoted
from vecbattle.protocol.logs import BattleLog, LogSource, read_log
from vecbattle.replay.story import story_of
from vecbattle.writing import write

Form = Literal["page", "showdown", "log"]


def _asset(name: str) -> str:
    return resources.files("vecbattle.replay").joinpath(name).read_text("utf-8")


def _allowed(source: str) -> str:
    """The page's security policy lets only its own script and style sheet run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _page(log: BattleLog) -> str:
    story, style, script = story_of(log), _asset("page.css"), _asset("page.js")
    return Template(_asset("page.html")).substitute(
        title=html.escape(" vs. ".join(" & ".join(story["players"][side] for side in team) for team in story["teams"])),
        policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}",
        story=json.dumps(story, separators=(",", ":")).replace("<", "\\u003c"),
        style=style,
        script=script,
    )


def _showdown_page(log: BattleLog) -> str:
    """Showdown's viewer takes the backslash off each slash. It has no escape for `<!--`, which would unbalance tags."""
    text = "\n".join(log.lines).replace("/", "\\/").replace("<!--", "<\u200b!--")
    return Template(_asset("showdown.html")).substitute(log=text)


def render(log: LogSource, form: Form = "page") -> str:
    """A replay as text. `log` is a protocol log or an input log: the text itself, its lines, or a file.

    "page" is one HTML page that works offline. "showdown" is the page that Showdown's own viewer plays, which it loads
    from the web, and "log" is the bare protocol inside that page.
    """
    if form not in get_args(Form):
        raise ValueError(f"a replay's form is one of {', '.join(get_args(Form))}, not {quoted(form)}")
    battle = read_log(log)
    if form == "log":
        return "\n".join(battle.lines) + "\n"
    return _page(battle) if form == "page" else _showdown_page(battle)


def save(log: LogSource, path: str | os.PathLike[str], form: Form = "page") -> Path:
    """Writes what `render` gives. An earlier file at the path is replaced only once the new one is whole."""
    target = Path(path)
    if isinstance(log, str | os.PathLike) and os.path.exists(log) and target.exists() and target.samefile(log):
        raise ValueError(f"the replay would overwrite its own log, {target}; give it another path")
    write(target, render(log, form).encode())
    return target
