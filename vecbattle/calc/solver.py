"""Finds the fewest EVs that meet some goals.

More EVs are not always better: a berry's threshold or the rounding of a burn can make one more HP worse. So each
goal is tried on every combination of the few stats that it depends on, and those tables are then minimised together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.calc.goals import Goal
from vecbattle.calc.inputs import Prebuilt, as_pokemon, each_nested, mod_for, parts_of, sides_from_specs, sides_in
from vecbattle.calc.layout import MonSpec
from vecbattle.calc.pokemon import Pokemon, mod_of, prepared_of, refuse_fixed_hp, retrained, spec_of, useful_evs
from vecbattle.dex.generations import Generation, is_champions, uses_dvs
from vecbattle.dex.ids import Ability, Stat
from vecbattle.dex.names import STAT_LABELS, quoted
from vecbattle.engine.pokemon.stats import at_stage
from vecbattle.jit.structs import dtype_of

_SPEC_DTYPE = dtype_of(MonSpec)
_STATS, _BATTLE_STATS = range(6), range(Stat.ATK, Stat.SPE + 1)
_MOST_EVS, _MOST_POINTS = 510, 66
_MOST_GOALS, _MOST_STATS_IN_A_GOAL, _CHUNK = 64, 3, 8192
_ROUNDING = 1e-15  # less than any chance that rolls give, but for those of a great many hits
_BASE = 64  # a cost is a number in this base: the total, and then a digit for each stat


@dataclass(frozen=True)
class Spread:
    """The answer of `fewest_evs`. It is false if no spread can meet the goals."""

    pokemon: Pokemon | None
    chances: tuple[float, ...]  # that it reaches for each goal
    reason: str = ""  # why there is none

    def __bool__(self) -> bool:
        return self.pokemon is not None

    @property
    def evs(self) -> tuple[int, ...] | None:
        return self.pokemon.set.evs if self.pokemon else None

    def __str__(self) -> str:
        if self.evs is None:
            return self.reason
        return " / ".join(f"{ev} {label}" for ev, label in zip(self.evs, STAT_LABELS, strict=True) if ev) or "no EVs"


class _Search:
    """Every table has an axis for each stat, of length 1 where the table does not depend on that stat."""

    def __init__(self, pokemon: Pokemon, highest_stat: int) -> None:
        self.mod, self.spec = mod_of(pokemon), np.frombuffer(bytes(spec_of(pokemon)), _SPEC_DTYPE).copy()
        self.spec["extras"]["highest_stat"] = highest_stat
        amounts = np.array(useful_evs(self.mod))
        mons = parts_of(self.sides(np.repeat(amounts[:, None], len(_STATS), 1)))[0]["mon"]
        stats = np.column_stack([mons["max_hp"], mons["stats"][:, Stat.ATK :]])
        # Of amounts that give the same stats, only the least is worth trying.
        kept = [np.unique(stats[:, stat], return_index=True)[1] for stat in _STATS]
        if uses_dvs(self.mod):  # one amount goes to both special stats, and it is on the axis of Special Attack
            kept[Stat.SPA], kept[Stat.SPD] = np.union1d(kept[Stat.SPA], kept[Stat.SPD]), kept[Stat.SPD][:1]
        self.amounts = [_along(stat, amounts[kept[stat]]) for stat in _STATS]
        self.stats = [_along(stat, stats[kept[stat], stat]) for stat in _STATS]

    def sides(self, evs: NDArray[Any]) -> Prebuilt:
        specs = np.repeat(self.spec, len(evs))
        specs["build"]["evs"] = evs
        if uses_dvs(self.mod):
            specs["build"]["evs"][:, Stat.SPD] = evs[:, Stat.SPA]
        return sides_from_specs(self.mod, specs)

    def _stats_in(self, goal: Goal) -> list[int]:
        ends = _combinations([_along(stat, self.amounts[stat].ravel()[[0, -1]]) for stat in _STATS])
        own = self.sides(ends.reshape(-1, len(_STATS)))
        evidence = np.column_stack([goal._evidence(self.mod, own), goal._chances(self.mod, own)]).reshape(
            *ends.shape[:-1], -1
        )
        # A share of its HP rounds differently for each maximum, which the two ends may not show.
        is_hurt = self.spec["hp_percent"].item() % 100 != 0
        return [stat for stat in _STATS if np.diff(evidence, axis=stat).any() or (stat == Stat.HP and is_hurt)]

    def chances(self, goal: Goal) -> NDArray[np.float64]:
        stats = self._stats_in(goal)
        if len(stats) > _MOST_STATS_IN_A_GOAL:
            labels = ", ".join(STAT_LABELS[stat] for stat in stats)
            raise ValueError(
                f"the goal to {goal._words(self.mod)} depends on {labels}; the solver takes three stats a goal"
            )
        grid = _combinations([self.amounts[stat] if stat in stats else _along(stat, [0]) for stat in _STATS])
        evs = grid.reshape(-1, len(_STATS))
        parts = [
            goal._chances(self.mod, self.sides(evs[start : start + _CHUNK])) for start in range(0, len(evs), _CHUNK)
        ]
        return np.concatenate(parts).reshape(grid.shape[:-1])

    def keeps_highest(self, highest: int) -> list[NDArray[np.bool_]]:
        """Protosynthesis and Quark Drive go by stats with their stages, and give a tie to the earlier stat."""
        staged = [at_stage(self.stats[stat], int(self.spec["boosts"][0, stat])) for stat in _STATS]  # type: ignore[arg-type]
        return [
            np.asarray(staged[highest] >= staged[stat] + (stat < highest)) for stat in _BATTLE_STATS if stat != highest
        ]

    def cheapest(self, allowed: list[NDArray[np.bool_]]) -> tuple[float, tuple[int, ...]]:
        """The least cost and its EVs; or infinity. Of equal totals, that with most HP costs least, and so on."""
        tables = [np.where(table, 0.0, np.inf) for table in allowed]
        for stat, amounts in enumerate(self.amounts):
            digits = _along(stat, np.arange(amounts.size)[::-1])
            tables.append(amounts * float(_BASE ** len(_STATS)) + digits * _BASE ** (Stat.SPE - stat))
        left = list(_STATS)
        while left:  # each step takes out the stat that is tied to the fewest others
            stat = min(
                left,
                key=lambda stat: np.prod(np.broadcast_shapes(*(each.shape for each in tables if each.shape[stat] > 1))),
            )
            left.remove(stat)
            tied, tables = (
                [each for each in tables if each.shape[stat] > 1],
                [each for each in tables if each.shape[stat] == 1],
            )
            tables += [reduce(np.add, tied).min(stat, keepdims=True)] if tied else []
        cost = float(np.sum(tables))
        if cost == np.inf:
            return cost, ()
        places = [-1 - int(cost) // _BASE ** (Stat.SPE - stat) % _BASE for stat in _STATS]
        return cost, tuple(int(amounts.flat[place]) for amounts, place in zip(self.amounts, places, strict=True))


def _along(stat: int, values: Any) -> NDArray[Any]:
    return np.reshape(values, [-1 if each == stat else 1 for each in _STATS])


def _combinations(amounts: list[NDArray[Any]]) -> NDArray[Any]:
    return np.stack(np.broadcast_arrays(*amounts), -1)


def _boosts_to_try(pokemon: Pokemon) -> Sequence[int]:
    """Which stat is highest would tie every goal to every stat, so each case is solved by itself."""
    if prepared_of(pokemon).mon.ability not in (Ability.PROTOSYNTHESIS, Ability.QUARK_DRIVE):
        return [0]
    return [stat] if (stat := spec_of(pokemon).extras.boosted_stat) else _BATTLE_STATS


def _solve(pokemon: Pokemon, goals: Sequence[Goal]) -> Spread:
    refuse_fixed_hp(pokemon)
    mod, answers, best_chances = mod_of(pokemon), [], np.zeros(len(goals))
    for highest in _boosts_to_try(pokemon):
        search = _Search(pokemon, highest)
        allowed = search.keeps_highest(highest) if highest else []
        if all(table.any() for table in allowed):
            tables = [search.chances(goal) for goal in goals]
            best_chances = np.maximum(best_chances, [table.max() for table in tables])
            allowed += [
                table >= goal.chance - _ROUNDING * (goal.chance < 1) for table, goal in zip(tables, goals, strict=True)
            ]
            answers.append(search.cheapest(allowed))
    if not answers:
        return Spread(None, (), "no spread makes the boosted stat the highest")
    evs = list(min(answers)[1])
    unit, limit = (
        ("stat points", _MOST_POINTS) if is_champions(mod) else ("EVs", np.inf if uses_dvs(mod) else _MOST_EVS)
    )
    if sum(evs) > limit:
        return Spread(
            None, (), f"no spread can meet all the goals: they need {sum(evs)} {unit}, and the limit is {limit}"
        )
    if not evs:
        for goal, best in zip(goals, best_chances, strict=True):
            if best < goal.chance - _ROUNDING:
                return Spread(
                    None,
                    (),
                    f"no spread can {goal._words(mod)} with a chance of {100 * goal.chance:g}%; "
                    f"the best has {100 * best:.4g}%",
                )
        return Spread(None, (), "no spread can meet all the goals at once")
    evs[Stat.SPD] = evs[Stat.SPA] if uses_dvs(mod) else evs[Stat.SPD]
    found = retrained(pokemon, pokemon.set.nature, tuple(evs))
    return Spread(found, tuple(float(goal._chances(mod, sides_in(mod, found))) for goal in goals))


def fewest_evs(pokemon: Any, goals: Sequence[Goal], *, gen: Generation | None = None) -> Any:
    """The `Spread` with the fewest EVs, or stat points, that meets every goal. The Pokémon keeps all but its EVs.

    Nested lists of Pokémon, such as one for each nature, give an array of spreads.
    """
    if not isinstance(goals, list | tuple) or not all(isinstance(goal, Goal) for goal in goals):
        raise TypeError(f"goals are a list of Survive, KnockOut and Outspeed, not {quoted(goals)}")
    if len(goals) > _MOST_GOALS:
        raise ValueError(f"the solver takes at most {_MOST_GOALS} goals, not {len(goals)}")
    mod = mod_for(gen, pokemon)
    return np.array(each_nested(pokemon, lambda each: _solve(as_pokemon(each, mod), goals)), object)[()]
