"""Gen 1 keeps a second set of stats, which each boost, paralysis and burn changes in place.

So the order matters: a boost works its stat out anew and loses the status's penalty, and that penalty can be applied
more than once.
"""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Stat
from vecbattle.dex.stages import amount_of, each_change, plus_change, stat_of
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.pokemon.boosts import MAX_STAGE, try_boost
from vecbattle.engine.pokemon.formes import reset_modified_stats, restate_modified_stats, transform
from vecbattle.engine.pokemon.stats import natural_stat, staged_stat
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import side_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, OK
from vecbattle.engine.state.queries import is_move
from vecbattle.engine.state.records import Line, because, number, stat_name
from vecbattle.engine.turn.switching import note_entry
from vecbattle.jit import clear, compiled, copy, inlined, replaces, unreplaced
from vecbattle.mods.gen2.memory import forget_predecessor, memory_of
from vecbattle.mods.gen2.stats import MAX_STAT, STAGE_PERCENTS

_transform = unreplaced(transform)


@inlined
def _is_out(battle: Battle, mon: Mon) -> bool:
    return side_of(battle, mon).active[0] == mon.id


@inlined
def _entry_stat(battle: Battle, mon: Mon, stat: int) -> int:
    """What the stat is on coming in."""
    if stat == Stat.SPE and battle.early.slowed >> mon.id & 1:
        return max(1, mon.stats[stat] // 4)
    if stat == Stat.ATK and battle.early.weakened >> mon.id & 1:
        return max(1, mon.stats[stat] // 2)
    return mon.stats[stat]


@replaces(staged_stat)
@inlined
def modified_stat(battle: Battle, mon: Mon, stat: int) -> int:
    if _is_out(battle, mon):
        return memory_of(battle, mon).modified_stats[stat - Stat.ATK]
    return _entry_stat(battle, mon, stat)


@inlined
def set_modified_stat(battle: Battle, mon: Mon, stat: int, value: int) -> None:
    memory_of(battle, mon).modified_stats[stat - Stat.ATK] = max(1, value)


@inlined
def unmodified_stat(battle: Battle, mon: Mon, stat: int) -> int:
    """What a critical hit goes by: the Pokémon's own stat, even after Transform."""
    return natural_stat(battle.rules, mon.build, mon.stats_species, stat) if mon.stats_altered else mon.stats[stat]


@compiled
def _load_entry_stats(battle: Battle, mon: Mon) -> None:
    for stat in range(Stat.ATK, Stat.SPE + 1):
        set_modified_stat(battle, mon, stat, _entry_stat(battle, mon, stat))


@replaces(reset_modified_stats)
@compiled
def reset_with_penalty(battle: Battle, mon: Mon) -> None:
    early, others = battle.early, ~(1 << mon.id)
    early.slowed = early.slowed & others | int(mon.status == Cond.PARALYSIS) << mon.id
    early.weakened = early.weakened & others | int(mon.status == Cond.BURN) << mon.id
    if _is_out(battle, mon):
        _load_entry_stats(battle, mon)


@replaces(note_entry)
@inlined
def enter_with_stats(battle: Battle, mon: Mon, dragged: bool) -> None:
    forget_predecessor(battle, mon, False)
    _load_entry_stats(battle, mon)


@replaces(transform)
@compiled
def transform_with_stats(battle: Battle, mon: Mon, model: Mon, cause: int = 0) -> bool:
    transformed = _transform(battle, mon, model, cause)
    if transformed:
        copy(memory_of(battle, mon).modified_stats, memory_of(battle, model).modified_stats)
    return transformed


@inlined
def apply_status_penalty(battle: Battle, mon: Mon, status: int) -> None:
    if status == Cond.PARALYSIS:
        set_modified_stat(battle, mon, Stat.SPE, modified_stat(battle, mon, Stat.SPE) // 4)
    elif status == Cond.BURN:
        set_modified_stat(battle, mon, Stat.ATK, modified_stat(battle, mon, Stat.ATK) // 2)


@inlined
def at_percent(value: int, stage: int) -> int:
    """Showdown works this in floats, which can round a whole number down."""
    return int(value * (STAGE_PERCENTS[MAX_STAGE + stage] / 100))


@replaces(restate_modified_stats)
@compiled
def apply_stages_then_penalty(battle: Battle, mon: Mon) -> None:
    for stat in range(Stat.ATK, Stat.SPE + 1):
        value = at_percent(mon.stats[stat], mon.boosts[stat])
        set_modified_stat(battle, mon, stat, min(MAX_STAT, value) if mon.boosts[stat] > 0 else value)
    apply_status_penalty(battle, mon, mon.status)


@compiled
def clear_boosts(battle: Battle, mon: Mon) -> None:
    """The penalty of a status goes too."""
    clear(mon.boosts)
    for stat in range(Stat.ATK, Stat.SPE + 1):
        set_modified_stat(battle, mon, stat, mon.stats[stat])


@inlined
def _change_stage(battle: Battle, mon: Mon, stat: int, amount: int, cause: int) -> bool:
    """For a stage that has room. A stat that is at 999 or at 1 stays there, and its stage takes one step back."""
    step = 1 if amount > 0 else -1
    mon.boosts[stat] = max(-MAX_STAGE, min(MAX_STAGE, mon.boosts[stat] + amount))
    line = Line.BOOST if amount > 0 else Line.UNBOOST
    log(battle, line, mon, stat_name(stat), number(abs(amount)), 0 if is_move(cause) else because(cause))
    if stat > Stat.SPE:
        return True
    if modified_stat(battle, mon, stat) == (MAX_STAT if amount > 0 else 1):
        mon.boosts[stat] -= step
        log(battle, Line.UNBOOST if amount > 0 else Line.BOOST, mon, stat_name(stat), number(1))
        return False
    value = at_percent(mon.stats[stat], mon.boosts[stat])
    set_modified_stat(battle, mon, stat, min(MAX_STAT, value) if amount > 0 else value)
    return True


@replaces(try_boost)
@compiled
def boost_in_place(
    battle: Battle, mon: Mon, changes: int, source: Mon, cause: int, secondary: bool, by_self: bool
) -> int:
    if not mon.hp:
        return 0
    changes = run_event(battle, Event.TRY_BOOST, mon, source, cause, changes)
    result, sizes = BLOCKED, 0
    for change in each_change(changes):
        stat, amount = stat_of(change), amount_of(change)
        if amount and mon.boosts[stat] != (MAX_STAGE if amount > 0 else -MAX_STAGE):
            if _change_stage(battle, mon, stat, amount, cause):
                result = OK
            run_event(battle, Event.AFTER_EACH_BOOST, mon, source, cause, change)
            amount = abs(amount)  # Showdown drops the sign to print it, and passes it on that way
        sizes = plus_change(sizes, stat, amount)
    run_event(battle, Event.AFTER_BOOST, mon, source, cause, sizes)
    return result
