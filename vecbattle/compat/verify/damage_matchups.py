"""Random damage questions over all of Gen 9, as the keywords that both the calculator and compat/damage.js take."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from vecbattle.calc.field import SWITCHES
from vecbattle.calc.pokemon import VOLATILES
from vecbattle.dex.files import table
from vecbattle.dex.ids import STAT_IDS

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
def _standard(kind: str) -> list[dict[str, Any]]:
    entries = table(f"gen9/{kind}").values()
    return [each for each in entries if not each.get("nonstandard") and each.get("category") != "Status"]


def _any_name(rng: random.Random, kind: str) -> str:
    return str(rng.choice(_standard(kind))["name"])


def _sometimes(rng: random.Random, chance: float, options: Sequence[T]) -> T | None:
    return rng.choice(options) if rng.random() < chance else None


def _side(rng: random.Random) -> dict[str, Any]:
    species = rng.choice(_standard("species"))
    own_item = _sometimes(rng, 0.8, species.get("requiredItems", [None])[:1])
    return {
        "species": species["name"],
        "ability": _sometimes(rng, 0.5, list(species["abilities"].values())) or _any_name(rng, "abilities"),
        "item": own_item or (_any_name(rng, "items") if rng.random() < 0.9 else ""),
        "nature": _any_name(rng, "natures"),
        "level": _sometimes(rng, 0.3, range(1, 101)) or rng.choice((50, 100)),
        "gender": species.get("gender") or rng.choice("MF"),
        "evs": [rng.randrange(253) for _ in range(6)],
        "ivs": [rng.randrange(32) for _ in range(6)],
        "tera_type": rng.choice(_OGERPON_TERAS) if species["baseSpecies"] == "Ogerpon" else _any_name(rng, "types"),
        "tera": rng.random() < 0.25,
        "boosts": {stat: rng.randint(-6, 6) for stat in STAT_IDS[1:6] if rng.random() < 0.25},
        "status": _sometimes(rng, 0.3, _STATUSES),
        "hp_percent": _sometimes(rng, 0.5, range(1, 101)) or 100,
        "volatiles": [name for name in VOLATILES if rng.random() < (0.08 if name == "substitute" else 0.01)],
        "fallen": _sometimes(rng, 0.3, range(6)) or 0,
        "times_hit": _sometimes(rng, 0.3, range(9)) or 0,
        "switching_in": rng.random() < 0.1,
        "last_move_failed": rng.random() < 0.3,
        "party": [],
    }


def _field(rng: random.Random) -> dict[str, Any]:
    doubles = rng.random() < 0.3
    allies = {
        f"{side}_ally": _sometimes(rng, 0.5, _HELPFUL_ALLIES) or _any_name(rng, "abilities") if doubles else None
        for side in ("attacker", "defender")
    }
    return {
        **{name: rng.random() < (0.12 if side else 0.04) for name, (_, side) in SWITCHES.items()},
        **allies,
        "weather": _sometimes(rng, 0.4, _WEATHERS),
        "terrain": _sometimes(rng, 0.3, _TERRAINS),
        "critical": rng.random() < 0.15,
        "hit_count": _sometimes(rng, 0.3, range(1, 11)),
        "moves_last": _sometimes(rng, 0.1, (False, True)),
        "doubles": doubles,
        "spread": not doubles or rng.random() < 0.85,
        "helping_hand": doubles and rng.random() < 0.3,
    }


def random_matchup(rng: random.Random) -> Matchup:
    """Any species, damaging move, item and ability, legal together or not, in any state and on any field."""
    attacker, move = _side(rng), _any_name(rng, "moves")
    if move == "Beat Up":
        attacker["party"] = [_any_name(rng, "species") for _ in range(rng.randrange(6))]
    return {"attacker": attacker, "defender": _side(rng), "move": move, "field": _field(rng)}
