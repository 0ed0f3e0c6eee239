"""Moves that work in their own way in Gen 2."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move, Stat, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import steal_item
from vecbattle.effects.conditions.statuses import set_status_counter
from vecbattle.effects.moves.requirements import do_nothing
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.moves.damage import move_damage
from vecbattle.engine.moves.using import call_move
from vecbattle.engine.pokemon.boosts import MAX_STAGE, boost, is_at_ceiling
from vecbattle.engine.pokemon.conditions import clear_status, replace_status
from vecbattle.engine.pokemon.health import at_half_or_less, heal, hurt, pay_hp
from vecbattle.engine.pokemon.set_powers import happiness_power
from vecbattle.engine.pokemon.stats import staged_stat
from vecbattle.engine.pokemon.types import is_affected_by_type
from vecbattle.engine.queue import anyone_will_act
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import party, side_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK, ok_if
from vecbattle.engine.state.queries import has_volatile, knows
from vecbattle.engine.state.records import Line, because, of
from vecbattle.engine.state.rng import draw_between, draw_bit
from vecbattle.engine.state.suppression import is_rain, is_sun, weather
from vecbattle.mods.gen2.memory import active_foe, memory_of
from vecbattle.mods.gen2.stats import MAX_STAT
from vecbattle.mods.gen3.moves import sleep_talk_slots
from vecbattle.mods.gen4.moves import gather_healthy_gang, resist_last_move_of


@on(Event.DAMAGE_CALLBACK, {Move.COUNTER: Category.PHYSICAL, Move.MIRROR_COAT: Category.SPECIAL})
def return_blow(battle: Battle, attacker: Mon, defender: Mon, kind: Setting) -> int:
    """It goes by the move's listed category, so Hidden Power always counts as physical."""
    attack = memory_of(battle, attacker).hit_by
    if attack and attack == defender.last_move and DEX.moves[attack].category == kind:
        return 2 * attacker.last_hit_damage
    return FAILED


