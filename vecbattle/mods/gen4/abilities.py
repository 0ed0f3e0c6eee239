"""The abilities that work otherwise in Gen 4."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.abilities.defense import resist_types
from vecbattle.effects.abilities.entry import begin_seeking, lower_foes, raise_better_attack, warn_of_strongest_move
from vecbattle.effects.abilities.move_changes import GO_LAST
from vecbattle.effects.abilities.offense import strengthen_in_a_pinch
from vecbattle.effects.common import always, has_started, log_activation, log_immunity
from vecbattle.effects.moves.identity import retype
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.moves.hit import inflict
from vecbattle.engine.pokemon.abilities import set_ability
from vecbattle.engine.pokemon.boosts import MAX_STAGE
from vecbattle.engine.pokemon.conditions import add_volatile, clear_status, cure_status, inflict_status, remove_volatile
from vecbattle.engine.pokemon.health import hurt
from vecbattle.engine.pokemon.types import effectiveness, has_type, is_affected_by
from vecbattle.engine.state.accessors import set_ending
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import adjacent_foes, allies, draw_member, foe_group, foes, joined, members
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK
from vecbattle.engine.state.queries import active_move, has_volatile, was_critical
from vecbattle.engine.state.records import Line, Word, because, number, stat_name, titled
from vecbattle.engine.state.rng import chance, draw
from vecbattle.engine.state.suppression import has_ability, weather
from vecbattle.jit import compiled
from vecbattle.mods.gen4.conditions import was_u_turned_on
from vecbattle.mods.gen6.held_effects import spoil_drain_at_once

CONTACT_STATUSES = {Ability.FLAME_BODY: Cond.BURN, Ability.POISON_POINT: Cond.POISON, Ability.STATIC: Cond.PARALYSIS}
CONTACT_AFFLICTIONS = CONTACT_STATUSES | {Ability.CUTE_CHARM: Cond.ATTRACT, Ability.EFFECT_SPORE: 0}

always((Event.SET_ABILITY, Event.TAKE_ITEM), FAILED, Ability.MULTITYPE, Item.GRISEOUS_ORB)


@on(Event.START, Ability.AIR_LOCK, Ability.CLOUD_NINE)
def still_the_weather_quietly(state: EffectState) -> None:
    set_ending(state, False)


@on(Event.START, Ability.DOWNLOAD)
def download_past_no_substitute(battle: Battle, holder: Mon) -> None:
    exposed = 0
    for foe in foes(battle, holder):
        exposed = exposed if has_volatile(battle, foe, Cond.SUBSTITUTE) else joined(exposed, foe)
    raise_better_attack(battle, holder, exposed)


@on(Event.START, Ability.FOREWARN)
def warn_without_naming_foe(battle: Battle, holder: Mon) -> None:
    warn_of_strongest_move(battle, holder, 160, False)


@compiled
def intimidate_foes(battle: Battle, holder: Mon, u_turn_shields: bool) -> None:
    """It says nothing if every foe is behind a Substitute."""
    reachable, exposed = 0, False
    for foe in members(battle, adjacent_foes(battle, holder)):
        covered = has_volatile(battle, foe, Cond.SUBSTITUTE)
        if covered or not (u_turn_shields and was_u_turned_on(battle, foe)):
            reachable, exposed = joined(reachable, foe), exposed or not covered
    if exposed:
        log(battle, Line.ABILITY, holder, Ability.INTIMIDATE, Word.BOOST)
        lower_foes(battle, holder, reachable, Stat.ATK)


@on(Event.START, Ability.INTIMIDATE)
def intimidate(battle: Battle, holder: Mon) -> None:
    intimidate_foes(battle, holder, True)


@on(Event.START, Ability.TRACE)
def start_tracing(battle: Battle, holder: Mon, state: EffectState) -> None:
    begin_seeking(battle, holder, state)
    trace_random_foe(battle, holder, state)


@on(Event.UPDATE, Ability.TRACE)
def trace_random_foe(battle: Battle, holder: Mon, state: EffectState) -> None:
    if has_started(state):
        model = draw_member(battle, foe_group(battle, holder))
        if model.id and not DEX.effects[model.ability].no_trace:
            set_ability(battle, holder, model.ability, model)


@on(Event.SWITCH_OUT, Ability.NATURAL_CURE)
def cure_openly(battle: Battle, holder: Mon, this: int) -> None:
    if holder.status:
        log(battle, Line.CURESTATUS, holder, holder.status, because(this), Word.SILENT)
        clear_status(battle, holder)


on(
    Event.BASE_POWER,
    {Ability.BLAZE: Type.FIRE, Ability.TORRENT: Type.WATER, Ability.OVERGROW: Type.GRASS, Ability.SWARM: Type.BUG},
)(strengthen_in_a_pinch)
on(Event.BASE_POWER, {Ability.THICK_FAT: 1 << Type.FIRE | 1 << Type.ICE}, scope=Scope.SOURCE)(resist_types)


@on((Event.MODIFY_ATK, Event.MODIFY_SPD), Ability.FLOWER_GIFT, scope=Scope.ALLY)
def share_the_sun_as_any_species(battle: Battle) -> None:
    if weather(battle) == Cond.SUN:
        multiply(battle, 1.5)


@on(Event.MODIFY_SPA, {Ability.PLUS: Ability.MINUS, Ability.MINUS: Ability.PLUS})
def pair_with_opposite(battle: Battle, holder: Mon, opposite: Setting) -> None:
    for ally in allies(battle, holder):
        if has_ability(battle, ally, opposite):
            multiply(battle, 1.5)
            return


@on(Event.MODIFY_MOVE, Ability.NORMALIZE)
def normalize(move: MoveData) -> None:
    if move.id != Move.STRUGGLE:
        move.type = Type.NORMAL


@on(Event.MODIFY_MOVE, Ability.SERENE_GRACE)
def double_secondary_chances(move: MoveData) -> None:
    for i in range(0 if move.id == Move.CHATTER else move.secondary_count):
        move.secondaries[i].chance *= 2


@on(Event.FRACTIONAL_PRIORITY, Ability.STALL)
def stall(fraction: int) -> int | None:
    return GO_LAST if fraction >= 0 else None


@on(Event.BEFORE_MOVE, Ability.TRUANT)
def loaf(battle: Battle, holder: Mon, this: int) -> int | None:
    if has_volatile(battle, holder, Cond.TRUANT):
        log(battle, Line.CANT, holder, titled(this))
        return FAILED


@on(Event.RESIDUAL, Ability.TRUANT)
def alternate_loafing(battle: Battle, holder: Mon) -> None:
    if not remove_volatile(battle, holder, Cond.TRUANT):
        add_volatile(battle, holder, Cond.TRUANT)


@on(Event.DEDUCT_PP, Ability.PRESSURE)
def pressure_allies_too(holder: Mon, attacker: Mon) -> int | None:
    return None if holder == attacker else 1


@on(Event.TRY_HIT, Ability.FLASH_FIRE)
def catch_flame_unless_frozen(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    if move.type == Type.FIRE and attacker != holder and holder.status != Cond.FREEZE:
        if add_volatile(battle, holder, Cond.FLASH_FIRE, attacker) != OK:
            log_immunity(battle, holder)
        return BLOCKED


@on(Event.MODIFY_DAMAGE_PHASE1, Cond.FLASH_FIRE)
def burn_hotter(battle: Battle, move: MoveData) -> None:
    if move.type == Type.FIRE:
        multiply(battle, 1.5)


@on(Event.TRY_HIT, Ability.WONDER_GUARD)
def admit_weaknesses_and_fire_fang(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    if attacker == holder or move.category == Category.STATUS or move.type == Type.UNKNOWN or move.id == Move.FIRE_FANG:
        return None
    if effectiveness(battle, holder, move) <= 0 or not is_affected_by(battle, holder, move):
        log_immunity(battle, holder)
        return BLOCKED


@on(Event.AFTER_SUB_DAMAGE, Ability.ANGER_POINT)
def rage_behind_substitute(battle: Battle, holder: Mon, this: int, move: MoveData) -> None:
    if holder.hp and was_critical(move, holder):
        holder.boosts[Stat.ATK] = MAX_STAGE
        log(battle, Line.SETBOOST, holder, stat_name(Stat.ATK), number(2 * MAX_STAGE), because(this))


@on(Event.DAMAGING_HIT, Ability.COLOR_CHANGE)
def change_color_at_each_hit(battle: Battle, holder: Mon, this: int, move: MoveData, damage: int) -> int | None:
    if damage and holder.hp and move.type != Type.UNKNOWN and not has_type(battle, holder, move.type):
        return None if retype(battle, holder, move.type, this) else FAILED


@compiled
def afflict_attacker(battle: Battle, holder: Mon, attacker: Mon, affliction: int) -> None:
    """With 0, one of Effect Spore's three statuses."""
    affliction = affliction or (Cond.SLEEP, Cond.PARALYSIS, Cond.POISON)[draw(battle, 3)]
    inflict(battle, affliction, attacker, holder, battle.effect)


