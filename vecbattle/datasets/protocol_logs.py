"""Converts a spectator's or a player's log."""

import html
import json
import re
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.datasets.battles import ConvertedBattle, converted
from vecbattle.datasets.lines import LogParser
from vecbattle.datasets.points import Point, find_points
from vecbattle.datasets.rebuilding import Reading, add_rebuilt_rows, add_requested_rows, begin_reading
from vecbattle.datasets.rows import BattleRows, Contents
from vecbattle.dex.formats import Format, find_format
from vecbattle.dex.ids import FIRST_ABILITY, Ability
from vecbattle.dex.names import quoted
from vecbattle.engine.state.battle import Phase, Winner
from vecbattle.jit import using
from vecbattle.protocol.logs import SavedBattle
from vecbattle.protocol.older_logs import modernised
from vecbattle.protocol.reading_lines import ProtocolError
from vecbattle.protocol.reading_requests import RequestReader, side_of_request
from vecbattle.search.roots.sets import SetLibrary, library_of
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.pools import TeamPool, bundled_pool

_SPLIT = re.compile(r"\n\|split\|p\d\n.*")
_OLD_SPLIT = re.compile(r"\n\|split(\n.*)\n.*\n.*\n.*")  # a spectator's line, each player's, and the omniscient one
_START = re.compile(r"\n\|start\|?(?=\n)")
_HEADER = re.compile(r"\n\|(tier|gen|gametype)\|(.*)")
_ROOM = re.compile(r"\n>battle-([a-z0-9]+-\d+)")
_PLAYER = re.compile(r"\n\|player\|p([12])\|([^|\n]+)(?:\|[^|\n]*\|(\d{1,4})\b)?")
_RATING = re.compile(r"\n\|raw\|([^\n]{1,200}?)'s rating: (\d{1,4}) ")
_ENDING = re.compile(r"\n\|(?:win\|(.*)|tie\|?(?=\n))")
_REQUEST_OR_ENTRY = re.compile(r"\n\|(?:(request\|\{)|poke\||switch\|)")
_SAME_RULES = re.compile(r" \((Bo\d|Blitz)\)$")
_PHASE_KEYS = {Phase.MOVE: "active", Phase.SWITCH: "forceSwitch", Phase.TEAM_PREVIEW: "teamPreview"}

Requests = dict[int, dict[str, Any]]  # by point


def _format_of(text: str, given: Format | None) -> Format:
    header = {kind: value.strip() for kind, value in _HEADER.findall(text)}
    if given is None and "tier" not in header:
        raise ValueError("the log has no |tier| line, so its format has to be named")
    if given is None:
        tier = _SAME_RULES.sub("", header["tier"])
        given = find_format(tier if tier.startswith("[Gen") else f"[Gen {header.get('gen', 9)}] {tier}")
    for kind, expected in (("gen", str(given.gen)), ("gametype", given.game_type)):
        if header.get(kind, expected) != expected:
            raise ValueError(f"the log has |{kind}|{header[kind][:20]}, and {given.id} has |{kind}|{expected}")
    return given


def _public_text(text: str) -> str:
    """With a line feed at each end. A player who rejoins is sent the whole log again."""
    text = f"\n{text}\n"
    if len(rooms := set(_ROOM.findall(text))) > 1:
        raise ValueError(f"the log holds {len(rooms)} battles; give each a file of its own")
    text = text[max(0, text.rfind("\n|init|battle")) :]
    text = _OLD_SPLIT.sub(r"\1", _SPLIT.sub("", text)) if "\n|split" in text else text
    if (battles := len(_START.findall(text))) > 1:
        raise ValueError(f"the log holds {battles} battles; give each a file of its own")
    if "\n|switch|" not in text and "\n|poke|" not in text:
        raise ValueError("there is no battle in the file: it has no |switch|, |poke| or >start line")
    return text


