"""Reads export text, teambuilder backups and packed lines, in any mix."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import starmap

from vecbattle.dex.names import quoted
from vecbattle.teams.generations import completed
from vecbattle.teams.lines import has_nickname, read_detail, read_title
from vecbattle.teams.packed import BARS_A_SET, unpack_named_line
from vecbattle.teams.sets import NamedTeam, PokemonSet, TeamError, located
from vecbattle.teams.spreads import Fields, read_spreads

_TEAM_HEADING = re.compile(r"===|\[gen ?\d[^|]*$", re.IGNORECASE)
_HEADED_GENERATION = re.compile(r"[= ]*\[gen ?([1-9])", re.IGNORECASE)
_HEADED_FORMAT = re.compile(r"^\[[^\]]*\]")
_DIVIDER = re.compile(r"[-_*~–—]{2,}$|```\w*$|$")
_COMMENT_MARKS = ("#", "//")
_PADDING = " \t\ufeff\u200b\u200e\u200f\u2060\x1a"
_ODD_SPACES = dict.fromkeys(map(ord, "\t\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"), " ")


class _Reader:
    """Takes each line by what it says, since people add and lose the blank lines between sets."""

    def __init__(self, mod: str | None) -> None:
        self.mod, self.headed_mod, self.headed_name = mod, "gen9", ""
        # Each has its name. A set is finished as it is taken, so that errors name its line.
        self.teams: list[tuple[str, Iterable[PokemonSet]]] = []
        self.sets: list[tuple[int, Fields]] = []  # each with the number of its first line
        self.after_gap = True

    def read(self, number: int, raw_line: str) -> None:
        line = raw_line.translate(_ODD_SPACES).strip().strip(_PADDING)
        is_gap = True
        if _DIVIDER.match(line):
            pass
        elif line.count("|") >= BARS_A_SET:
            self.read_packed(raw_line)
        elif _TEAM_HEADING.match(line) and not has_nickname(line):
            self.end_team()
            self.headed_mod = f"gen{found[1]}" if (found := _HEADED_GENERATION.match(line)) else "gen9"
            self.headed_name = _HEADED_FORMAT.sub("", line.strip("= ")).strip()
        elif line.startswith(_COMMENT_MARKS) and not (self.after_gap and has_nickname(line)):
            is_gap = self.after_gap
        elif "|" in line and not has_nickname(line):
            self.read_packed(raw_line)
        else:
            self.read_set_line(number, line)
            is_gap = False
        self.after_gap = is_gap

    def read_packed(self, line: str) -> None:
        self.end_team()
        name, team = unpack_named_line(line.strip(_PADDING).rstrip())
        if team:
            self.teams.append((name or self.headed_name, team))
            self.headed_name = ""

    def read_set_line(self, number: int, line: str) -> None:
        try:
            detail = read_detail(line)
        except ValueError:
            if not (self.after_gap and has_nickname(line)):
                raise
            detail = None
        if detail is None:
            self.sets.append((number, read_title(line)))
        elif self.sets:
            _add(self.sets[-1][1], detail)
        else:
            raise TeamError(f"{quoted(line)} comes before any Pokémon; start the set with its species")

    def end_team(self) -> None:
        if self.sets:
            self.teams.append((self.headed_name, starmap(partial(_finished, self.mod or self.headed_mod), self.sets)))
            self.headed_name = ""
        self.sets = []


def _add(fields: Fields, detail: Fields) -> None:
    for field, value in detail.items():
        if field == "moves":
            fields.setdefault("moves", []).extend(value)
        elif fields.setdefault(field, value) != value:
            what = field.replace("_", " ")
            raise TeamError(f"a second, different {what} line for {fields['species']}; is a species line missing?")


def _finished(mod: str, number: int, fields: Fields) -> PokemonSet:
    if "Frustration" in fields.get("moves", ()):
        fields.setdefault("happiness", 0)
    with located(f"line {number}: {fields['species']}"):
        return completed(PokemonSet(**read_spreads(fields)), mod)


def teams_from_text(text: str, mod: str | None) -> list[NamedTeam]:
    reader = _Reader(mod)
    for number, line in enumerate(text.splitlines(), 1):
        with located(f"line {number}"):
            reader.read(number, line)
    reader.end_team()
    return [NamedTeam(name, tuple(sets)) for name, sets in reader.teams]
