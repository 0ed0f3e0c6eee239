"""Moves that act on the whole field."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat, Type
from vecbattle.dex.layout import MoveData
from vecbattle.effects.common import log_activation, multiplies, says
from vecbattle.effects.registry import idle, on
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.field.conditions import clear_terrain, remove_field_condition
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile, remove_volatile
from vecbattle.engine.pokemon.health import knock_out
from vecbattle.engine.pokemon.items import eat_item
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.queue import cancel_move
from vecbattle.engine.state.battle import NOBODY, Battle, EffectState, Mon
from vecbattle.engine.state.groups import actives, joined, members
from vecbattle.engine.state.log import log, log_failure
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, HANDLED, ok_if, worked
from vecbattle.engine.state.queries import field_has, has_volatile, is_berry, source_of
from vecbattle.engine.state.records import Line, Word, of, titled, who
from vecbattle.engine.state.suppression import has_ability, has_item
from vecbattle.jit import compiled

idle(
    Event.DURATION_CALLBACK,
    Cond.GRAVITY,
    Cond.MAGIC_ROOM,
    Cond.TRICK_ROOM,
    Cond.WONDER_ROOM,
    because="for a fan-made ability",
)
for _condition in (Cond.GRAVITY, Cond.TRICK_ROOM, Cond.WONDER_ROOM):
    says(Event.FIELD_END, _condition, Line.FIELDEND, titled(_condition))


@on(Event.FIELD_START, Cond.MAGIC_ROOM, Cond.TRICK_ROOM, Cond.WONDER_ROOM)
def open_room(battle: Battle, this: int, source: Mon) -> None:
    log(battle, Line.FIELDSTART, NOBODY, titled(this), of(source))


@on(Event.FIELD_RESTART, Cond.MAGIC_ROOM, Cond.TRICK_ROOM, Cond.WONDER_ROOM)
def close_room(battle: Battle, this: int) -> None:
    remove_field_condition(battle, this)


@on(Event.FIELD_END, Cond.MAGIC_ROOM)
def magic_fades(battle: Battle, state: EffectState, this: int) -> None:
    log(battle, Line.FIELDEND, NOBODY, titled(this), of(source_of(battle, state)))


@on(Event.MODIFY_MOVE, Cond.WONDER_ROOM)
def swap_defensive_offense(move: MoveData) -> None:
    if move.attack_stat in (Stat.DEF, Stat.SPD):
        move.attack_stat = Stat.DEF + Stat.SPD - move.attack_stat


@compiled
def _pull_from_sky(battle: Battle, mon: Mon) -> bool:
    airborne = remove_volatile(battle, mon, Cond.BOUNCE) or remove_volatile(battle, mon, Cond.FLY)
    if airborne:
        cancel_move(battle, mon)
        remove_volatile(battle, mon, Cond.TWO_TURN_MOVE)
    return airborne


@compiled
def _bring_down(battle: Battle, mon: Mon) -> bool:
    pulled = _pull_from_sky(battle, mon)
    return drop_volatile(battle, mon, Cond.MAGNET_RISE) or pulled


@on(Event.FIELD_START, Cond.GRAVITY)
def intensify_gravity(battle: Battle, this: int) -> None:
    log(battle, Line.FIELDSTART, NOBODY, titled(this))
    for mon in actives(battle):
        if _bring_down(battle, mon):
            log_activation(battle, mon)


multiplies(Event.MODIFY_ACCURACY, 6840 / 4096, Cond.GRAVITY)


@on(Event.TRY, Move.SPLASH, Move.MAGNET_RISE)
def need_lift(battle: Battle, this: int, attacker: Mon) -> int | None:
    if this == Move.MAGNET_RISE:
        if has_volatile(battle, attacker, Cond.SMACK_DOWN) or has_volatile(battle, attacker, Cond.INGRAIN):
            return FAILED
    if field_has(battle, Cond.GRAVITY):
        log(battle, Line.CANT, attacker, titled(Cond.GRAVITY), this)
        return BLOCKED


says(Event.START, Cond.MAGNET_RISE, Line.START)
says(Event.END, Cond.MAGNET_RISE, Line.END)
idle(Event.IMMUNITY, Cond.MAGNET_RISE, because="`footing` sees to it")


@on(Event.START, Cond.SMACK_DOWN)
def smack_down(battle: Battle, holder: Mon, this: int) -> int | None:
    afloat = has_type(battle, holder, Type.FLYING) or has_ability(battle, holder, Ability.LEVITATE)
    weighed_down = has_item(battle, holder, Item.IRON_BALL) or has_volatile(battle, holder, Cond.INGRAIN)
    if not _bring_down(battle, holder) and (not afloat or weighed_down or field_has(battle, Cond.GRAVITY)):
        return FAILED
    log(battle, Line.START, holder, this)


@on(Event.RESTART, Cond.SMACK_DOWN)
def smack_down_again(battle: Battle, holder: Mon, this: int) -> None:
    if _pull_from_sky(battle, holder):
        log(battle, Line.START, holder, this)


@on(Event.TRY, Move.STEEL_ROLLER)
def need_terrain(battle: Battle) -> int:
    return ok_if(battle.terrain != 0)


@on((Event.HIT, Event.AFTER_SUB_DAMAGE), Move.STEEL_ROLLER)
@on((Event.AFTER_HIT, Event.AFTER_SUB_DAMAGE), Move.ICE_SPINNER)
def tear_up_terrain(battle: Battle, this: int, attacker: Mon) -> None:
    if attacker.hp or this == Move.STEEL_ROLLER:
        clear_terrain(battle)


@compiled
def _reach(battle: Battle, move: MoveData, user: Mon, mon: Mon) -> int:
    """For a move that goes over the whole field, one Pokémon at a time."""
    if run_event(battle, Event.INVULNERABILITY, mon, user, move.id) == FAILED:
        log(battle, Line.MISS, user, who(mon))
        return BLOCKED
    return run_event(battle, Event.TRY_HIT, mon, user, move.id)


@on(Event.HIT_FIELD, Move.PERISH_SONG)
def sing_perish_song(battle: Battle, this: int, move: MoveData, attacker: Mon) -> int:
    avoided, doomed = False, False
    for mon in actives(battle):
        if _reach(battle, move, attacker, mon) == BLOCKED:
            avoided = True
        elif not has_volatile(battle, mon, Cond.PERISH_SONG):
            add_volatile(battle, mon, Cond.PERISH_SONG, attacker)
            log(battle, Line.START, mon, Word.PERISH_3, Word.SILENT)
            doomed = True
    if doomed:
        log(battle, Line.FIELDACTIVATE, NOBODY, titled(this))
    return ok_if(avoided or doomed)


@on((Event.RESIDUAL, Event.END), Cond.PERISH_SONG)
def count_down_to_perish(battle: Battle, holder: Mon, state: EffectState) -> None:
    log(battle, Line.START, holder, Word.PERISH_0 + state.duration)
    if not state.duration:
        knock_out(battle, holder)


@on(Event.HIT_FIELD, Move.TEATIME)
def serve_tea(battle: Battle, this: int, move: MoveData, attacker: Mon, defender: Mon) -> int | None:
    guests = 0
    for mon in actives(battle):
        if worked(_reach(battle, move, attacker, mon)) and is_berry(mon.item):
            guests = joined(guests, mon)
    log(battle, Line.FIELDACTIVATE, NOBODY, titled(this))
    if not guests:
        log_failure(battle, attacker, titled(this))
        return HANDLED
    for mon in members(battle, guests):
        eat_item(battle, mon, defender, force=True)
