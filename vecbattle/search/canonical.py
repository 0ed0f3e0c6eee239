"""A position without what cannot change its future: the generator, stale bytes and counts that nothing reads."""

from typing import Annotated

from vecbattle.batch.play import hashed
from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import Ability, Cond, Item, Species
from vecbattle.dex.layout import ConditionKind
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.common import chosen_move
from vecbattle.effects.conditions.statuses import sleep_owed, status_counter
from vecbattle.effects.moves.healing import set_wisher_forme, wisher_forme
from vecbattle.effects.moves.sequences import as_counted, due_turn, set_due_turn
from vecbattle.engine.queue import will_move
from vecbattle.engine.state.accessors import charged_move, copy_memory, forget, set_charge
from vecbattle.engine.state.battle import (
    CONDITION_LIMIT,
    MAX_SLOTS,
    QUEUE_LIMIT,
    SLOT_LIMIT,
    Action,
    Battle,
    ConditionList,
    EarlyState,
    EffectState,
    Mon,
    Phase,
    Side,
    SlotRequest,
)
from vecbattle.engine.state.groups import is_doubles, mon_of, party
from vecbattle.engine.state.outcomes import UNSET
from vecbattle.engine.state.queries import each_condition, knows
from vecbattle.jit import (
    I8,
    I16,
    I32,
    U8,
    U16,
    U32,
    Array,
    Flag,
    Raw,
    Struct,
    address_of,
    clear,
    compiled,
    copy,
    inlined,
    kernel,
    scratch,
    size_of,
    struct_at,
    wrap64,
)
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE, Build

FIRST_SIDE, FIRST_SLOT, FIELD = 13, 15, 19  # holders of conditions, after the Pokémon's ids
_COUNTED_TURN = 100  # before it, no rule reads the turn's number
_MOST_HITS = 6  # Rage Fist counts no further
_MIXER = wrap64(0xD6E8FEB86659FD93)
_WITH_SOURCE = (
    *(Cond.TRAPPED, Cond.PARTIALLY_TRAPPED, Cond.ATTRACT, Cond.SYRUP_BOMB, Cond.LOCK_ON, Cond.WISH, Cond.FUTURE_MOVE),
    *(Cond.DESOLATE_LAND, Cond.PRIMORDIAL_SEA, Cond.DELTA_STREAM),
    *(Cond.OCTOLOCK, Cond.SKY_DROP, Cond.BIDE, Cond.PARTIAL_TRAPPING_LOCK, Cond.FAKE_PARTIALLY_TRAPPED),
)
_COUNTING_STATUSES = (Cond.SLEEP, Cond.TOXIC, Cond.FREEZE)
_REMEMBERING_PAST_USE = (Ability.DISGUISE, Ability.ICE_FACE, Ability.TERA_SHELL)


class CanonicalMon(Struct):
    ability_state: EffectState
    item_state: EffectState
    build: Build
    hp: I32
    max_hp: I32
    stats: Annotated[Array[I32], 6]
    stellar_spent: U32
    damage_this_turn: I32
    attackers_this_turn: I16
    species: I16
    base_species: I16
    ability: I16
    base_ability: I16
    item: I16
    last_item: I16
    status: I16
    types: I16
    weight: I16
    last_move: I16
    last_base_move: I16
    mega_forme: I16
    attacks_taken: Annotated[Array[U16], 3]
    move_result: I16
    switch_flag: I16
    moves: Annotated[Array[I16], MOVE_SLOTS]
    pp: Annotated[Array[U8], MOVE_SLOTS]
    own_pp: Annotated[Array[U8], MOVE_SLOTS]
    disabled: Annotated[Array[U8], MOVE_SLOTS]
    used: Annotated[Array[Flag], MOVE_SLOTS]
    boosts: Annotated[Array[I8], 8]
    position: U8
    gender: U8
    status_count: U8
    added_type: U8
    terastallized: U8
    illusion: U8
    trapped: U8
    times_attacked: U8
    once_used: U8
    staleness: U8
    last_type_used: U8
    last_target_loc: I8
    seniority: U8  # among the active Pokémon in doubles, for ties in redirection
    slept_by_foe: Flag
    can_tera: Flag
    transformed: Flag
    ate_berry: Flag
    item_knocked_off: Flag
    loafs_next: Flag
    status_tally: I8
    hero_announced: Flag
    has_tried_to_move: Flag
    has_begun_a_turn: Flag
    hurt_this_turn: Flag
    raised_this_turn: Flag
    lowered_this_turn: Flag
    used_item_this_turn: Flag


