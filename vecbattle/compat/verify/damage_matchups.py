"""Random damage questions over a whole generation, as the keywords that the calculator and compat/damage.js take."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from vecbattle.calc.field import SWITCHES
from vecbattle.calc.pokemon import VOLATILES
from vecbattle.dex.files import table
from vecbattle.dex.generations import came_later, is_champions, uses_dvs
from vecbattle.dex.ids import STAT_IDS, to_id
from vecbattle.dex.variants import mechanics_of

T = TypeVar("T")
Matchup = dict[str, Any]

_STATUSES = ("brn", "brn", "par", "psn", "tox", "slp", "frz")
_WEATHERS = (*("sunnyday", "raindance", "sandstorm", "snowscape") * 3, "desolateland", "primordialsea", "deltastream")
_TERRAINS = ("electricterrain", "grassyterrain", "mistyterrain", "psychicterrain")
_HELPFUL_ALLIES = (
    *("Friend Guard", "Battery", "Power Spot", "Steely Spirit", "Plus", "Lightning Rod", "Storm Drain", "Armor Tail"),
    *("Beads of Ruin", "Sword of Ruin", "Tablets of Ruin", "Vessel of Ruin", "Neutralizing Gas", "Cloud Nine"),
)
_OGERPON_TERAS = ("Fire", "Grass", "Rock", "Water")


@cache
def _standard(mod: str, kind: str) -> list[dict[str, Any]]:
    entries = table(f"{'gen9' if kind == 'natures' else mod}/{kind}").values()
    attacks = (each for each in entries if each.get("category") != "Status" and not {"isZ", "isMax"} & each.keys())
    return [each for each in attacks if not each.get("nonstandard")]


def _any_name(rng: random.Random, mod: str, kind: str) -> str:
    return str(rng.choice(_standard(mod, kind))["name"])


def has_effect(mod: str, name: str | None) -> bool:
    """Whether the generation has the move or ability of this name, and so any condition that bears it."""
    key = to_id(name or "").removeprefix("attacker").removeprefix("defender")
    return not any(came_later(table(f"{mod}/{kind}").get(key, {}), mod) for kind in ("moves", "abilities"))


def sometimes(rng: random.Random, chance: float, options: Sequence[T]) -> T | None:
    return rng.choice(options) if rng.random() < chance else None


def _side(rng: random.Random, mod: str) -> dict[str, Any]:
    species = rng.choice(_standard(mod, "species"))
    own_item = sometimes(rng, 0.8, species.get("requiredItems", [None])[:1])
    return {
        "species": species["name"],
        "ability": sometimes(rng, 0.5, list(species["abilities"].values())) or _any_name(rng, mod, "abilities"),
        "item": own_item or (_any_name(rng, mod, "items") if rng.random() < 0.9 else ""),
        "nature": _any_name(rng, mod, "natures"),
        "level": sometimes(rng, 0.3, range(1, 101)) or rng.choice((50, 100)),
        "gender": species.get("gender") or rng.choice("MF"),
        "evs": [rng.randrange(253) for _ in range(6)],
        "ivs": [rng.randrange(32) for _ in range(6)],
        "tera_type": rng.choice(_OGERPON_TERAS)
        if species["baseSpecies"] == "Ogerpon"
        else _any_name(rng, mod, "types"),
        "tera": rng.random() < 0.25,
        "boosts": {stat: rng.randint(-6, 6) for stat in STAT_IDS[1:6] if rng.random() < 0.25},
        "status": sometimes(rng, 0.3, _STATUSES),
        "hp_percent": sometimes(rng, 0.5, range(1, 101)) or 100,
        "volatiles": [name for name in VOLATILES if rng.random() < (0.08 if name == "substitute" else 0.01)],
        "fallen": sometimes(rng, 0.3, range(6)) or 0,
        "times_hit": sometimes(rng, 0.3, range(9)) or 0,
        "switching_in": rng.random() < 0.1,
        "last_move_failed": rng.random() < 0.3,
        "party": [],
    }


def _field(rng: random.Random, mod: str) -> dict[str, Any]:
    doubles = rng.random() < 0.3
    allies = {
        f"{side}_ally": sometimes(rng, 0.5, _HELPFUL_ALLIES) or _any_name(rng, mod, "abilities") if doubles else None
        for side in ("attacker", "defender")
    }
    return {
        **{name: rng.random() < (0.12 if side else 0.04) for name, (_, side) in SWITCHES.items()},
        **allies,
        "weather": sometimes(rng, 0.4, _WEATHERS),
        "terrain": sometimes(rng, 0.3, _TERRAINS),
        "critical": rng.random() < 0.15,
        "hit_count": sometimes(rng, 0.3, range(1, 11)),
        "moves_last": sometimes(rng, 0.1, (False, True)),
        "doubles": doubles,
        "spread": not doubles or rng.random() < 0.85,
        "helping_hand": doubles and rng.random() < 0.3,
    }


def _give_gimmick(rng: random.Random, side: dict[str, Any], mod: str) -> None:
    stones = [item for item in _standard(mod, "items") if "megaStone" in item]
    if stones and rng.random() < 0.15:
        stone = rng.choice(stones)
        species = table(f"{mod}/species")[to_id(next(iter(stone["megaStone"])))]
        side |= {"species": species["name"], "item": stone["name"], "gender": species.get("gender", "F"), "mega": True}
    elif mechanics_of(mod).dynamax and rng.random() < 0.3:
        side |= {
            "dynamax": True,
            "dynamax_level": rng.choice((10, rng.randrange(11))),
            "gigantamax": rng.random() < 0.5,
        }
        side["volatiles"] = [name for name in side["volatiles"] if name not in ("substitute", "minimize")]


def _give_crystal(rng: random.Random, matchup: Matchup, mod: str) -> None:
    crystals = [item for item in _standard(mod, "items") if "zMove" in item]
    if crystals and rng.random() < 0.25 and "mega" not in matchup["attacker"]:
        move_type = table(f"{mod}/moves")[to_id(matchup["move"])]["type"]
        crystal = next(each for each in crystals if each.get("zMoveType") == move_type)
        if rng.random() < 0.2 and "zMoveFrom" in (crystal := rng.choice(crystals)):
            matchup["move"], matchup["attacker"]["species"] = crystal["zMoveFrom"], rng.choice(crystal["itemUser"])
        matchup["attacker"]["item"], matchup["field"]["z_move"] = crystal["name"], True


def _fit_side(rng: random.Random, side: dict[str, Any], mod: str) -> None:
    side |= {"gen": mod, "tera": False, "happiness": rng.randrange(256)}
    side["volatiles"] = [name for name in side["volatiles"] if has_effect(mod, name)]
    if not has_effect(mod, side["ability"]):
        side["ability"] = _any_name(rng, mod, "abilities")
    if side["item"] and came_later(table(f"{mod}/items")[to_id(side["item"])], mod):
        side["item"] = ""
    if is_champions(mod):
        side |= {"level": 50, "evs": [ev // 8 for ev in side["evs"]]}
    if uses_dvs(mod):
        side |= {"ability": "No Ability", "nature": ""}
    if mechanics_of(mod).stats_change_in_place:
        side["evs"][4], side["ivs"][4] = side["evs"][3], side["ivs"][3]
        side["boosts"] |= dict.fromkeys(("spa", "spd"), side["boosts"].get("spa", 0))
    _give_gimmick(rng, side, mod)


def _fit_to_generation(rng: random.Random, matchup: Matchup, mod: str) -> Matchup:
    """Takes out what the generation lacks, and puts in what Gen 9 does."""
    field = matchup["field"]
    if field["weather"] == "snowscape" and not has_effect(mod, "snowscape"):
        field["weather"] = "hail"
    for name, value in field.items():
        if not has_effect(mod, value if isinstance(value, str) else name):
            field[name] = None if isinstance(value, str) else False
    if uses_dvs(mod):
        field |= {"doubles": False, "spread": True, "helping_hand": False, "attacker_ally": None, "defender_ally": None}
    for side in ("attacker", "defender"):
        _fit_side(rng, matchup[side], mod)
    _give_crystal(rng, matchup, mod)
    return matchup


def random_matchup(rng: random.Random, mod: str = "gen9") -> Matchup:
    """Any species, damaging move, item and ability, legal together or not, in any state and on any field."""
    attacker, move = _side(rng, mod), _any_name(rng, mod, "moves")
    if move == "Beat Up":
        attacker["party"] = [_any_name(rng, mod, "species") for _ in range(rng.randrange(6))]
    matchup = {"attacker": attacker, "defender": _side(rng, mod), "move": move, "field": _field(rng, mod)}
    return matchup if mod == "gen9" else _fit_to_generation(rng, matchup, mod)
