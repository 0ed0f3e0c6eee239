"""Brings each Pokémon of a root to the state that it was seen in."""

from vecbattle.dex.events import Event
from vecbattle.dex.gimmicks import GIMMICKS
from vecbattle.dex.ids import Ability, Cond, Item, Move, Species, Stat
from vecbattle.dex.mechanics import HpShown
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.abilities.held_items import set_cud
from vecbattle.effects.abilities.move_changes import SLOW_START_TURNS, set_slow_turns, set_type_changed
from vecbattle.effects.abilities.offense import set_fallen
from vecbattle.effects.common import set_chosen_move, set_started
from vecbattle.effects.conditions.statuses import set_status_counter, status_counter
from vecbattle.engine.events.dispatch import single_event
from vecbattle.engine.events.effect_states import restart_state
from vecbattle.engine.pokemon.formes import become_species, borrow_move, changes_on_tera, reset_modified_stats
from vecbattle.engine.pokemon.stats import natural_stat
from vecbattle.engine.pokemon.types import force_types
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, Mon
from vecbattle.engine.state.groups import party, side_of
from vecbattle.engine.state.queries import family_of, slot_index
from vecbattle.engine.state.rng import draw, draw_between
from vecbattle.jit import compiled, copy, inlined
from vecbattle.search.roots.conditions import CONDITIONS, played_by
from vecbattle.search.roots.earlier import TRIES, start_effect
from vecbattle.search.roots.knowledge import Knowledge
from vecbattle.search.roots.sets import SampledTeams
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.tracking.abilities_items import ONCE_A_BATTLE
from vecbattle.tracking.bars import full_bar
from vecbattle.tracking.state import UNKNOWN_ABILITY, UNKNOWN_ITEM, PokemonFacts, SlotFacts, Volatile

_BORROWED_PP, _HERO_BIT = 5, 1 << ONCE_A_BATTLE.index(Ability.ZERO_TO_HERO)
_ON_FROM_ENTRY = (
    *(Ability.UNNERVE, Ability.AS_ONE_GLASTRIER, Ability.AS_ONE_SPECTRIER, Ability.GLUTTONY, Ability.TRACE),
    *(Ability.EMBODY_ASPECT_CORNERSTONE, Ability.EMBODY_ASPECT_HEARTHFLAME),
    *(Ability.EMBODY_ASPECT_TEAL, Ability.EMBODY_ASPECT_WELLSPRING),
)


@compiled
def take_lasting_forme(battle: Battle, mon: Mon, looks: int) -> None:
    single_event(battle, DEX.species[mon.species].condition, Event.BATTLE_START, battle.conditions[0], mon)
    if family_of(looks) != family_of(mon.species) or looks in (mon.species, DEX.species[mon.species].shown_as):
        return
    if DEX.species[looks].battle_only or looks == Species.SHAYMIN:
        become_species(battle, mon, looks)
        mon.base_species, mon.shown_species = looks, looks
        mon.ability = mon.base_ability = DEX.species[looks].abilities[0]
        mon.hp = mon.max_hp = natural_stat(battle.rules, mon.build, looks, Stat.HP)