class CanonicalSide(Struct):
    choice: Annotated[Array[Action], MAX_SLOTS]
    picks: I32
    requests: Annotated[Array[SlotRequest], SLOT_LIMIT]
    phase: U8
    total_fainted: U8
    gimmicks_spent: U8
    fainted_this_turn: Flag
    fainted_last_turn: Flag


class CanonicalState(Struct):
    rules: Rules
    early: EarlyState
    late_turn: I16
    last_move: I16
    last_base_move: I16
    quick_claw_roll: Flag
    last_successful_move: I16
    winner: I8
    condition_count: U8
    sides: Annotated[Array[CanonicalSide], 2]
    queue: Annotated[Array[Action], QUEUE_LIMIT]
    mons: Annotated[Array[CanonicalMon], 2 * TEAM_SIZE]
    # By holder, then effect. Here `side` is the holder, and `age` is a hazard's rank, since the oldest acts first.
    conditions: Annotated[Array[EffectState], CONDITION_LIMIT]


class _HashedWord(Struct):
    value: Raw


@compiled
def _write_condition(out: EffectState, battle: Battle, conditions: ConditionList, state: EffectState) -> None:
    effect = state.effect
    copy_memory(out, state)
    out.effect, out.duration = effect, state.duration
    out.source = state.source if effect in _WITH_SOURCE else 0
    if effect in (Cond.WISH, Cond.FUTURE_MOVE) and not state.duration:
        set_due_turn(out, due_turn(state) - as_counted(battle, battle.turn))
        if wisher_forme(state) == mon_of(battle, state.source).base_species:
            set_wisher_forme(out, 0)  # a wisher's forme matters only once it has changed
    elif DEX.moves[charged_move(state)].charge and not is_doubles(battle):
        set_charge(out, charged_move(state), 0)
    elif effect == Cond.ROOST:
        forget(out)
    elif effect in (Cond.LEECH_SEED, Cond.YAWN):
        out.source = state.source_place if effect == Cond.LEECH_SEED else mon_of(battle, state.source).side
    if effect in (Cond.PARTIALLY_TRAPPED, Cond.FUTURE_MOVE) or state.cause == Item.BOOSTER_ENERGY:
        out.cause = state.cause
    if DEX.effects[effect].kind == ConditionKind.SLOT:
        out.has_answered = state.has_answered
    elif DEX.effects[effect].kind == ConditionKind.SIDE and not state.duration:
        for place in each_condition(battle, conditions):
            out.age += int(not battle.conditions[place].duration and battle.conditions[place].age < state.age)


@compiled
def _write_conditions(canonical: CanonicalState, battle: Battle, conditions: ConditionList, holder: int) -> None:
    first = canonical.condition_count
    for place in each_condition(battle, conditions):
        state, index = battle.conditions[place], canonical.condition_count
        if state.effect == Cond.CHOICE_LOCK:
            mon = mon_of(battle, holder)
            if not DEX.effects[mon.item].is_choice or not knows(mon, chosen_move(state)):
                continue  # it ends before it is next read
        if state.effect == Cond.UNBURDEN and mon_of(battle, holder).item:
            continue  # losing this item would bring it on again
        while index > first and canonical.conditions[index - 1].effect > state.effect:
            copy(canonical.conditions[index], canonical.conditions[index - 1])
            index -= 1
        clear(canonical.conditions[index])
        _write_condition(canonical.conditions[index], battle, conditions, state)
        canonical.conditions[index].side = holder
        canonical.condition_count += 1


