"""Raising and lowering stats."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Move
from vecbattle.dex.stages import amount_of, each_change, plus_change, stat_of
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import has_foes_left
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK
from vecbattle.engine.state.queries import is_ability, is_item
from vecbattle.engine.state.records import Line, Word, because, number, stat_name
from vecbattle.jit import compiled, inlined, stage

MAX_STAGE = 6


@inlined
def _room(mon: Mon, stat: int, amount: int) -> int:
    return max(-MAX_STAGE, min(MAX_STAGE, mon.boosts[stat] + amount)) - mon.boosts[stat]


@stage
@inlined
def is_at_ceiling(battle: Battle, mon: Mon, stat: int) -> bool:
    """Whether the stat itself can go no higher, whatever its stage."""
    return False


@inlined
def _capped(mon: Mon, changes: int) -> int:
    capped = 0
    for change in each_change(changes):
        if amount_of(change):
            capped = plus_change(capped, stat_of(change), _room(mon, stat_of(change), amount_of(change)))
    return capped


@compiled(cold=True)
def _log_change(battle: Battle, mon: Mon, change: int, moved: int, cause: int) -> None:
    stat = stat_of(change)
    if moved and cause in (Move.BELLY_DRUM, Ability.ANGER_POINT):
        log(battle, Line.SETBOOST, mon, stat_name(stat), number(mon.boosts[stat]), because(cause))
        return
    line = Line.UNBOOST if amount_of(change) < 0 or mon.boosts[stat] == -MAX_STAGE else Line.BOOST
    origin = because(cause) if is_item(cause) else Word.ZEFFECT if cause == Cond.Z_POWER else 0
    if cause == Cond.BELLYDRUM2:  # the boost that Belly Drum gives in Gen 2 when it fails
        origin = Word.SILENT
    log(battle, line, mon, stat_name(stat), number(abs(moved)), origin if moved else 0)


@stage
@compiled
def try_boost(battle: Battle, mon: Mon, changes: int, source: Mon, cause: int, secondary: bool, by_self: bool) -> int:
    if not mon.hp:
        return 0
    if not mon.is_active or (MECHANICS.boosts_need_a_foe and not has_foes_left(battle, mon.side)):
        return FAILED
    changes = _capped(mon, run_event(battle, Event.CHANGE_BOOST, mon, source, cause, changes))
    changes = run_event(battle, Event.TRY_BOOST, mon, source, cause, changes)
    result, raised, lowered = BLOCKED, False, False
    for change in each_change(changes):
        stat, amount = stat_of(change), amount_of(change)
        raised, lowered = raised or amount > 0, lowered or amount < 0
        moved = 0 if amount > 0 and is_at_ceiling(battle, mon, stat) else _room(mon, stat, amount)
        mon.boosts[stat] += moved
        if moved and result != OK and is_ability(cause) and not secondary and cause != Ability.ANGER_POINT:
            log(battle, Line.ABILITY, mon, cause, Word.BOOST)
        if battle.log and (moved or (secondary or by_self) == is_ability(cause)):
            _log_change(battle, mon, change, moved, cause)
        if moved:
            result = OK
            run_event(battle, Event.AFTER_EACH_BOOST, mon, source, cause, change)
    run_event(battle, Event.AFTER_BOOST, mon, source, cause, changes)
    if result == OK:
        mon.stats_raised_this_turn = mon.stats_raised_this_turn or raised
        mon.stats_lowered_this_turn = mon.stats_lowered_this_turn or lowered
    return result


@inlined
def boost(
    battle: Battle, mon: Mon, changes: int, source: Mon, cause: int = 0, secondary: bool = False, by_self: bool = False
) -> bool:
    """Whether any stat moved. The two flags only change what is logged: an ability's name, or a change of 0 stages."""
    return try_boost(battle, mon, changes, source, cause or battle.effect, secondary, by_self) == OK
