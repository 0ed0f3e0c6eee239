"""Turns files, bytes and text into teams, whatever their encoding and form."""

import codecs
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from vecbattle.dex.generations import Generation, mod_named
from vecbattle.dex.names import quoted
from vecbattle.teams.json_form import team_from_json
from vecbattle.teams.sets import NamedTeam, Team, TeamError, located
from vecbattle.teams.text import teams_from_text

SIZE_LIMIT = 16 * 2**20

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_JSON_START = re.compile(r'\[\s*[\[{"\]]|\{\s*["}]')
_FILLER = re.compile(r"(?:\s++|(?:```|//|#)[^\r\n]*+)*+")  # space, Markdown fences and comments
_SYSTEM_FILES = frozenset({"desktop.ini", "thumbs.db"})


def parse_teams(source: str | bytes, *, gen: Generation | None = None) -> list[Team]:
    """Every team in export text, a teambuilder backup, packed lines or JSON. Raises TeamError if there is none.

    Export text is read for `gen`, or else for the generation in its heading: docs/teams.md says what that fills in.
    """
    return [each.team for each in parse_named_teams(source, gen)]


def parse_named_teams(source: str | bytes, gen: Generation | None) -> list[NamedTeam]:
    """A team has the name in its heading, or before its packed line."""
    mod = None if gen is None else mod_named(gen)
    if not isinstance(source, str | bytes):
        raise TeamError(f"teams are read from text or bytes, not {quoted(source)}")
    if len(source) > SIZE_LIMIT:
        raise TeamError(f"the input is over the limit of {SIZE_LIMIT // 2**20} MiB; split it into a folder of files")
    text = (_decoded(source) if isinstance(source, bytes) else source).lstrip("\ufeff")
    is_json = _JSON_START.match(text, _past_filler(text, 0))
    teams = _teams_from_json_text(text, mod) if is_json else teams_from_text(text, mod)
    if not teams:
        raise TeamError("there is no team in the input")
    return teams


def parse_team(source: str | bytes, *, gen: Generation | None = None) -> Team:
    """The one team in the input."""
    teams = parse_teams(source, gen=gen)
    if len(teams) > 1:
        raise TeamError(f"expected one team, but found {len(teams)}")
    return teams[0]


def teams_from_stream(stream: BinaryIO, gen: Generation | None = None) -> list[Team]:
    return parse_teams(stream.read(SIZE_LIMIT + 1), gen=gen)


def read_teams(path: str | os.PathLike[str], *, gen: Generation | None = None) -> list[Team]:
    """Every team in a file, or in the files under a folder in the order of their names."""
    return [each.team for each in read_named_teams(path, gen)]


def read_named_teams(path: str | os.PathLike[str], gen: Generation | None) -> list[NamedTeam]:
    """A team with no name of its own has its file's, with a number if the file has several."""
    mod = None if gen is None else mod_named(gen)
    try:
        files = list(_files(Path(path)))
        if not files:
            raise TeamError(f"{path}: the folder has no files")
        return [team for file in files for team in _read_file(file, mod)]
    except OSError as error:
        raise TeamError(f"cannot read {error.filename or path}: {error.strerror}") from None


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir(), key=lambda each: each.name):
        if not child.name.startswith(".") and child.name.lower() not in _SYSTEM_FILES:
            yield from _files(child)


def _read_file(file: Path, mod: str | None) -> list[NamedTeam]:
    with located(str(file)), file.open("rb") as stream:
        teams = parse_named_teams(stream.read(SIZE_LIMIT + 1), mod)
    numbered = enumerate(teams, 1)
    return [NamedTeam(name or file.stem + f" {number}" * (len(teams) > 1), team) for number, (name, team) in numbered]


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    if data.count(0) > len(data) // 8:
        return ("utf-16-be",) if data[::2].count(0) > data[1::2].count(0) else ("utf-16-le",)
    return ("utf-8", "cp1252")


def _decoded(data: bytes) -> str:
    for encoding in _encodings(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise TeamError("the input is not text in a known encoding; save it as UTF-8")


def _past_filler(text: str, position: int) -> int:
    filler = _FILLER.match(text, position)
    return filler.end() if filler else position


def _json_values(text: str) -> Iterator[object]:
    """Each value of a JSON document, or of several that follow one another."""
    decoder = json.JSONDecoder()
    position = 0
    while (position := _past_filler(text, position)) < len(text):
        value, position = decoder.raw_decode(text, position)
        yield value


def _teams_from_json_text(text: str, mod: str | None) -> list[NamedTeam]:
    try:
        values = list(_json_values(text))
    except (ValueError, RecursionError) as error:
        try:
            return teams_from_text(text, mod)  # a nickname can start the way JSON does
        except TeamError:
            raise TeamError(f"the JSON is broken: {error}") from None
    if all(isinstance(value, dict) for value in values):
        values = [values]
    listed = [team for value in values for team in _listed_teams(value)]
    teams = []
    for number, team in enumerate(listed, 1):
        with located(f"team {number}"):
            teams += teams_from_text(team, mod) if isinstance(team, str) else [NamedTeam("", team_from_json(team))]
    return [each for each in teams if each.team]


def _listed_teams(value: object) -> list[object]:
    if isinstance(value, list) and all(isinstance(each, list | str) for each in value):
        return value
    return [value]
