"""Protect and its kin, Endure and Substitute."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Move, Stat
from vecbattle.dex.layout import Category, MoveData, Target
from vecbattle.dex.stages import stages
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.common import log_activation, says
from vecbattle.effects.conditions.traps import slip_binding
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.moves.damage import move_damage
from vecbattle.engine.moves.hit_checks import GUARDS
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile, inflict_status, remove_volatile
from vecbattle.engine.pokemon.health import heal, hurt, pay_hp, take_recoil
from vecbattle.engine.pokemon.items import makes_contact
from vecbattle.engine.queue import anyone_will_act
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import base_max_hp, is_powered
from vecbattle.engine.state.groups import can_switch, place_of
from vecbattle.engine.state.log import log, log_failure
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, HANDLED, OK, ok_if
from vecbattle.engine.state.queries import has_volatile, is_move, passes_substitute, volatile
from vecbattle.engine.state.records import Line, Word, because, titled
from vecbattle.engine.state.rng import chance
from vecbattle.jit import compiled, inlined

_SHIELD_MOVES = (
    Move.PROTECT,
    Move.DETECT,
    Move.BANEFUL_BUNKER,
    Move.BURNING_BULWARK,
    Move.KINGS_SHIELD,
    Move.OBSTRUCT,
    Move.SILK_TRAP,
    Move.SPIKY_SHIELD,
)


@on(Event.PREPARE_HIT, *_SHIELD_MOVES, Move.ENDURE)
def risk_repeating(battle: Battle, attacker: Mon) -> int:
    return run_event(battle, Event.STALL_MOVE, attacker) if anyone_will_act(battle) else FAILED


@on(Event.HIT, *_SHIELD_MOVES, Move.ENDURE)
@on(Event.HIT_SIDE, Move.QUICK_GUARD, Move.WIDE_GUARD)
def count_stall(battle: Battle, attacker: Mon) -> None:
    add_volatile(battle, attacker, Cond.STALL)


@on((Event.START, Event.RESTART), Cond.STALL)
@on(Event.START, Cond.ALLY_SWITCH)
def lengthen_odds(state: EffectState) -> None:
    state.count, state.duration = min(729, 3 * max(1, state.count)), 2


@on(Event.STALL_MOVE, Cond.STALL)
def beat_the_odds(battle: Battle, holder: Mon, state: EffectState, this: int) -> int:
    if chance(battle, 1, state.count):
        return OK
    drop_volatile(battle, holder, this)
    return FAILED


for _shield in (Cond.PROTECT, Cond.KINGS_SHIELD, Cond.OBSTRUCT, Cond.SILK_TRAP):
    says(Event.START, _shield, Line.SINGLETURN, Cond.PROTECT)
for _shield in (Cond.BANEFUL_BUNKER, Cond.BURNING_BULWARK, Cond.SPIKY_SHIELD):
    says(Event.START, _shield, Line.SINGLETURN, titled(Cond.PROTECT))
says(Event.START, Cond.ENDURE, Line.SINGLETURN, titled(Cond.ENDURE))


@compiled
def halt_fresh_rampage(battle: Battle, attacker: Mon) -> None:
    if volatile(battle, attacker, Cond.LOCKED_MOVE).duration == 2:
        drop_volatile(battle, attacker, Cond.LOCKED_MOVE)


@compiled
def _punish_contact(battle: Battle, shield: int, holder: Mon, attacker: Mon) -> None:
    if shield == Cond.SPIKY_SHIELD:
        hurt(battle, attacker, base_max_hp(battle, attacker) // 8, holder)
    elif shield == Cond.SILK_TRAP:
        boost(battle, attacker, stages(Stat.SPE, -1), holder, Move.SILK_TRAP)
    elif shield == Cond.KINGS_SHIELD:
        boost(battle, attacker, stages(Stat.ATK, -MECHANICS.kings_shield_stages), holder, Move.KINGS_SHIELD)
    elif shield == Cond.OBSTRUCT:
        boost(battle, attacker, stages(Stat.DEF, -2), holder, Move.OBSTRUCT)
    elif shield != Cond.PROTECT:
        inflict_status(battle, attacker, Cond.POISON if shield == Cond.BANEFUL_BUNKER else Cond.BURN, holder)


_ATTACK_SHIELDS = (Cond.BURNING_BULWARK, Cond.KINGS_SHIELD, Cond.OBSTRUCT, Cond.SILK_TRAP)


@compiled
def gets_past_protection(
    battle: Battle, move: MoveData, attacker: Mon, defender: Mon, stops_status: bool = True
) -> bool:
    """Z-Moves and Max Moves do, with a quarter of their damage."""
    if move.protect and (stops_status or move.category != Category.STATUS):
        if run_event(battle, Event.HIT_PROTECT, attacker, defender, move.id) != FAILED:
            return False
    if is_powered(move) and move.id not in (Move.G_MAX_ONE_BLOW, Move.G_MAX_RAPID_FLOW):
        move.broke_protection |= 1 << place_of(defender)
        move.piercing_ability = 0
    return True


@on(Event.HIT_PROTECT, Ability.PIERCING_DRILL)
def pierce_on_contact(this: int, move: MoveData, defender: Mon) -> int | None:
    if move.contact:
        move.broke_protection |= 1 << place_of(defender)
        move.piercing_ability = this
        return FAILED


@on(Event.HIT, Cond.BANEFUL_BUNKER, Cond.SPIKY_SHIELD, *_ATTACK_SHIELDS)
def punish_breaking_through(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> None:
    if is_powered(move) and makes_contact(battle, move, attacker):
        _punish_contact(battle, this, holder, attacker)


@on(Event.TRY_HIT, Cond.PROTECT, Cond.BANEFUL_BUNKER, Cond.SPIKY_SHIELD, *_ATTACK_SHIELDS)
def shield(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> int | None:
    if gets_past_protection(battle, move, attacker, holder, this not in _ATTACK_SHIELDS):
        return None
    if move.smart_target:
        move.smart_target = False
    else:
        log(battle, Line.ACTIVATE, holder, titled(Move.PROTECT))
    halt_fresh_rampage(battle, attacker)
    if makes_contact(battle, move, attacker):
        _punish_contact(battle, this, holder, attacker)
    return HANDLED


@on(Event.TRY, Move.QUICK_GUARD, Move.WIDE_GUARD, Move.CRAFTY_SHIELD, Move.MAT_BLOCK)
def need_someone_to_act(battle: Battle, this: int, attacker: Mon) -> int:
    return ok_if(anyone_will_act(battle) and (this != Move.MAT_BLOCK or attacker.move_actions <= 1))


@on(Event.SIDE_START, *GUARDS)
def raise_guard(battle: Battle, this: int, source: Mon) -> None:
    log(battle, Line.SINGLETURN, source, this)


@compiled
def guards(battle: Battle, guard: int, move: MoveData, attacker: Mon, defender: Mon) -> bool:
    wide = move.target in (Target.ALL_ADJACENT, Target.ALL_ADJACENT_FOES)
    covered = wide if guard == Cond.WIDE_GUARD else move.priority > 0
    if not covered or gets_past_protection(battle, move, attacker, defender):
        return False
    log_activation(battle, defender)
    halt_fresh_rampage(battle, attacker)
    return True


@on(Event.TRY_HIT, Cond.QUICK_GUARD, Cond.WIDE_GUARD)
def guard_side(battle: Battle, this: int, move: MoveData, attacker: Mon, defender: Mon) -> int | None:
    return HANDLED if guards(battle, this, move, attacker, defender) else None


@on(Event.TRY_HIT, Cond.MAT_BLOCK)
def block_attacks(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> int | None:
    if move.target != Target.SELF and not gets_past_protection(battle, move, attacker, defender, False):
        log_activation(battle, defender, move.id)
        halt_fresh_rampage(battle, attacker)
        return HANDLED


@on(Event.TRY_HIT, Cond.CRAFTY_SHIELD)
def block_status_moves(battle: Battle, move: MoveData, defender: Mon) -> int | None:
    if move.target not in (Target.SELF, Target.ALL) and move.category == Category.STATUS:
        log_activation(battle, defender)
        return HANDLED


@on(Event.DAMAGE, Cond.ENDURE)
def endure(battle: Battle, holder: Mon, cause: int, damage: int) -> int | None:
    if is_move(cause) and damage >= holder.hp:
        log_activation(battle, holder)
        return holder.hp - 1


@inlined
def _substitute_cost(this: int, user: Mon) -> int:
    return user.max_hp // 4 if this == Move.SUBSTITUTE else (user.max_hp + 1) // 2


@on(Event.TRY_HIT, Move.SUBSTITUTE, Move.SHED_TAIL)
def afford_substitute(battle: Battle, this: int, attacker: Mon) -> int | None:
    if this == Move.SHED_TAIL and not can_hand_over(battle, attacker):
        log(battle, Line.FAIL, attacker)
    elif has_volatile(battle, attacker, Cond.SUBSTITUTE):
        log(battle, Line.FAIL, attacker, titled(this))
    elif attacker.hp <= _substitute_cost(this, attacker) or attacker.max_hp == 1:
        log(battle, Line.FAIL, attacker, titled(this), Word.WEAK)
    else:
        return None
    return HANDLED


@on(Event.HIT, Move.SUBSTITUTE, Move.SHED_TAIL)
def pay_for_substitute(battle: Battle, this: int, attacker: Mon) -> None:
    pay_hp(battle, attacker, _substitute_cost(this, attacker))


@inlined
def substitute_hp(state: EffectState) -> float:
    """Showdown lets a Substitute keep part of a point."""
    return state.count / 100


@inlined
def set_substitute_hp(state: EffectState, hp: int) -> None:
    state.count = 100 * hp


@inlined
def wear_substitute(state: EffectState, move: MoveData, damage: int) -> int:
    """Gives the HP that it lost, in hundredths."""
    lost = min(100 * damage + move.rounded_off, state.count)
    state.count -= lost
    return lost


@on(Event.START, Cond.SUBSTITUTE)
def raise_substitute(battle: Battle, holder: Mon, state: EffectState, this: int, cause: int) -> None:
    log(battle, Line.START, holder, this, because(cause) if cause == Move.SHED_TAIL else 0)
    set_substitute_hp(state, holder.max_hp // 4)
    slip_binding(battle, holder)


@inlined
def recoil_and_drain(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, lost: int) -> None:
    """For the hundredths of a point that a Substitute lost."""
    if lost:
        take_recoil(battle, move, attacker, lost, 100)
        if move.drain_percent:
            heal(battle, attacker, (lost * move.drain_percent + 9999) // 10000, defender, Cond.DRAIN)
    elif move.drain_percent:  # Liquid Ooze answers even a drain of nothing
        run_event(battle, Event.TRY_HEAL, attacker, defender, Cond.DRAIN, 0)


@on(Event.TRY_PRIMARY_HIT, {Cond.SUBSTITUTE: titled(Cond.SUBSTITUTE)})
def absorb_hit(
    battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData, attacker: Mon, label: Setting
) -> int | None:
    if attacker == holder or move.bypass_sub or passes_substitute(move):
        return None
    damage = move_damage(battle, move, attacker, holder)
    if damage < 0:
        log_failure(battle, attacker)
        return BLOCKED
    lost = wear_substitute(state, move, damage)
    if state.count:
        log(battle, Line.ACTIVATE, holder, label, Word.DAMAGE)
    else:
        if move.ohko:
            log(battle, Line.OHKO)
        remove_volatile(battle, holder, this)
    recoil_and_drain(battle, move, attacker, holder, lost)
    move_event(battle, move, Event.AFTER_SUB_DAMAGE, holder, attacker)
    run_event(battle, Event.AFTER_SUB_DAMAGE, holder, attacker, move.id)
    return 0


says(Event.END, Cond.SUBSTITUTE, Line.END)


@compiled
def can_hand_over(battle: Battle, mon: Mon) -> bool:
    return can_switch(battle, mon) and not has_volatile(battle, mon, Cond.COMMANDED)


@on(Event.HIT, Move.BATON_PASS)
def need_runner(battle: Battle, attacker: Mon) -> int | None:
    if not can_hand_over(battle, attacker):
        log_failure(battle, attacker)
        return HANDLED


@on(Event.SELF_HIT, Move.BATON_PASS, Move.SHED_TAIL)
def slip_away(attacker: Mon) -> None:
    attacker.leaving_announced = True
