"""The one fast estimate of what a move would do, for observations and for `mcts`.

It is the engine's formula at its mean roll, without rounding, and with tables in place of the effects' handlers. The
tests hold each entry of those tables against the engine. Version 1 observations show its values, so they cannot change.
"""

from typing import Annotated

from vecbattle.dex.gimmicks import GIMMICKS
from vecbattle.dex.ids import Ability, Cond, Move, Species, Stat, Type
from vecbattle.dex.layout import TYPE_BITS, Category
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import ONE
from vecbattle.engine.moves.damage import BOOSTED_STAB, STAB
from vecbattle.engine.pokemon.set_powers import hidden_power_type
from vecbattle.engine.pokemon.types import TYPE_MASK, category_of, type_bits
from vecbattle.jit import F64, Array, Struct, compiled, inlined, per_variant, shared
from vecbattle.observations.estimated_mons import EstimatedMon, defending_types, is_grounded
from vecbattle.observations.trait_layout import FLAT_PART, STEP_BITS, MoveTraits, Purpose, Tag
from vecbattle.observations.traits import TRAITS, trait_of
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.effect_ids import ABSENT, MEANINGS
from vecbattle.tracking.state import (
    MOST_LAYERS,
    SideCondition,
    SlotFacts,
    Status,
    Terrain,
    View,
    Volatile,
    Weather,
    hail_as_snow,
    member_at,
)

NEUTRAL = 3  # steps, from three types
_WEATHER_TYPES = (Type.NORMAL, Type.FIRE, Type.WATER, Type.ROCK, Type.ICE, Type.FIRE, Type.WATER, Type.NORMAL, Type.ICE)
_NOMINAL_POWER = 10  # at most, in the data of a Z-Move or Max Move that takes its power from its base move
_STABS = (1.0, STAB / ONE, BOOSTED_STAB / ONE)
_SPIKES_DAMAGE = (0.0, 1 / 8, 1 / 6, 1 / 4)


class Factors(Struct):
    doublings: Annotated[Array[F64], 10]  # by steps, plus 2; the first is 0, for a move that is blocked
    field: Annotated[Array[Annotated[Array[F64], 32]], len(Weather) * len(Terrain)]  # by the move's type


_BENCH = shared("bench_spot", SlotFacts())
_TERRAINS = len(Terrain)


