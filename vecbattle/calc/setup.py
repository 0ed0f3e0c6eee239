"""Puts described Pokémon on a described field, in a battle that the engine cannot tell from a real one."""

from vecbattle.calc.layout import VOLATILE_LIMIT, CalcWorkspace, ExtraState, FieldSetup, MonSpec, PreparedMon
from vecbattle.dex.events import Event
from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import Ability, Cond, Gender, Item, Move, Species, Stat
from vecbattle.dex.layout import ConditionKind
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.abilities.climate import set_boosted_stat
from vecbattle.effects.abilities.move_changes import SLOW_START_TURNS, set_slow_turns
from vecbattle.effects.moves.sides import set_hazard_layers
from vecbattle.engine.events.dispatch import answers, run_event, single_event
from vecbattle.engine.events.effect_states import attach
from vecbattle.engine.gimmicks.mega import transcend
from vecbattle.engine.gimmicks.terastal import terastallize
from vecbattle.engine.pokemon.abilities import start_ability
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile
from vecbattle.engine.pokemon.formes import become_species, restate_modified_stats
from vecbattle.engine.state.battle import NOBODY, Battle, Mon, Side, attach_workspace
from vecbattle.engine.state.groups import foe_side, in_slot
from vecbattle.engine.state.listener_masks import refresh, refresh_field, refresh_listeners
from vecbattle.engine.state.outcomes import FAILED, UNSET
from vecbattle.engine.state.queries import each_condition, has_volatile, volatile
from vecbattle.engine.state.rng import DrawKind, RngSource
from vecbattle.engine.turn.setup import add_mon, new_battle
from vecbattle.jit import clear, compiled, copy, inlined, local
from vecbattle.teams.builds import TEAM_SIZE

WORST_DRAW = 9999  # as a fixed draw: the highest result, with which nothing that is left to chance happens
# What these do on entry changes nobody's stat stages, nor the field.
_STARTED_ABILITIES = (
    Ability.PROTOSYNTHESIS,
    Ability.QUARK_DRIVE,
    Ability.SUPREME_OVERLORD,
    Ability.MIMICRY,
    Ability.SHIELDS_DOWN,
    Ability.UNNERVE,
    Ability.AS_ONE_GLASTRIER,
    Ability.AS_ONE_SPECTRIER,
)
_STARTED_ITEMS = (Item.BOOSTER_ENERGY, Item.METRONOME)
HAZARDS = (Cond.STEALTH_ROCK, Cond.G_MAX_STEELSURGE, Cond.SPIKES)
AFFLICTIONS = (Cond.LEECH_SEED, Cond.SALT_CURE, Cond.CURSE, Cond.NIGHTMARE, Cond.PARTIALLY_TRAPPED)  # the foe's doing


@inlined
def script_chance(work: CalcWorkspace, battle: Battle) -> None:
    attach_workspace(battle, work.workspace)
    battle.rng.source = RngSource.SCRIPT


@inlined
def roll_drawn(roll: int) -> int:
    """The draw for a roll that is counted from the weakest."""
    return roll if MECHANICS.rolls_ascend else MECHANICS.damage_rolls - 1 - roll


@inlined
def fix_roll(work: CalcWorkspace, roll: int) -> None:
    work.workspace.script.fixed[DrawKind.DAMAGE_ROLL] = roll_drawn(roll) + 1


@compiled
def reset_battle(work: CalcWorkspace, rules: Rules) -> None:
    new_battle(work.battle, rules)
    script_chance(work, work.battle)


@inlined
def place_mon(battle: Battle, side: Side, position: int, model: Mon) -> Mon:
    index = side.index * TEAM_SIZE + position
    mon = battle.mons[index]
    copy(mon, model)
    mon.id, mon.side, mon.position = index + 1, side.index, position
    side.party[position], side.size, side.left = index + 1, position + 1, position + 1
    return mon


@inlined
def _take_forme(battle: Battle, mon: Mon, spec: MonSpec) -> None:
    single_event(battle, DEX.species[mon.species].condition, Event.BATTLE_START, battle.conditions[0], mon)
    if mon.ability == Ability.TERA_SHIFT:
        single_event(battle, mon.ability, Event.SWITCH_IN, mon.ability_state, mon)
    if DEX.effects[mon.item].is_primal_orb:
        single_event(battle, mon.item, Event.SWITCH_IN, mon.item_state, mon)
    elif spec.mega_evolved and mon.mega_forme:
        transcend(battle, mon, mon.mega_forme)
    if spec.forme:
        become_species(battle, mon, spec.forme)
    mon.types, mon.added_type = spec.types or mon.types, spec.added_type
    if spec.terastallized:
        terastallize(battle, mon)


