"""A quick opinion of a position, and of the actions in it. Values are in whole Pokémon, roughly."""

from typing import Annotated

from vecbattle.actions.numbering import incoming, is_move, is_tera, move_slot_of, target_of
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat, Type
from vecbattle.dex.layout import ALWAYS_HITS, TYPE_BITS, Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.moves.sides import hazard_layers
from vecbattle.engine.pokemon.stats import at_stage
from vecbattle.engine.pokemon.types import TYPE_MASK, has_tera_typing, type_bits
from vecbattle.engine.state.battle import Battle, Mon, Phase, Side
from vecbattle.engine.state.groups import in_slot, mon_of, party
from vecbattle.engine.state.queries import each_condition, main_status
from vecbattle.jit import F32, Array, Struct, compiled, inlined
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE

_ALIVE, _HEALTH, _TERA, _DUEL = 0.45, 0.75, 0.3, 0.35
_STAGES = (0.0, 0.1, 0.06, 0.1, 0.06, 0.06)  # by stat, beyond what they do for the duel at hand
_UNKNOWN_POWER = 70


class MatchupTable(Struct):
    """What holds for one root and all that follows from it."""

    worths: Annotated[Array[F32], 2 * TEAM_SIZE]
    damage: Annotated[Array[F32], 2 * TEAM_SIZE * TEAM_SIZE]  # [attacker][foe's place in its team]: the best share


@inlined
def _is_immune(defender: Mon, kind: int) -> bool:
    ability = defender.ability
    if kind == Type.GROUND:
        return ability in (Ability.LEVITATE, Ability.EARTH_EATER) or defender.item == Item.AIR_BALLOON
    if kind == Type.WATER:
        return ability in (Ability.WATER_ABSORB, Ability.STORM_DRAIN, Ability.DRY_SKIN)
    if kind == Type.ELECTRIC:
        return ability in (Ability.VOLT_ABSORB, Ability.LIGHTNING_ROD, Ability.MOTOR_DRIVE)
    if kind == Type.FIRE:
        return ability in (Ability.FLASH_FIRE, Ability.WELL_BAKED_BODY)
    return kind == Type.GRASS and ability == Ability.SAP_SIPPER


