"""Puts described Pokémon on a described field, in a battle that the engine cannot tell from a real one."""

from vecbattle.calc.layout import VOLATILE_LIMIT, Extras, Fighter, Lab, Recipe, Scene
from vecbattle.dex.events import Event
from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import Ability, Cond, Gender, Item, Move, Species, Stat
from vecbattle.dex.layout import ConditionKind
from vecbattle.dex.tables import DEX
from vecbattle.effects.abilities.climate import set_boosted_stat
from vecbattle.effects.abilities.move_changes import SLOW_START_TURNS, set_slow_turns
from vecbattle.engine.events.dispatch import single_event
from vecbattle.engine.events.effect_states import attach
from vecbattle.engine.gimmicks.terastal import terastallize
from vecbattle.engine.pokemon.abilities import start_ability
from vecbattle.engine.pokemon.conditions import add_volatile
from vecbattle.engine.pokemon.formes import become_species
from vecbattle.engine.state.battle import NOBODY, Battle, Mon, Side, attach_workspace
from vecbattle.engine.state.listener_masks import refresh, refresh_field, refresh_listeners
from vecbattle.engine.state.outcomes import FAILED, UNSET
from vecbattle.engine.state.queries import volatile
from vecbattle.engine.state.rng import DrawKind, RngSource
from vecbattle.engine.turn.setup import add_mon, new_battle
from vecbattle.jit import clear, compiled, copy, inlined, local
from vecbattle.teams.builds import TEAM_SIZE

LEAST_LUCK = 9999  # as a fixed draw: the highest result, with which nothing that is left to chance happens
# What these do on entry changes nobody's stat stages, nor the field.
_STARTED_ABILITIES = (
    Ability.PROTOSYNTHESIS,
    Ability.QUARK_DRIVE,
    Ability.SUPREME_OVERLORD,
    Ability.MIMICRY,
    Ability.SHIELDS_DOWN,
)
_STARTED_ITEMS = (Item.BOOSTER_ENERGY, Item.METRONOME)


@inlined
def adopt(lab: Lab, battle: Battle) -> None:
    attach_workspace(battle, lab.workspace)
    battle.rng.source = RngSource.SCRIPT


@compiled
def clear_bench(lab: Lab, rules: Rules) -> None:
    new_battle(lab.battle, rules)
    adopt(lab, lab.battle)


@inlined
def _seat(battle: Battle, side: Side, position: int, model: Mon) -> Mon:
    index = side.index * TEAM_SIZE + position
    mon = battle.mons[index]
    copy(mon, model)
    mon.id, mon.side, mon.position = index + 1, side.index, position
    side.party[position], side.size, side.left = index + 1, position + 1, position + 1
    return mon


@inlined
def _take_forme(battle: Battle, mon: Mon, recipe: Recipe) -> None:
    single_event(battle, DEX.species[mon.species].condition, Event.BATTLE_START, battle.conditions[0], mon)
    if mon.ability == Ability.TERA_SHIFT:
        single_event(battle, mon.ability, Event.SWITCH_IN, mon.ability_state, mon)
    if recipe.forme:
        become_species(battle, mon, recipe.forme)
    mon.types, mon.added_type = recipe.types or mon.types, recipe.added_type
    if recipe.terastallized:
        terastallize(battle, mon)


