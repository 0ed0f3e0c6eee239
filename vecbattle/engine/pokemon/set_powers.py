"""What a Pokémon's set decides about Hidden Power, Return and Frustration. Requests state it."""

from vecbattle.dex.ids import Move, Stat, Type
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.battle import Mon
from vecbattle.jit import compiled, inlined
from vecbattle.teams.builds import Build

_TYPES = (
    Type.FIGHTING, Type.FLYING, Type.POISON, Type.GROUND, Type.ROCK, Type.BUG, Type.GHOST, Type.STEEL,
    Type.FIRE, Type.WATER, Type.GRASS, Type.ELECTRIC, Type.PSYCHIC, Type.ICE, Type.DRAGON, Type.DARK,
)  # fmt: skip
_MOST_HAPPINESS = 255


@compiled
def _iv_bits(build: Build, bit: int) -> int:
    """One bit of each IV, as a number from 0 to 63."""
    bits = 0
    for stat in (Stat.SPD, Stat.SPA, Stat.SPE, Stat.DEF, Stat.ATK, Stat.HP):
        bits = bits << 1 | build.ivs[stat] >> bit & 1
    return bits


@compiled
def hidden_power_type(mon: Mon) -> int:
    build = mon.build
    if MECHANICS.transform_copies_hidden_power and mon.transformed:
        return _copied_hidden_power(mon) >> 8
    if build.hidden_power_type:
        return build.hidden_power_type
    if MECHANICS.ivs_are_dvs:
        return _TYPES[(build.ivs[Stat.ATK] >> 1 & 3) << 2 | build.ivs[Stat.DEF] >> 1 & 3]
    return _TYPES[_iv_bits(build, 0) * 15 // 63]


@compiled
def hidden_power_strength(mon: Mon) -> int:
    build = mon.build
    if MECHANICS.transform_copies_hidden_power and mon.transformed:
        return _copied_hidden_power(mon) & 255
    if MECHANICS.ivs_are_dvs:
        top_bits = 0
        for stat in (Stat.ATK, Stat.DEF, Stat.SPE, Stat.SPA):
            top_bits = top_bits << 1 | build.ivs[stat] >> 4
        return 31 + (5 * top_bits + (build.ivs[Stat.SPA] >> 1 & 3)) // 2
    return 30 + _iv_bits(build, 1) * 40 // 63 if MECHANICS.hidden_power_varies else 60


@inlined
def _copied_hidden_power(mon: Mon) -> int:
    """Kept in a field that a generation without Terastallization leaves free."""
    return mon.stellar_spent


@inlined
def copy_hidden_power(mon: Mon, model: Mon) -> None:
    if MECHANICS.transform_copies_hidden_power:
        mon.stellar_spent = hidden_power_type(model) << 8 | hidden_power_strength(model)


@compiled
def happiness_power(mon: Mon, move: int) -> int:
    """Of Frustration, or of Return and its like."""
    feeling = _MOST_HAPPINESS - mon.build.happiness if move == Move.FRUSTRATION else mon.build.happiness
    return max(MECHANICS.least_happiness_power, feeling * 2 // 5)
