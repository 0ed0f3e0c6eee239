"""Moves that act on the whole field."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Item, Move, Species, Stat, Type
from vecbattle.dex.layout import ALWAYS_HITS, MoveData
from vecbattle.dex.stages import stages
from vecbattle.effects.common import log_activation, multiplies, says
from vecbattle.effects.moves.sky_drop import interrupt_sky_drop
from vecbattle.effects.moves.stats import is_behind_max_guard
from vecbattle.effects.registry import Setting, idle, on
from vecbattle.engine.events.dispatch import multiply, run_event
from vecbattle.engine.field.conditions import clear_terrain, remove_field_condition
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile, remove_volatile
from vecbattle.engine.pokemon.health import knock_out
from vecbattle.engine.pokemon.items import eat_item
from vecbattle.engine.pokemon.types import has_type, is_affected_by_type, levitates
from vecbattle.engine.queue import cancel_move
from vecbattle.engine.state.battle import NOBODY, Battle, EffectState, Mon
from vecbattle.engine.state.groups import actives, joined, members
from vecbattle.engine.state.log import log, log_failure, still_move
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, HANDLED, ok_if, worked
from vecbattle.engine.state.queries import family_of, field_has, has_volatile, is_berry, source_of
from vecbattle.engine.state.records import Line, Word, of, titled, who
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import compiled, inlined

idle(
    Event.DURATION_CALLBACK,
    Cond.GRAVITY,
    Cond.MAGIC_ROOM,
    Cond.TRICK_ROOM,
    Cond.WONDER_ROOM,
    because="for a fan-made ability",
)
for _condition in (Cond.GRAVITY, Cond.TRICK_ROOM, Cond.WONDER_ROOM, Cond.MUD_SPORT, Cond.WATER_SPORT):
    says(Event.FIELD_END, _condition, Line.FIELDEND, titled(_condition))


@on(Event.FIELD_START, Cond.MAGIC_ROOM, Cond.TRICK_ROOM, Cond.WONDER_ROOM, Cond.MUD_SPORT, Cond.WATER_SPORT)
def cover_field(battle: Battle, this: int, source: Mon) -> None:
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
    pulled = drop_volatile(battle, mon, Cond.MAGNET_RISE) or pulled
    return drop_volatile(battle, mon, Cond.TELEKINESIS) or pulled


@on(Event.FIELD_START, Cond.GRAVITY)
def intensify_gravity(battle: Battle, this: int) -> None:
    log(battle, Line.FIELDSTART, NOBODY, titled(this))
    for mon in actives(battle):
        dropped = interrupt_sky_drop(battle, mon)
        if _bring_down(battle, mon) or dropped:
            log_activation(battle, mon)


multiplies(Event.MODIFY_ACCURACY, 6840 / 4096, Cond.GRAVITY)


@inlined
def _is_pinned_down(battle: Battle, mon: Mon) -> bool:
    return has_volatile(battle, mon, Cond.SMACK_DOWN) or has_volatile(battle, mon, Cond.INGRAIN)


@on(Event.TRY, Move.SPLASH, Move.MAGNET_RISE, Move.TELEKINESIS)
def need_lift(battle: Battle, this: int, attacker: Mon) -> int | None:
    if this == Move.MAGNET_RISE and _is_pinned_down(battle, attacker):
        return FAILED
    if field_has(battle, Cond.GRAVITY):
        if this == Move.TELEKINESIS:
            still_move(battle)
        log(battle, Line.CANT, attacker, titled(Cond.GRAVITY), this)
        return BLOCKED


says(Event.START, Cond.MAGNET_RISE, Line.START)
says(Event.END, Cond.MAGNET_RISE, Line.END)
says(Event.END, Cond.TELEKINESIS, Line.END)
idle(Event.IMMUNITY, Cond.MAGNET_RISE, Cond.TELEKINESIS, because="`grounding` sees to it")

_BURROWERS = (Species.DIGLETT, Species.DUGTRIO, Species.SANDYGAST, Species.PALOSSAND)


@on(Event.START, Cond.TELEKINESIS)
def lift(battle: Battle, holder: Mon, this: int) -> int | None:
    if family_of(holder.base_species) in _BURROWERS or holder.base_species == Species.GENGAR_MEGA:
        log(battle, Line.IMMUNE, holder)
        return BLOCKED
    if _is_pinned_down(battle, holder):
        return FAILED
    log(battle, Line.START, holder, this)


@on(Event.ACCURACY, Cond.TELEKINESIS)
def hang_helpless(move: MoveData) -> int | None:
    return None if move.ohko else ALWAYS_HITS


@on(Event.UPDATE, Cond.TELEKINESIS)
def sink_as_mega_gengar(battle: Battle, holder: Mon, this: int) -> None:
    if holder.base_species == Species.GENGAR_MEGA:
        drop_volatile(battle, holder, this)
        log(battle, Line.END, holder, this, Word.SILENT)


@on(Event.START, Cond.SMACK_DOWN)
def smack_down(battle: Battle, holder: Mon, this: int) -> int | None:
    afloat = has_type(battle, holder, Type.FLYING) or levitates(battle, holder)
    weighed_down = has_item(battle, holder, Item.IRON_BALL) or has_volatile(battle, holder, Cond.INGRAIN)
    if not _bring_down(battle, holder) and (not afloat or weighed_down or field_has(battle, Cond.GRAVITY)):
        return FAILED
    log(battle, Line.START, holder, this)


@on(Event.RESTART, Cond.SMACK_DOWN)
def smack_down_again(battle: Battle, holder: Mon, this: int) -> None:
    if _pull_from_sky(battle, holder):
        log(battle, Line.START, holder, this)


@on(Event.EFFECTIVENESS, Move.THOUSAND_ARROWS)
def hit_flyer_neutrally(battle: Battle, move: MoveData, defender: Mon) -> int | None:
    if move.type == Type.GROUND and not is_affected_by_type(battle, defender, Type.GROUND):
        return 0 if has_type(battle, defender, Type.FLYING) else None


@on(Event.BASE_POWER, {Cond.MUD_SPORT: Type.ELECTRIC, Cond.WATER_SPORT: Type.FIRE})
def dampen(battle: Battle, move: MoveData, dampened: Setting) -> None:
    if move.type == dampened:
        multiply(battle, 1352 / 4096)


@on(Event.HIT_FIELD, Move.FLOWER_SHIELD)
def shield_flowers(battle: Battle, move: MoveData, attacker: Mon) -> int:
    plants, boosted = 0, False
    for mon in actives(battle):
        if has_type(battle, mon, Type.GRASS) and not is_behind_max_guard(battle, move, attacker, mon):
            plants = joined(plants, mon)
    for mon in members(battle, plants):
        boosted = boost(battle, mon, stages(Stat.DEF, 1), attacker) or boosted
    return ok_if(boosted)


@on(Event.HIT_FIELD, Move.ROTOTILLER)
def till_soil(battle: Battle, attacker: Mon) -> int:
    plants, anyone_aloft = 0, False
    for mon in actives(battle):
        if not is_affected_by_type(battle, mon, Type.GROUND):
            log(battle, Line.IMMUNE, mon)
            anyone_aloft = True
        elif has_type(battle, mon, Type.GRASS):
            plants = joined(plants, mon)
    for mon in members(battle, plants):
        boost(battle, mon, stages(Stat.ATK, 1, Stat.SPA, 1), attacker)
    return ok_if(plants != 0 or anyone_aloft)


@on(Event.TRY, Move.STEEL_ROLLER)
def need_terrain(battle: Battle) -> int:
    return ok_if(battle.terrain != 0)


@on((Event.HIT, Event.AFTER_SUB_DAMAGE), Move.STEEL_ROLLER)
@on(Event.AFTER_HIT, Move.ICE_SPINNER)
def tear_up_terrain(battle: Battle) -> None:
    clear_terrain(battle)


@on(Event.AFTER_SUB_DAMAGE, Move.ICE_SPINNER)
def tear_up_terrain_if_standing(battle: Battle, attacker: Mon) -> None:
    if attacker.hp:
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