@inlined
def _draw_within_bar(battle: Battle, mon: Mon, length: int, full: int) -> int:
    """A bar rounds down, but never to nothing."""
    lowest = 1 if length == 1 else min(mon.max_hp, (length * mon.max_hp + full - 1) // full)
    return draw_between(battle, lowest, max(lowest, min(mon.max_hp, ((length + 1) * mon.max_hp - 1) // full)))


@compiled
def _draw_hp(battle: Battle, mon: Mon, seen: PokemonFacts) -> int:
    """Any that would be shown as it was."""
    if seen.percent in (0, 100):
        return mon.max_hp * int(seen.percent != 0)
    if battle.rules.exact_hp and seen.max_hp == mon.max_hp:
        return min(seen.hp, mon.max_hp)
    if battle.rules.hp_shown not in (HpShown.PERCENT, HpShown.EXACT):
        return _draw_within_bar(battle, mon, seen.hp, full_bar(battle.rules.hp_shown))
    highest = mon.max_hp - 1 if seen.percent == 99 else seen.percent * mon.max_hp // 100
    lowest = (seen.percent - 1) * mon.max_hp // 100 + 1
    return draw_between(battle, lowest, max(lowest, highest))


@compiled
def restore_seen(battle: Battle, sampled: SampledTeams, mon: Mon, seen: PokemonFacts) -> None:
    """What stays true of it off the field."""
    mon.hp, mon.status = _draw_hp(battle, mon, seen), CONDITIONS.statuses[seen.status]
    model = played_by(battle, sampled, seen.parting_model_side, seen.parting_model)
    parting = model.build.ability if seen.parting_ability == UNKNOWN_ABILITY else seen.parting_ability
    switched_out = mon.hp > 0 and mon.position >= battle.rules.slots and not seen.left_by_fainting
    if switched_out and (parting or mon.ability) == Ability.REGENERATOR and not MECHANICS.shows_regenerator:
        mon.hp = min(mon.max_hp, mon.hp + mon.max_hp // 3)  # no line tells of it
    mon.item, mon.stellar_spent = mon.item if seen.item == UNKNOWN_ITEM else seen.item, seen.stellar_spent
    mon.item = 0 if seen.robbed_when_fainted else mon.item
    mon.build.item = mon.build.item if seen.first_item == UNKNOWN_ITEM else seen.first_item
    mon.last_item, mon.ate_berry, mon.times_attacked = seen.last_item, seen.ate_berry, seen.times_hit
    mon.terastallized = seen.tera_type if seen.terastallized else 0
    for index in range(MOVE_SLOTS):
        if (slot := slot_index(mon, seen.moves[index])) >= 0:
            mon.moves[slot].pp = max(0, mon.moves[slot].max_pp - seen.pp_spent[index])
    mon.once_used, mon.hero_announced = seen.once_used & _HERO_BIT - 1, seen.once_used & _HERO_BIT != 0


@compiled
def restore_own(mon: Mon, known: Mon, knowledge: Knowledge) -> None:
    """The request has the last word."""
    mon.hp, mon.status, mon.item, mon.terastallized = known.hp, known.status, known.item, known.terastallized
    mon.ability = mon.base_ability = known.base_ability
    if known.max_hp > 1:  # a request leaves out a fainted Pokémon's
        mon.max_hp = max(known.hp, known.max_hp)
    if not known.stats_species:
        copy(mon.stats, known.stats)
    spent = knowledge.views.notes[knowledge.player].pp_spent
    for index in range(MOVE_SLOTS):
        slot = mon.moves[index]
        slot.pp = max(0, min(slot.pp, slot.max_pp - spent[(mon.id - 1) % TEAM_SIZE * MOVE_SLOTS + index]))


@compiled
def settle_member(battle: Battle, mon: Mon, seen: PokemonFacts, used_tera: bool) -> None:
    mon.fainted, mon.faint_queued, mon.can_tera = not mon.hp, not mon.hp, mon.can_tera and not used_tera
    hangry = mon.species == Species.MORPEKO_HANGRY
    mon.reverts_on_faint = mon.terastallized != 0 and (changes_on_tera(mon.species) or hangry)
    if GIMMICKS.species[mon.species].is_transcended and mon.species != mon.build.species:
        mon.can_tera, mon.reverts_on_faint = False, MECHANICS.megas_revert_on_faint
    reset_modified_stats(battle, mon)
    state = mon.status_state
    restart_state(battle, state, mon.status)
    if mon.status == Cond.SLEEP:
        slept = seen.sleep_turns * (2 if mon.ability == Ability.EARLY_BIRD else 1)
        set_status_counter(state, MECHANICS.rest_turns)
        for _ in range(0 if seen.rested else TRIES):
            start_effect(battle, mon, state)
            if status_counter(state) > slept:
                break
        set_status_counter(state, max(1, status_counter(state) - slept))
        state.source = mon.id if seen.rested or seen.slept_by_ally else (1 - mon.side) * TEAM_SIZE + 1
    elif MECHANICS.frozen_turns and mon.status == Cond.FREEZE:
        set_status_counter(state, MECHANICS.frozen_turns - seen.sleep_turns)


@compiled
def _transform(battle: Battle, mon: Mon, spot: SlotFacts, model: Mon) -> None:
    own_stats = mon.stats_species
    become_species(battle, mon, model.species if DEX.species[model.species].shown_as == spot.species else spot.species)
    mon.stats_species, mon.transformed, mon.stats_altered = own_stats, True, True
    for stat in range(Stat.ATK, Stat.SPE + 1):
        mon.stats[stat] = natural_stat(battle.rules, model.build, mon.species, stat)
    for index in range(MOVE_SLOTS):
        move = model.own_moves[index].move if model.borrowed_slots >> index & 1 else model.moves[index].move
        borrow_move(mon, index, move, min(_BORROWED_PP, DEX.moves[move].pp))
    mon.ability = model.base_ability if MECHANICS.has_abilities else mon.ability
    if changes_on_tera(mon.species) and mon.can_tera:
        mon.can_tera, mon.tera_suspended = False, True


@inlined
def _restore_looks(battle: Battle, sampled: SampledTeams, mon: Mon, spot: SlotFacts) -> None:
    if spot.transformed:
        _transform(battle, mon, spot, played_by(battle, sampled, spot.model_side, spot.model))
    elif spot.changed_forme and family_of(spot.species) == family_of(mon.species):
        become_species(battle, mon, spot.species)
    if spot.mimicked_move and (index := slot_index(mon, Move.MIMIC)) >= 0:
        borrow_move(mon, index, spot.mimicked_move, DEX.moves[spot.mimicked_move].pp)
    if spot.true_types:
        force_types(mon, spot.true_types)
    mon.added_type = spot.added_type
    if spot.volatiles[Volatile.POWER_TRICK]:
        mon.stats[Stat.ATK], mon.stats[Stat.DEF], mon.stats_altered = mon.stats[Stat.DEF], mon.stats[Stat.ATK], True
    disguised = spot.disguise != 0 and mon.base_ability == Ability.ILLUSION
    for other in party(battle, side_of(battle, mon)):
        if disguised and other != mon and family_of(other.species) == family_of(spot.disguise):
            mon.illusion = other.id


@inlined
def _restore_ability(battle: Battle, knowledge: Knowledge, mon: Mon, place: int) -> None:
    spot, state = knowledge.public.spots[place], mon.ability_state
    restart_state(battle, state, mon.ability)
    state.age = spot.entry
    if mon.ability in _ON_FROM_ENTRY:
        set_started(state, True)
    elif mon.ability in (Ability.PROTEAN, Ability.LIBERO):
        set_type_changed(state, spot.changed_type_itself)
    elif mon.ability == Ability.SUPREME_OVERLORD:
        set_fallen(state, spot.fallen)
    elif mon.ability == Ability.SLOW_START and spot.volatiles[Volatile.SLOW_START]:
        set_slow_turns(state, max(1, SLOW_START_TURNS - max(0, spot.turns - int(knowledge.public.turn_is_open))))
    elif mon.ability == Ability.GORILLA_TACTICS:
        set_chosen_move(state, spot.first_move)
    elif mon.ability == Ability.CUD_CHEW and spot.cud_turns:
        set_cud(state, spot.cud, spot.cud_turns)


@compiled
def restore_active(battle: Battle, knowledge: Knowledge, sampled: SampledTeams, mon: Mon, place: int) -> None:
    """What lasts while it is on the field, apart from its volatiles."""
    spot = knowledge.public.spots[place]
    _restore_looks(battle, sampled, mon, spot)
    if spot.changed_ability and spot.ability != UNKNOWN_ABILITY:
        mon.ability = spot.ability
    for index in range(MOVE_SLOTS):
        if (slot := slot_index(mon, spot.moves[index])) >= 0:
            mon.moves[slot].used = spot.pp_spent[index] > 0 or spot.moves[index] == spot.last_move
            if mon.borrowed_slots >> slot & 1:
                mon.moves[slot].pp = max(0, mon.moves[slot].max_pp - spot.pp_spent[index])
    if knowledge.has_request and mon.side == knowledge.player:
        known = knowledge.team[(mon.id - 1) % TEAM_SIZE]
        mon.ability = known.ability if MECHANICS.requests_show_ability else mon.ability
        for index in range(MOVE_SLOTS):
            move = known.moves[index].move
            if mon.moves[index].move != move:
                borrow_move(mon, index, move, min(_BORROWED_PP, DEX.moves[move].pp))
            if known.moves[index].max_pp:
                mon.moves[index].pp, mon.moves[index].max_pp = known.moves[index].pp, known.moves[index].max_pp
    copy(mon.boosts, spot.boosts)
    mon.known_type = not spot.hides_type or mon.terastallized != 0
    mon.is_active, mon.last_move, mon.last_type_used = True, spot.last_move, DEX.moves[spot.last_move].type
    mon.last_move_target = DEX.moves[spot.last_move].target
    aimed = spot.last_target - 1 if spot.last_target else (1 - mon.side) * MAX_SLOTS + draw(battle, battle.rules.slots)
    mon.last_target_loc = (aimed % MAX_SLOTS + 1) * (-1 if aimed // MAX_SLOTS == mon.side else 1)
    if mon.status == Cond.TOXIC and not MECHANICS.ivs_are_dvs:
        set_status_counter(mon.status_state, max(0, spot.toxic_stage))
    _restore_ability(battle, knowledge, mon, place)
    restart_state(battle, mon.item_state, mon.item)
    set_started(mon.item_state, mon.item == Item.BOOSTER_ENERGY)
