"""Rewrites the logs of earlier Showdown servers as today's would have written them."""

import re

from vecbattle.dex.formats import Format
from vecbattle.teams.builds import TEAM_SIZE

_IDENT = r"p[12][ab]: [^|\n]*"
_SWITCH = re.compile(r"\|switch\|(p[12][ab])")
_PASSING = ("Baton Pass", "Shed Tail")
# Each is tried only on a log that has the text before it.
_SPELLINGS = (
    ("|-weather|Snow", re.compile(r"^\|-weather\|Snow\b", re.MULTILINE), "|-weather|Snowscape"),
    (
        "|-sethp|",  # Pain Split had one line for both
        re.compile(rf"^\|-sethp\|({_IDENT}\|[^|\n]*)\|({_IDENT}\|[^|\n]*)(.*)", re.MULTILINE),
        r"|-sethp|\1\3|[silent]\n|-sethp|\2\3",
    ),
)


def _with_team_sizes(text: str, format: Format) -> str:
    def size(side: str) -> int:
        listed = text.count(f"\n|poke|{side}|") or TEAM_SIZE
        return min(listed, format.rules.picked_size or listed)

    sizes = "".join(f"|teamsize|{side}|{size(side)}\n" for side in ("p1", "p2"))
    return re.sub(r"^(?=\|start\|?$)", sizes, text, count=1, flags=re.MULTILINE)


def _with_upkeep(turn: str, generation: int) -> str:
    """The line comes before the fainted are replaced, except up to Gen 3, where that happens within the turn."""
    lines = turn.split("\n")
    end, fainted = len(lines) - 1, set()
    for number, line in enumerate(lines):
        if line.startswith("|faint|"):
            fainted.add(line[7:10])
        elif generation > 3 and (switch := _SWITCH.match(line)) and switch[1] in fainted:
            end = number - (lines[number - 1] == "|")
            break
    is_cut_short = generation == 1 and bool(fainted)
    return turn if is_cut_short else "\n".join([*lines[:end], "|upkeep", *lines[end:]])


def _with_passes_named(text: str) -> str:
    """A switch did not say which move had brought it about."""
    lines, passing = text.split("\n"), {}
    for number, line in enumerate(lines):
        if line.startswith("|move|"):
            move, failed = [*line.split("|"), ""][3], "[still]" in line
            passing = {line[6:9]: move} if move in _PASSING and not failed else {}
        elif line.startswith(("|-fail|", "|upkeep", "|turn|")):
            passing = {}
        elif (switch := _SWITCH.match(line)) and switch[1] in passing:
            lines[number] += "" if "|[from]" in line else f"|[from] {passing[switch[1]]}"
            passing = {}
    return "\n".join(lines)


def modernised(text: str, format: Format) -> str:
    """`text` is a spectator's or a player's log. One from today's server stays as it is."""
    for sign, pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text) if sign in text else text
    if "\n|teamsize|" not in text:
        text = _with_team_sizes(text, format)
    if "\n|upkeep" not in text:
        opening, *turns = re.split(r"^(?=\|turn\|)", text, flags=re.MULTILINE)
        text = "".join([opening, *(_with_upkeep(turn, format.gen) for turn in turns[:-1]), *turns[-1:]])
    return _with_passes_named(text) if any(f"|{move}|" in text for move in _PASSING) else text
