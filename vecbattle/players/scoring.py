"""What the heuristic makes of a Pokémon: types, base stats and HP, and nothing of abilities, items or the field.

Sums and products keep poke-env's order, since its choices between equal scores turn on their rounding.
"""

from vecbattle.dex.ids import Move, Stat, Type
from vecbattle.dex.layout import ALWAYS_HITS, TYPE_BITS, Category
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.pokemon.set_powers import hidden_power_type
from vecbattle.engine.pokemon.types import TYPE_MASK, category_of
from vecbattle.engine.state.battle import Mon
from vecbattle.jit import F64, I64, Struct, compiled, inlined, scratch
from vecbattle.tracking.own_team import own_forme, own_species
from vecbattle.tracking.state import SlotFacts, View, member_at

_SPEED_WORTH, _HP_WORTH = 0.1, 0.4
_RISING_HITS = 1 + 2 * 0.9 + 3 * 0.81  # Triple Axel's, in units of its first
_TWO_TO_FIVE_HITS = 5 / 3 + 9 / 6
_IMMUNITY_AS_DIVISOR = 1 / 8


class ScoredMon(Struct):
    species: I64
    first_type: I64
    second_type: I64  # the same as the first if it has only one
    hp: F64


@inlined
def _fill(scored: ScoredMon, species: int, changed_types: int, tera_type: int, hp: float) -> ScoredMon:
    types = tera_type or changed_types or DEX.species[species].types
    scored.species, scored.hp, scored.first_type = species, hp, types & TYPE_MASK
    scored.second_type = types >> TYPE_BITS & TYPE_MASK or scored.first_type
    return scored


@inlined
def of_benched(scored: ScoredMon, mon: Mon) -> ScoredMon:
    return _fill(scored, own_species(mon), 0, mon.terastallized, mon.hp / mon.max_hp)


@inlined
def of_active(scored: ScoredMon, mon: Mon, spot: SlotFacts) -> ScoredMon:
    return _fill(scored, own_forme(mon, spot), spot.types, mon.terastallized, mon.hp / mon.max_hp)


@inlined
def of_foe(scored: ScoredMon, view: View, place: int) -> ScoredMon:
    spot, seen = view.spots[place], member_at(view, place)
    return _fill(scored, spot.species, spot.types, seen.tera_type * int(seen.terastallized), seen.hp / seen.max_hp)


@inlined
def _against_type(attack: int, defence: int) -> float:
    if DEX.immune_types[attack] >> defence & 1:
        return 0.0
    steps = DEX.matchups[attack][defence]
    return 2.0 if steps > 0 else 0.5 if steps < 0 else 1.0


@compiled
def effectiveness(attack: int, target: ScoredMon) -> float:
    """A Stellar Pokémon is taken to have lost its types, and ??? to hide the type after it."""
    first, second = target.first_type, target.second_type
    if first in (Type.STELLAR, Type.UNKNOWN):
        return 1.0
    return _against_type(attack, first) * (_against_type(attack, second) if second != first else 1.0)


@inlined
def _best_type(user: ScoredMon, target: ScoredMon) -> float:
    return max(effectiveness(user.first_type, target), effectiveness(user.second_type, target))


@inlined
def _base_stat(scored: ScoredMon, stat: int) -> int:
    return DEX.species[scored.species].base_stats[stat]


@compiled
def matchup(own: ScoredMon, foe: ScoredMon) -> float:
    """Above 0 is good for `own`."""
    lead = _base_stat(own, Stat.SPE) - _base_stat(foe, Stat.SPE)
    speed = _SPEED_WORTH * (int(lead > 0) - int(lead < 0))
    return _best_type(own, foe) - _best_type(foe, own) + speed + own.hp * _HP_WORTH - foe.hp * _HP_WORTH


@inlined
def _rough_stat(scored: ScoredMon, spot: SlotFacts, stat: int) -> float:
    """One stage up counts as doubling, as two do."""
    stage = spot.boosts[stat]
    return (2 * _base_stat(scored, stat) + 36) * ((2 + stage) / 2 if stage > 1 else 2 / (2 - stage))


@inlined
def _expected_hits(move: int) -> float:
    if move in (Move.TRIPLE_KICK, Move.TRIPLE_AXEL):
        return _RISING_HITS
    data = DEX.moves[move]
    return _TWO_TO_FIVE_HITS if data.min_hits != data.max_hits else float(max(1, data.max_hits))


@inlined
def listed_power(move: int) -> int:
    """Before Gen 6, Hidden Power lists none of its own, but does for each of its types."""
    return 70 if move == Move.HIDDEN_POWER and MECHANICS.hidden_power_varies else DEX.moves[move].power


@compiled
def move_score(
    mon: Mon, move: int, user: ScoredMon, user_spot: SlotFacts, foe: ScoredMon, foe_spot: SlotFacts
) -> float:
    """From the move's listed power and type, so Low Kick scores 0 and Tera Blast is always Normal."""
    data = DEX.moves[move]
    kind, physical = data.type, data.category == Category.PHYSICAL
    if move == Move.HIDDEN_POWER:
        kind = hidden_power_type(mon)
        physical = MECHANICS.category_by_type and category_of(kind) == Category.PHYSICAL
    attack, defense = Stat.ATK if physical else Stat.SPA, Stat.DEF if physical else Stat.SPD
    ratio = _rough_stat(user, user_spot, attack) / _rough_stat(foe, foe_spot, defense)
    same_type = 1.5 if kind in (user.first_type, user.second_type) else 1.0
    accuracy = 1.0 if data.accuracy == ALWAYS_HITS else data.accuracy / 100
    return listed_power(move) * same_type * ratio * accuracy * _expected_hits(move) * effectiveness(kind, foe)


@inlined
def _exposure(own: ScoredMon, foe: ScoredMon) -> float:
    first, second = effectiveness(foe.first_type, own), effectiveness(foe.second_type, own)
    return max(first or _IMMUNITY_AS_DIVISOR, second or _IMMUNITY_AS_DIVISOR)


@compiled
def gains_by_tera(move: int, own: ScoredMon, tera_type: int, foe: ScoredMon) -> bool:
    """Whether the move's effectiveness, times what it gains in defence, is over 1."""
    tera = _fill(scratch(ScoredMon), own.species, 0, tera_type, own.hp)
    return effectiveness(DEX.moves[move].type, foe) * _exposure(own, foe) > _exposure(tera, foe)
