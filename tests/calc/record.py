"""Records what the real Showdown makes of the tests' match-ups: `python tests/calc/record.py`."""

import json
import random
from pathlib import Path

from vecbattle.compat.verify.damage import showdown_hits
from vecbattle.compat.verify.damage_matchups import random_matchup

RECORD = Path(__file__).with_name("showdown.json")
RANDOM_COUNT = 1000
PLAIN_SIDE = {
    **{"item": "", "nature": "Serious", "level": 100, "gender": "M", "evs": [0] * 6, "ivs": [31] * 6, "boosts": {}},
    **{"tera_type": "Normal", "tera": False, "status": None, "hp_percent": 100, "volatiles": [], "party": []},
    **{"fallen": 0, "times_hit": 0, "switching_in": False},
}


def side(species, ability, **changes):
    return PLAIN_SIDE | {"species": species, "ability": ability} | changes


CHOMP, NITE = side("Garchomp", "Rough Skin"), side("Dragonite", "Multiscale")
SNORLAX, MIMIKYU = side("Snorlax", "Immunity"), side("Mimikyu", "Disguise")
WEAVILE, CLOYSTER = side("Weavile", "Pressure"), side("Cloyster", "Skill Link")
DOUBLES = {"doubles": True}
CASES = {
    "plain": (CHOMP, SNORLAX, "Earthquake", {}),
    "multiscale": (WEAVILE, NITE, "Ice Shard", {}),
    "multiscale broken": (WEAVILE, NITE | {"hp_percent": 90}, "Ice Shard", {}),
    "multiscale, many hits": (WEAVILE, NITE, "Triple Axel", {}),
    "draco": (NITE, SNORLAX, "Draco Meteor", {}),
    "draco -2": (NITE | {"boosts": {"spa": -2}}, SNORLAX, "Draco Meteor", {}),
    "draco -4": (NITE | {"boosts": {"spa": -4}}, SNORLAX, "Draco Meteor", {}),
    "draco -6": (NITE | {"boosts": {"spa": -6}}, SNORLAX, "Draco Meteor", {}),
    "five hits": (CLOYSTER, SNORLAX | {"hp_percent": 36}, "Icicle Spear", {}),
    "berry": (CLOYSTER, CHOMP | {"item": "Yache Berry"}, "Icicle Spear", {}),
    "an explosion with two hits": (side("Mew", "Parental Bond"), SNORLAX, "Misty Explosion", {}),
    "weak armor": (CLOYSTER, side("Armarouge", "Weak Armor"), "Rock Blast", {}),
    "substitute": (CLOYSTER, NITE | {"volatiles": ["substitute"]}, "Rock Blast", {}),
    "disguise": (CHOMP, MIMIKYU, "Earthquake", {}),
    "disguise, many hits": (CLOYSTER, MIMIKYU, "Icicle Spear", {}),
    "disguise takes the last HP": (CLOYSTER, MIMIKYU | {"hp_percent": 12}, "Icicle Spear", {}),
    "innards out": (CLOYSTER | {"hp_percent": 60}, side("Gabite", "Innards Out"), "Icicle Spear", {}),
    "shielded from acid": (CHOMP, NITE | {"item": "Ability Shield", "volatiles": ["gastroacid"]}, "Dragon Claw", {}),
    "stellar spread": (
        CHOMP | {"tera": True, "tera_type": "Stellar"},
        SNORLAX,
        "Earthquake",
        DOUBLES | {"terrain": "grassyterrain"},
    ),
    "ice face": (CHOMP, side("Eiscue", "Ice Face"), "Scale Shot", {}),
    "mold breaker": (side("Haxorus", "Mold Breaker"), side("Bronzong", "Levitate"), "Earthquake", {}),
    "levitate": (CHOMP, side("Bronzong", "Levitate"), "Earthquake", {}),
    "balloon": (CHOMP, SNORLAX | {"item": "Air Balloon"}, "Earthquake", {}),
    "type": (CHOMP, NITE, "Earthquake", {}),
    "level": (SNORLAX | {"level": 77}, CHOMP, "Seismic Toss", {}),
    "weight": (WEAVILE, SNORLAX, "Low Kick", {}),
    "beat up": (WEAVILE | {"party": ["Garchomp", "Blissey"]}, SNORLAX, "Beat Up", {}),
    "meteor beam": (side("Glimmora", "Corrosion"), SNORLAX, "Meteor Beam", {}),
    "future sight": (side("Slowking", "Regenerator"), WEAVILE, "Future Sight", {}),
    "booster": (side("Great Tusk", "Protosynthesis", item="Booster Energy"), SNORLAX, "Headlong Rush", {}),
    "spread": (CHOMP, SNORLAX, "Earthquake", DOUBLES),
    "one target": (CHOMP, SNORLAX, "Earthquake", DOUBLES | {"spread": False}),
    "helping hand": (CHOMP, SNORLAX, "Earthquake", DOUBLES | {"helping_hand": True}),
    "friend guard": (CHOMP, SNORLAX, "Earthquake", DOUBLES | {"defender_ally": "Friend Guard"}),
    "sword of ruin": (CHOMP, SNORLAX, "Earthquake", DOUBLES | {"attacker_ally": "Sword of Ruin"}),
    "tablets of ruin": (CHOMP, SNORLAX, "Earthquake", DOUBLES | {"defender_ally": "Tablets of Ruin"}),
    "power spot": (CHOMP, SNORLAX, "Earthquake", DOUBLES | {"attacker_ally": "Power Spot"}),
    "storm drain": (CLOYSTER, CHOMP, "Liquidation", DOUBLES | {"defender_ally": "Storm Drain"}),
    "darts": (NITE, SNORLAX, "Dragon Darts", DOUBLES),
}


def matchups():
    named = {
        name: {"attacker": attacker, "defender": defender, "move": move, "field": {"spread": True} | field}
        for name, (attacker, defender, move, field) in CASES.items()
    }
    return named | {str(seed): random_matchup(random.Random(seed)) for seed in range(RANDOM_COUNT)}


def recorded():
    return json.loads(RECORD.read_text(encoding="utf-8"))


if __name__ == "__main__":
    asked = matchups()
    lines = [
        f'"{name}":{json.dumps(hits, separators=(",", ":"))}'
        for name, hits in zip(asked, showdown_hits(list(asked.values())), strict=True)
    ]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