@compiled
def prepare(lab: Lab, rules: Rules, recipe: Recipe, fighter: Fighter) -> None:
    battle = lab.battle
    clear_bench(lab, rules)
    mon = add_mon(battle, battle.sides[0], recipe.build)
    battle.sides[0].active[0], mon.is_active = mon.id, True
    refresh(battle, mon)
    _take_forme(battle, mon, recipe)
    for stat in range(Stat.ATK, Stat.SPE + 1):
        mon.stats[stat] = recipe.stats[stat] or mon.stats[stat]
    mon.max_hp = recipe.stats[Stat.HP] or mon.max_hp
    mon.hp = recipe.hp or max(1, mon.max_hp * (recipe.hp_percent or 100) // 100)
    mon.gender = recipe.build.gender or DEX.species[mon.species].gender or Gender.NONE
    mon.status, mon.times_attacked, mon.ate_berry = recipe.status, recipe.times_hit, True
    mon.newly_switched, mon.active_turns = recipe.switching_in, int(not recipe.switching_in)
    mon.move_actions, mon.last_move_result = recipe.actions, FAILED if recipe.last_move_failed else UNSET
    if recipe.slow_start and mon.ability == Ability.SLOW_START:
        set_slow_turns(mon.ability_state, SLOW_START_TURNS)
    copy(mon.boosts, recipe.boosts)
    refresh(battle, mon)
    copy(fighter.mon, mon)
    copy(fighter.extras, recipe.extras)
    fighter.needs_start = (
        recipe.extras.volatiles[0] != 0 or mon.ability in _STARTED_ABILITIES or mon.item in _STARTED_ITEMS
    )


@compiled
def open_lab(lab: Lab, rules: Rules) -> None:
    script = lab.workspace.script
    for luck in range(len(script.fixed)):
        script.fixed[luck] = LEAST_LUCK
    script.fixed[DrawKind.ACCURACY] = 1
    ally = local(Recipe)
    ally.build.species, ally.build.level = Species.SMEARGLE, 100
    prepare(lab, rules, ally, lab.ally)
    clear_bench(lab, rules)


@inlined
def _sweep(battle: Battle, scene: Scene) -> None:
    """Undoes all that staging and weighing a hit can have changed, outside the Pokémon."""
    battle.conditions_taken, battle.conditions_ended, battle.next_age = 1, 0, 0
    battle.weather, battle.terrain, battle.faint_count, battle.queue_length = 0, 0, 0, 0
    battle.active_move, battle.rules.slots = 0, 1 + int(scene.doubles)
    clear(battle.field_conditions)
    clear(battle.weather_list)
    clear(battle.terrain_list)


@inlined
def _line_up(lab: Lab, side: Side, fighter: Fighter, scene: Scene) -> Mon:
    battle = lab.battle
    clear(side.conditions)
    mon = _seat(battle, side, 0, fighter.mon)
    side.active[0], side.active[1], side.total_fainted = mon.id, 0, fighter.extras.fallen
    if scene.doubles:
        ally = _seat(battle, side, 1, lab.ally.mon)
        side.active[1], ally.ability = ally.id, scene.allies[side.index]
        refresh_listeners(battle, ally)
    return mon


@compiled(cold=True)
def _gather_party(lab: Lab, extras: Extras) -> None:
    battle = lab.battle
    for index in range(TEAM_SIZE - 1):
        if extras.party[index]:
            if index + 1 >= battle.rules.slots:
                _seat(battle, battle.sides[0], index + 1, lab.ally.mon).is_active = False
            battle.mons[index + 1].build.species = extras.party[index]


@inlined
def _lay_condition(battle: Battle, condition: int, side: Side) -> None:
    home, conditions = DEX.effects[condition].kind, battle.field_conditions
    if home == ConditionKind.WEATHER:
        battle.weather, conditions = condition, battle.weather_list
    elif home == ConditionKind.TERRAIN:
        battle.terrain, conditions = condition, battle.terrain_list
    elif home == ConditionKind.SIDE:
        conditions = side.conditions
    attach(battle, conditions, condition, NOBODY, 0).side = side.index


@compiled
def _start(battle: Battle, mon: Mon, fighter: Fighter) -> None:
    extras = fighter.extras
    for index in range(VOLATILE_LIMIT):
        if extras.volatiles[index]:
            add_volatile(battle, mon, extras.volatiles[index])
            copy(mon.boosts, fighter.mon.boosts)  # Stockpile raises them
    if extras.boosted_stat and mon.ability in (Ability.PROTOSYNTHESIS, Ability.QUARK_DRIVE):
        condition = Cond.PROTOSYNTHESIS if mon.ability == Ability.PROTOSYNTHESIS else Cond.QUARK_DRIVE
        add_volatile(battle, mon, condition, mon, Item.BOOSTER_ENERGY)
        set_boosted_stat(volatile(battle, mon, condition), extras.boosted_stat)
    elif mon.ability in _STARTED_ABILITIES:
        start_ability(battle, mon)
    if mon.item in _STARTED_ITEMS:
        single_event(battle, mon.item, Event.START, mon.item_state, mon)


@inlined
def stage(lab: Lab, first: Fighter, second: Fighter, move: int, scene: Scene) -> None:
    battle = lab.battle
    _sweep(battle, scene)
    attacker = _line_up(lab, battle.sides[0], first, scene)
    defender = _line_up(lab, battle.sides[1], second, scene)
    lab.attacker, lab.defender = attacker.id, defender.id
    if move == Move.BEAT_UP:
        _gather_party(lab, first.extras)
    for index in range(scene.count):
        _lay_condition(battle, scene.conditions[index], battle.sides[scene.sides[index]])
    refresh_field(battle)
    if first.needs_start:
        _start(battle, attacker, first)
    if second.needs_start:
        _start(battle, defender, second)
    if scene.helping_hand:
        add_volatile(battle, attacker, Cond.HELPING_HAND)