@compiled
def _write_turn(out: CanonicalMon, battle: Battle, mon: Mon) -> None:
    """What is forgotten when the next turn begins."""
    if battle.queue_length or battle.turn <= 1:
        out.hurt_this_turn, out.used_item_this_turn = mon.hp_after_hurt != 0, mon.used_item_this_turn
        out.raised_this_turn, out.lowered_this_turn = mon.stats_raised_this_turn, mon.stats_lowered_this_turn
    if will_move(battle, mon):
        out.attackers_this_turn = mon.hurt_by_this_turn
        out.damage_this_turn = mon.last_foe_damage + 1 if mon.attacked_this_turn else 0
    if battle.phase == Phase.MOVE:
        out.trapped = mon.trapped
        for index in range(MOVE_SLOTS):
            out.disabled[index] = mon.moves[index].disabled
    looks_back = battle.phase == Phase.MOVE or will_move(battle, mon)
    out.move_result = (mon.last_move_result if looks_back else mon.move_result) - UNSET


@compiled
def _write_active(out: CanonicalMon, battle: Battle, mon: Mon) -> None:
    copy_memory(out.ability_state, mon.ability_state)
    copy_memory(out.item_state, mon.item_state)
    if mon.ability in _REMEMBERING_PAST_USE:
        forget(out.ability_state)
    if not mon.item:
        forget(out.item_state)
    copy(out.boosts, mon.boosts)
    out.added_type, out.illusion, out.transformed = mon.added_type, mon.illusion, mon.transformed
    out.last_move, out.last_base_move, out.last_type_used = mon.last_move, mon.last_base_move, mon.last_type_used
    out.loafs_next = mon.loafs_next
    if MECHANICS.recalls_attacks:
        copy(out.attacks_taken, mon.attacks_taken)
    out.has_tried_to_move, out.has_begun_a_turn = mon.move_actions > 0, mon.active_turns > 0
    out.status_count = status_counter(mon.status_state) if mon.status in _COUNTING_STATUSES else 0
    for index in range(MOVE_SLOTS):
        out.used[index] = mon.moves[index].used
        out.own_pp[index] = mon.own_moves[index].pp if mon.borrowed_slots >> index & 1 else 0
    if is_doubles(battle):
        out.last_target_loc = mon.last_target_loc if mon.last_move else 0
        for other in battle.mons:
            out.seniority += int(other.is_active and other.ability_state.age < mon.ability_state.age)
    _write_turn(out, battle, mon)


@compiled
def _write_mon(out: CanonicalMon, battle: Battle, mon: Mon) -> None:
    copy(out.build, mon.build)
    copy(out.stats, mon.stats)
    out.hp, out.max_hp, out.position, out.gender = mon.hp, mon.max_hp, mon.position, mon.gender
    out.species, out.base_species, out.types, out.weight = mon.species, mon.base_species, mon.types, mon.weight
    out.ability, out.base_ability, out.item, out.last_item = mon.ability, mon.base_ability, mon.item, mon.last_item
    out.status, out.terastallized, out.can_tera = mon.status if mon.hp else 0, mon.terastallized, mon.can_tera
    out.stellar_spent, out.once_used, out.ate_berry = mon.stellar_spent, mon.once_used, mon.ate_berry
    out.times_attacked, out.staleness = min(_MOST_HITS, mon.times_attacked), mon.volatile_staleness or mon.staleness
    out.hero_announced = mon.hero_announced and mon.base_species == Species.PALAFIN_HERO
    out.switch_flag = mon.switch_flag if mon.position < battle.rules.slots else 0
    out.mega_forme, out.item_knocked_off = mon.mega_forme, mon.item_knocked_off
    if out.status in (Cond.SLEEP, Cond.FREEZE):
        out.status_count, out.status_tally = status_counter(mon.status_state), sleep_owed(mon.status_state)
    if out.status == Cond.SLEEP:
        out.slept_by_foe = mon_of(battle, mon.status_state.source).side != mon.side
    for index in range(MOVE_SLOTS):
        out.moves[index], out.pp[index] = mon.moves[index].move, mon.moves[index].pp
    if mon.is_active:
        _write_active(out, battle, mon)