def _players(text: str, usual_rating: int) -> tuple[list[str], list[int], int]:
    """Each player's first name and rating, and the winner."""
    names, ratings, sides = ["", ""], [0, 0], {}
    for number, name, rating in _PLAYER.findall(text):
        side = int(number) - 1
        names[side], ratings[side] = names[side] or name.strip(), ratings[side] or int(rating or 0)
        sides[name.strip()] = side
    for name, rating in _RATING.findall(text):
        if (side := sides.get(html.unescape(name), -1)) >= 0:
            ratings[side] = ratings[side] or int(rating)
    winner: int = Winner.NOT_YET
    if ending := _ENDING.search(text):
        sides = sides if names[0] != names[1] else {}
        winner = Winner.TIE if ending[1] is None else sides.get(ending[1].strip(), Winner.NOT_YET)
    return names, [rating or usual_rating for rating in ratings], winner


@lru_cache(maxsize=32)
def _sets_of(pool: TeamPool, mod: str) -> tuple[SetLibrary, NDArray[np.bool_], bool]:
    """Also the moves of the sets with Illusion, and whether there are any."""
    library, moves = library_of(pool, mod), np.zeros(FIRST_ABILITY, np.bool_)
    moves[library.builds["moves"][library.builds["ability"] == Ability.ILLUSION]] = True
    return library, moves, bool(moves.any())


def _requests_by_point(requests: list[tuple[int, str]], points: NDArray[Any], early: bool) -> list[Requests]:
    """For each side, the last request at each of its points, or none at all if one is missing.

    Older servers are `early`: they send a request before the lines that lead to it.
    """
    found: list[Requests] = [{}, {}]
    for position, text in requests:
        try:
            request = json.loads(text or "null")
        except (ValueError, RecursionError):
            raise ProtocolError(f"the request {quoted(text)} is not JSON") from None
        if request is not None:
            side = side_of_request(request)
            index = int(np.searchsorted(points["position"], position, "right")) - (not early or "update" in request)
            index = 0 if request.get("teamPreview") else index
            if 0 <= index < len(points) and request.get(_PHASE_KEYS[points["phase"][index]]):
                found[side][index] = request
    asked = (set(np.flatnonzero(points["asked"] >> side & 1).tolist()) for side in range(2))
    return [{at: each[at] for at in its} if its <= each.keys() else {} for each, its in zip(found, asked, strict=True)]


def _write_rows(parser: LogParser, reading: Reading, rows: BattleRows, requests: list[Requests]) -> None:
    log, count = parser.log, reading.found.count
    if not any(requests):
        add_rebuilt_rows(log, reading, rows.out, 0, count, 0b11)
        return
    readers = [RequestReader(log.rules) for _ in requests]
    for index in range(count):
        for player, reader in enumerate(readers):
            if index in requests[player]:
                reader.read(requests[player][index], player)
                add_requested_rows(reader.battle, reading, rows.out, index, player)
            elif not requests[player]:
                add_rebuilt_rows(log, reading, rows.out, index, index + 1, 1 << player)


def convert_log(saved: SavedBattle, name: str, contents: Contents, given: Format | None, pool: Any) -> ConvertedBattle:
    """`name` is the battle's id if the log has none. `pool` gives a format's teams, or None for its own."""
    text = _public_text(saved.text)
    format = _format_of(text, given)
    library, impostor_moves, knows_illusion = _sets_of(pool(format.id) or bundled_pool(format.id), format.mod)
    with using(format.variant):
        parser = LogParser(format)
        parser.read(modernised(text, format))
        reading = Reading(parser.log, library.set_index, knows_illusion=knows_illusion)
        points, proven = np.empty(parser.log.count + 1, np.dtype(Point)), np.zeros(parser.log.count + 1, np.bool_)
        found = reading.found
        found.points, found.proven, found.impostor_moves = points, proven, impostor_moves
        find_points(parser.log, found)
        if found.lacks_leads:
            raise ValueError("the log does not show both teams' leads; it must run from the battle's start")
        rows = BattleRows(format, contents, 2 * (found.count + TEAM_SIZE))
        if found.count:
            early = (first := _REQUEST_OR_ENTRY.search(text)) is not None and first[1] is not None
            begin_reading(parser.log, reading)
            _write_rows(parser, reading, rows, _requests_by_point(parser.requests, points[: found.count], early))
    names, ratings, winner = _players(text, saved.rating)
    room = _ROOM.search(f"\n{saved.text}")
    return converted(format, saved.id or (room[1] if room else name), rows.columns(), winner, names, ratings)