@on(Event.DAMAGING_HIT, CONTACT_AFFLICTIONS)
def afflict_on_contact(
    battle: Battle, holder: Mon, move: MoveData, attacker: Mon, damage: int, affliction: Setting
) -> None:
    if damage and move.contact and chance(battle, 3, 10):
        afflict_attacker(battle, holder, attacker, affliction)


@on(Event.DAMAGING_HIT, {Ability.ROUGH_SKIN: 8})
def scrape_on_contact(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, damage: int, parts: Setting) -> None:
    if damage and move.contact:
        hurt(battle, attacker, attacker.max_hp // parts, holder)


@on(Event.TRY_HEAL, Ability.LIQUID_OOZE, scope=Scope.SOURCE)
def spoil_all_but_dreams(battle: Battle, holder: Mon, target: Mon, cause: int, amount: int) -> int | None:
    return (
        None
        if active_move(battle).id == Move.DREAM_EATER
        else spoil_drain_at_once(battle, holder, target, cause, amount)
    )


@on(Event.AFTER_SET_STATUS, Ability.SYNCHRONIZE)
def pass_back_plain_status(battle: Battle, holder: Mon, source: Mon, cause: int, status: int) -> None:
    if source.id and source != holder and cause != Cond.TOXIC_SPIKES and status not in (Cond.SLEEP, Cond.FREEZE):
        inflict_status(battle, source, Cond.POISON if status == Cond.TOXIC else status, holder)


@on(Event.SET_STATUS, Ability.LEAF_GUARD)
def ward_all_but_rest(battle: Battle, cause: int) -> int | None:
    return FAILED if cause != Move.REST and weather(battle) == Cond.SUN else None


@on(Event.SET_STATUS, Ability.MAGIC_GUARD)
def ward_toxic_spikes(cause: int) -> int | None:
    return FAILED if cause == Cond.TOXIC_SPIKES else None


@on(Event.WEATHER, Ability.HYDRATION)
def wash_off_status(battle: Battle, holder: Mon, cause: int) -> None:
    if cause == Cond.RAIN and holder.status:
        log_activation(battle, holder)
        cure_status(battle, holder)


@on(Event.TAKE_ITEM, Ability.STICKY_HOLD)
def hold_tight_even_fainting(battle: Battle, holder: Mon, source: Mon) -> int | None:
    if source != holder or active_move(battle).id == Move.KNOCK_OFF:
        log_activation(battle, holder)
        return FAILED