@inlined
def _write_action(out: Action, action: Action) -> None:
    out.kind, out.mon, out.move, out.cause = action.kind, action.mon, action.move, action.cause
    out.target, out.target_loc, out.gimmick = action.target, action.target_loc, action.gimmick
    out.order, out.fraction = action.order, action.fraction


@compiled
def _write_side(canonical: CanonicalState, battle: Battle, side: Side) -> None:
    out = canonical.sides[side.index]
    out.phase, out.picks, out.total_fainted = side.request.phase, side.choice.chosen_mons, side.total_fainted
    out.fainted_this_turn, out.gimmicks_spent = side.fainted_this_turn, side.gimmicks_spent
    out.fainted_last_turn = side.fainted_last_turn and (battle.phase == Phase.MOVE or battle.queue_length > 0)
    copy(out.requests, side.request.slots)
    for slot in range(side.choice.count if out.phase == Phase.MOVE else 0):
        _write_action(out.choice[slot], side.choice.actions[slot])
    for mon in party(battle, side):
        _write_mon(canonical.mons[mon.id - 1], battle, mon)


@kernel
def canonicalize(canonical: CanonicalState, battle: Battle) -> None:
    clear(canonical)
    copy(canonical.rules, battle.rules)
    canonical.winner, canonical.late_turn = battle.winner, battle.turn if battle.turn >= _COUNTED_TURN else 0
    canonical.last_move, canonical.last_base_move = battle.last_move, battle.last_base_move
    if MECHANICS.ivs_are_dvs:
        copy(canonical.early, battle.early)
    canonical.last_successful_move = battle.last_successful_move if battle.queue_length > 1 else 0
    for index in range(battle.queue_length):
        _write_action(canonical.queue[index], battle.queue[index])
    for mon in battle.mons:
        _write_conditions(canonical, battle, mon.volatiles, mon.id)
        canonical.quick_claw_roll = canonical.quick_claw_roll or (
            battle.quick_claw_roll and mon.item == Item.QUICK_CLAW
        )
    for index in range(2):
        side = battle.sides[index]
        _write_side(canonical, battle, side)
        _write_conditions(canonical, battle, side.conditions, FIRST_SIDE + index)
        for slot in range(MAX_SLOTS):
            _write_conditions(canonical, battle, side.slot_conditions[slot], FIRST_SLOT + index * MAX_SLOTS + slot)
    _write_conditions(canonical, battle, battle.field_conditions, FIELD)
    _write_conditions(canonical, battle, battle.weather_list, FIELD)
    _write_conditions(canonical, battle, battle.terrain_list, FIELD)


@inlined
def mixed(value: int, word: int) -> int:
    value = wrap64((value ^ word) * _MIXER)
    return value ^ value >> 32 & 0xFFFFFFFF


@kernel
def position_hash(battle: Battle, with_hp: bool) -> int:
    """Without HP, all that counts of it is who has any."""
    canonical = scratch(CanonicalState)
    canonicalize(canonical, battle)
    if not with_hp:
        canonical.early.last_damage = min(1, canonical.early.last_damage)
        for mon in canonical.mons:
            mon.hp, mon.damage_this_turn = min(1, mon.hp), min(1, mon.damage_this_turn)
        for out in canonical.conditions:
            if out.effect == Cond.SUBSTITUTE:
                forget(out)
    value = 0
    for offset in range(
        0, size_of(CanonicalState) - (CONDITION_LIMIT - canonical.condition_count) * size_of(EffectState), 8
    ):
        value = mixed(value, struct_at(_HashedWord, address_of(canonical) + offset).value)
    return hashed(value, 0)