@on(Event.DAMAGE_CALLBACK, Move.PSYWAVE)
def psywave(battle: Battle, attacker: Mon) -> int:
    return draw_between(battle, 1, max(1, attacker.level * 3 // 2 - 1))


@on(Event.BASE_POWER_CALLBACK, Move.RETURN, Move.FRUSTRATION)
def follow_happiness_or_stop(attacker: Mon, this: int) -> int:
    return happiness_power(attacker, this) or BLOCKED


@on(Event.MODIFY_MOVE, Move.BEAT_UP)
def gather_gang(battle: Battle, move: MoveData, attacker: Mon) -> None:
    gather_healthy_gang(battle, move, attacker, Category.SPECIAL)


@on(Event.BASE_POWER_CALLBACK, Move.BEAT_UP)
def need_gang_or_stop(move: MoveData, power: int) -> int:
    return power if move.party_left else BLOCKED


@on(Event.MOVE_FAIL, Move.JUMP_KICK, Move.HIGH_JUMP_KICK)
def crash(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if is_affected_by_type(battle, defender, Type.FIGHTING):
        move.crashed = True
        hurt(battle, attacker, move_damage(battle, move, attacker, defender) // 8, attacker)


@on(Event.MODIFY_CRIT_RATIO, Cond.FOCUS_ENERGY)
def aim_a_little_better(ratio: int) -> int:
    return ratio + 1


@on(Event.HIT, Move.BELLY_DRUM)
def drum(battle: Battle, attacker: Mon) -> int | None:
    """It raises Attack two stages at a time, and stops at 999. Without the HP it fails, but still raises it once."""
    start = attacker.boosts[Stat.ATK]
    if start == MAX_STAGE:
        return FAILED
    if at_half_or_less(attacker):
        boost(battle, attacker, stages(Stat.ATK, 2), attacker, Cond.BELLYDRUM2)
        return FAILED
    pay_hp(battle, attacker, attacker.max_hp // 2)
    capped = False
    while attacker.boosts[Stat.ATK] < MAX_STAGE and not capped:
        capped = staged_stat(battle, attacker, Stat.ATK) >= MAX_STAT
        attacker.boosts[Stat.ATK] = min(MAX_STAGE, attacker.boosts[Stat.ATK] + 2) - int(capped)
    raised, attacker.boosts[Stat.ATK] = attacker.boosts[Stat.ATK] - start, start
    boost(battle, attacker, stages(Stat.ATK, raised), attacker)


@on(Event.TRY_HIT, Move.SWAGGER)
def need_room_to_flatter(battle: Battle, attacker: Mon, defender: Mon) -> int | None:
    if defender.boosts[Stat.ATK] == MAX_STAGE or is_at_ceiling(battle, defender, Stat.ATK):
        log(battle, Line.MISS, attacker)
        return BLOCKED


@on(Event.TRY_HIT, Move.FORESIGHT, Move.LOCK_ON, Move.MIND_READER)
def need_unidentified_target(battle: Battle, this: int, defender: Mon) -> int:
    locked_on = this != Move.FORESIGHT and has_volatile(battle, defender, Cond.LOCK_ON)
    return ok_if(not locked_on and not has_volatile(battle, defender, Cond.FORESIGHT))


@on(Event.TRY_HIT, Move.ROAR, Move.WHIRLWIND)
def need_to_move_last(battle: Battle) -> int:
    return ok_if(not anyone_will_act(battle))


@on(Event.HIT, Move.CONVERSION_2)
def resist_last_move(battle: Battle, attacker: Mon, defender: Mon) -> int:
    return resist_last_move_of(battle, attacker, defender, 0) if defender.last_move else FAILED


@on(Event.HIT, Move.MIRROR_MOVE)
def mirror_unknown_move(battle: Battle, attacker: Mon) -> int | None:
    move = active_foe(battle, attacker).last_move
    if not move or knows(attacker, move):
        return FAILED
    call_move(battle, move, attacker)


@on(Event.HIT, Move.SLEEP_TALK)
def mumble_even_without_pp(battle: Battle, attacker: Mon) -> int | None:
    options = sleep_talk_slots(attacker)
    if not options:
        return FAILED
    call_move(battle, attacker.moves[draw_bit(battle, options)].move, attacker)


on(Event.HIT, Move.SKETCH)(do_nothing)


@on(Event.SECONDARY_HIT, Move.THIEF)
def steal(battle: Battle, attacker: Mon, defender: Mon) -> None:
    if not attacker.item and not has_volatile(battle, attacker, Cond.GEM):
        if item := steal_item(battle, attacker, defender, picky=False):
            log(battle, Line.ITEM, attacker, item, because(Move.THIEF), of(defender))


@on(Event.HIT, Move.MOONLIGHT, Move.MORNING_SUN, Move.SYNTHESIS)
def bask(battle: Battle, attacker: Mon) -> None:
    felt = weather(battle)
    parts = 1 if is_sun(felt) else 4 if is_rain(felt) or felt in (Cond.SANDSTORM, Cond.HAIL) else 2
    heal(battle, attacker, attacker.max_hp // parts, attacker)


@on(Event.HIT, Move.HEAL_BELL)
def ring_for_team(battle: Battle, this: int, attacker: Mon) -> None:
    log(battle, Line.CURETEAM, attacker, because(this))
    for mon in party(battle, side_of(battle, attacker)):
        clear_status(battle, mon)


@on(Event.TRY, Move.REST)
def need_rest(battle: Battle, attacker: Mon) -> int | None:
    if attacker.hp == attacker.max_hp:
        log(battle, Line.FAIL, attacker)
        return BLOCKED


@on(Event.HIT, Move.REST)
def rest_even_asleep(battle: Battle, this: int, attacker: Mon) -> None:
    """Sleep Talk can call it, and the sleep then starts again."""
    if attacker.status == Cond.SLEEP:
        log(battle, Line.STATUS, attacker, Cond.SLEEP, because(this))
    elif replace_status(battle, attacker, Cond.SLEEP, attacker) != OK:
        return
    set_status_counter(attacker.status_state, 3)
    attacker.status_state.source = attacker.id
    heal(battle, attacker, attacker.max_hp, attacker)
