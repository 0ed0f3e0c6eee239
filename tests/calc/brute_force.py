"""Holds the spread solver against a search of every spread: `python -m tests.calc.brute_force 200 [FORMAT...]`."""

import random
import sys
import time
from functools import cache

import numpy as np

from vecbattle import calc, dex
from vecbattle.calc.inputs import sides_from_specs
from vecbattle.calc.layout import MonSpec
from vecbattle.calc.pokemon import attacks_of, mod_of, retrained, spec_of, useful_evs
from vecbattle.calc.usage import as_played_in
from vecbattle.jit.structs import dtype_of
from vecbattle.teams.pools import bundled_pool

HP, ATK, DEF, SPA, SPD, SPE = range(6)
# The stats that a problem may spend on, and the most steps of EVs that its hidden spread has in all.
SHAPES = [(range(6), 8), (range(6), 8), ((HP, DEF), 126), ((HP, SPD), 126), ((HP, DEF, SPD), 40), ((ATK, SPA, SPE), 40)]
# With these, damage depends on a stat that its category does not name.
CROSSED = {"Body Press", "Foul Play", "Gyro Ball", "Electro Ball", "Psyshock", "Psystrike", "Secret Sword", "Payback"}
CROSSED |= {"Photon Geyser", "Shell Side Arm", "Avalanche", "Protosynthesis", "Quark Drive", "Analytic", "Final Gambit"}


@cache
def spreads(stats, most, steps):
    """Every way to spend up to `most` steps on these stats, from the cheapest."""
    found = np.zeros((1, 6), int)
    for stat in stats:
        found = np.repeat(found, steps, 0)
        found[:, stat] = np.tile(np.arange(steps), len(found) // steps)
        found = found[found.sum(1) <= most]
    return found[np.argsort(found.sum(1), kind="stable")]


def draw(rng, format_id, is_plain):
    pool = bundled_pool(format_id)
    while True:
        pokemon = as_played_in(rng.choice(pool.team(rng.randrange(len(pool)))), format_id)
        if attacks_of(pokemon) and not (is_plain and CROSSED & {pokemon.set.ability, *pokemon.set.moves}):
            return pokemon


def attack_goal(rng, format_id, hidden, kind, categories, is_plain):
    """One that the hidden spread only just meets, or None."""
    for _ in range(30):
        foe, field = draw(rng, format_id, is_plain), {"weather": rng.choice([None, None, "sand"])}
        attacker, defender = (foe, hidden) if kind is calc.Survive else (hidden, foe)
        move = rng.choice(attacks_of(attacker))
        verdict = calc.damage(attacker, defender, move, field).verdict()
        if dex.move(move, gen=format_id).category in categories and 0.01 < verdict.chance < 0.99 and verdict.uses < 5:
            chance = float(1 - verdict.chance if kind is calc.Survive else verdict.chance) - 1e-9
            return kind(foe, move, field, uses=int(verdict.uses), chance=1.0 if rng.random() < 0.15 else chance)


def problem(rng, format_id):
    stats, most = rng.choice(SHAPES)
    is_plain = len(stats) < 6
    pokemon = draw(rng, format_id, is_plain)
    amounts = useful_evs(mod_of(pokemon))
    candidates = spreads(stats, min(most, 66 if len(amounts) == 33 else 127), len(amounts)) * amounts.step
    hidden = retrained(pokemon, pokemon.set.nature, tuple(rng.choice(candidates).tolist()))
    goals = []
    for kind, stat, category in [
        (calc.Survive, DEF, "Physical"),
        (calc.Survive, SPD, "Special"),
        (calc.KnockOut, ATK, "Physical"),
        (calc.KnockOut, SPA, "Special"),
    ]:
        if stat in stats:
            goals.append(attack_goal(rng, format_id, hidden, kind, [category], is_plain))
    if SPE in stats:
        goals.append(calc.Outspeed(hidden, chance=rng.choice([0.5, 1])))
    return pokemon, list(filter(None, goals)), candidates, most >= 126


def brute_force(pokemon, goals, candidates):
    """Those of the cheapest total that meet the goals, with each spread played as a whole."""
    for goal in goals[::-1]:
        specs = np.repeat(np.frombuffer(spec_of(pokemon), dtype_of(MonSpec)), len(candidates))
        specs["build"]["evs"] = candidates
        candidates = candidates[goal._chances(mod_of(pokemon), sides_from_specs(mod_of(pokemon), specs)) >= goal.chance]
    return [tuple(each) for each in candidates.tolist() if sum(each) == candidates[0].sum()]


def check(seed, format_id):
    """Whether the two agree, whether there is a spread, and the solver's CPU seconds."""
    rng = random.Random(seed)
    while True:
        pokemon, goals, candidates, is_exhaustive = problem(rng, format_id)
        expected = brute_force(pokemon, goals, candidates)
        if goals and (expected or is_exhaustive):  # else the cheapest spread may lie beyond those searched
            began = time.process_time()
            found = calc.fewest_evs(pokemon, goals)
            return found.evs in expected if expected else not found, bool(expected), time.process_time() - began


if __name__ == "__main__":
    formats = sys.argv[2:] or ["gen9ou", "gen9vgc2025regi"]
    agreed, possible, seconds = np.array([check(n, formats[n % len(formats)]) for n in range(int(sys.argv[1]))]).T
    print(f"{agreed.sum():.0f}/{len(agreed)} agree, of which {(1 - possible).sum():.0f} have no spread")
    print(f"a problem takes {np.median(seconds):.3f} CPU seconds in the median, and at most {seconds.max():.3f}")
    if not agreed.all():
        sys.exit(f"they differ on problems {np.flatnonzero(1 - agreed).tolist()}")