@inlined
def _share(attacker: Mon, defender: Mon, move: MoveData) -> float:
    """About what part of the defender's whole HP the move takes."""
    kind, types = move.type, defender.terastallized if has_tera_typing(defender) else defender.types
    if move.category == Category.STATUS or type_bits(types) & DEX.immune_types[kind] or _is_immune(defender, kind):
        return 0.0
    if move.level_damage:
        return attacker.level / defender.max_hp
    usual = Stat.ATK if move.category == Category.PHYSICAL else Stat.SPA
    attack, defense = move.attack_stat or usual, move.defense_stat or usual + 1
    steps = DEX.matchups[kind][types & TYPE_MASK] + DEX.matchups[kind][types >> TYPE_BITS & TYPE_MASK]
    power = (move.power or _UNKNOWN_POWER) * max(1, (move.min_hits + move.max_hits) // 2) << steps + 2
    power *= 2 + (type_bits(attacker.types) >> kind & 1) + int(attacker.terastallized == kind)
    power *= 100 if move.accuracy == ALWAYS_HITS else move.accuracy
    power *= (
        15 if attacker.item in (Item.CHOICE_BAND, Item.CHOICE_SPECS) else 13 if attacker.item == Item.LIFE_ORB else 10
    )
    if usual == Stat.ATK:
        power <<= int(attacker.ability in (Ability.HUGE_POWER, Ability.PURE_POWER))
        power >>= int(attacker.status == Cond.BURN and attacker.ability != Ability.GUTS)
    power *= (2 * attacker.level // 5 + 2) * at_stage(attacker.stats[attack], attacker.boosts[attack])
    # The formula's 50, the factors above and the mean roll.
    return power / (at_stage(defender.stats[defense], defender.boosts[defense]) * defender.max_hp * 425_000.0 + 1)


@compiled
def _best_share(attacker: Mon, defender: Mon) -> float:
    best = 0.0
    for index in range(MOVE_SLOTS):
        slot = attacker.moves[index]
        if slot.pp and not (slot.disabled and attacker.is_active):
            best = max(best, _share(attacker, defender, DEX.moves[slot.move]))
    return best


@inlined
def _pace(mon: Mon) -> int:
    speed = at_stage(mon.stats[Stat.SPE], mon.boosts[Stat.SPE]) * (3 if mon.item == Item.CHOICE_SCARF else 2)
    return speed >> int(mon.status == Cond.PARALYSIS)


@inlined
def _duel(own: Mon, foe: Mon, dealt: float, taken: float) -> float:
    """What is gained if the two trade their best blows until one falls."""
    own_left, foe_left, first = own.hp / own.max_hp, foe.hp / foe.max_hp, _pace(own) > _pace(foe)
    needed, lasted = int(foe_left / (dealt + 0.02)) + 1, int(own_left / (taken + 0.02)) + 1
    if needed < lasted + int(first):
        return (_ALIVE + _HEALTH * (foe_left - taken * (needed - int(first)))) * (4.0 / (3 + needed))
    return -(_ALIVE + _HEALTH * (own_left - dealt * (lasted - int(not first)))) * (4.0 / (3 + lasted))


@inlined
def _best_damage(matchups: MatchupTable, attacker: Mon, defender: Mon) -> float:
    return matchups.damage[(attacker.id - 1) * TEAM_SIZE + defender.id - 1 - defender.side * TEAM_SIZE]


@compiled
def find_matchups(matchups: MatchupTable, battle: Battle) -> None:
    for index in range(2):
        for mon in party(battle, battle.sides[index]):
            for foe in party(battle, battle.sides[1 - index]):
                place = (mon.id - 1) * TEAM_SIZE + foe.id - 1 - foe.side * TEAM_SIZE
                matchups.damage[place] = _best_share(mon, foe)
    for index in range(2):
        for mon in party(battle, battle.sides[index]):
            edge = 0.0
            for foe in party(battle, battle.sides[1 - index]):
                edge += (
                    min(1.0, _best_damage(matchups, mon, foe)) - min(1.0, _best_damage(matchups, foe, mon))
                    if foe.hp
                    else 0.0
                )
            matchups.worths[mon.id - 1] = 1 + 0.4 * edge / max(1, battle.sides[1 - index].left)


@inlined
def _status_cost(mon: Mon) -> float:
    if mon.ability in (Ability.GUTS, Ability.POISON_HEAL, Ability.QUICK_FEET, Ability.TOXIC_BOOST):
        return -0.1
    if mon.status == Cond.BURN:
        return 0.4 if mon.stats[Stat.ATK] > mon.stats[Stat.SPA] else 0.14
    return 0.45 if mon.status == Cond.FREEZE else 0.14 if mon.status == Cond.POISON else 0.27


@inlined
def _on_field(battle: Battle, mon: Mon) -> float:
    value = 0.0
    for stat in range(Stat.ATK, Stat.SPE + 1):
        unused = stat in (Stat.ATK, Stat.SPA) and mon.stats[stat] * 5 < mon.stats[Stat.ATK + Stat.SPA - stat] * 4
        value += 0.0 if unused else _STAGES[stat] * max(-2, min(3, mon.boosts[stat]))
    value *= mon.hp / mon.max_hp
    for place in each_condition(battle, mon.volatiles):
        effect = battle.conditions[place].effect
        value += 0.25 if effect == Cond.SUBSTITUTE else 0.0
        value -= 0.14 if effect in (Cond.LEECH_SEED, Cond.CONFUSION, Cond.YAWN, Cond.SALT_CURE, Cond.CURSE) else 0.0
    return value


@inlined
def _side_value(matchups: MatchupTable, battle: Battle, side: Side) -> float:
    value, exposed, can_tera = 0.0, 0, False
    for mon in party(battle, side):
        if mon.hp:
            health = mon.hp / mon.max_hp
            value += matchups.worths[mon.id - 1] * (_ALIVE + _HEALTH * health) + 0.06 * int(mon.item != 0)
            value -= _status_cost(mon) * (0.3 + 0.7 * health) if mon.status else 0.0
            value += _on_field(battle, mon) if mon.is_active else 0.0
            exposed, can_tera = exposed + int(not mon.is_active and mon.item != Item.HEAVY_DUTY_BOOTS), mon.can_tera
    for place in each_condition(battle, side.conditions):
        state = battle.conditions[place]
        if state.duration:
            value += 0.035 * state.duration
        else:
            value -= exposed * (
                0.11 if state.effect == Cond.STEALTH_ROCK else 0.03 + 0.035 * max(1, hazard_layers(state))
            )
    return value + _TERA * int(can_tera) * min(3, side.left - 1) / 3


@compiled
def evaluate(matchups: MatchupTable, battle: Battle, player: int) -> float:
    own, foe = battle.sides[player], battle.sides[1 - player]
    value, slots = _side_value(matchups, battle, own) - _side_value(matchups, battle, foe), battle.rules.slots
    for pair in range(slots * slots):
        mon, other = in_slot(battle, own, pair & 1), in_slot(battle, foe, pair >> 1)
        if mon.hp and other.hp:
            value += _DUEL / slots * _duel(mon, other, _best_share(mon, other), _best_share(other, mon))
    return value


@inlined
def _move_prior(mon: Mon, target: Mon, move: MoveData) -> float:
    if move.category != Category.STATUS:
        share, left = _share(mon, target, move), target.hp / target.max_hp
        return 0.03 + (1.5 + 0.3 * int(move.priority > 0) if share >= left else 1.4 * share * share + 0.8 * share)
    if move.heal:
        return 0.02 + 0.6 * (1 - mon.hp / mon.max_hp)
    return 0.02 if main_status(move) and target.status else 0.25


@compiled
def prior(matchups: MatchupTable, battle: Battle, player: int, slot: int, action: int) -> float:
    """How much a legal action deserves to be tried, above 0."""
    side, foes = battle.sides[player], battle.sides[1 - player]
    mon, foe = in_slot(battle, side, slot), in_slot(battle, foes, 0)
    foe = in_slot(battle, foes, 1) if not foe.hp else foe
    if not foe.hp or (not action and battle.rules.slots > 1):
        return 1.0
    if not is_move(battle, action):
        successor = incoming(battle, side, action)
        edge = _duel(successor, foe, _best_damage(matchups, successor, foe), _best_damage(matchups, foe, successor))
        weight = max(0.1, 0.7 + edge)
        return 0.12 * weight * weight if side.request.phase == Phase.MOVE else weight * weight * weight
    request, loc = side.request.slots[slot], target_of(battle, action)
    if request.locked or request.moves[0] == Move.STRUGGLE or loc < 0:
        return 0.05
    aimed = mon_of(battle, foes.active[loc - 1]) if loc else foe
    weight = _move_prior(mon, aimed if aimed.hp else foe, DEX.moves[request.moves[move_slot_of(battle, action)]])
    return 0.25 * weight if is_tera(battle, action) else weight
