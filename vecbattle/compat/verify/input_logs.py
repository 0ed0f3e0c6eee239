"""Reads a user's input logs, for comparison with Showdown."""

import contextlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from vecbattle.compat.verify.oracle import Oracle
from vecbattle.dex.formats import find_format
from vecbattle.protocol.options import json_object, to_json
from vecbattle.protocol.piping import checked_line, text_stream
from vecbattle.protocol.seeds import fresh_seed
from vecbattle.protocol.simulator import BattleFaultError, Simulator

_SIDES = ("p1", "p2", "p3", "p4")
InputLog = str | os.PathLike[str] | Iterable[str]


def read_input_logs(source: InputLog, oracle: Oracle) -> list[tuple[str, list[str]]]:
    """Each battle's name and lines, from a file, or from the lines themselves as one text or a list."""
    if isinstance(source, os.PathLike) or (isinstance(source, str) and "\n" not in source and source[:1] != ">"):
        with Path(source).open("rb") as file:
            name, text = Path(source).stem, text_stream(file).read()
    else:
        name, text = "input", source if isinstance(source, str) else "\n".join(source)
    cases = _cases(text) if text.lstrip().startswith(("[", "{")) else [(name, text.split("\n"))]
    logs = []
    for case, lines in cases:
        battles = _battles(case, lines, oracle)
        logs += [(f"{case}-{n}" if len(battles) > 1 else case, battle) for n, battle in enumerate(battles, 1)]
    if not logs:
        raise ValueError(f"{name}: there is no `>start` line, so this is not an input log")
    return logs


def _cases(text: str) -> list[tuple[str, list[str]]]:
    """Takes `[{"id": …, "input": […]}]`, and the `inputLog` of an `end` message."""
    try:
        value = json.loads(text)
        cases = [
            (str(case.get("id", f"case-{number}")), case.get("input") or case["inputLog"])
            for number, case in enumerate(value if isinstance(value, list) else [value], 1)
        ]
        return [(name, (lines if isinstance(lines, str) else "\n".join(lines)).split("\n")) for name, lines in cases]
    except (ValueError, RecursionError, AttributeError, KeyError, TypeError) as error:
        raise ValueError(f'JSON input logs look like [{{"id": "name", "input": [">start …"]}}] ({error!r})') from None


def _battles(name: str, lines: list[str], oracle: Oracle) -> list[list[str]]:
    """Tries every line on our simulator first, so that a malformed one is an error and not a difference."""
    battles: list[list[str]] = []
    simulator = Simulator(viewer="spectator")
    for number, written in enumerate(lines, 1):
        try:
            line = checked_line(written).rstrip("\r")
            if not line.startswith(">") or line.startswith(">version"):
                continue
            line = _pinned(line, simulator, oracle)
            with contextlib.suppress(BattleFaultError):  # the comparison reports it
                simulator.write(line)
        except ValueError as error:
            raise ValueError(f"{name}: line {number}: {error}") from None
        if line.startswith(">start "):
            battles.append([])
        battles[-1].append(line)
    return battles


def _pinned(line: str, simulator: Simulator, oracle: Oracle) -> str:
    """Spells out the seeds and teams that each simulator would otherwise pick for itself."""
    command, _, argument = line.partition(" ")
    if command == ">reseed" and not argument.strip():
        return f">reseed {fresh_seed()}"
    if command == ">start":
        options = json_object(command, argument)
        options["seed"] = options.get("seed") or fresh_seed()
        for key in _SIDES:
            if isinstance(options.get(key), dict):
                options[key] = _with_team(options[key], str(options.get("formatid")), oracle)
        return f">start {to_json(options)}"
    side, _, text = argument.partition(" ")
    if command == ">player" and side in _SIDES and _SIDES.index(side) not in simulator.match.players:
        return f">player {side} {to_json(_with_team(json_object(command, text), simulator.match.format.id, oracle))}"
    return line


def _with_team(player: dict[str, Any], format_id: str, oracle: Oracle) -> dict[str, Any]:
    """A server's log of a random battle has only each player's seed, which means a team to Showdown's generator."""
    if player.get("team") not in (None, ""):
        return player
    start = to_json({"formatid": find_format(format_id, any_shape=True).id, "p1": {"seed": player.get("seed")}})
    opening, answer = oracle.write([f">start {start}", ">requestteam p1"])
    if opening.error:
        raise ValueError(f"Showdown cannot make a team for this player: {opening.error}")
    return player | {"team": answer.messages[0].partition("\n")[2]}