@compiled
def prepare(work: CalcWorkspace, rules: Rules, spec: MonSpec, prepared: PreparedMon) -> None:
    battle = work.battle
    reset_battle(work, rules)
    mon = add_mon(battle, battle.sides[0], spec.build)
    battle.sides[0].active[0], mon.is_active = mon.id, True
    refresh(battle, mon)
    _take_forme(battle, mon, spec)
    for stat in range(Stat.ATK, Stat.SPE + 1):
        mon.stats[stat] = spec.stats[stat] or mon.stats[stat]
    mon.max_hp = spec.stats[Stat.HP] or mon.max_hp
    prepared.base_max_hp = mon.max_hp
    if spec.extras.dynamaxed:
        add_volatile(battle, mon, Cond.DYNAMAX)
        drop_volatile(battle, mon, Cond.DYNAMAX)
    mon.hp = spec.hp or max(1, mon.max_hp * (spec.hp_percent or 100) // 100)
    mon.gender = spec.build.gender or DEX.species[mon.species].gender or Gender.NONE
    mon.status, mon.times_attacked, mon.ate_berry = spec.status, spec.times_hit, True
    mon.newly_switched, mon.active_turns = spec.switching_in, int(not spec.switching_in)
    mon.move_actions, mon.last_move_result = spec.actions, FAILED if spec.last_move_failed else UNSET
    if spec.slow_start and mon.ability == Ability.SLOW_START:
        set_slow_turns(mon.ability_state, SLOW_START_TURNS)
    copy(mon.boosts, spec.boosts)
    mon.status_state.effect, mon.ability_state.effect, mon.item_state.effect = mon.status, mon.ability, mon.item
    refresh(battle, mon)
    copy(prepared.mon, mon)
    copy(prepared.extras, spec.extras)
    prepared.needs_start = (
        spec.extras.volatiles[0] != 0
        or spec.extras.dynamaxed
        or mon.ability in _STARTED_ABILITIES
        or mon.item in _STARTED_ITEMS
    )
    if MECHANICS.stats_change_in_place:
        restate_modified_stats(battle, mon)
        copy(prepared.modified_stats, battle.early.sides[0].modified_stats)


@compiled
def init_workspace(work: CalcWorkspace, rules: Rules) -> None:
    script = work.workspace.script
    for draw_kind in range(len(script.fixed)):
        script.fixed[draw_kind] = WORST_DRAW
    script.fixed[DrawKind.ACCURACY] = 1
    fix_roll(work, 0)
    work.fell_on_entry = False
    ally = local(MonSpec)
    ally.build.species, ally.build.level = Species.SMEARGLE, 100
    prepare(work, rules, ally, work.ally)
    reset_battle(work, rules)


@inlined
def _clear_field(battle: Battle, setup: FieldSetup) -> None:
    """Undoes all that setting up and rolling a hit can have changed, outside the Pokémon."""
    battle.conditions_taken, battle.conditions_ended, battle.next_age = 1, 0, 0
    battle.weather, battle.terrain, battle.faint_count, battle.queue_length = 0, 0, 0, 0
    battle.active_move, battle.speed_order, battle.rules.slots = 0, 0, 1 + int(setup.doubles)
    clear(battle.field_conditions)
    clear(battle.weather_list)
    clear(battle.terrain_list)
    if MECHANICS.ivs_are_dvs:
        clear(battle.early)


@inlined
def _set_up_side(work: CalcWorkspace, side: Side, prepared: PreparedMon, setup: FieldSetup) -> Mon:
    battle = work.battle
    clear(side.conditions)
    side.gimmicks_spent = 0
    if MECHANICS.stats_change_in_place:
        copy(battle.early.sides[side.index].modified_stats, prepared.modified_stats)
    mon = place_mon(battle, side, 0, prepared.mon)
    side.active[0], side.active[1], side.total_fainted = mon.id, 0, prepared.extras.fallen
    if setup.doubles:
        ally = place_mon(battle, side, 1, work.ally.mon)
        side.active[1], ally.ability = ally.id, setup.allies[side.index]
        ally.ability_state.effect = ally.ability
        refresh_listeners(battle, ally)
    return mon


@compiled(cold=True)
def _add_party(work: CalcWorkspace, extras: ExtraState) -> None:
    battle = work.battle
    for index in range(TEAM_SIZE - 1):
        if extras.party[index]:
            if index + 1 >= battle.rules.slots:
                place_mon(battle, battle.sides[0], index + 1, work.ally.mon).is_active = False
            mate = battle.mons[index + 1]
            mate.build.species = extras.party[index]
            if not mate.is_active:  # Gen 2 reads these
                mate.species, mate.level = extras.party[index], battle.mons[0].level


@inlined
def _add_condition(battle: Battle, condition: int, side: Side) -> None:
    kind, conditions = DEX.effects[condition].kind, battle.field_conditions
    if kind == ConditionKind.VOLATILE:  # a screen, in Gen 1
        add_volatile(battle, in_slot(battle, side, 0), condition)
        return
    if kind == ConditionKind.WEATHER:
        battle.weather, conditions = condition, battle.weather_list
    elif kind == ConditionKind.TERRAIN:
        battle.terrain, conditions = condition, battle.terrain_list
    elif kind == ConditionKind.SIDE:
        conditions = side.conditions
    state = attach(battle, conditions, condition, NOBODY, 0)
    state.side, state.duration = side.index, 0  # it outlasts every turn that a verdict plays


@compiled
def start_mon(battle: Battle, mon: Mon, prepared: PreparedMon) -> None:
    extras = prepared.extras
    if extras.dynamaxed:
        mon.max_hp = prepared.base_max_hp
        add_volatile(battle, mon, Cond.DYNAMAX)
        mon.hp = prepared.mon.hp
    for index in range(VOLATILE_LIMIT):
        if extras.volatiles[index]:
            source = in_slot(battle, foe_side(battle, mon), 0) if extras.volatiles[index] in AFFLICTIONS else mon
            add_volatile(battle, mon, extras.volatiles[index], source)
            copy(mon.boosts, prepared.mon.boosts)  # Stockpile raises them
    boosted = Cond.PROTOSYNTHESIS if mon.ability == Ability.PROTOSYNTHESIS else Cond.QUARK_DRIVE
    if extras.boosted_stat and mon.ability in (Ability.PROTOSYNTHESIS, Ability.QUARK_DRIVE):
        add_volatile(battle, mon, boosted, mon, Item.BOOSTER_ENERGY)
    elif mon.ability in _STARTED_ABILITIES:
        start_ability(battle, mon)
    if mon.item in _STARTED_ITEMS:
        single_event(battle, mon.item, Event.START, mon.item_state, mon)
    if (stat := extras.boosted_stat or extras.highest_stat) and has_volatile(battle, mon, boosted):
        set_boosted_stat(volatile(battle, mon, boosted), stat)


@inlined
def keep_standing(battle: Battle, mon: Mon, hp: int) -> None:
    """Takes back a faint that is still to be announced."""
    mon.hp, mon.faint_queued, battle.faint_count = hp, False, 0


@compiled(cold=True)
def _meet_hazards(work: CalcWorkspace, defender: Mon, spikes: int) -> None:
    battle = work.battle
    for place in each_condition(battle, battle.sides[1].conditions):
        state = battle.conditions[place]
        if state.effect in HAZARDS:
            set_hazard_layers(state, spikes if state.effect == Cond.SPIKES else 0)
            event = Event.ENTRY_HAZARD if answers(state.effect, Event.ENTRY_HAZARD) else Event.SWITCH_IN
            single_event(battle, state.effect, event, state, defender)
    if not defender.hp:
        work.fell_on_entry = True
        keep_standing(battle, defender, 1)
    elif defender.hp_after_hurt:
        run_event(battle, Event.UPDATE, defender)
    defender.hp_after_hurt = 0


@inlined
def set_up_battle(work: CalcWorkspace, first: PreparedMon, second: PreparedMon, move: int, setup: FieldSetup) -> None:
    battle = work.battle
    _clear_field(battle, setup)
    attacker = _set_up_side(work, battle.sides[0], first, setup)
    defender = _set_up_side(work, battle.sides[1], second, setup)
    work.attacker, work.defender, work.fell_on_entry = attacker.id, defender.id, False
    if move == Move.BEAT_UP:
        _add_party(work, first.extras)
    for index in range(setup.count):
        _add_condition(battle, setup.conditions[index], battle.sides[setup.sides[index]])
    refresh_field(battle)
    if first.needs_start:
        start_mon(battle, attacker, first)
    if second.needs_start:
        start_mon(battle, defender, second)
    if setup.helping_hand:
        add_volatile(battle, attacker, Cond.HELPING_HAND)
    if setup.has_hazards:
        _meet_hazards(work, defender, setup.spikes)
