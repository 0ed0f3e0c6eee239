"""Pokémon come in one at a time: each meets the hazards, and then its ability and item start."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import SPECIES_IDS, TYPE_NAMES, Ability, Cond, Item, Move, Species, Type, to_id
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.effects.abilities.shifting_formes import settle_into
from vecbattle.effects.gimmicks.max_moves import dig_in_with_steel
from vecbattle.effects.moves.healing import restore_fully
from vecbattle.effects.moves.pursuit import can_pursue, transform_early
from vecbattle.effects.moves.sides import dig_in, hazard_layers, poison_or_be_absorbed, prick
from vecbattle.effects.registry import idle, on
from vecbattle.engine.events.dispatch import run_event, single_event
from vecbattle.engine.moves.using import call_move
from vecbattle.engine.pokemon.abilities import start_ability
from vecbattle.engine.pokemon.conditions import add_volatile, inflict_status, mark_for_switch, remove_volatile, spend_pp
from vecbattle.engine.pokemon.formes import transform
from vecbattle.engine.pokemon.types import has_type, is_grounded, set_types
from vecbattle.engine.queue import cancel_move
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import foe_side, foes, in_slot, place_of, slotted
from vecbattle.engine.state.listener_masks import is_heard
from vecbattle.engine.state.outcomes import OK
from vecbattle.engine.state.queries import family_of, has_volatile, source_of
from vecbattle.engine.state.suppression import has_ability
from vecbattle.engine.turn.switching import run_switch_in
from vecbattle.jit import compiled, inlined, replaces, unreplaced
from vecbattle.mods.gen8.moves import entangle

_ARCEUS_FORMES = tuple(SPECIES_IDS.get(to_id(f"Arceus-{name}"), Species.ARCEUS) for name in TYPE_NAMES)
_transform = unreplaced(transform)


@inlined
def meet_hazards(battle: Battle, mon: Mon) -> None:
    run_event(battle, Event.ENTRY_HAZARD, mon)
    if is_heard(battle, mon, Event.SWITCH_IN):
        for other in slotted(battle):  # speed ties go by the place on the field
            other.entry_rank = other.side + SHAPE.sides * other.position
        run_event(battle, Event.SWITCH_IN, mon)


@inlined
def start_ability_and_item(battle: Battle, mon: Mon) -> None:
    start_ability(battle, mon)
    single_event(battle, mon.item, Event.START, mon.item_state, mon)


@replaces(run_switch_in)
@compiled
def arrive_alone(battle: Battle, mon: Mon) -> None:
    meet_hazards(battle, mon)
    if mon.hp:
        start_ability_and_item(battle, mon)
        for foe in foes(battle, mon):
            remove_volatile(battle, foe, Cond.SUBSTITUTE_BROKEN)


@on(Event.ENTRY_HAZARD, Cond.SPIKES)
def prick_arrival(battle: Battle, state: EffectState, target: Mon) -> None:
    prick(battle, target, state)


@on(Event.ENTRY_HAZARD, Cond.STEALTH_ROCK)
def dig_into_arrival(battle: Battle, target: Mon) -> None:
    dig_in(battle, target)


@on(Event.ENTRY_HAZARD, Cond.TOXIC_SPIKES)
def poison_arrival(battle: Battle, state: EffectState, this: int, target: Mon) -> None:
    """Heavy-Duty Boots are no help here."""
    if not is_grounded(battle, target):
        return
    if has_type(battle, target, Type.POISON):
        poison_or_be_absorbed(battle, target, state, this)
    elif not has_volatile(battle, target, Cond.SUBSTITUTE) and not has_type(battle, target, Type.STEEL):
        if not has_ability(battle, target, Ability.MAGIC_GUARD):
            status = Cond.TOXIC if hazard_layers(state) > 1 else Cond.POISON
            inflict_status(battle, target, status, in_slot(battle, foe_side(battle, target), 0))


# Later hazards answer SwitchIn, which here is a broadcast, with no Pokémon as their holder.
@on(Event.SWITCH_IN, Cond.STICKY_WEB)
def entangle_arrival(battle: Battle, state: EffectState, target: Mon) -> None:
    entangle(battle, target, state)


@on(Event.SWITCH_IN, Cond.G_MAX_STEELSURGE)
def dig_into_arrival_with_steel(battle: Battle, target: Mon) -> None:
    dig_in_with_steel(battle, target)


@on(Event.AFTER_MOVE, Move.HEALING_WISH, Move.LUNAR_DANCE)
def make_way_at_once(battle: Battle, attacker: Mon) -> None:
    mark_for_switch(battle, attacker)


idle(Event.SIDE_START, Cond.LUNAR_DANCE, because="a slot's condition is never asked")


@on(Event.SWITCH_IN, Cond.HEALING_WISH, Cond.LUNAR_DANCE)
def restore_heir_regardless(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    """If hazards knock the heir out, the next one comes in at once."""
    if this == Cond.LUNAR_DANCE and place_of(holder) != state.source_place:
        return
    if not holder.hp:
        mark_for_switch(battle, holder)
        return
    restore_fully(battle, holder, state, this)
    holder.last_move = battle.last_move


@on(Event.BEFORE_SWITCH_IN, Cond.ARCEUS)
def be_normal_without_multitype(holder: Mon) -> None:
    set_types(holder, Type.NORMAL)


@compiled
def _take_plate_forme(battle: Battle, mon: Mon) -> None:
    settle_into(battle, mon, _ARCEUS_FORMES[DEX.effects[mon.item].plate_type])


@on(Event.SWITCH_IN, Cond.ARCEUS)
def follow_plate(battle: Battle, holder: Mon) -> None:
    if holder.ability == Ability.MULTITYPE:
        _take_plate_forme(battle, holder)


@replaces(transform)
@compiled
def transform_by_item(battle: Battle, mon: Mon, model: Mon, cause: int = 0) -> bool:
    if not _transform(battle, mon, model, cause):
        return False
    if MECHANICS.transform_follows_item and family_of(mon.species) == Species.GIRATINA:
        settle_into(battle, mon, Species.GIRATINA_ORIGIN if mon.item == Item.GRISEOUS_ORB else Species.GIRATINA)
    elif MECHANICS.transform_follows_item and family_of(mon.species) == Species.ARCEUS:
        _take_plate_forme(battle, mon)
    return True


@on(Event.BEFORE_SWITCH_OUT, Cond.PURSUIT, scope=Scope.FOE)
def pursue_if_able(battle: Battle, state: EffectState, target: Mon) -> None:
    """Only sleep, ice and Truant stop the pursuer: nothing else that could keep it from moving is asked."""
    pursuer = source_of(battle, state)
    loafing = has_ability(battle, pursuer, Ability.TRUANT) and has_volatile(battle, pursuer, Cond.TRUANT)
    if loafing or pursuer.status in (Cond.SLEEP, Cond.FREEZE) or not can_pursue(battle, pursuer, target):
        return
    cancel_move(battle, pursuer)
    transform_early(battle, pursuer)
    spend_pp(pursuer, Move.PURSUIT, 1)
    pursuer.last_move, pursuer.last_base_move, pursuer.last_target_loc = Move.PURSUIT, 0, target.position
    call_move(battle, Move.PURSUIT, pursuer, target)
    if pursuer.move_result == OK and DEX.effects[pursuer.item].is_choice:
        add_volatile(battle, pursuer, Cond.CHOICE_LOCK)
