"""Checks the probabilities of `search.outcomes` against how often each result comes about in the real Showdown."""

import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

from vecbattle.batch.battles import Battles
from vecbattle.compat.node import run_script
from vecbattle.dex.ids import SHOWDOWN_IDS, Cond
from vecbattle.effects.conditions.statuses import confusion_turns, status_counter
from vecbattle.engine.state.battle import Battle
from vecbattle.engine.state.queries import volatile
from vecbattle.search import outcomes, search_begin
from vecbattle.search.chance.enumeration import RESULT_LIMIT

_SMALLEST_BIN = 10  # expected results, for the chi-squared test to hold


class StepToCompare(NamedTuple):
    name: str
    battles: Battles  # of one row
    actions: Any


class FrequencyTest(NamedTuple):
    name: str
    results: int
    total: float  # of our probabilities
    impossible: int  # Showdown's results that we give no chance
    p_value: float

    @property
    def agrees(self) -> bool:
        return abs(self.total - 1) < 1e-9 and not self.impossible and self.p_value > 1e-4


# Each team is `species/item/ability/moves`, with `]` between Pokémon. The last of the steps is the one compared.
_BLISSEY, _CHOMP = "Blissey//NaturalCure/", "Garchomp//RoughSkin/"
_STAGED: dict[str, tuple[str, str, list[Any]]] = {
    "misses and secondaries": ("Heatran//FlashFire/FireBlast", "Conkeldurr//Guts/FocusBlast", [(6, 6)]),
    "a speed tie decides a knock-out": ("Weavile//Pressure/LowKick", "Weavile//Pressure/LowKick", [(6, 6)]),
    "a speed tie that changes nothing": ("Blissey/Leftovers/NaturalCure/Pound",) * 2 + ([(6, 6), (6, 6)],),
    "a tie and a flinch": ("Jirachi//SereneGrace/IronHead", "Jirachi//SereneGrace/IronHead", [(6, 6)]),
    "sleep and paralysis": (
        "Breloom//Technician/SleepPowder,Splash",
        "Jolteon//VoltAbsorb/ThunderWave",
        [(7, 6), (6, 6)],
    ),
    "confusion": ("Gengar//CursedBody/ConfuseRay", _CHOMP + "DragonClaw", [(6, 6)]),
    "three hits": ("Weavile//Pressure/TripleAxel", _BLISSEY + "Splash", [(6, 6)]),
    "two to five hits": ("Cloyster//Overcoat/IcicleSpear", "Gabite//SandVeil/Splash", [(6, 6)]),
    "Effect Spore and Poison Touch": ("Muk//PoisonTouch/PoisonJab", "Amoonguss//EffectSpore/Splash", [(6, 6)]),
    "a second Protect": (_BLISSEY + "Protect", _CHOMP + "StoneEdge", [(6, 6), (6, 6)]),
    "Quick Claw and Tri Attack": ("Porygon2/QuickClaw/Trace/TriAttack", _CHOMP + "RockSlide", [(6, 6)]),
    "Roar and Moody": ("Glalie//Moody/Roar", f"{_BLISSEY}Splash]{_CHOMP}Splash]Muk//Stench/Splash", [(6, 6)]),
    "doubles: a spread move": (
        f"{_CHOMP}RockSlide]{_BLISSEY}Splash",
        "Chansey//NaturalCure/ThunderWave]Snorlax//ThickFat/SwordsDance",
        [((9, 9), (10, 9))],
    ),
    "doubles: three at one speed": (
        "Mew//Synchronize/Hypnosis]Mew//Synchronize/SwordsDance",
        "Muk//Stench/SwordsDance]Mew//Synchronize/Hypnosis",
        [((10, 9), (9, 11))],
    ),
    "doubles: a random target": (
        f"{_CHOMP}Outrage]{_BLISSEY}Splash",
        "Chansey//NaturalCure/Splash]Zapdos//Static/Thunder",
        [((9, 9), (9, 11))],
    ),
}


def _packed(team: str) -> str:
    sets = (pokemon.split("/") for pokemon in team.split("]"))
    return "]".join(f"{species}||{item}|{ability}|{moves}|||||||" for species, item, ability, moves in sets)


