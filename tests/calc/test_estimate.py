"""The fast estimate against the engine's own mean roll, move by move."""

import numpy as np
import pytest

import vecbattle
from vecbattle.calc import Pokemon
from vecbattle.calc.pokemon import prepared_of
from vecbattle.dex.files import table
from vecbattle.dex.ids import ABILITY_IDS, ITEM_IDS, MOVE_IDS, NAMES, TYPE_NAMES, Type
from vecbattle.engine.state.battle import Mon
from vecbattle.jit import F64, I64, Array, kernel, scratch
from vecbattle.observations.estimated_mons import EstimatedMon, estimate_known
from vecbattle.observations.estimates import damage
from vecbattle.observations.traits import TRAITS
from vecbattle.tracking.state import SideCondition, Terrain, View, Weather

# The estimate gives these a flat power, or does not ask whether they can work.
GUESSED = """Guillotine, Horn Drill, Fissure, Sheer Cold, Counter, Mirror Coat, Metal Burst, Comeuppance, Snore, Flail,
Reversal, Present, Beat Up, Spit Up, Gyro Ball, Electro Ball, Fling, Crush Grip, Hard Press, Hyperspace Fury, Burn Up,
Aura Wheel, Steel Roller, Meteor Beam, Electro Shot, Population Bomb, Judgment, Raging Bull, Ivy Cudgel"""
# It has these right between plain Pokémon, and misses how they combine with other effects.
SIMPLIFIED = """Foul Play, Body Press, Photon Geyser, Psyshock, Psystrike, Secret Sword, Acrobatics, Order Up, Facade,
Sunsteel Strike, Moongeist Beam, Terrain Pulse, Tera Blast, Tera Starstorm, Dream Eater, Hex, Infernal Parade, Payback,
Explosion, Self-Destruct, Misty Explosion, Future Sight, Flying Press, Collision Course, Electro Drift, Stored Power,
Power Trip, Frost Breath, Flower Trick, Wicked Blow, Surging Strikes, Sacred Sword, Darkest Lariat, Shell Side Arm,
Triple Kick"""


def without(moves, names):
    return [move for move in moves if NAMES[move] not in " ".join(names.split()).split(", ")]


STANDARD = {entry["name"] for entry in table("gen9/moves").values() if not entry.get("nonstandard")}
ATTACKS = without([move for move in MOVE_IDS.values() if TRAITS.moves[move].power and NAMES[move] in STANDARD], GUESSED)
PLAIN_ATTACKS = without(ATTACKS, SIMPLIFIED)


@kernel
def estimate(view: View, attacker: Mon, defender: Mon, moves: Array[I64], out: Array[F64], count: int) -> None:
    user = estimate_known(scratch(EstimatedMon), view, attacker)
    target = estimate_known(scratch(EstimatedMon), view, defender)
    for index in range(count):
        out[index] = damage(view, user, target, moves[index]) * defender.max_hp


def plain(species="Mew", **changes):
    return Pokemon(species, **{"ability": "Run Away"} | changes)


def misses(attacker, defender, moves=PLAIN_ATTACKS, **field):
    view, estimated, names = View(), np.zeros(len(moves)), np.array([NAMES[move] for move in moves])
    view.slots, view.weather = 1, Weather[field.get("weather", "none").upper()]
    view.terrain = Terrain[field.get("terrain", "none").upper()]
    for screen in field.keys() - {"weather", "terrain"}:
        view.teams[0].conditions[SideCondition[screen.upper()]] = 1
    estimate(view, prepared_of(attacker).mon, prepared_of(defender).mon, np.array(moves), estimated, len(moves))
    exact = vecbattle.damage(attacker, defender, names, field).rolls.mean(axis=-1)
    return set(names[~np.isclose(estimated, exact, rtol=0.08, atol=3)].tolist())


def of_type(kind):
    return {NAMES[move] for move in ATTACKS if TRAITS.moves[move].type == kind}


def test_every_attack():
    assert len(PLAIN_ATTACKS) > 400
    assert misses(plain(), plain(), ATTACKS) == set()


def test_every_ability_and_item_in_the_tables():
    holders = {"Light Ball": "Pikachu", "Eviolite": "Porygon2", "Thick Club": "Marowak"}
    on_their_own_field = ("Orichalcum Pulse", "Hadron Engine")
    found = {}
    for kind, ids in (("ability", ABILITY_IDS), ("item", ITEM_IDS)):
        for name in (
            NAMES[each] for each in ids.values() if TRAITS.rows[each] and NAMES[each] not in on_their_own_field
        ):
            holder = plain(holders.get(name, "Mew"), **{kind: name})
            found[name] = misses(holder, plain()) | misses(plain(), holder)
    assert len(found) > 90
    for weak_to_fire in ("Dry Skin", "Fluffy"):
        found[weak_to_fire] -= of_type(Type.FIRE)
    assert {name: moves for name, moves in found.items() if moves} == {}


def test_every_type_as_a_tera_type():
    above_the_tera_floor = [move for move in PLAIN_ATTACKS if TRAITS.moves[move].power >= 60]
    for name in sorted(set(TYPE_NAMES[1:]) - {TYPE_NAMES[Type.STELLAR], TYPE_NAMES[Type.UNKNOWN]}):
        assert misses(plain(tera=name), plain(), above_the_tera_floor) == set(), name
        assert misses(plain(), plain(tera=name)) == set(), name


def test_burn_and_stages():
    assert misses(plain(status="brn"), plain()) == set()
    assert misses(plain(boosts={"atk": 1, "spa": -1}), plain(boosts={"def": 2, "spd": -1})) == set()


@pytest.mark.parametrize(
    ("field", "ability", "missed"),
    [
        ({"weather": "sun"}, "Orichalcum Pulse", {"Hydro Steam"}),
        ({"weather": "rain"}, "Run Away", {"Solar Beam", "Solar Blade"}),
        ({"terrain": "electric_terrain"}, "Hadron Engine", {"Rising Voltage", "Psyblade"}),
        ({"terrain": "grassy_terrain"}, "Run Away", {"Earthquake", "Bulldoze"}),
        ({"terrain": "misty_terrain"}, "Run Away", set()),
        ({"terrain": "psychic_terrain"}, "Run Away", {"Expanding Force"}),
        ({"reflect": True, "light_screen": True}, "Run Away", {"Brick Break", "Psychic Fangs"}),
    ],
)
def test_the_field(field, ability, missed):
    assert misses(plain(ability=ability), plain(), **field) == missed
