"""The other moves that work otherwise in Gen 4."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat, Type
from vecbattle.dex.layout import Category, MoveData, Target
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import log_activation
from vecbattle.effects.moves.held_items import ready_to_fling
from vecbattle.effects.moves.identity import retype, take_resisting_type
from vecbattle.effects.moves.requirements import get_set, has_lost_focus
from vecbattle.effects.moves.sides import shake_loose
from vecbattle.effects.moves.stats import press_point, reset_everyone
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import ONE
from vecbattle.engine.pokemon.conditions import add_volatile, clear_status, remove_volatile
from vecbattle.engine.pokemon.health import heal
from vecbattle.engine.pokemon.types import has_type, type_bits, types_of
from vecbattle.engine.queue import queued_move, will_move
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.groups import (
    actives,
    first_in_party,
    foes,
    party,
    side_of,
    team_party,
)
from vecbattle.engine.state.listener_masks import remove_from_mask
from vecbattle.engine.state.log import log, still_move
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK, ok_if
from vecbattle.engine.state.queries import has_volatile, knows, move_slots
from vecbattle.engine.state.records import Line, Token, Word, because, titled, token
from vecbattle.engine.state.rng import draw_bit
from vecbattle.engine.state.suppression import has_ability, is_item_barred, is_rain, is_sun, mold_is_broken, weather
from vecbattle.jit import compiled, inlined, popcount

_CURSE_STAGES = stages(Stat.ATK, 1, Stat.DEF, 1, Stat.SPE, -1)

on(Event.BEFORE_TURN_CALLBACK, Move.FOCUS_PUNCH)(get_set)


@on(Event.TRY, Move.FOCUS_PUNCH)
def need_focus(battle: Battle, this: int, attacker: Mon) -> int | None:
    if has_lost_focus(battle, attacker):
        still_move(battle)
        log(battle, Line.CANT, attacker, this, this)
        return BLOCKED


@inlined
def _require(battle: Battle, user: Mon, met: bool) -> int:
    """Fails without marking the move as still."""
    if not met:
        log(battle, Line.FAIL, user)
    return OK if met else BLOCKED


@on(Event.TRY, Move.ENDEAVOR)
def need_less_hp(battle: Battle, attacker: Mon, defender: Mon) -> int:
    return _require(battle, attacker, attacker.hp < defender.hp)


@on(Event.TRY, Move.FEINT)
def need_protected_target(battle: Battle, attacker: Mon, defender: Mon) -> int:
    return _require(battle, attacker, has_volatile(battle, defender, Cond.PROTECT))


@on(Event.TRY, Move.SUCKER_PUNCH)
def need_incoming_attack(battle: Battle, attacker: Mon, defender: Mon) -> int:
    index = queued_move(battle, defender)
    attacking = index >= 0 and DEX.moves[battle.queue[index].move].category != Category.STATUS
    return _require(battle, attacker, attacking and not has_volatile(battle, defender, Cond.MUST_RECHARGE))


@on(Event.TRY, Move.SWALLOW)
def need_stock_even_if_snatched(battle: Battle, attacker: Mon) -> int:
    return ok_if(has_volatile(battle, attacker, Cond.STOCKPILE))


@on(Event.TRY_IMMUNITY, Move.DREAM_EATER)
def need_exposed_sleeper(battle: Battle, defender: Mon) -> int:
    return ok_if(defender.status == Cond.SLEEP and not has_volatile(battle, defender, Cond.SUBSTITUTE))


@on(Event.TRY_HIT, Move.EMBARGO)
def spare_bound_items(defender: Mon) -> int:
    return ok_if(defender.ability != Ability.MULTITYPE and defender.item != Item.GRISEOUS_ORB)


@on(Event.TRY_HIT, Move.IMPRISON)
def need_shared_move(battle: Battle, attacker: Mon) -> int:
    for foe in foes(battle, attacker):
        for slot in move_slots(attacker):
            if knows(foe, slot.move):
                return OK
    return FAILED


@on(Event.PREPARE_HIT, Move.FLING)
def wind_up_despite_klutz(battle: Battle, move: MoveData, attacker: Mon) -> int:
    return ok_if(not is_item_barred(battle, attacker) and ready_to_fling(battle, move, attacker))


@on(Event.MODIFY_MOVE, Move.STRUGGLE)
def lose_type(move: MoveData) -> None:
    move.type = Type.UNKNOWN


@on(Event.MODIFY_MOVE, Move.CURSE)
def aim_curse(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if not has_type(battle, attacker, Type.GHOST):
        move.target, move.has_self_effect, move.self_effect.stages = Target.SELF, True, _CURSE_STAGES
    if move.target == Target.SELF or has_volatile(battle, defender, Cond.SUBSTITUTE):
        move.hit_effect.condition = 0
        remove_from_mask(move.hears, Event.HIT)


@on(Event.BASE_POWER_CALLBACK, Move.CRUSH_GRIP, Move.WRING_OUT)
def scale_with_target_hp(defender: Mon) -> int:
    return 120 * defender.hp // defender.max_hp + 1


@on(Event.BASE_POWER_CALLBACK, Move.FLAIL, Move.REVERSAL)
def grow_desperate_in_64ths(attacker: Mon) -> int:
    step = 0
    for threshold in (2, 6, 13, 22, 43):
        step += int(64 * attacker.hp // attacker.max_hp >= threshold)
    return (200, 150, 100, 80, 40, 20)[step]


@on(Event.BASE_POWER_CALLBACK, Move.PAYBACK)
def double_on_newcomers_too(battle: Battle, defender: Mon, power: int) -> int:
    return power if will_move(battle, defender) else 2 * power


@compiled
def gather_healthy_gang(battle: Battle, move: MoveData, attacker: Mon, category: int) -> None:
    move.party_left = 0
    for mon in party(battle, side_of(battle, attacker)):
        if not mon.fainted and not mon.status:
            move.party_left |= 1 << mon.position
    move.type, move.category = Type.UNKNOWN, category
    move.min_hits = move.max_hits = popcount(move.party_left)


@on(Event.MODIFY_MOVE, {Move.BEAT_UP: Category.PHYSICAL})
def gather_typeless_gang(battle: Battle, move: MoveData, attacker: Mon, category: Setting) -> None:
    add_volatile(battle, attacker, Cond.BEAT_UP)
    gather_healthy_gang(battle, move, attacker, category)


@on(Event.BASE_POWER_CALLBACK, Move.BEAT_UP)
def need_gang(move: MoveData, power: int) -> int:
    return power if move.party_left else FAILED


@on(Event.MODIFY_ATK, Cond.BEAT_UP)
def strike_with_base_attack(battle: Battle, holder: Mon, move: MoveData) -> int | None:
    striker = first_in_party(battle, side_of(battle, holder), move.party_left)
    if striker.id:
        if not battle.rules.beat_up_nicknames_mod:
            log_activation(battle, holder, token(Token.OF_NAME, striker.id))
        battle.modifier, move.party_left = ONE, move.party_left & move.party_left - 1
        return DEX.species[striker.build.species].base_stats[Stat.ATK]


@on(Event.MODIFY_DEF, Cond.BEAT_UP, scope=Scope.FOE)
def meet_base_defense(battle: Battle, defender: Mon) -> int:
    """Against any move, for the rest of the turn."""
    battle.modifier = ONE
    return DEX.species[defender.build.species].base_stats[Stat.DEF]


@on(Event.HIT, Move.ACUPRESSURE)
def press_past_no_substitute(battle: Battle, attacker: Mon, defender: Mon) -> int:
    return FAILED if has_volatile(battle, defender, Cond.SUBSTITUTE) else press_point(battle, attacker, defender)


@on(Event.HIT, Move.AROMATHERAPY)
def cure_team_at_once(battle: Battle, this: int, attacker: Mon) -> None:
    log(battle, Line.CURETEAM, attacker, because(this))
    for mon in team_party(battle, attacker):
        clear_status(battle, mon)


@on(Event.HIT, Move.HEAL_BELL)
def ring_for_all_who_hear(battle: Battle, attacker: Mon) -> None:
    log_activation(battle, attacker)
    for mon in team_party(battle, attacker):
        if has_ability(battle, mon, Ability.SOUNDPROOF) and not mold_is_broken(battle, mon):
            if mon.is_active:
                log(battle, Line.IMMUNE, mon, because(Ability.SOUNDPROOF))
        elif mon.hp and mon.status:
            log(battle, Line.CURESTATUS, mon, mon.status, Word.SILENT)
            clear_status(battle, mon)


@on(Event.HIT, Move.MOONLIGHT, Move.MORNING_SUN, Move.SYNTHESIS)
def bask_without_failing(battle: Battle, attacker: Mon) -> None:
    felt = weather(battle)
    twelfths = 8 if is_sun(felt) else 3 if is_rain(felt) or felt in (Cond.SANDSTORM, Cond.HAIL) else 6
    heal(battle, attacker, attacker.max_hp * twelfths // 12, attacker)


@on(Event.HIT_FIELD, Move.HAZE)
def reset_focus_too(battle: Battle) -> None:
    reset_everyone(battle)
    for mon in actives(battle):
        remove_volatile(battle, mon, Cond.FOCUS_ENERGY)


@on(Event.HIT, Move.PAY_DAY)
def scatter_coins(battle: Battle, this: int) -> None:
    log(battle, Line.FIELDACTIVATE, NOBODY, titled(this))


@on(Event.SELF_HIT, Move.RAPID_SPIN)
def spin_free_first(battle: Battle, move: MoveData, attacker: Mon) -> None:
    shake_loose(battle, attacker, move.id, Cond.G_MAX_STEELSURGE)


@on(Event.HIT, Move.CAMOUFLAGE)
def turn_normal(battle: Battle, attacker: Mon) -> int:
    return ok_if(not has_type(battle, attacker, Type.NORMAL) and retype(battle, attacker, Type.NORMAL))


@on(Event.HIT, {Move.CONVERSION: Move.CONVERSION})
def match_any_move(battle: Battle, attacker: Mon, skipped: Setting) -> int:
    options = 0
    for index in range(len(attacker.moves)):
        move = DEX.moves[attacker.moves[index].move]
        if move.id not in (0, Move.CURSE, skipped) and not has_type(battle, attacker, move.type):
            options |= 1 << index
    return ok_if(
        options != 0 and retype(battle, attacker, DEX.moves[attacker.moves[draw_bit(battle, options)].move].type)
    )


@compiled
def resist_last_move_of(battle: Battle, user: Mon, foe: Mon, excluded: int) -> int:
    """Struggle counts as Normal. `excluded` has a bit for each type."""
    struggled = foe.last_move == Move.STRUGGLE and foe.last_type_used != 0
    return take_resisting_type(battle, user, Type.NORMAL if struggled else foe.last_type_used, excluded)


@on(Event.HIT, Move.CONVERSION_2)
def resist_with_new_type(battle: Battle, attacker: Mon, defender: Mon) -> int:
    return resist_last_move_of(battle, attacker, defender, type_bits(types_of(battle, attacker)))
