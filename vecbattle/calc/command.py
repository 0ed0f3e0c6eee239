"""Answers each form of `vecbattle calc`."""

import csv
import io
import json
import re
from dataclasses import dataclass
from typing import Any

from vecbattle.calc.describing import aligned, report, tabulate
from vecbattle.calc.field import Field
from vecbattle.calc.goals import Goal, KnockOut, Outspeed, Survive
from vecbattle.calc.lines.implied import Keywords
from vecbattle.calc.lines.reading import VERSUS, read_attacks, read_side
from vecbattle.calc.pokemon import Pokemon, mod_of
from vecbattle.calc.solver import fewest_evs
from vecbattle.calc.sums import together
from vecbattle.calc.typed import Role, typed_keywords, typed_team
from vecbattle.calc.usage import Matchup, against_pool
from vecbattle.calc.verdict.verdicts import Chances
from vecbattle.dex.formats import find_format
from vecbattle.dex.names import quoted

_COLUMNS = ("foe", "item", "move", "least_percent", "most_percent", "uses", "chance", "verdict")


@dataclass(frozen=True)
class Command:
    """The options that all forms share."""

    gen: str
    format: str | None
    given_field: Keywords
    chances: Chances
    as_json: bool

    def _field(self, **more: Any) -> Keywords:
        is_doubles = self.format is not None and find_format(self.format).game_type == "doubles"
        return {"doubles": is_doubles} | self.given_field | more

    def team(self, given: str, keywords: str, role: Role) -> list[Pokemon]:
        return typed_team(given, keywords, role, self.gen, self.format)

    def one(self, given: str, keywords: str, role: Role) -> Pokemon:
        pokemon, *others = self.team(given, keywords, role)
        if others:
            raise ValueError(f"expected one {role}, but found {1 + len(others)}")
        return pokemon

    def each_attack(self, attackers: list[Pokemon], defenders: list[Pokemon], moves: tuple[str, ...]) -> str:
        records = report(attackers, defenders, moves, Field(**self._field()), self.chances)
        return json.dumps(records) if self.as_json else tabulate(records, len(defenders))

    def sum_of(self, attacks: list[tuple[Pokemon, str]], defender: Pokemon, field: Field | None = None) -> str:
        field = field or Field(**self._field())
        verdict = together(attacks, defender, field, gen=mod_of(defender), **self.chances._asdict())
        records = [report([attacker], [defender], [move], field, self.chances)[0] for attacker, move in attacks]
        if self.as_json:
            return json.dumps({"attacks": records, "chance": float(verdict.within(1)), "verdict": str(verdict)})
        return f"{tabulate(records, 1)}\ntogether: {verdict}"

    def line(self, text: str) -> tuple[str, bool]:
        """Also says whether the damage is that which the line states, if it states any."""
        questions, is_as_stated = read_attacks(text, self.gen, self.format, self.given_field)
        attacker, defender, move, field = questions[0]
        if len(questions) > 1:
            return self.sum_of([(each.attacker, each.move) for each in questions], defender, field), is_as_stated
        records = report([attacker], [defender], [move], field, self.chances)
        return json.dumps(records) if self.as_json else tabulate(records, 1), is_as_stated

    def pool(self, pokemon: Pokemon, format: str, top: int, as_csv: bool) -> str:
        lists = against_pool(pokemon, format, self._field(), **self.chances._asdict())._asdict()
        rows = {name: list(map(_row, matchups[: top or None])) for name, matchups in lists.items()}
        if self.as_json:
            return json.dumps({name: [dict(zip(_COLUMNS, row, strict=True)) for row in rows[name]] for name in rows})
        if as_csv:  # every cell is a number or comes from the dex, so no spreadsheet takes one for a formula
            file = io.StringIO()
            csv.writer(file, lineterminator="\n").writerows(
                [("list", *_COLUMNS), *((name, *row) for name in rows for row in rows[name])]
            )
            return file.getvalue().rstrip()
        titles = {
            "threats": f"Worst threats to {pokemon.set.species}",
            "targets": f"Best targets for {pokemon.set.species}",
        }
        cells = {
            name: [
                (foe, item, move or "-", f"{least} - {most}%", verdict)
                for foe, item, move, least, most, _, _, verdict in rows[name]
            ]
            for name in rows
        }
        return "\n\n".join(f"{titles[name]}\n{aligned(cells[name])}" for name in rows)

    def _goal(self, kind: str, text: str) -> Goal:
        """Such as `Weavile Icicle Crash in Snow, 2 uses, 87.5%, critical`."""
        words, *extras = text.split(",")
        terms: Keywords = {} if kind == "outspeed" else self.chances._asdict()
        field = self._field()
        for extra in map(str.strip, extras):
            if found := re.fullmatch(r"(\d+(?:\.\d+)?) ?%", extra):
                terms["chance"] = float(found[1]) / 100
            elif found := re.fullmatch(r"(\d{1,9}) uses?", extra):
                terms["uses"] = int(found[1])
            else:
                field |= {name: value for name, value in typed_keywords(extra).items() if value != {}}
        if kind == "survive":
            sides = [read_side(each, "attacker", field, has_move=True) for each in words.split(" + ")]
            attackers = [side.pokemon(self.gen, self.format) for side in sides]
            return Survive(attackers, [side.move for side in sides], Field(**field), **terms)
        *moves, words = VERSUS.split(words)
        if len(moves) != (kind == "ko"):
            raise ValueError(
                f"--{kind} takes {'MOVE vs. DEFENDER' if kind == 'ko' else 'a Pokémon'}, not {quoted(text)}"
            )
        side = read_side(words, "defender", field, has_move=False)
        if kind == "ko":
            return KnockOut(side.pokemon(self.gen, self.format), moves[0].split(" + "), Field(**field), **terms)
        side.keywords["boosts"] = {"spe": side.stage}
        return Outspeed(side.pokemon(self.gen, self.format), Field(**field), **terms)

    def spread(self, pokemon: Pokemon, texts: dict[str, tuple[str, ...]]) -> tuple[str, bool]:
        """Also says whether there is one."""
        try:
            goals = [self._goal(kind, text) for kind in texts for text in texts[kind]]
        except TypeError as error:
            raise ValueError(f"in a goal: {error}") from None
        found = fewest_evs(pokemon, goals)
        if self.as_json:
            return json.dumps({"evs": found.evs, "chances": found.chances, "reason": found.reason}), bool(found)
        if not found:
            return str(found), False
        reached = [
            (f"{100 * chance:.4g}%", goal._words(mod_of(pokemon)))
            for goal, chance in zip(goals, found.chances, strict=True)
        ]
        return f"{' '.join(filter(None, (pokemon.set.nature, pokemon.set.species)))}: {found}\n{aligned(reached)}", True


def _row(matchup: Matchup) -> tuple[Any, ...]:
    least, most = (int(10 * share + 1e-9) / 10 for share in matchup.percent)
    return matchup.foe.species, matchup.foe.item, matchup.move, least, most, *matchup[3:]
