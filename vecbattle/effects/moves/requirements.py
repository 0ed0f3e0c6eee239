"""Moves that work only in some situations, and what happens when they fail."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Move, Species
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import counts_as_attack, rounded_damage, says
from vecbattle.effects.registry import Setting, idle, on
from vecbattle.engine.pokemon.conditions import add_volatile, inflict_status, remove_volatile
from vecbattle.engine.pokemon.health import hurt
from vecbattle.engine.pokemon.items import makes_contact
from vecbattle.engine.pokemon.types import type_bits, types_of
from vecbattle.engine.queue import put_first, queued_move, will_move
from vecbattle.engine.state.attackers import in_last_attackers_place
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.groups import at_place, can_switch, is_ally, place_of
from vecbattle.engine.state.log import log, log_failure, still_move
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, ok_if
from vecbattle.engine.state.queries import family_of, has_volatile, knows, move_slots, volatile
from vecbattle.engine.state.records import Line, Word, titled
from vecbattle.engine.state.suppression import has_ability
from vecbattle.jit import compiled, inlined


@on(Event.TRY, Move.FAKE_OUT, Move.FIRST_IMPRESSION)
def first_turn_only(attacker: Mon) -> int:
    return ok_if(attacker.move_actions <= 1)


@on(Event.TRY, Move.SUCKER_PUNCH, Move.THUNDERCLAP, Move.UPPER_HAND)
def need_incoming_attack(battle: Battle, this: int, defender: Mon) -> int:
    index = queued_move(battle, defender)
    if index < 0:
        return FAILED
    move = DEX.moves[battle.queue[index].move]
    if this == Move.UPPER_HAND:
        return ok_if(move.category != Category.STATUS and battle.queue[index].move_priority > 0)
    return ok_if(counts_as_attack(move) and not has_volatile(battle, defender, Cond.MUST_RECHARGE))


@on(Event.TRY, Move.SLEEP_TALK, Move.SNORE)
@on(Event.TRY_IMMUNITY, Move.DREAM_EATER)
def need_sleep(battle: Battle, target: Mon) -> int:
    return ok_if(is_asleep(battle, target))


@compiled
def is_asleep(battle: Battle, mon: Mon) -> bool:
    return mon.status == Cond.SLEEP or has_ability(battle, mon, Ability.COMATOSE)


@on(Event.TRY, Move.LAST_RESORT)
def need_other_moves_used(this: int, attacker: Mon) -> int:
    for slot in move_slots(attacker):
        if slot.move != this and not slot.used:
            return FAILED
    return ok_if(attacker.moves[1].move != 0 and knows(attacker, this))


@on(Event.TRY, Move.AURA_WHEEL)
def need_morpeko(battle: Battle, this: int, attacker: Mon) -> int | None:
    if family_of(attacker.species) != Species.MORPEKO:
        log_failure(battle, attacker, titled(this))
        return BLOCKED


@on(Event.TRY, Move.HYPERSPACE_FURY)
def need_hoopa_unbound(battle: Battle, this: int, attacker: Mon) -> int | None:
    if attacker.species != Species.HOOPA_UNBOUND:
        log_failure(battle, attacker, titled(this), Word.FORME if attacker.species == Species.HOOPA else 0)
        return BLOCKED


@on(Event.TRY, Move.DARK_VOID)
def need_darkrai(battle: Battle, this: int, move: MoveData, attacker: Mon) -> int | None:
    if family_of(attacker.species) != Species.DARKRAI and not move.bounced:
        log(battle, Line.FAIL, attacker, titled(this))
        return BLOCKED


@on(Event.TRY, Move.TELEPORT)
def need_replacement(battle: Battle, attacker: Mon) -> int:
    return ok_if(can_switch(battle, attacker))


@on(Event.PRIORITY_CHARGE_CALLBACK, Move.FOCUS_PUNCH, Move.BEAK_BLAST, Move.SHELL_TRAP, Move.CHILLY_RECEPTION)
@on(Event.BEFORE_TURN_CALLBACK, Move.COUNTER, Move.MIRROR_COAT, Move.PURSUIT)
def get_set(battle: Battle, move: MoveData, attacker: Mon) -> None:
    add_volatile(battle, attacker, move.own_condition)


says(Event.START, Cond.FOCUS_PUNCH, Line.SINGLETURN, titled(Cond.FOCUS_PUNCH))
says(Event.START, Cond.BEAK_BLAST, Line.SINGLETURN, titled(Cond.BEAK_BLAST))
says(Event.START, Cond.SHELL_TRAP, Line.SINGLETURN, titled(Cond.SHELL_TRAP))


@on(Event.HIT, Cond.FOCUS_PUNCH)
def lose_focus(state: EffectState, move: MoveData) -> None:
    state.flag = state.flag or move.category != Category.STATUS


@inlined
def has_lost_focus(battle: Battle, mon: Mon) -> bool:
    return volatile(battle, mon, Cond.FOCUS_PUNCH).flag


@on(Event.BEFORE_MOVE_CALLBACK, Move.FOCUS_PUNCH)
def need_focus(battle: Battle, this: int, attacker: Mon) -> int | None:
    if has_lost_focus(battle, attacker):
        log(battle, Line.CANT, attacker, this, this)
        return FAILED


@on(Event.HIT, Cond.BEAK_BLAST)
def burn_on_contact(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if makes_contact(battle, move, attacker):
        inflict_status(battle, attacker, Cond.BURN, holder)


@on(Event.AFTER_MOVE, Move.BEAK_BLAST)
def cool_beak(battle: Battle, attacker: Mon) -> None:
    remove_volatile(battle, attacker, Cond.BEAK_BLAST)


@on(Event.HIT, Cond.SHELL_TRAP)
def spring_trap(battle: Battle, holder: Mon, state: EffectState, move: MoveData, attacker: Mon) -> None:
    if move.category == Category.PHYSICAL and not is_ally(attacker, holder):
        state.flag = True
        if will_move(battle, holder):
            put_first(battle, queued_move(battle, holder))


@on(Event.TRY_MOVE, Move.SHELL_TRAP)
def need_sprung_trap(battle: Battle, this: int, attacker: Mon) -> int | None:
    if not volatile(battle, attacker, Cond.SHELL_TRAP).flag:
        still_move(battle)
        log(battle, Line.CANT, attacker, this, this)
        return BLOCKED


@on(Event.TRY_IMMUNITY, Move.SYNCHRONOISE)
def need_shared_type(battle: Battle, attacker: Mon, defender: Mon) -> int:
    shared = type_bits(types_of(battle, attacker)) & type_bits(types_of(battle, defender))
    return ok_if(shared > 1)  # the lowest bit stands for no type


@on(Event.BEFORE_MOVE, Cond.CHILLY_RECEPTION)
def set_up_joke(battle: Battle, holder: Mon, move: MoveData) -> None:
    if move.id == Move.CHILLY_RECEPTION:
        log(battle, Line.PREPARE, holder, move.id, Word.PREMAJOR)


idle(Event.START, Cond.COUNTER, Cond.MIRROR_COAT, because="a new state is blank already")


@on(Event.DAMAGING_HIT, {Cond.COUNTER: Category.PHYSICAL, Cond.MIRROR_COAT: Category.SPECIAL})
def note_blow(holder: Mon, state: EffectState, move: MoveData, attacker: Mon, damage: int, kind: Setting) -> None:
    if move.category == kind and not is_ally(attacker, holder):
        state.flag, state.tally, state.count = True, place_of(attacker), 2 * damage


@on(Event.REDIRECT_TARGET, Cond.COUNTER, Cond.MIRROR_COAT)
def aim_back(battle: Battle, state: EffectState, this: int, move: MoveData) -> int | None:
    if move.own_condition == this and state.flag:
        return at_place(battle, state.tally).id


@on(Event.TRY, Move.COUNTER, Move.MIRROR_COAT)
def need_blow(battle: Battle, move: MoveData, attacker: Mon) -> int:
    return ok_if(volatile(battle, attacker, move.own_condition).flag)


@on(Event.DAMAGE_CALLBACK, Move.COUNTER, Move.MIRROR_COAT)
def return_blow(battle: Battle, move: MoveData, attacker: Mon) -> int:
    state = volatile(battle, attacker, move.own_condition)
    return max(1, state.count) if state.effect else 0


@on(Event.MODIFY_TARGET, Move.METAL_BURST, Move.COMEUPPANCE)
def aim_at_last_attacker(battle: Battle, attacker: Mon) -> int:
    return in_last_attackers_place(battle, attacker).id


@on(Event.TRY, Move.METAL_BURST, Move.COMEUPPANCE)
def need_fresh_wound(attacker: Mon) -> int:
    return ok_if(attacker.attacked_this_turn)


@on(Event.DAMAGE_CALLBACK, Move.METAL_BURST, Move.COMEUPPANCE)
def repay_with_interest(move: MoveData, attacker: Mon) -> int:
    return rounded_damage(move, 150 * attacker.last_foe_damage)


@on(Event.MOVE_FAIL, Move.AXE_KICK, Move.HIGH_JUMP_KICK, Move.JUMP_KICK, Move.SUPERCELL_SLAM)
def crash(battle: Battle, move: MoveData, attacker: Mon) -> None:
    hurt(battle, attacker, base_max_hp(battle, attacker) // 2, attacker, move.own_condition)


@on(Event.MOVE_FAIL, Move.STEEL_BEAM, Move.MIND_BLOWN)
def pay_regardless(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if not move.min_hits:
        hurt(battle, attacker, (attacker.max_hp + 1) // 2, attacker, move.own_condition)


says(Event.TRY_HIT, Move.CELEBRATE, Line.ACTIVATE, titled(Move.CELEBRATE))
says(Event.TRY_HIT, Move.HAPPY_HOUR, Line.ACTIVATE, titled(Move.HAPPY_HOUR))


@on(Event.TRY_HIT, Move.SPLASH)
def do_nothing(battle: Battle) -> None:
    log(battle, Line.NOTHING)