def staged_positions() -> Iterator[StepToCompare]:
    """One for each kind of chance."""
    for name, (first, second, steps) in _STAGED.items():
        format_id = "gen9doublescustomgame" if name.startswith("doubles") else "gen9customgame"
        battles = Battles(format_id, teams={"p1": _packed(first), "p2": _packed(second)}, team_preview="auto")
        for actions in steps[:-1]:
            battles.step([actions])
        yield StepToCompare(name, battles, steps[-1])


def random_positions(count: int, seed: int = 0) -> Iterator[StepToCompare]:
    """From the first turns of Random Battles, with both players attacking, where every result can be listed."""
    index = 0
    while count:
        battles, index = Battles("gen9randombattle", 1, seed, first_index=index), index + 1
        for _ in range(index % 6):
            battles.step(battles.random_actions())
        actions = battles.random_actions()[0]
        if (actions >= 6).all():
            with search_begin((battles, 0, "omniscient")) as (root,):
                found = outcomes(root, actions, max_paths=50_000)
            if len(found) > 1 and not found.left_out:
                count -= 1
                yield StepToCompare(f"random battle {index - 1}", battles, actions)


def _result(battle: Battle) -> str:
    """As frequencies.js writes it."""
    mons = [mon for mon in battle.mons if mon.id]
    states = [
        [
            *(mon.position, SHOWDOWN_IDS[mon.status], status_counter(mon.status_state) * (mon.status == Cond.SLEEP)),
            *(SHOWDOWN_IDS[mon.item], confusion_turns(volatile(battle, mon, Cond.CONFUSION)), *list(mon.boosts)[1:]),
        ]
        * bool(mon.hp)
        for mon in mons
    ]
    return json.dumps([states, [mon.hp for mon in mons]], separators=(",", ":"))


def _probabilities(position: StepToCompare) -> dict[str, float]:
    probabilities: dict[str, float] = {}
    with search_begin((position.battles, 0, "omniscient")) as (root,):
        for probability, state in outcomes(root, position.actions, limit=RESULT_LIMIT, max_paths=2_000_000):
            key = _result(state._position.battle)
            probabilities[key] = probabilities.get(key, 0.0) + probability
    return probabilities


def _p_value(probabilities: dict[str, float], counts: Counter[str]) -> float:
    """Of a chi-squared test on runs of like results, by Wilson and Hilferty's approximation."""
    samples, bins = counts.total(), [[0.0, 0.0]]
    for key in sorted(probabilities):
        if bins[-1][0] >= _SMALLEST_BIN:
            bins.append([0.0, 0.0])
        bins[-1][0] += samples * probabilities[key]
        bins[-1][1] += counts[key]
    if len(bins) > 1 and bins[-1][0] < _SMALLEST_BIN:
        bins[-2:] = [[one + other for one, other in zip(*bins[-2:], strict=True)]]
    if not (freedom := len(bins) - 1):
        return 1.0
    statistic, spread = sum((seen - expected) ** 2 / expected for expected, seen in bins), 2 / (9 * freedom)
    return 1 - NormalDist(1 - spread, spread**0.5).cdf((statistic / freedom) ** (1 / 3))


def _question(position: StepToCompare, samples: int, dice: random.Random) -> dict[str, list[str]]:
    log, after = position.battles.input_log(0).split("\n"), position.battles.clone()
    after.step([position.actions])
    seeds = [",".join(str(dice.getrandbits(16)) for _ in range(4)) for _ in range(samples)]
    return {"log": log, "step": after.input_log(0).split("\n")[len(log) :], "seeds": seeds}


def check_outcomes(
    positions: Sequence[StepToCompare] | None = None, samples: int = 1000, seed: int = 0
) -> list[FrequencyTest]:
    """Showdown plays each position's step with `samples` seeds. By default: the staged ones and ten at random."""
    positions = [*staged_positions(), *random_positions(10, seed)] if positions is None else positions
    dice = random.Random(seed)
    answers = run_script("frequencies.js", input=json.dumps([_question(each, samples, dice) for each in positions]))
    comparisons = []
    for position, answer in zip(positions, json.loads(answers), strict=True):
        ours, counts = _probabilities(position), Counter(dict(answer))
        impossible = sum(count for key, count in counts.items() if key not in ours)
        comparisons.append(
            FrequencyTest(position.name, len(ours), sum(ours.values()), impossible, _p_value(ours, counts))
        )
    return comparisons
