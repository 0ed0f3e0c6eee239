"""Substitute, and the damage that a Pokémon does to itself from behind one."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import Category, HitEffect, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.conditions.traps import slip_binding
from vecbattle.effects.moves.protection import set_substitute_hp
from vecbattle.effects.registry import on
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.moves.damage import move_damage
from vecbattle.engine.moves.hit import DAMAGE_LIMIT
from vecbattle.engine.pokemon.conditions import add_volatile
from vecbattle.engine.pokemon.health import pay_hp, take_recoil
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED
from vecbattle.engine.state.queries import has_volatile, is_poison
from vecbattle.engine.state.records import Line, Word, titled
from vecbattle.engine.state.rng import DrawKind, chance
from vecbattle.jit import compiled, inlined
from vecbattle.mods.gen2.hit_parts import drain, has_recoil
from vecbattle.mods.gen2.memory import active_foe
from vecbattle.mods.gen2.protection import wear_down_substitute

_BLOCKED_MOVES = (Move.LOCK_ON, Move.MEAN_LOOK, Move.MIND_READER, Move.NIGHTMARE)


@inlined
def has_broken_substitute(battle: Battle, mon: Mon) -> bool:
    """Since a move was last aimed at it. Metronome is aimed at its user, so the mark can be an old one."""
    return battle.early.broken_substitutes >> mon.id & 1 != 0


@inlined
def forget_broken_substitute(battle: Battle, mon: Mon) -> None:
    battle.early.broken_substitutes &= ~(1 << mon.id)


@inlined
def secondary_happens(battle: Battle, part: HitEffect) -> bool:
    """The chance is out of 256, rounded up, and one less for confusion."""
    odds = (part.chance * 256 + 99) // 100 - int(part.condition == Cond.CONFUSION)
    return not part.chance or chance(battle, odds, 256, DrawKind.SECONDARY)


@on(Event.TRY_HIT, Move.SUBSTITUTE)
def afford_substitute(battle: Battle, this: int, attacker: Mon) -> int | None:
    """A Pokémon with exactly a quarter of its HP may make one, and faints."""
    has_one = has_volatile(battle, attacker, Cond.SUBSTITUTE)
    if has_one or 4 * attacker.hp < attacker.max_hp:
        log(battle, Line.FAIL, attacker, titled(this), 0 if has_one else Word.WEAK)
        return BLOCKED


@on(Event.HIT, Move.SUBSTITUTE)
def pay_for_substitute(battle: Battle, attacker: Mon) -> None:
    if attacker.max_hp > 3:
        pay_hp(battle, attacker, attacker.max_hp // 4)


@on(Event.START, Cond.SUBSTITUTE)
def raise_substitute(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    log(battle, Line.START, holder, this)
    set_substitute_hp(state, holder.max_hp // 4 + 1)
    slip_binding(battle, holder)


@compiled
def _strike_substitute(battle: Battle, mon: Mon, damage: int) -> bool:
    """Says whether it still stands."""
    stands = wear_down_substitute(battle, mon, damage)
    battle.early.broken_substitutes |= int(not stands) << mon.id
    return stands


@inlined
def _stops(move: MoveData, user: Mon, target: Mon) -> bool:
    """Sleep, paralysis, Leech Seed and Disable all get through."""
    condition = move.hit_effect.condition
    if is_poison(condition) or condition == Cond.CONFUSION:
        return True
    return (move.hit_effect.stages != 0 and target != user) or move.id in _BLOCKED_MOVES


@on(Event.TRY_HIT, Cond.SUBSTITUTE)
def absorb_hit(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    if move.category == Category.STATUS:
        return FAILED if _stops(move, attacker, holder) else None
    if attacker == holder and move.hit_effect.condition:
        return None
    # Recoil, draining and Counter all go by the full damage, however little the Substitute had left.
    damage = (
        battle.early.last_damage if move.hit > 1 else min(DAMAGE_LIMIT, move_damage(battle, move, attacker, holder))
    )
    if damage < 0:
        return BLOCKED
    battle.early.last_damage = damage
    if _strike_substitute(battle, holder, damage):
        if damage and has_recoil(move):
            take_recoil(battle, move, attacker, damage)
        if move.drain_percent:
            battle.early.last_damage = drain(battle, move, attacker, holder, damage)
        listed = DEX.moves[move.id].secondaries[0]  # whatever has become of it in this use
        if listed.condition == Cond.CONFUSION and secondary_happens(battle, listed):
            add_volatile(battle, holder, Cond.CONFUSION, attacker, move.id)
    run_event(battle, Event.AFTER_SUB_DAMAGE, holder, attacker, move.id)
    if damage and not holder.attackers:  # Revenge counts it, but only if it is this foe's first attack
        holder.hurt_by_this_turn |= 1 << attacker.id
    return 0


@compiled
def hurt_oneself(battle: Battle, mon: Mon, damage: int, cause: int = 0) -> None:
    """For confusion and crashes. From behind a Substitute, the damage goes to the foe's Substitute, or nowhere."""
    if not mon.hp:
        return
    battle.early.last_damage = damage
    if not has_volatile(battle, mon, Cond.SUBSTITUTE):
        pay_hp(battle, mon, damage, cause)
    elif has_volatile(battle, active_foe(battle, mon), Cond.SUBSTITUTE):
        _strike_substitute(battle, active_foe(battle, mon), damage)


@on(Event.MOVE_FAIL, Move.JUMP_KICK, Move.HIGH_JUMP_KICK)
def crash(battle: Battle, attacker: Mon) -> None:
    hurt_oneself(battle, attacker, 1)
