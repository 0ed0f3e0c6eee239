"""Writes a question and its answer as damage calculators do, naming only what changed the damage."""

import numpy as np
from numpy.typing import NDArray

from vecbattle.calc.kernels import run
from vecbattle.calc.layout import FieldSetup, PreparedMon, QueryInputs
from vecbattle.calc.lines.explaining import Explanation, Factor, explain
from vecbattle.calc.lines.words import ALLY_WORDS, CLOSING_WORDS, UNSTATED_LEVELS, WEATHER_WORDS
from vecbattle.calc.results import Damage, damage_range, parts_of_result
from vecbattle.calc.verdict.verdicts import Verdict
from vecbattle.dex.ids import NAMES, TYPE_NAMES, Ability, Move, Stat, Type
from vecbattle.dex.layout import ConditionKind
from vecbattle.dex.names import STAT_LABELS
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.battle import Mon
from vecbattle.jit import using
from vecbattle.jit.structs import dtype_of

_EXPLANATION_DTYPE = dtype_of(Explanation)
_BEST_IV, _MOST_FALLEN_COUNTED = 31, 5
# The power of these depends on what happened earlier, and is shown only when that has changed it.
_USUALLY_PLAIN = (
    *(Move.ASSURANCE, Move.AVALANCHE, Move.ECHOED_VOICE, Move.FIRE_PLEDGE, Move.FURY_CUTTER, Move.GRASS_PLEDGE),
    *(Move.ICE_BALL, Move.LAST_RESPECTS, Move.RAGE_FIST, Move.REVENGE, Move.ROLLOUT, Move.ROUND),
    *(Move.STOMPING_TANTRUM, Move.TEMPER_FLARE, Move.WATER_PLEDGE),
)
_NEVER_SHOWN = (Move.FRUSTRATION, Move.HIDDEN_POWER, Move.RETURN)
_SHOWN_WITH_TYPE = (Move.WEATHER_BALL, Move.TECHNO_BLAST, Move.MULTI_ATTACK, Move.NATURAL_GIFT)


def _investment(prepared: PreparedMon, stat: int) -> str:
    build = prepared.mon.build
    if MECHANICS.ivs_are_dvs:
        return "" if build.evs[stat] >= 252 else f"{build.evs[stat]} {STAT_LABELS[stat]}"
    nature = DEX.natures[build.nature]
    sign = "+" if stat and nature.plus == stat else "-" if stat and nature.minus == stat else ""
    ivs = f" {build.ivs[stat]} IVs" if build.ivs[stat] != _BEST_IV and not MECHANICS.stat_points else ""
    return f"{build.evs[stat]}{sign} {STAT_LABELS[stat]}{ivs}"


def _species(mon: Mon) -> str:
    """The line says "Tera" already, so Ogerpon's Tera formes go by the names that they had."""
    return NAMES[mon.build.species if NAMES[mon.species].endswith("-Tera") else mon.species]


