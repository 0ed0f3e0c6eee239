"""Cuts a difference down to a short input log that still shows it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from vecbattle.compat.verify.lockstep import Lockstep
from vecbattle.compat.verify.oracle import Oracle, ShowdownFailedError
from vecbattle.compat.verify.random_logs import requests_in
from vecbattle.compat.verify.reports import Difference, DifferenceError
from vecbattle.protocol.options import to_json
from vecbattle.teams import PokemonSet, Team, display_name, pack_team, parse_team

_MOST_TRIALS = 300


class _Step(NamedTuple):
    """All the choices that one update waited for."""

    seed: str | None  # given to the battle first, so that the step has its old luck wherever it is put
    lines: tuple[str, ...]
    standing: dict[str, list[str]]  # each side's Pokémon by name, the active ones first


@dataclass(frozen=True)
class _Battle:
    start: str
    players: dict[str, dict[str, Any]]
    teams: dict[str, Team]
    steps: tuple[_Step, ...]

    def lines(self) -> list[str]:
        players = (self.players[side] | {"team": pack_team(team)} for side, team in self.teams.items())
        lines = [
            self.start,
            *(f">player {side} {to_json(each)}" for side, each in zip(self.teams, players, strict=True)),
        ]
        return lines + [
            line for step in self.steps for line in (*[f">reseed {step.seed}"] * bool(step.seed), *step.lines)
        ]


def _by_name(choice: str, names: list[str]) -> str:
    """Switches count by a team's present order, which depends on the earlier ones."""
    return re.sub(r"switch (\d)", lambda found: f"switch {dict(enumerate(names, 1)).get(int(found[1]), 0)}", choice)


def _taken_apart(input_log: tuple[str, ...], oracle: Oracle) -> _Battle:
    players = {line[8:10]: json.loads(line[11:]) for line in input_log if line.startswith(">player ")}
    steps: list[_Step] = []
    standing: dict[str, list[str]] = {}
    seed, is_new = None, True
    for line, reply in zip(input_log, oracle.write(input_log), strict=True):
        if line[1:3] in standing:
            if is_new:
                steps.append(_Step(seed, (), dict(standing)))
            steps[-1] = steps[-1]._replace(lines=(*steps[-1].lines, _by_name(line, standing[line[1:3]])))
        for side, request in requests_in(reply.messages).items():
            standing[side] = [each["ident"].partition(": ")[2] for each in request["side"]["pokemon"]]
        seed, is_new = reply.seed, any(message.startswith("update\n") for message in reply.messages)
    teams = {side: parse_team(player["team"]) for side, player in players.items()}
    return _Battle(input_log[0], players, teams, tuple(steps))


def _begun_late(battle: _Battle) -> Iterator[_Battle]:
    """Only the last steps, led by those who were out then."""
    has_preview = bool(battle.steps) and " team " in battle.steps[0].lines[0]
    preview = (_Step(None, tuple(f">{side} default" for side in battle.teams), {}),) * has_preview
    for kept in (count for count in (1, 2, 3, 5, 8, 13) if count < len(battle.steps) - has_preview):
        teams = {}
        for side, names in battle.steps[-kept].standing.items():
            places = {name: place for place, name in reversed(list(enumerate(names)))}
            teams[side] = tuple(sorted(battle.teams[side], key=lambda each: places.get(display_name(each), len(names))))
        yield replace(battle, teams=battle.teams | teams, steps=preview + battle.steps[-kept:])


def _plainer(pokemon: PokemonSet) -> Iterator[tuple[PokemonSet, ...]]:
    yield ()
    plain = PokemonSet(pokemon.species, ability="No Ability")
    for fields in (("item",), ("ability",), ("evs", "ivs", "nature", "level", "happiness")):
        if (changed := replace(pokemon, **{field: getattr(plain, field) for field in fields})) != pokemon:
            yield (changed,)


class _Shrinker:
    def __init__(self, difference: Difference, oracle: Oracle) -> None:
        self.best, self._kind, self._oracle, self._trials = difference, _kind_of(difference), oracle, 0
        self.battle = _taken_apart(difference.input_log, oracle)

    def takes(self, battle: _Battle) -> bool:
        """Keeps the battle if it shows a difference of the same kind."""
        self._trials += 1
        try:
            Lockstep(self._oracle, self.best.battle).write(battle.lines() if self._trials <= _MOST_TRIALS else [])
        except DifferenceError as error:
            if _kind_of(error.args[0]) == self._kind:
                self.best, self.battle = error.args[0], battle
                return True
        except ShowdownFailedError:
            pass
        return False

    def drop_steps(self) -> None:
        size = len(self.battle.steps)
        while size := size // 2:
            for end in range(len(self.battle.steps) - 1, 0, -size):
                steps = self.battle.steps
                self.takes(replace(self.battle, steps=steps[: max(0, end - size)] + steps[end:]))

    def simplify_teams(self) -> None:
        for side, team in self.battle.teams.items():
            for place in reversed(range(len(team))):
                while self._simplify(side, place):
                    pass

    def _simplify(self, side: str, place: int) -> bool:
        """Says whether there may be more to take from this Pokémon."""
        team = self.battle.teams[side]
        for plainer in _plainer(team[place]):
            changed = (*team[:place], *plainer, *team[place + 1 :])
            if changed and self.takes(replace(self.battle, teams=self.battle.teams | {side: changed})):
                return bool(plainer)
        return False

    def drop_seeds(self) -> None:
        self.takes(replace(self.battle, steps=tuple(step._replace(seed=None) for step in self.battle.steps)))


def _kind_of(difference: Difference) -> tuple[str, ...]:
    return difference.subject, *("".join(line.split("|")[1:2]) for line in (difference.showdown, difference.vecbattle))


def shrunk(difference: Difference, oracle: Oracle) -> Difference:
    """One that the simulators alone do not show, such as a difference in a batch's masks, is left as it is."""
    shrinker = _Shrinker(difference, oracle)
    if not shrinker.takes(shrinker.battle):
        return difference
    any(map(shrinker.takes, list(_begun_late(shrinker.battle))))
    shrinker.drop_steps()
    shrinker.simplify_teams()
    shrinker.drop_seeds()
    return shrinker.best
