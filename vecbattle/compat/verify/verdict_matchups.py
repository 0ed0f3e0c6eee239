"""Random match-ups for checking verdicts and lines, in the form of those for checking rolls."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any

from vecbattle.calc.pokemon import LINGERING, Pokemon, attacks_of, prepared_of
from vecbattle.calc.queries import damage
from vecbattle.calc.usage import as_played_in
from vecbattle.compat.verify.damage_matchups import Matchup, has_effect, sometimes
from vecbattle.dex.files import table
from vecbattle.dex.formats import find_format
from vecbattle.dex.generations import came_later, uses_dvs
from vecbattle.dex.ids import NAMES, to_id
from vecbattle.dex.lookups import move as move_named
from vecbattle.dex.variants import mechanics_of
from vecbattle.teams.pools import bundled_pool

_ITEMS = (
    *("Leftovers", "Leftovers", "Black Sludge", "Sitrus Berry", "Sitrus Berry", "Figy Berry", "Oran Berry"),
    *("Ganlon Berry", "Apicot Berry", "Lum Berry", "Toxic Orb", "Flame Orb", "Sticky Barb", "Focus Sash"),
    *("Berry Juice", "Gold Berry", "Kee Berry", "Enigma Berry"),
)
_ABILITIES = (
    *("Poison Heal", "Dry Skin", "Rain Dish", "Ice Body", "Solar Power", "Magic Guard", "Multiscale", "Sturdy"),
    *("Stamina", "Weak Armor", "Anger Shell", "Gluttony", "Ripen", "Cheek Pouch", "Cud Chew", "Harvest", "Heatproof"),
)
_MOVES = ("Bullet Seed", "Fury Swipes", "Triple Axel", "Double Kick", "Fire Spin", "Salt Cure", "Super Fang", "Brine")
_WEATHERS, _TERRAINS = ("sunnyday", "raindance", "sandstorm"), ("electricterrain", "grassyterrain", "psychicterrain")
_PLAIN_STATE: dict[str, Any] = {
    "boosts": {},
    "status": None,
    "hp_percent": 100,
    "volatiles": [],
    "party": [],
    "tera": False,
} | {
    "fallen": 0,
    "times_hit": 0,
    "switching_in": False,
}
_SET_FIELDS = ("species", "item", "level", "evs", "ivs", "happiness")


def _existing(mod: str, names: Sequence[str]) -> list[str]:
    items = table(f"{mod}/items")
    return [name for name in names if has_effect(mod, name) and not came_later(items.get(to_id(name), {}), mod)]


def _side(rng: random.Random, format_id: str) -> tuple[dict[str, Any], list[str]]:
    """A set of the format's pool in the forme that it fights in, and its attacks."""
    pool, mod = bundled_pool(format_id), find_format(format_id).mod
    while True:
        pokemon: Pokemon = as_played_in(rng.choice(pool.team(rng.randrange(len(pool)))), format_id)
        mon, given = prepared_of(pokemon).mon, pokemon.set
        if attacks := attacks_of(pokemon):
            side = {field: getattr(given, field) for field in _SET_FIELDS} | _PLAIN_STATE
            side |= {"species": NAMES[mon.species], "ability": NAMES[mon.ability] or "No Ability", "gen": mod}
            side |= {"nature": given.nature or "Serious", "gender": rng.choice("FM")}
            side["gender"] = table(f"{mod}/species")[to_id(side["species"])].get("gender") or side["gender"]
            return side | {"tera_type": given.tera_type if mechanics_of(mod).terastal else ""}, attacks