class _Line:
    def __init__(self, attacker: PreparedMon, defender: PreparedMon, setup: FieldSetup, found: Explanation, hits: int):
        self.attacker, self.defender, self.setup, self.found, self.hits = attacker, defender, setup, found, hits
        self.uses_stats = hits > 0 and found.uses_stats

    def _if(self, factor: Factor, words: str) -> str:
        return words if self.found.factors >> factor & 1 else ""

    def _level(self, prepared: PreparedMon) -> str:
        level, is_shared = prepared.mon.level, self.attacker.mon.level == self.defender.mon.level
        return "" if level in (UNSTATED_LEVELS if is_shared else UNSTATED_LEVELS[:1]) else f"Lvl {level}"

    def _tera(self, prepared: PreparedMon) -> str:
        tera = prepared.mon.terastallized
        is_idle = tera == Type.STELLAR and prepared is self.defender and self.found.type != Type.STELLAR
        return f"Tera {TYPE_NAMES[tera]}" if tera and not is_idle else ""

    def _ally(self, side: int) -> tuple[str, str]:
        """The words before the Pokémon's name, and those after it."""
        ability = self.setup.allies[side]
        if not self._if(Factor(Factor.ATTACKER_ALLY + side), NAMES[ability]):
            return "", ""
        if NAMES[ability].endswith(" of Ruin"):
            return NAMES[ability], ""
        return "", ALLY_WORDS.get(ability, f"with an ally's {NAMES[ability]}")

    def _attacker(self) -> list[str]:
        mon, found, fallen = self.attacker.mon, self.found, min(_MOST_FALLEN_COUNTED, self.attacker.extras.fallen)
        ability = self._if(Factor.ATTACKER_ABILITY, NAMES[mon.ability])
        before, after = self._ally(0)
        return [
            self._if(Factor.ATTACK_STAGE, f"{found.attack_stage:+}" if found.attack_stage else ""),
            self._level(self.attacker),
            _investment(self.defender if found.uses_foe_attack else self.attacker, found.attack_stat) * self.uses_stats,
            self._if(Factor.ATTACKER_ITEM, NAMES[mon.item]) * (not DEX.moves[found.move].is_z),
            ability,
            ("buffed" if mon.gender == self.defender.mon.gender else "nerfed") * (ability == "Rivalry"),
            self._if(Factor.BURN, "burned"),
            f"{fallen} {'ally' if fallen == 1 else 'allies'} fainted" * (ability == NAMES[Ability.SUPREME_OVERLORD]),
            self._tera(self.attacker),
            "(First Use)" * (mon.terastallized == Type.STELLAR and found.move == Move.TERA_BLAST),
            before,
            _species(mon),
            self._if(Factor.HELPING_HAND, "Helping Hand"),
            after,
            self._if(Factor.CHARGE, "Charge boosted"),
        ]

    def _move(self) -> list[str]:
        found, listed = self.found, DEX.moves[self.found.move]
        is_powered = listed.is_max or (listed.is_z and listed.power <= 1)
        has_rule = (found.has_own_power_rule and found.move not in _USUALLY_PLAIN) or found.move == Move.WEATHER_BALL
        shows_power = (has_rule or is_powered or found.power != listed.power) and found.move not in _NEVER_SHOWN
        details = [
            f"{found.power:g} BP" * (shows_power and self.uses_stats),
            TYPE_NAMES[found.type] * (found.move in _SHOWN_WITH_TYPE),
        ]
        return [
            NAMES[found.move],
            TYPE_NAMES[found.type] * (found.move == Move.HIDDEN_POWER),
            f"({' '.join(filter(None, details))})" * any(details),
            f"({self.hits} hits)" * (self.hits > 1 and listed.min_hits > 0),
        ]

    def _defender(self) -> list[str]:
        prepared, found = self.defender, self.found
        stats = [Stat.HP] * (self.hits > 0 or found.answers_a_hit) + [found.defense_stat] * self.uses_stats
        return [
            self._if(Factor.DEFENSE_STAGE, f"{found.defense_stage:+}" if found.defense_stage else ""),
            self._level(prepared),
            " / ".join(filter(None, (_investment(prepared, stat) for stat in stats))),
            self._if(Factor.DEFENDER_ITEM, NAMES[prepared.mon.item]),
            self._if(Factor.DEFENDER_ABILITY, NAMES[prepared.mon.ability]),
            self._ally(1)[0],
            self._if(Factor.PROTECT, "protected"),
            ("Gigantamax" if prepared.mon.build.gigantamax else "Dynamax") * prepared.extras.dynamaxed,
            self._tera(prepared),
            _species(prepared.mon),
        ]

    def _field(self, has_substitute: bool) -> list[str]:
        laid = {DEX.effects[each].kind: each for each in list(self.setup.conditions)[: self.setup.count]}
        weather = self._if(Factor.WEATHER, WEATHER_WORDS.get(laid.get(ConditionKind.WEATHER, 0), ""))
        climate = " and ".join(
            filter(None, (weather, self._if(Factor.TERRAIN, NAMES[laid.get(ConditionKind.TERRAIN, 0)])))
        )
        closing = [self._if(Factor[name.upper()], words) for name, words in CLOSING_WORDS.items()]
        closing.insert(list(CLOSING_WORDS).index("aurora_veil"), self._ally(1)[1])
        return ["behind a Substitute" * has_substitute, climate and f"in {climate}", *closing]

    def question(self, has_substitute: bool) -> str:
        words = [*self._attacker(), *self._move(), "vs.", *self._defender(), *self._field(has_substitute)]
        return " ".join(filter(None, words))


def lines_of(result: Damage, verdict: Verdict) -> NDArray[np.object_]:
    """For questions about described Pokémon."""
    inputs, queries = parts_of_result(result)
    assert inputs.attackers is not None and inputs.defenders is not None
    explanations, lines = np.empty(result.shape, _EXPLANATION_DTYPE), np.empty(result.shape, object)
    run(explain, QueryInputs(*inputs), queries, explanations, queries.size)
    with using(inputs.rules):
        for index in np.ndindex(result.shape):
            attacker, defender, move, setup = queries[index].item()
            line = _Line(
                PreparedMon.from_buffer_copy(inputs.attackers[attacker]),
                PreparedMon.from_buffer_copy(inputs.defenders[defender]),
                FieldSetup.from_buffer_copy(inputs.setups[setup]),
                Explanation.from_buffer_copy(explanations[index]),
                int(result.hits[index]),
            )
            answer = damage_range(result.rolls[index], int(result.max_hp[index]), str(verdict.text[index]))
            lines[index] = f"{line.question(bool(result.substitute[index]))}: {answer}" if move else ""
    return lines