def _make_factors() -> Factors:
    table, boost = Factors(), MECHANICS.terrain_percent / 100
    sun, rain = {Type.FIRE: 1.5, Type.WATER: 0.5}, {Type.WATER: 1.5, Type.FIRE: 0.5}
    skies = {Weather.SUN: sun, Weather.DESOLATE_LAND: sun, Weather.RAIN: rain, Weather.PRIMORDIAL_SEA: rain}
    grounds = [{}, {Type.ELECTRIC: boost}, {Type.GRASS: boost}, {Type.DRAGON: 0.5}, {Type.PSYCHIC: boost}]
    for row, factors in enumerate(table.field):
        changes = skies.get(Weather(row // _TERRAINS), {}) | grounds[row % _TERRAINS]
        for kind in range(len(factors)):
            factors[kind] = changes.get(kind, 1.0)
    for steps in range(1, len(table.doublings)):
        table.doublings[steps] = 2.0 ** (steps - 2 - NEUTRAL)
    return table


FACTORS = per_variant("estimate_factors", _make_factors)


@inlined
def steps_against(defender: EstimatedMon, kind: int) -> int:
    return defender.steps >> STEP_BITS * kind & 7


@inlined
def is_blocked(attacker: EstimatedMon, defender: EstimatedMon, tags: int) -> bool:
    return tags & defender.blocked & ~attacker.pierces != 0


@inlined
def _typed(view: View, attacker: EstimatedMon, defender: EstimatedMon, kind: int, tags: int) -> float:
    """All that multiplies damage apart from power and stats.

    It has no branch, since a processor cannot guess these. The defender's part is a power of two and comes last, so a
    loop over defenders works out the rest only once.
    """
    factor = FACTORS.field[view.weather * _TERRAINS + view.terrain][kind] * attacker.level_factor
    factor *= _STABS[(attacker.stab >> kind & 1) + (attacker.double_stab >> kind & 1)]
    factor *= attacker.bonuses[int(tags & attacker.strengthened != 0)]
    steps = steps_against(defender, kind) + 2 - int(tags & defender.halved != 0)
    return factor * FACTORS.doublings[steps & int(is_blocked(attacker, defender, tags)) - 1]


@inlined
def _spot_of(view: View, estimated: EstimatedMon) -> SlotFacts:
    return view.spots[estimated.place] if estimated.place >= 0 else _BENCH


@compiled
def type_of(view: View, user: EstimatedMon, move: int) -> int:
    kind, last_type = TRAITS.moves[move].type, user.types >> TYPE_BITS & TYPE_MASK or user.types & TYPE_MASK
    if move in (Move.TERA_BLAST, Move.TERA_STARSTORM) and user.tera_type:
        return user.tera_type
    if move == Move.WEATHER_BALL and view.weather:
        return _WEATHER_TYPES[view.weather]
    if move == Move.HIDDEN_POWER:
        return hidden_power_type(user.own) if user.own.id else Type.UNKNOWN
    if move in (Move.JUDGMENT, Move.MULTI_ATTACK, Move.REVELATION_DANCE):
        return (defending_types(user) if move == Move.REVELATION_DANCE else user.types) & TYPE_MASK
    if move in (Move.IVY_CUDGEL, Move.RAGING_BULL):
        return last_type
    if move == Move.AURA_WHEEL and user.species == Species.MORPEKO_HANGRY:
        return Type.DARK
    return (trait_of(user.ability).converts_to or kind) if kind == Type.NORMAL else kind


@inlined
def _raised_stages(spot: SlotFacts) -> int:
    total = 0
    for stat in range(Stat.ATK, Stat.EVASION + 1):
        total += max(0, spot.boosts[stat])
    return total


@inlined
def _power(view: View, user: EstimatedMon, target: EstimatedMon, move: int) -> float:
    power, weight = TRAITS.moves[move].power, max(1, TRAITS.species[target.species].weight)
    if move in (Move.LOW_KICK, Move.GRASS_KNOT):
        return 20 * (1 + int(weight >= 100) + int(weight >= 250) + int(weight >= 500) + min(2, weight // 1000))
    if move in (Move.HEAVY_SLAM, Move.HEAT_CRASH):
        return 20 * (1 + max(1, min(5, TRAITS.species[user.species].weight // weight)))
    if move in (Move.ERUPTION, Move.WATER_SPOUT, Move.DRAGON_ENERGY):
        return power * user.hp
    if move in (Move.STORED_POWER, Move.POWER_TRIP):
        return power * (1 + _raised_stages(_spot_of(view, user)))
    if move == Move.RAGE_FIST and user.place >= 0:
        return power * (1 + min(6, member_at(view, user.place).times_hit))
    if move == Move.LAST_RESPECTS:
        return power * (1 + view.teams[user.side].total_fainted)
    if move in (Move.FAKE_OUT, Move.FIRST_IMPRESSION):
        return 0.0 if _spot_of(view, user).actions else power
    fails = (move == Move.POLTERGEIST and not target.item) or (
        move == Move.DREAM_EATER and target.status != Status.SLEEP
    )
    if fails or (move == Move.DOUBLE_SHOCK and not type_bits(defending_types(user)) & Tag.ELECTRIC):
        return 0.0
    doubles = (move == Move.FACADE and user.status != 0) or (move == Move.ACROBATICS and not user.item)
    doubles = doubles or (move in (Move.HEX, Move.INFERNAL_PARADE) and target.status != 0)
    doubles = doubles or (move == Move.WEATHER_BALL and view.weather != 0)
    if move == Move.FREEZE_DRY and type_bits(defending_types(target)) & Tag.WATER:
        return 4 * power
    return 2 * power if doubles else power


@compiled(cold=True)
def irregular_damage(view: View, user: EstimatedMon, target: EstimatedMon, move: int) -> float:
    traits, kind = TRAITS.moves[move], type_of(view, user, move)
    tags, hp = traits.tags & ~(1 << traits.type) | 1 << kind, user.hp * user.stats[Stat.HP] / target.stats[Stat.HP]
    if not traits.power or is_blocked(user, target, tags):
        return 0.0
    if move in (Move.SEISMIC_TOSS, Move.NIGHT_SHADE):
        return user.level / target.stats[Stat.HP]
    if move in (Move.DRAGON_RAGE, Move.SONIC_BOOM):
        return DEX.moves[move].fixed_damage / target.stats[Stat.HP]
    if move in (Move.SUPER_FANG, Move.RUINATION, Move.NATURES_MADNESS):
        return target.hp / 2
    if move in (Move.ENDEAVOR, Move.FINAL_GAMBIT):
        return max(0.0, target.hp - hp) if move == Move.ENDEAVOR else hp
    attack, defense = (target if move == Move.FOUL_PLAY else user).stats[traits.attack_stat], traits.defense_stat
    adapts = move == Move.PHOTON_GEYSER or (move in (Move.TERA_BLAST, Move.TERA_STARSTORM) and user.tera_type != 0)
    if adapts and user.stats[Stat.ATK] > attack:
        attack, defense = user.stats[Stat.ATK], Stat.DEF
    if MECHANICS.category_by_type and kind not in (traits.type, Type.UNKNOWN):
        special = category_of(kind) == Category.SPECIAL
        attack, defense = user.stats[Stat.SPA if special else Stat.ATK], Stat.SPD if special else Stat.DEF
    power = _power(view, user, target, move) * (1.2 if not traits.tags & Tag.IRREGULAR else 1.0)
    return (
        (power + FLAT_PART)
        * attack
        * target.vulnerability[defense]
        * _typed(view, user, target, kind, tags)
        * (power > 0)
    )


@inlined
def is_irregular(user: EstimatedMon, move: int) -> bool:
    return TRAITS.moves[move].tags & user.irregular != 0


@inlined
def regular_damage(view: View, user: EstimatedMon, target: EstimatedMon, move: int) -> float:
    traits = TRAITS.moves[move]
    strength = traits.strengths[int(target.item != 0)] * user.stats[traits.attack_stat]
    return strength * target.vulnerability[traits.defense_stat] * _typed(view, user, target, traits.type, traits.tags)


@inlined
def damage(view: View, user: EstimatedMon, target: EstimatedMon, move: int) -> float:
    """The mean, as a share of the target's maximum HP. 0 for a status move, an unknown one, and move 0."""
    if is_irregular(user, move):
        return irregular_damage(view, user, target, move)
    return regular_damage(view, user, target, move)


@compiled
def powered_damage(view: View, user: EstimatedMon, target: EstimatedMon, move: int, powered: int) -> float:
    """As `damage`, for the Z-Move or Max Move that a move becomes."""
    data, category = DEX.moves[powered], DEX.moves[move].category
    if category == Category.STATUS:
        return 0.0
    inherited = GIMMICKS.moves[move].z_power if data.is_z else GIMMICKS.moves[move].max_power
    power, kind = data.power if data.power > _NOMINAL_POWER else inherited, data.type
    if data.is_max:
        kind = type_of(view, user, move)
    attack, defense = user.stats[Stat.ATK], Stat.DEF
    if category == Category.SPECIAL:
        attack, defense = user.stats[Stat.SPA], Stat.SPD
    return (power + FLAT_PART) * attack * target.vulnerability[defense] * _typed(view, user, target, kind, 1 << kind)


@inlined
def _by_category(view: View, user: EstimatedMon, target: EstimatedMon, kind: int) -> float:
    """For each point of power, where the type decides between physical and special."""
    special = category_of(kind) == Category.SPECIAL
    strength = user.stats[Stat.SPA if special else Stat.ATK] * target.vulnerability[Stat.SPD if special else Stat.DEF]
    return strength * _typed(view, user, target, kind, 1 << kind)


@inlined
def stab_damage(view: View, user: EstimatedMon, target: EstimatedMon, power: float) -> float:
    """From a move that has not been seen: of the better of the user's types, on its better attack."""
    first = user.types & TYPE_MASK
    second = user.types >> TYPE_BITS & TYPE_MASK or first
    if MECHANICS.category_by_type:
        return power * max(_by_category(view, user, target, first), _by_category(view, user, target, second))
    physical = user.stats[Stat.ATK] > user.stats[Stat.SPA]
    strength = (
        max(user.stats[Stat.ATK], user.stats[Stat.SPA]) * target.vulnerability[Stat.DEF if physical else Stat.SPD]
    )
    factor = max(_typed(view, user, target, first, 1 << first), _typed(view, user, target, second, 1 << second))
    return power * strength * factor


@inlined
def hazard_damage(view: View, estimated: EstimatedMon) -> float:
    conditions = view.teams[estimated.side].conditions
    if not conditions[SideCondition.STEALTH_ROCK] | conditions[SideCondition.SPIKES]:
        return 0.0
    if trait_of(estimated.ability).no_hazards or trait_of(estimated.item).no_hazards:
        return 0.0
    rocks = conditions[SideCondition.STEALTH_ROCK] * FACTORS.doublings[steps_against(estimated, Type.ROCK) + 2] / 8
    return rocks + _SPIKES_DAMAGE[conditions[SideCondition.SPIKES]] * int(is_grounded(estimated))


@inlined
def _can_afflict(view: View, user: EstimatedMon, target: EstimatedMon, status: int, sleep_clause: bool) -> bool:
    corrodes = user.ability == Ability.CORROSION and status in (Status.POISON, Status.TOXIC)
    volatiles, team = _spot_of(view, target).volatiles, view.teams[target.side]
    if target.status or (target.safe_from >> status & 1 and not corrodes) or team.conditions[SideCondition.SAFEGUARD]:
        return False
    for index in range(TEAM_SIZE if sleep_clause and status == Status.SLEEP else 0):
        if team.members[index].status == Status.SLEEP and not team.members[index].rested:
            return False
    return not volatiles[Volatile.SUBSTITUTE] and not (status == Status.SLEEP and volatiles[Volatile.YAWN])


@inlined
def _supports(view: View, user: EstimatedMon, move: int, condition: int) -> bool:
    meaning, team = MEANINGS.of[condition], view.teams[user.side]
    if move == Move.SLEEP_TALK:
        return user.status == Status.SLEEP
    if move == Move.REVIVAL_BLESSING:
        return team.fainted > 0
    if meaning.side_condition != ABSENT and not MECHANICS.screens_are_volatiles:
        return not team.conditions[meaning.side_condition] and (
            move != Move.AURORA_VEIL or hail_as_snow(view.weather) == Weather.SNOW
        )
    if meaning.volatile != ABSENT:
        cost = 0.5 if move == Move.SHED_TAIL else 0.25 if move == Move.SUBSTITUTE else 0.0
        return not _spot_of(view, user).volatiles[meaning.volatile] and user.hp > cost
    if meaning.room != ABSENT:
        return not view.rooms[meaning.room]
    return not (meaning.weather and meaning.weather == view.weather) and not 0 < meaning.terrain == view.terrain


@inlined
def _hinders(view: View, target: EstimatedMon, condition: int) -> bool:
    spot, volatile = _spot_of(view, target), MEANINGS.of[condition].volatile
    if condition == Cond.LEECH_SEED and (
        type_bits(defending_types(target)) & Tag.GRASS or spot.volatiles[Volatile.SUBSTITUTE]
    ):
        return False
    return volatile == ABSENT or not spot.volatiles[volatile]


@compiled
def usefulness(view: View, user: EstimatedMon, target: EstimatedMon, move: int, sleep_clause: bool) -> float:
    """How much of the move's purpose it would serve now, from 0 to 1."""
    traits: MoveTraits = TRAITS.moves[move]
    purpose, spot, meaning = traits.purpose, _spot_of(view, user), MEANINGS.of[traits.condition]
    if purpose == Purpose.HEAL:
        return min(1.0, 2 - 2 * user.hp) * int(not spot.volatiles[Volatile.HEAL_BLOCK])
    if purpose == Purpose.BOOST:
        affordable = user.hp > 0.5 or move not in (Move.BELLY_DRUM, Move.FILLET_AWAY, Move.CLANGOROUS_SOUL)
        return min(1.0, (1 + traits.stages) / 4) * min(6, 6 - spot.boosts[traits.raised_stat]) / 6 * int(affordable)
    if purpose == Purpose.HAZARD:
        foes = view.teams[user.side ^ 1]
        has_room = foes.conditions[meaning.side_condition] < MOST_LAYERS[meaning.side_condition]
        return max(0, foes.size - foes.fainted - 1) / (TEAM_SIZE - 1) * int(has_room)
    if purpose == Purpose.CLEAR:
        layers = 0
        for hazard in range(SideCondition.REFLECT):
            layers += view.teams[user.side].conditions[hazard]
        return min(1.0, layers / 2)
    if purpose == Purpose.PROTECT:
        return 0.0 if spot.protects else 1.0
    if purpose == Purpose.SUPPORT:
        return float(_supports(view, user, move, traits.condition))
    if is_blocked(user, target, traits.tags):
        return 0.0
    if purpose == Purpose.AFFLICT:
        return float(_can_afflict(view, user, target, meaning.status, sleep_clause))
    if purpose == Purpose.RESET:
        return min(1.0, _raised_stages(_spot_of(view, target)) / 3)
    return float(_hinders(view, target, traits.condition))