def pool_matchup(rng: random.Random, format_id: str) -> Matchup:
    """Two of the format's sets and an attack of the first. Now and then there is a boost, a status and so on."""
    (attacker, attacks), (defender, _) = _side(rng, format_id), _side(rng, format_id)
    found = find_format(format_id)
    for side, stats in ((attacker, ("atk", "spa")), (defender, ("def", "spd"))):
        stages = dict.fromkeys(stats, sometimes(rng, 0.15, (-1, 1, 1, 2)) or 0)
        side["boosts"] = {} if mechanics_of(found.mod).stats_change_in_place else stages
        side["status"] = sometimes(rng, 0.1, ("brn", "psn", "tox", "par"))
        side["tera"] = rng.random() < 0.1 and bool(side["tera_type"])
    screen = sometimes(rng, 0.1, ("reflect", "light_screen"))
    field = {
        "weather": sometimes(rng, 0.2, _existing(found.mod, _WEATHERS) or [None]),
        "terrain": sometimes(rng, 0.1, _existing(found.mod, _TERRAINS) or [None]),
        "stealth_rock": rng.random() < 0.15 and has_effect(found.mod, "Stealth Rock"),
        "critical": rng.random() < 0.03,
        "doubles": found.game_type == "doubles",
        "spread": True,
    }
    return {
        "attacker": attacker,
        "defender": defender,
        "move": rng.choice(attacks),
        "field": field | ({screen: True} if screen else {}),
    }


@cache
def _takes_one_turn(name: str, mod: str) -> bool:
    """A verdict ends one turn after each use, which a real battle does only for these."""
    entry = table(f"{mod}/moves")[to_id(move_named(name, gen=mod).name) if "Hidden" not in name else "hiddenpower"]
    flags = {"charge", "recharge", "futuremove", "cantusetwice"} & set(entry.get("flags", ()))
    return not flags and entry["name"] not in ("Focus Punch", "Beak Blast", "Shell Trap", "Beat Up", "Hidden Power")


def add_effects(rng: random.Random, matchup: Matchup, mod: str) -> None:
    defender, field = matchup["defender"], matchup["field"]
    defender["item"] = sometimes(rng, 0.6, _existing(mod, _ITEMS) or [""]) or defender["item"]
    if not uses_dvs(mod):
        defender["ability"] = sometimes(rng, 0.4, _existing(mod, _ABILITIES)) or defender["ability"]
    defender["status"] = sometimes(rng, 0.4, ("brn", "psn", "tox"))
    defender["volatiles"] = [name for name in _existing(mod, [*LINGERING, "substitute"]) if rng.random() < 0.07]
    defender["volatiles"].sort(key=lambda name: name != "substitute")  # first, as in compat/verdicts.js
    if mechanics_of(mod).stats_change_in_place:  # there a binding move stops its target, and hurts by hitting again
        defender["volatiles"] = [name for name in defender["volatiles"] if name != "bind"]
    matchup["attacker"]["volatiles"] = ["leechseed"] * (rng.random() < 0.04)
    matchup["move"] = sometimes(rng, 0.25, _existing(mod, _MOVES)) or matchup["move"]
    field["weather"] = field["weather"] or sometimes(rng, 0.25, _existing(mod, (*_WEATHERS, "hail")) or [None])
    field["terrain"] = field["terrain"] or sometimes(rng, 0.15, _existing(mod, ["grassyterrain"]) or [None])
    field["spikes"] = (sometimes(rng, 0.15, (1,) if uses_dvs(mod) else (1, 2, 3)) or 0) * has_effect(mod, "Spikes")


def playout_matchup(rng: random.Random, format_id: str, uses: int) -> Matchup:
    """One with effects between and after the hits, and with HP that leaves the verdict in doubt if any amount does."""
    mod = find_format(format_id).mod
    while True:
        matchup = pool_matchup(rng, format_id)
        add_effects(rng, matchup, mod)
        chances = {name: rng.random() < 0.2 for name in ("accuracy", "critical_hits", "varying_hits")}
        defenders = [matchup["defender"] | {"hp_percent": percent} for percent in (100, *rng.sample(range(30, 100), 5))]
        result = damage(matchup["attacker"], defenders, matchup["move"], matchup["field"])
        if result.hits.all() and _takes_one_turn(matchup["move"], mod):
            verdict = result.verdict(**chances)
            in_doubt = (verdict.uses <= uses) & (verdict.chance > 0) & (verdict.chance < 1)
            return matchup | {"defender": defenders[int(in_doubt.argmax())], "chances": chances, "uses": uses}
