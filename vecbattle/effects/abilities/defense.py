"""Abilities that soften or stop what is aimed at their holder."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat, Type
from vecbattle.dex.layout import ALWAYS_HITS, Category, MoveData, Target
from vecbattle.effects.common import always, log_activation, log_immunity, multiplies
from vecbattle.effects.registry import OFFENSE, Setting, on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.pokemon.health import heal, hurt
from vecbattle.engine.pokemon.types import effectiveness, is_affected_by, type_shields_from
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.groups import is_ally
from vecbattle.engine.state.log import log, still_move
from vecbattle.engine.state.outcomes import BLOCKED, FAILED
from vecbattle.engine.state.queries import (
    active_move,
    effectiveness_on,
    has_volatile,
    is_ability,
    is_move,
    is_poison,
)
from vecbattle.engine.state.records import Line, of, titled
from vecbattle.jit import compiled, inlined

multiplies(Event.MODIFY_DEF, 2, Ability.FUR_COAT)
always(Event.CRITICAL_HIT, FAILED, Ability.BATTLE_ARMOR, Ability.SHELL_ARMOR, Cond.LUCKY_CHANT)
always(Event.MODIFY_SECONDARIES, FAILED, Ability.SHIELD_DUST, Item.COVERT_CLOAK)

_RESISTED_TYPES = {
    Ability.HEATPROOF: 1 << Type.FIRE,
    Ability.PURIFYING_SALT: 1 << Type.GHOST,
    Ability.THICK_FAT: 1 << Type.FIRE | 1 << Type.ICE,
    Ability.WATER_BUBBLE: 1 << Type.FIRE,
}


@on(OFFENSE, _RESISTED_TYPES, scope=Scope.SOURCE)
def resist_types(battle: Battle, move: MoveData, resisted: Setting) -> None:
    if resisted >> move.type & 1:
        multiply(battle, 0.5)


@on(Event.DAMAGE, Ability.HEATPROOF)
def soften_burn(cause: int, damage: int) -> int | None:
    return max(1, damage // 2) if cause == Cond.BURN else None


@on(Event.BASE_POWER, Ability.DRY_SKIN, scope=Scope.SOURCE)
def scorch_easily(battle: Battle, move: MoveData) -> None:
    if move.type == Type.FIRE:
        multiply(battle, 1.25)


@on(Event.MODIFY_DAMAGE, Ability.FILTER, Ability.SOLID_ROCK, Ability.PRISM_ARMOR, scope=Scope.SOURCE)
def soften_weakness(battle: Battle, holder: Mon, move: MoveData) -> None:
    if effectiveness_on(move, holder) > 0:
        multiply(battle, 0.75)


@on(Event.MODIFY_DAMAGE, Ability.MULTISCALE, Ability.SHADOW_SHIELD, scope=Scope.SOURCE)
def halve_at_full_hp(battle: Battle, holder: Mon) -> None:
    if holder.hp == holder.max_hp:
        multiply(battle, 0.5)


@on(Event.MODIFY_DAMAGE, Ability.ICE_SCALES, Ability.PUNK_ROCK, scope=Scope.SOURCE)
def halve_one_kind(battle: Battle, this: int, move: MoveData) -> None:
    if move.sound if this == Ability.PUNK_ROCK else move.category == Category.SPECIAL:
        multiply(battle, 0.5)


@on(Event.MODIFY_DAMAGE, Ability.FLUFFY, scope=Scope.SOURCE)
def cushion_and_kindle(battle: Battle, move: MoveData) -> None:
    multiply(battle, (2 if move.type == Type.FIRE else 1) / (2 if move.contact else 1))


@on(Event.MODIFY_DAMAGE, Ability.FRIEND_GUARD, scope=Scope.ANY)
def guard_friend(battle: Battle, holder: Mon, defender: Mon) -> None:
    if defender != holder and is_ally(defender, holder):
        multiply(battle, 0.75)


@on(Event.MODIFY_BOOST, Ability.UNAWARE, scope=Scope.ANY)
def overlook_stages(battle: Battle, holder: Mon, target: Mon, stat: int) -> int | None:
    if holder == target:
        return None
    if holder.id == battle.active_user and target.id == battle.active_target:
        return FAILED if stat in (Stat.DEF, Stat.SPD, Stat.EVASION) else None
    if target.id == battle.active_user and holder.id == battle.active_target:
        return FAILED if stat in (Stat.ATK, Stat.DEF, Stat.SPA, Stat.ACCURACY) else None


@on(Event.MODIFY_ACCURACY, Ability.TANGLED_FEET)
def stagger(battle: Battle, holder: Mon) -> None:
    if has_volatile(battle, holder, Cond.CONFUSION):
        multiply(battle, 0.5)


@on(Event.MODIFY_ACCURACY, Ability.WONDER_SKIN)
def shrug_off_status_moves(move: MoveData, accuracy: int) -> int:
    return 50 if move.category == Category.STATUS and accuracy != ALWAYS_HITS else accuracy


@on(Event.DAMAGE, Ability.MAGIC_GUARD)
def take_only_direct_damage(battle: Battle, source: Mon, cause: int) -> int | None:
    if is_ability(cause):
        log(battle, Line.ACTIVATE, source, titled(cause))
    return None if is_move(cause) else FAILED


@on(Event.DAMAGE, Ability.ROCK_HEAD)
def ignore_recoil(battle: Battle, cause: int) -> int | None:
    return BLOCKED if cause == Cond.RECOIL and active_move(battle).id != Move.STRUGGLE else None


@on(Event.DAMAGE, Ability.POISON_HEAL)
def heal_from_poison(battle: Battle, holder: Mon, source: Mon, cause: int) -> int | None:
    if is_poison(cause):
        heal(battle, holder, base_max_hp(battle, holder) // 8, source)
        return FAILED


@inlined
def is_one_hit_knockout(mon: Mon, cause: int, damage: int) -> bool:
    return is_move(cause) and mon.hp == mon.max_hp and damage >= mon.hp


@on(Event.DAMAGE, Ability.STURDY)
def stand_firm(battle: Battle, holder: Mon, this: int, cause: int, damage: int) -> int | None:
    if is_one_hit_knockout(holder, cause, damage):
        log(battle, Line.ABILITY, holder, this)
        return holder.hp - 1


@inlined
def _is_proof_against(battle: Battle, holder: Mon, ability: int, move: MoveData, attacker: Mon) -> bool:
    if ability in (Ability.BULLETPROOF, Ability.STURDY):
        return move.bullet if ability == Ability.BULLETPROOF else move.ohko
    if ability == Ability.OBLIVIOUS:
        return move.id in (Move.ATTRACT, Move.CAPTIVATE, Move.TAUNT)
    if ability == Ability.OVERCOAT:
        return is_powdered(battle, move, attacker, holder)
    return attacker != holder and (move.sound if ability == Ability.SOUNDPROOF else move.category == Category.STATUS)


@compiled
def is_powdered(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> bool:
    return move.powder and attacker != defender and not type_shields_from(battle, defender, Cond.POWDER)


@on(Event.TRY_HIT, Ability.BULLETPROOF, Ability.GOOD_AS_GOLD, Ability.OBLIVIOUS, Ability.OVERCOAT)
@on(Event.TRY_HIT, Ability.SOUNDPROOF, Ability.STURDY)
def be_immune(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> int | None:
    if _is_proof_against(battle, holder, this, move, attacker):
        log_immunity(battle, holder)
        return BLOCKED


@on(Event.TRY_HIT_SIDE, Ability.SOUNDPROOF, scope=Scope.ALLY)
def miss_team_sound(battle: Battle, holder: Mon, move: MoveData) -> None:
    if move.sound:
        log_immunity(battle, holder)


@on(Event.TRY_HIT, Ability.TELEPATHY)
def dodge_partner(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    if attacker != holder and is_ally(attacker, holder) and move.category != Category.STATUS:
        log_activation(battle, holder)
        return BLOCKED


@on(Event.TRY_HIT, Ability.WONDER_GUARD)
def admit_only_weaknesses(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    if attacker == holder or move.category == Category.STATUS or move.id == Move.STRUGGLE:
        return None
    if move.id == Move.SKY_DROP and not has_volatile(battle, attacker, Cond.SKY_DROP):
        return None
    if effectiveness(battle, holder, move) > 0 and is_affected_by(battle, holder, move):
        return None
    if move.smart_target:
        move.smart_target = False
    else:
        log_immunity(battle, holder)
    return BLOCKED


@compiled
def _forbid(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int:
    still_move(battle)
    log(battle, Line.CANT, holder, titled(battle.effect), move.id, of(attacker))
    return FAILED


@on(Event.TRY_MOVE, Ability.ARMOR_TAIL, Ability.DAZZLING, Ability.QUEENLY_MAJESTY, scope=Scope.FOE)
def forbid_priority(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, defender: Mon) -> int | None:
    aimed_here = is_ally(defender, holder) and move.target not in (Target.FOE_SIDE, Target.ALL)
    if move.priority > 0 and (aimed_here or move.id in (Move.PERISH_SONG, Move.FLOWER_SHIELD, Move.ROTOTILLER)):
        return _forbid(battle, holder, move, attacker)


@on(Event.TRY_MOVE, Ability.DAMP, scope=Scope.ANY)
def forbid_explosions(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    if move.faints_always or move.id == Move.MIND_BLOWN:
        return _forbid(battle, holder, move, attacker)


@on(Event.DAMAGE, Ability.DAMP, scope=Scope.ANY)
def dampen_aftermath(cause: int) -> int | None:
    return FAILED if cause == Ability.AFTERMATH else None


@on(Event.DEDUCT_PP, Ability.PRESSURE)
def exert_pressure(holder: Mon, attacker: Mon) -> int | None:
    return None if is_ally(holder, attacker) else 1


@on(Event.MODIFY_WEIGHT, Ability.HEAVY_METAL, Ability.LIGHT_METAL, Item.FLOAT_STONE)
def change_weight(this: int, weight: int) -> int:
    return 2 * weight if this == Ability.HEAVY_METAL else weight // 2


@on(Event.TRY_HEAL, Ability.LIQUID_OOZE, scope=Scope.SOURCE)
def spoil_drain(battle: Battle, holder: Mon, target: Mon, cause: int, amount: int) -> int | None:
    if cause in (Cond.DRAIN, Cond.LEECH_SEED, Move.STRENGTH_SAP):
        hurt(battle, target, amount, holder)
        return 0
