"""Puts back what differs by generation. Where it can, it asks the effect's own handler, which a mod may replace."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Stat
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import move_event, single_event
from vecbattle.engine.moves.damage import move_damage
from vecbattle.engine.moves.using import begin_move
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile
from vecbattle.engine.pokemon.formes import restate_modified_stats
from vecbattle.engine.pokemon.stats import natural_stat
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import mon_of
from vecbattle.engine.state.listener_masks import in_mask
from vecbattle.engine.state.queries import find_condition, slot_conditions, slot_index, volatile
from vecbattle.jit import compiled, inlined

TRIES = 16  # to draw a length that has not run out yet


@inlined
def start_effect(battle: Battle, mon: Mon, state: EffectState, cause: int = 0) -> None:
    single_event(battle, state.effect, Event.START, state, mon, mon_of(battle, state.source), cause)


@compiled
def redraw_duration(battle: Battle, mon: Mon, state: EffectState, spent: int) -> None:
    """If the condition draws its length, this gives it one that has outlasted `spent` turns."""
    source = mon_of(battle, state.source)
    for _ in range(TRIES if in_mask(DEX.effects[state.effect].hears, Event.DURATION_CALLBACK) else 0):
        usual = DEX.effects[state.effect].duration
        length = single_event(battle, state.effect, Event.DURATION_CALLBACK, state, mon, source, state.cause, usual)
        state.duration = max(1, length - spent)
        if length > spent:
            return


@compiled
def resume_dynamax(battle: Battle, mon: Mon, state: EffectState) -> None:
    """The player's own Pokémon has its grown HP already, from the request."""
    hp, max_hp = mon.hp, mon.max_hp
    mon.max_hp = natural_stat(battle.rules, mon.build, mon.base_species, Stat.HP)
    is_grown = max_hp > mon.max_hp
    start_effect(battle, mon, state)
    if is_grown:
        mon.hp, mon.max_hp = hp, max_hp


@compiled
def resume_foreseen_hit(battle: Battle, user: Mon, target: Mon, move: int, clock: int) -> None:
    """Its damage was settled on use, and is worked out again against whoever stands there now."""
    move_event(battle, begin_move(battle, move), Event.TRY, user, target)
    battle.moves_in_use, battle.current_move = 0, 0
    if place := find_condition(battle, slot_conditions(battle, target), Cond.FUTURE_MOVE):
        battle.conditions[place].duration = max(1, battle.conditions[place].duration + 1 - clock)


@compiled
def resume_hold(battle: Battle, user: Mon, victim: Mon, move: int, hits: int) -> None:
    """Gen 1's Wrap and its like. Nobody is told when one ends, so its length is drawn as at its start."""
    battle.early.last_damage = max(0, move_damage(battle, begin_move(battle, move), user, victim))
    battle.moves_in_use, battle.current_move = 0, 0
    add_volatile(battle, user, Cond.PARTIAL_TRAPPING_LOCK, user, move)
    hold, bound = volatile(battle, user, Cond.PARTIAL_TRAPPING_LOCK), volatile(battle, victim, Cond.PARTIALLY_TRAPPED)
    if hold.duration > hits and bound.effect:
        hold.duration, bound.duration = hold.duration - hits, 1
    else:
        drop_volatile(battle, user, Cond.PARTIAL_TRAPPING_LOCK)
        drop_volatile(battle, victim, Cond.PARTIALLY_TRAPPED)


@compiled
def restore_early_state(battle: Battle, mon: Mon, toxic_stage: int) -> None:
    """What only Gens 1 and 2 keep about an active Pokémon."""
    if mon.status == Cond.TOXIC:
        start_effect(battle, mon, mon.status_state)
        for _ in range(toxic_stage):
            single_event(
                battle, Cond.RESIDUAL_DMG, Event.AFTER_MOVE_SELF, volatile(battle, mon, Cond.RESIDUAL_DMG), mon
            )
    memory = battle.early.sides[mon.side]
    if MECHANICS.chooses_moves_by_slot:
        memory.selected_move, memory.selected_slot = mon.last_move, max(0, slot_index(mon, mon.last_move))
    else:
        memory.encore_move = mon.last_move
    restate_modified_stats(battle, mon)
