"""Changes of species: formes and Transform, and undoing them on the way out."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Move, Species, Stat, Type
from vecbattle.dex.layout import Target
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.effect_states import detach_all
from vecbattle.engine.events.speed_sort import set_speed
from vecbattle.engine.pokemon.abilities import force_ability, is_permanent, put_ability
from vecbattle.engine.pokemon.conditions import add_volatile, release_holds, remove_volatile
from vecbattle.engine.pokemon.set_powers import copy_hidden_power
from vecbattle.engine.pokemon.stats import natural_stat
from vecbattle.engine.pokemon.types import force_types, natural_types
from vecbattle.engine.state.accessors import critical_stages, set_critical_stages, types_before_roost
from vecbattle.engine.state.battle import Battle, Mon, MoveSlot, Secrecy, Staleness, mon_at
from vecbattle.engine.state.gimmicks import base_max_hp, is_dynamaxed, set_base_max_hp, set_hp_before_dynamax
from vecbattle.engine.state.groups import is_ally
from vecbattle.engine.state.listener_masks import in_mask, refresh_actives
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import OK, UNSET
from vecbattle.engine.state.queries import family_of, has_volatile, is_ability, volatile
from vecbattle.engine.state.records import Line, Word, because, details, health, who
from vecbattle.jit import clear, compiled, copy, inlined, stage

_TRANSFORMED_PP = 5
_FOCUS = (Cond.DRAGON_CHEER, Cond.FOCUS_ENERGY, Cond.G_MAX_CHI_STRIKE, Cond.LASER_FOCUS)


@inlined
def fill_slot(slot: MoveSlot, move: int, pp: int) -> None:
    data = DEX.moves[move]
    slot.move, slot.pp, slot.max_pp, slot.target = move, pp, pp, data.target
    slot.disabled, slot.used = Secrecy.NO, False
    changes_target = move in (Move.CURSE, Move.POLLEN_PUFF, Move.TERA_STARSTORM)
    slot.conditional = changes_target or data.cant_use_twice or in_mask(data.hears, Event.DISABLE_MOVE)


@inlined
def max_pp_in_slot(mon: Mon, index: int, move: int) -> int:
    """Of a copied move, with the PP Ups of the move that the Pokémon brought in that slot."""
    own = DEX.moves[mon.build.moves[index]]
    if own.max_pp <= own.pp:
        return DEX.moves[move].pp
    # Showdown spares Trump Card its PP Ups only in a team's own sets.
    return DEX.moves[move].pp * 8 // 5 if move == Move.TRUMP_CARD else DEX.moves[move].max_pp


@compiled
def borrow_move(mon: Mon, index: int, move: int, pp: int) -> None:
    """Fills a slot until the Pokémon leaves the field."""
    if not mon.borrowed_slots >> index & 1:
        own, slot = mon.own_moves[index], mon.moves[index]
        own.move, own.pp, own.max_pp = slot.move, slot.pp, slot.max_pp
        mon.borrowed_slots |= 1 << index
    fill_slot(mon.moves[index], move, pp)


@stage
@inlined
def reset_modified_stats(battle: Battle, mon: Mon) -> None:
    """Once its stats are set anew. Gen 1 keeps a second set, which boosts and statuses change."""


@stage
@inlined
def restate_modified_stats(battle: Battle, mon: Mon) -> None:
    """For an active Pokémon whose stages and status were set directly, with no history of how they came about."""


@compiled
def become_species(battle: Battle, mon: Mon, species: int) -> None:
    data = DEX.species[species]
    if mon.stats_altered or species != mon.species:
        for stat in range(Stat.ATK, Stat.SPE + 1):
            mon.stats[stat] = natural_stat(battle.rules, mon.build, species, stat)
    mon.species, mon.stats_species, mon.stats_altered = species, species, False
    mon.weight = data.weight
    set_speed(battle, mon, mon.stats[Stat.SPE])
    force_types(mon, data.types)
    reset_modified_stats(battle, mon)
    if data.trapping_ability:
        battle.traps_suspected = MECHANICS.has_abilities and battle.rules.guess_traps


@compiled
def update_max_hp(battle: Battle, mon: Mon) -> None:
    max_hp = natural_stat(battle.rules, mon.build, mon.species, Stat.HP)
    if max_hp == base_max_hp(battle, mon):
        return
    set_hp_before_dynamax(mon, 0)
    if is_dynamaxed(battle, mon):
        set_base_max_hp(volatile(battle, mon, Cond.DYNAMAX), max_hp)
        max_hp *= 2
    growth = max_hp - mon.max_hp
    mon.max_hp += growth
    if growth and mon.hp:
        mon.hp = max(1, mon.hp + growth)
        log(battle, Line.HEAL, mon, health(mon), Word.SILENT)


@inlined
def apparent(battle: Battle, mon: Mon) -> Mon:
    """Whom the foe sees."""
    return mon_at(battle, mon.illusion) if mon.illusion else mon


@inlined
def keep_tera_typing(mon: Mon) -> None:
    if mon.terastallized:
        mon.known_type, mon.apparent_types = True, mon.terastallized


@compiled
def change_forme(battle: Battle, mon: Mon, species: int, cause: int, note: int = Word.EMPTY) -> None:
    """Until the Pokémon leaves the field."""
    become_species(battle, mon, species)
    if not MECHANICS.has_abilities:
        return
    if is_ability(cause) and (MECHANICS.stances_name_ability or note != Word.EMPTY):
        log(battle, Line.FORMECHANGE, mon, species, note, because(cause))
    else:
        log(battle, Line.FORMECHANGE, mon, apparent(battle, mon).species, note)
    keep_tera_typing(mon)


@compiled
def settle_in_forme(battle: Battle, mon: Mon) -> None:
    """Makes the Pokémon keep the species that it has just become."""
    mon.base_species, mon.shown_species = mon.species, mon.species
    seen = apparent(battle, mon)
    log(battle, Line.DETAILSCHANGE, mon, details(seen, seen.shown_species, seen.level, mon.terastallized))
    update_max_hp(battle, mon)
    keep_tera_typing(mon)


@compiled
def take_forme_ability(battle: Battle, mon: Mon, forced: bool) -> None:
    if mon.illusion and forced:
        put_ability(battle, mon, 0)  # or its end would break the disguise
    mon.base_ability = DEX.species[mon.species].abilities[0]
    if forced or not is_permanent(mon.ability):
        force_ability(battle, mon, mon.base_ability)


@compiled
def change_forme_for_good(battle: Battle, mon: Mon, species: int, cause: int) -> None:
    """A `cause` of 0 is Terastallization, whose formes are lost on fainting."""
    become_species(battle, mon, species)
    if not MECHANICS.has_abilities:
        return
    settle_in_forme(battle, mon)
    if not cause:
        mon.reverts_on_faint = True
    elif cause == Cond.FREEZE:
        log(battle, Line.FORMECHANGE, mon, species, Word.EMPTY)
    if cause not in (Ability.DISGUISE, Ability.ICE_FACE):
        take_forme_ability(battle, mon, cause != 0)


@inlined
def changes_on_tera(species: int) -> bool:
    return family_of(species) in (Species.OGERPON, Species.TERAPAGOS)


@compiled
def copy_focus(battle: Battle, mon: Mon, model: Mon) -> None:
    """Whatever copies stat stages copies a raised critical-hit rate too."""
    for condition in _FOCUS:
        remove_volatile(battle, mon, condition)
    for condition in _FOCUS:
        if has_volatile(battle, model, condition) and add_volatile(battle, mon, condition) == OK:
            set_critical_stages(volatile(battle, mon, condition), critical_stages(volatile(battle, model, condition)))


@stage
@compiled
def transform(battle: Battle, mon: Mon, model: Mon, cause: int = 0) -> bool:
    if model.fainted or mon.illusion or model.illusion or mon.terastallized == Type.STELLAR:
        return False
    if model.transformed and not MECHANICS.transform_copies_a_copy:
        return False
    if MECHANICS.transform_is_strict and (mon.transformed or has_volatile(battle, model, Cond.SUBSTITUTE)):
        return False
    if model.species == Species.ETERNATUS_ETERNAMAX:
        return False
    if changes_on_tera(model.species) and (mon.terastallized or model.terastallized):
        return False
    copy_hidden_power(mon, model)
    own_stats = mon.stats_species
    become_species(battle, mon, model.species)
    mon.stats_species, mon.transformed, mon.stats_altered = own_stats, True, True
    refresh_actives(battle)
    types = natural_types(battle, model)
    mon.types = types_before_roost(volatile(battle, model, Cond.ROOST)) or types
    mon.added_type, mon.apparent_types = model.added_type, model.apparent_types
    mon.known_type = is_ally(mon, model) and model.known_type
    mon.weight, mon.times_attacked = model.weight, model.times_attacked
    copy(mon.stats, model.stats)
    copy(mon.boosts, model.boosts)
    for index in range(len(mon.moves)):
        move = model.moves[index].move
        borrow_move(mon, index, move, min(_TRANSFORMED_PP, DEX.moves[move].pp))
        mon.moves[index].target = model.moves[index].target
        if MECHANICS.transform_keeps_max_pp:
            mon.moves[index].max_pp = max_pp_in_slot(mon, index, move)
    if MECHANICS.transform_copies_focus:
        copy_focus(battle, mon, model)
    log(battle, Line.TRANSFORM, mon, who(model), because(cause))
    keep_tera_typing(mon)
    if MECHANICS.has_abilities:
        force_ability(battle, mon, model.ability, mon.ability != model.ability or not MECHANICS.transform_is_strict)
    if changes_on_tera(mon.species) and mon.can_tera:
        mon.can_tera, mon.tera_suspended = False, True
    return True


@inlined
def forget_turns(mon: Mon) -> None:
    mon.last_move, mon.last_type_used, mon.move_result, mon.last_move_result = 0, 0, UNSET, UNSET
    mon.last_base_move, mon.attackers, mon.hurt_by_this_turn, mon.hp_after_hurt = 0, 0, 0, 0
    mon.foe_attacks, mon.attacked_this_turn = 0, False
    mon.newly_switched, mon.being_called_back, mon.volatile_staleness = True, False, Staleness.FRESH


@compiled
def revert(battle: Battle, mon: Mon) -> None:
    """Undoes everything that lasts only while a Pokémon is on the field."""
    clear(mon.boosts)
    if mon.borrowed_slots:
        for index in range(len(mon.moves)):
            if mon.borrowed_slots >> index & 1:
                own = mon.own_moves[index]
                fill_slot(mon.moves[index], own.move, own.max_pp)
                mon.moves[index].pp = own.pp
                if MECHANICS.learned_moves_lack_target and mon.build.moves[index] == Move.SKETCH != own.move:
                    mon.moves[index].target = Target.NONE
    mon.borrowed_slots, mon.transformed, mon.ability = 0, False, mon.base_ability
    mon.can_tera, mon.tera_suspended = mon.can_tera or mon.tera_suspended, False
    if has_volatile(battle, mon, Cond.TRAPPED) or has_volatile(battle, mon, Cond.TRAPPER):
        release_holds(battle, mon)
    detach_all(battle, mon.volatiles)
    if not MECHANICS.hits_outlast_switch:
        mon.times_attacked = 0
    forget_turns(mon)
    become_species(battle, mon, mon.base_species)
