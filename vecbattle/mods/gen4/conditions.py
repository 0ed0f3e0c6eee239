"""The statuses and conditions that work otherwise in Gen 4."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import says, slot_name
from vecbattle.effects.conditions.statuses import seize_up, set_status_counter, stays_confused
from vecbattle.effects.moves.protection import gets_past_protection, recoil_and_drain, substitute_hp, wear_substitute
from vecbattle.effects.moves.restrictions import set_restricted_move
from vecbattle.effects.moves.sequences import keep_rampaging
from vecbattle.effects.registry import Setting, idle, on
from vecbattle.engine.events.dispatch import multiply, run_event
from vecbattle.engine.moves.damage import move_damage
from vecbattle.engine.pokemon.conditions import add_volatile, cure_status, end_nightmare, remove_volatile
from vecbattle.engine.pokemon.health import heal, hurt
from vecbattle.engine.queue import will_move
from vecbattle.engine.state.battle import Battle, EffectState, Mon, Secrecy
from vecbattle.engine.state.log import log, log_failure
from vecbattle.engine.state.outcomes import BLOCKED, FAILED
from vecbattle.engine.state.queries import has_volatile, is_move, move_slots, pp_left, volatile
from vecbattle.engine.state.records import Line, Token, Word, because, health, titled, token
from vecbattle.engine.state.rng import chance, draw_between
from vecbattle.engine.state.suppression import has_ability, has_item
from vecbattle.jit import inlined
from vecbattle.mods.gen4.damage import typeless_damage
from vecbattle.mods.gen5.conditions import double_odds


@on(Event.MODIFY_SPE, Cond.PARALYSIS)
def slow_to_a_quarter(battle: Battle, holder: Mon) -> None:
    if not has_ability(battle, holder, Ability.QUICK_FEET):
        multiply(battle, 0.25)


@on(Event.BEFORE_MOVE, Cond.PARALYSIS)
def seize_up_unless_guarded(battle: Battle, holder: Mon, this: int) -> int | None:
    return None if has_ability(battle, holder, Ability.MAGIC_GUARD) else seize_up(battle, holder, this)


@on(Event.START, Cond.SLEEP)
def fall_asleep(battle: Battle, holder: Mon, state: EffectState, this: int, cause: int) -> None:
    log(battle, Line.STATUS, holder, this, because(cause) if is_move(cause) else 0)
    set_status_counter(state, draw_between(battle, 2, 5))
    end_nightmare(battle, holder)


@on(Event.BEFORE_MOVE, Cond.FREEZE)
def thaw_by_chance_first(battle: Battle, holder: Mon, this: int, move: MoveData) -> int | None:
    if chance(battle, 1, 5):
        cure_status(battle, holder)
    elif not move.defrost:
        log(battle, Line.CANT, holder, this)
        return FAILED


@on(Event.BEFORE_MOVE, Cond.CONFUSION)
def attack_oneself(battle: Battle, holder: Mon, state: EffectState) -> int | None:
    if stays_confused(battle, holder, state) and not chance(battle, 1, 2):
        damage = typeless_damage(battle, holder, holder, 40, Category.PHYSICAL, False)
        hurt(battle, holder, damage, holder, Cond.CONFUSED_HIT)
        return FAILED


def turns(fewest: int, most: int) -> int:
    return fewest << 8 | most


@on(Event.DURATION_CALLBACK, {Cond.DISABLE: turns(4, 7), Cond.ENCORE: turns(4, 8), Cond.TAUNT: turns(3, 5)})
@on(Event.DURATION_CALLBACK, {Cond.UPROAR: turns(3, 6)})
def draw_duration(battle: Battle, limits: Setting) -> int:
    return draw_between(battle, limits >> 8, limits & 255)


@on(Event.DURATION_CALLBACK, Cond.PARTIALLY_TRAPPED)
def binding_turns(battle: Battle, source: Mon) -> int:
    return 6 if has_item(battle, source, Item.GRIP_CLAW) else draw_between(battle, 3, 6)


@on(Event.START, Cond.DISABLE)
def disable_known_move(battle: Battle, holder: Mon, state: EffectState, this: int) -> int | None:
    if not pp_left(holder, holder.last_move):
        return FAILED
    state.duration += int(not will_move(battle, holder))
    set_restricted_move(state, holder.last_move)
    log(battle, Line.START, holder, this, slot_name(holder, holder.last_move))


@on(Event.START, Cond.ENCORE)
def call_for_encore(battle: Battle, holder: Mon, state: EffectState, this: int) -> int | None:
    move = holder.last_move
    if DEX.moves[move].fail_encore or not pp_left(holder, move):
        return FAILED
    set_restricted_move(state, move)
    log(battle, Line.START, holder, this)
    if move == Move.PURSUIT:
        add_volatile(battle, holder, Cond.PURSUIT, holder, move)


says(Event.START, Cond.TAUNT, Line.START, titled(Cond.TAUNT))


@on(Event.DISABLE_MOVE, Cond.TAUNT)
def disable_status_moves(holder: Mon) -> None:
    for slot in move_slots(holder):
        if DEX.moves[slot.move].category == Category.STATUS:
            slot.disabled = Secrecy.OPENLY


@on(Event.BEFORE_MOVE, Cond.TAUNT)
def stop_status_move(battle: Battle, holder: Mon, this: int, move: MoveData) -> int | None:
    if move.category == Category.STATUS:
        log(battle, Line.CANT, holder, titled(this), move.id)
        return FAILED


@on(Event.TRY_HEAL, Cond.HEAL_BLOCK)
def stop_drains_and_wishes(cause: int) -> int | None:
    return FAILED if cause in (Cond.DRAIN, Cond.LEECH_SEED, Cond.WISH) else None


@on(Event.START, Cond.MAGNET_RISE)
def rise_unless_afloat_or_rooted(battle: Battle, holder: Mon, this: int) -> int | None:
    if holder.ability == Ability.LEVITATE or has_volatile(battle, holder, Cond.INGRAIN):
        return FAILED
    log(battle, Line.START, holder, this)


@on(Event.BASE_POWER, {Cond.MUD_SPORT: Type.ELECTRIC, Cond.WATER_SPORT: Type.FIRE}, scope=Scope.ANY)
def halve_one_type(battle: Battle, move: MoveData, dampened: Setting) -> None:
    if move.type == dampened:
        multiply(battle, 0.5)


idle(Event.DURATION_CALLBACK, Cond.TAILWIND, because="for a fan-made ability")


@on(Event.MODIFY_SPE, Cond.TAILWIND)
def double_speed(speed: int) -> int:
    return 2 * speed  # at once, apart from the other modifiers


@on(Event.RESTART, Cond.FURY_CUTTER)
def keep_cutting(state: EffectState) -> None:
    state.count, state.duration = min(4, state.count + 1), 2


@on(Event.END, Cond.WISH)
def heal_half_of_own_hp(battle: Battle, holder: Mon, state: EffectState) -> None:
    if not holder.fainted and heal(battle, holder, holder.max_hp // 2, holder):
        log(battle, Line.HEAL, holder, health(holder), because(Move.WISH), token(Token.WISHER, state.source))


on(Event.RESTART, {Cond.STALL: 8})(double_odds)


@on(Event.TRY_HIT, Cond.PROTECT)
def protect(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> int | None:
    """A rampage goes on."""
    if not gets_past_protection(battle, move, attacker, holder):
        log(battle, Line.ACTIVATE, holder, this)
        keep_rampaging(volatile(battle, attacker, Cond.LOCKED_MOVE))
        return BLOCKED


@inlined
def was_u_turned_on(battle: Battle, mon: Mon) -> bool:
    """Whether U-turn broke its Substitute, with no foe coming in since."""
    return volatile(battle, mon, Cond.SUBSTITUTE_BROKEN).move == Move.U_TURN


@on(Event.TRY_PRIMARY_HIT, Cond.SUBSTITUTE)
def absorb_hit(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData, attacker: Mon) -> int | None:
    if attacker == holder or move.bypass_sub:
        return None
    damage = move_damage(battle, move, attacker, holder)
    if damage < 0:
        log_failure(battle, attacker)
        return BLOCKED
    lost = wear_substitute(state, move, damage)
    if substitute_hp(state) > 0:
        log(battle, Line.ACTIVATE, holder, this, Word.DAMAGE)
    else:
        remove_volatile(battle, holder, this)
        add_volatile(battle, holder, Cond.SUBSTITUTE_BROKEN, attacker)
        if has_volatile(battle, holder, Cond.SUBSTITUTE_BROKEN):
            volatile(battle, holder, Cond.SUBSTITUTE_BROKEN).move = move.id
    if move.ohko:
        log(battle, Line.OHKO)
    recoil_and_drain(battle, move, attacker, holder, lost)
    run_event(battle, Event.AFTER_SUB_DAMAGE, holder, attacker, move.id)
    return 0
