"""Results in words: the usual line, and a table of one team against another."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vecbattle.calc.field import Field
from vecbattle.calc.lines.writing import lines_of
from vecbattle.calc.pokemon import Pokemon, attacks_of
from vecbattle.calc.queries import damage
from vecbattle.calc.verdict.verdicts import Chances
from vecbattle.dex.generations import Generation

_USES_LISTED = range(1, 5)


def describe(
    attacker: Any,
    defender: Any,
    move: Any,
    field: Any = None,
    *,
    gen: Generation | None = None,
    accuracy: bool = False,
    critical_hits: bool = False,
    varying_hits: bool = False,
) -> Any:
    """A question and its verdict in the line that damage calculators print.

    The arguments broadcast as those of `damage` do, and several questions give an array of lines.
    """
    result = damage(attacker, defender, move, field, gen=gen)
    verdict = result.verdict(accuracy=accuracy, critical_hits=critical_hits, varying_hits=varying_hits)
    return lines_of(result, verdict)[()]


def report(
    attackers: Sequence[Pokemon], defenders: Sequence[Pokemon], moves: Sequence[str], field: Field, chances: Chances
) -> list[dict[str, Any]]:
    """A record for each attacker, move and defender. With no moves, each attacker uses its own attacks."""
    asked = [(one, other, move) for one in attackers for move in moves or attacks_of(one) for other in defenders]
    if not asked:
        raise ValueError("no attacker has a damaging move; name one after the defender")
    result = damage(*map(list, zip(*asked, strict=True)), field)  # type: ignore[call-arg, arg-type]
    verdict = result.verdict(**chances._asdict())
    lines = lines_of(result, verdict)
    by_hits_alone = np.stack([result.ko_chance(uses) for uses in _USES_LISTED], -1)
    within = np.stack([verdict.within(uses) for uses in _USES_LISTED], -1)
    return [
        {
            "attacker": attacker.set.species,
            "defender": defender.set.species,
            "move": result.moves[index],
            "rolls": result.rolls[index].tolist(),
            "percent": [round(float(end(result.percent[index])), 2) for end in (np.min, np.max)],
            "hits": int(result.hits[index]),
            "hp": int(result.hp[index]),
            "max_hp": int(result.max_hp[index]),
            "ko_chance": by_hits_alone[index].tolist(),
            "within": within[index].tolist(),
            "verdict": verdict.text[index] or ("no KO in 9 uses" if result.hits[index] else "no damage"),
            "text": lines[index],
        }
        for index, (attacker, defender, _) in enumerate(asked)
    ]


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def tabulate(records: Sequence[dict[str, Any]], columns: int) -> str:
    """A report as lines, or with several defenders as a table of percentages that has a column for each."""
    if columns == 1:
        return "\n".join(record["text"] for record in records)
    rows = [["", "", *(record["defender"] for record in records[:columns])]]
    for start in range(0, len(records), columns):
        row = records[start : start + columns]
        cells = ["{:.1f}-{:.1f}%".format(*record["percent"]) if record["hits"] else "-" for record in row]
        rows.append([row[0]["attacker"], row[0]["move"], *cells])
    return aligned(rows)
