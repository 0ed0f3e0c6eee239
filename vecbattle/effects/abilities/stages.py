"""Abilities that guard, bend or answer changes to stats."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.stages import (
    amount_of,
    change_to,
    drops_in,
    each_change,
    plus_change,
    stages,
    stat_of,
    times,
    without_drops,
    without_stat,
)
from vecbattle.effects.abilities.ailments import log_veil
from vecbattle.effects.common import stats_with_room
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.pokemon.boosts import MAX_STAGE, boost
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import is_ally
from vecbattle.engine.state.log import log
from vecbattle.engine.state.records import Line, Word, because, of, stat_name
from vecbattle.engine.state.rng import draw_bit
from vecbattle.jit import compiled


@on(Event.CHANGE_BOOST, {Ability.CONTRARY: -1, Ability.SIMPLE: 2})
def scale_changes(cause: int, changes: int, factor: Setting) -> int:
    return changes if cause == Cond.Z_POWER else times(changes, factor)


@on(Event.TRY_BOOST, Ability.CLEAR_BODY, Ability.FULL_METAL_BODY, Ability.WHITE_SMOKE, Item.CLEAR_AMULET)
def refuse_drops(battle: Battle, holder: Mon, this: int, move: MoveData, source: Mon, changes: int) -> int | None:
    if source != holder and drops_in(changes):
        if not move.secondary_count and move.id != Move.OCTOLOCK:
            log(battle, Line.FAIL, holder, Word.UNBOOST, because(this), of(holder))
        return without_drops(changes)


@on(Event.TRY_BOOST, Ability.FLOWER_VEIL, scope=Scope.ALLY)
def veil_from_drops(battle: Battle, holder: Mon, move: MoveData, target: Mon, source: Mon, changes: int) -> int | None:
    if source != target and drops_in(changes) and has_type(battle, target, Type.GRASS):
        if not move.secondary_count:
            log_veil(battle, holder, target)
        return without_drops(changes)


@compiled
def _log_kept(battle: Battle, holder: Mon, stat: int) -> None:
    name = Word.ATTACK if stat == Stat.ATK else Word.DEFENSE if stat == Stat.DEF else stat_name(stat)
    log(battle, Line.FAIL, holder, Word.UNBOOST, name, because(battle.effect), of(holder))


@on(Event.TRY_BOOST, {Ability.HYPER_CUTTER: Stat.ATK, Ability.BIG_PECKS: Stat.DEF})
@on(Event.TRY_BOOST, dict.fromkeys((Ability.KEEN_EYE, Ability.ILLUMINATE, Ability.MINDS_EYE), Stat.ACCURACY))
def guard_one_stat(battle: Battle, holder: Mon, move: MoveData, source: Mon, changes: int, stat: Setting) -> int | None:
    if source != holder and change_to(changes, stat) < 0:
        if not move.secondary_count and move.id != Move.OCTOLOCK:
            _log_kept(battle, holder, stat)
        return without_stat(changes, stat)


@on(Event.TRY_BOOST, Ability.INNER_FOCUS, Ability.OBLIVIOUS, Ability.OWN_TEMPO, Ability.SCRAPPY, Ability.GUARD_DOG)
def defy_intimidate(battle: Battle, holder: Mon, this: int, cause: int, changes: int) -> int | None:
    if cause == Ability.INTIMIDATE and change_to(changes, Stat.ATK):
        if this == Ability.GUARD_DOG:
            boost(battle, holder, stages(Stat.ATK, 1), holder, by_self=True)
        else:
            _log_kept(battle, holder, Stat.ATK)
        return without_stat(changes, Stat.ATK)


@on(Event.AFTER_BOOST, Ability.RATTLED)
def bolt_when_intimidated(battle: Battle, holder: Mon, cause: int, changes: int) -> None:
    if cause == Ability.INTIMIDATE and change_to(changes, Stat.ATK):
        boost(battle, holder, stages(Stat.SPE, 1), holder)


@on(Event.TRY_BOOST, Ability.MIRROR_ARMOR)
def reflect_drops(battle: Battle, holder: Mon, this: int, source: Mon, cause: int, changes: int) -> int | None:
    if not source.id or source == holder or cause == this:
        return None
    for drop in each_change(drops_in(changes)):
        if source.hp:
            log(battle, Line.ABILITY, holder, this)
            boost(battle, source, drop, holder, secondary=True)
    return without_drops(changes)


@on(Event.AFTER_EACH_BOOST, {Ability.DEFIANT: Stat.ATK, Ability.COMPETITIVE: Stat.SPA})
def rise_when_lowered(battle: Battle, holder: Mon, source: Mon, change: int, stat: Setting) -> None:
    if source.id and not is_ally(source, holder) and amount_of(change) < 0:
        boost(battle, holder, stages(stat, 2), holder, by_self=True)


@on(Event.AFTER_BOOST, Ability.OPPORTUNIST, Item.MIRROR_HERB, scope=Scope.FOE)
def note_foes_gains(state: EffectState, cause: int, changes: int) -> None:
    if cause in (Ability.OPPORTUNIST, Item.MIRROR_HERB):
        return
    state.flag = True
    for change in each_change(changes):
        if amount_of(change) > 0:
            state.count = plus_change(state.count, stat_of(change), amount_of(change))


# The moments between actions at which waiting abilities and items act.
LULLS = (Event.SWITCH_IN, Event.AFTER_MOVE, Event.AFTER_MEGA)


@on((*LULLS, Event.AFTER_TERASTALLIZATION), Ability.OPPORTUNIST, scope=Scope.ANY)
@on(Event.RESIDUAL, Ability.OPPORTUNIST)
def seize_opportunity(battle: Battle, holder: Mon, state: EffectState) -> None:
    if state.flag:
        boost(battle, holder, state.count, holder)
        forget_plans(state)


@on(Event.END, Ability.OPPORTUNIST, Item.MIRROR_HERB, Item.EJECT_PACK)
def forget_plans(state: EffectState) -> None:
    state.count, state.flag = 0, False


@on(Event.RESIDUAL, Ability.SPEED_BOOST)
def speed_up(battle: Battle, holder: Mon) -> None:
    if holder.active_turns:
        boost(battle, holder, stages(Stat.SPE, 1), holder)


@on(Event.RESIDUAL, {Ability.MOODY: Stat.SPE})
def swing_moods(battle: Battle, holder: Mon, last_stat: Setting) -> None:
    options = stats_with_room(holder, last_stat, MAX_STAGE)
    raised = draw_bit(battle, options) if options else 0
    options = stats_with_room(holder, last_stat, -MAX_STAGE) & ~(1 << raised)
    changes = stages(raised, 2)
    boost(battle, holder, plus_change(changes, draw_bit(battle, options), -1) if options else changes, holder)
