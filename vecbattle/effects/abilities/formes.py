"""Abilities that change their holder's forme, or how it looks."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Move, Species, Stat
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.stages import pack_stages, stages
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import always, has_started, log_activation, set_started
from vecbattle.effects.moves.sequences import catch_prey
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, inflict_status, remove_volatile
from vecbattle.engine.pokemon.formes import change_forme, change_forme_for_good, changes_on_tera, transform
from vecbattle.engine.pokemon.health import at_half_or_less, hurt
from vecbattle.engine.pokemon.types import is_affected_by
from vecbattle.engine.queue import cancel_actions, next_kind
from vecbattle.engine.state.battle import NOBODY, Act, Battle, EffectState, Mon, Secrecy
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.groups import foe_side, in_slot, partner_of, party, side_of, slot_count
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import family_of, has_volatile, hits_substitute, is_move, is_semi_invulnerable
from vecbattle.engine.state.records import Line, details, of
from vecbattle.engine.state.suppression import is_snow, weather
from vecbattle.jit import inlined

_FACES = (Ability.DISGUISE, Ability.ICE_FACE)


@inlined
def has_intact_face(mon: Mon, ability: int) -> bool:
    if ability == Ability.ICE_FACE:
        return mon.species == Species.EISCUE
    return mon.species in (Species.MIMIKYU, Species.MIMIKYU_TOTEM)


@inlined
def broken_forme(species: int) -> int:
    if species == Species.EISCUE:
        return Species.EISCUE_NOICE
    return Species.MIMIKYU_BUSTED if species == Species.MIMIKYU else Species.MIMIKYU_BUSTED_TOTEM


@inlined
def _face_takes(ability: int, move: MoveData) -> bool:
    return move.category == Category.PHYSICAL if ability == Ability.ICE_FACE else move.category != Category.STATUS


@inlined
def took_hit_on_face(state: EffectState) -> bool:
    """Disguise or Ice Face has taken a hit, and breaks at the next update."""
    return state.flag


@on(Event.DAMAGE, *_FACES)
def take_hit_on_face(
    battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData, cause: int
) -> int | None:
    if has_intact_face(holder, this) and is_move(cause) and _face_takes(this, move):
        log_activation(battle, holder)
        state.flag = True
        return 0


@inlined
def will_hit_face(battle: Battle, holder: Mon, ability: int, move: MoveData) -> bool:
    return (
        _face_takes(ability, move)
        and not hits_substitute(battle, move, holder)
        and is_affected_by(battle, holder, move)
    )


@on(Event.CRITICAL_HIT, *_FACES)
def no_critical_on_face(battle: Battle, holder: Mon, this: int, move: MoveData) -> int | None:
    if not has_intact_face(holder, this):
        return None
    if this == Ability.ICE_FACE and move.infiltrates:  # even in Gen 5, where a Substitute still takes the hit
        return FAILED if _face_takes(this, move) and is_affected_by(battle, holder, move) else None
    return FAILED if will_hit_face(battle, holder, this, move) else None


@on(Event.EFFECTIVENESS, *_FACES)
def neutral_on_face(battle: Battle, holder: Mon, this: int, move: MoveData) -> int | None:
    return 0 if has_intact_face(holder, this) and will_hit_face(battle, holder, this, move) else None


@inlined
def break_face(battle: Battle, holder: Mon, state: EffectState, ability: int) -> bool:
    was_hit = has_intact_face(holder, ability) and state.flag
    if was_hit:
        change_forme_for_good(battle, holder, broken_forme(holder.species), ability)
    return was_hit


@on(Event.UPDATE, *_FACES)
def lose_face(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if break_face(battle, holder, state, this) and this == Ability.DISGUISE:
        hurt(battle, holder, base_max_hp(battle, holder) // 8, holder, holder.species)


@on((Event.START, Event.WEATHER_CHANGE), Ability.ICE_FACE)
def refreeze(battle: Battle, holder: Mon, state: EffectState, this: int, cause: int) -> None:
    snowing = is_snow(weather(battle)) and not DEX.effects[cause].suppress_weather
    if snowing and holder.hp and holder.species == Species.EISCUE_NOICE:
        log_activation(battle, holder)
        state.flag = False
        change_forme_for_good(battle, holder, Species.EISCUE, this)


@on(Event.TRY_PRIMARY_HIT, Ability.GULP_MISSILE, scope=Scope.SOURCE)
def fish_while_surfing(battle: Battle, holder: Mon, move: MoveData) -> None:
    if move.id == Move.SURF:
        catch_prey(battle, holder, move.id)


@on(Event.DAMAGING_HIT, Ability.GULP_MISSILE)
def spit_prey(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if holder.species not in (Species.CRAMORANT_GULPING, Species.CRAMORANT_GORGING):
        return
    if not attacker.hp or not attacker.is_active or is_semi_invulnerable(battle, holder):
        return
    hurt(battle, attacker, base_max_hp(battle, attacker) // 4, holder)
    if holder.species == Species.CRAMORANT_GULPING:
        boost(battle, attacker, stages(Stat.DEF, -1), holder, secondary=True)
    else:
        inflict_status(battle, attacker, Cond.PARALYSIS, holder, move.id)
    change_forme(battle, holder, Species.CRAMORANT, move.id)


@on(Event.RESIDUAL, Ability.HUNGER_SWITCH)
def alternate_moods(battle: Battle, holder: Mon, this: int) -> None:
    if family_of(holder.species) == Species.MORPEKO and not holder.terastallized:
        change_forme(
            battle, holder, Species.MORPEKO_HANGRY if holder.species == Species.MORPEKO else Species.MORPEKO, this
        )


@on((Event.START, Event.RESIDUAL), Ability.SHIELDS_DOWN)
def raise_or_drop_shell(battle: Battle, holder: Mon, this: int) -> None:
    if family_of(holder.base_species) != Species.MINIOR or holder.transformed or not holder.hp:
        return
    if at_half_or_less(holder) == (holder.species == Species.MINIOR_METEOR):
        change_forme(battle, holder, holder.build.species if at_half_or_less(holder) else Species.MINIOR_METEOR, this)


@on(Event.SWITCH_IN, Ability.TERA_SHIFT)
def shift(battle: Battle, holder: Mon, this: int) -> None:
    if family_of(holder.base_species) == Species.TERAPAGOS and holder.species != Species.TERAPAGOS_TERASTAL:
        log_activation(battle, holder)
        change_forme_for_good(battle, holder, Species.TERAPAGOS_TERASTAL, this)


@on(Event.SWITCH_OUT, Ability.ZERO_TO_HERO)
def change_offstage(battle: Battle, holder: Mon, this: int) -> None:
    if family_of(holder.base_species) == Species.PALAFIN and holder.species != Species.PALAFIN_HERO:
        change_forme_for_good(battle, holder, Species.PALAFIN_HERO, this)
        holder.hero_announced = False


@on(Event.SWITCH_IN, Ability.ZERO_TO_HERO)
def return_a_hero(battle: Battle, holder: Mon) -> None:
    if holder.species == Species.PALAFIN_HERO and not holder.hero_announced:
        log_activation(battle, holder)
        holder.hero_announced = True


_ASPECTS = {
    Ability.EMBODY_ASPECT_CORNERSTONE: Stat.DEF,
    Ability.EMBODY_ASPECT_HEARTHFLAME: Stat.ATK,
    Ability.EMBODY_ASPECT_TEAL: Stat.SPE,
    Ability.EMBODY_ASPECT_WELLSPRING: Stat.SPD,
}


@on(Event.START, _ASPECTS)
def embody_aspect(battle: Battle, holder: Mon, state: EffectState, this: int, stat: Setting) -> None:
    if DEX.species[holder.base_species].abilities[0] == this and holder.terastallized and not has_started(state):
        set_started(state, True)
        boost(battle, holder, stages(stat, 1), holder)


@on(Event.SWITCH_IN, Ability.IMPOSTER)
def impersonate(battle: Battle, holder: Mon, this: int) -> None:
    opposite = in_slot(battle, foe_side(battle, holder), slot_count(battle) - 1 - holder.position)
    if opposite.id:
        transform(battle, holder, opposite, this)


@on(Event.BEFORE_SWITCH_IN, Ability.ILLUSION)
def pose_as_last_teammate(battle: Battle, holder: Mon) -> None:
    model = NOBODY
    for mon in party(battle, side_of(battle, holder)):
        if mon.position > holder.position and not mon.fainted:
            model = mon
    holder.illusion = 0 if holder.terastallized and changes_on_tera(model.species) else model.id


@on((Event.DAMAGING_HIT, Event.END), Ability.ILLUSION)
def drop_pose(battle: Battle, holder: Mon, this: int) -> None:
    if holder.illusion and not holder.being_called_back:
        holder.illusion = 0
        log(battle, Line.REPLACE, holder, details(holder, holder.species, holder.level))
        log(battle, Line.END, holder, this)


@on(Event.FAINT, Ability.ILLUSION)
def drop_pose_quietly(holder: Mon) -> None:
    holder.illusion = 0


@on((Event.START, Event.UPDATE), Ability.COMMANDER)
@on(Event.SWITCH_IN, Ability.COMMANDER, scope=Scope.ANY)
def take_command(battle: Battle, holder: Mon) -> None:
    partner = partner_of(battle, holder)
    if slot_count(battle) != 2 or next_kind(battle) == Act.RUN_SWITCH or holder.switch_flag or partner.switch_flag:
        return
    if family_of(holder.base_species) != Species.TATSUGIRI or partner.base_species != Species.DONDOZO:
        remove_volatile(battle, holder, Cond.COMMANDING)
    elif not has_volatile(battle, holder, Cond.COMMANDING) and not has_volatile(battle, partner, Cond.COMMANDED):
        cancel_actions(battle, holder)
        log_activation(battle, holder, of(partner))
        add_volatile(battle, holder, Cond.COMMANDING)
        add_volatile(battle, partner, Cond.COMMANDED, holder)


_COMMANDED_STAGES = pack_stages(atk=2, spa=2, spe=2, **{"def": 2}, spd=2)


@on(Event.START, Cond.COMMANDED)
def obey(battle: Battle, holder: Mon, source: Mon) -> None:
    boost(battle, holder, _COMMANDED_STAGES, source)


@on(Event.TRAP_POKEMON, Cond.COMMANDED, Cond.COMMANDING)
def stay_together(holder: Mon) -> None:
    holder.trapped = Secrecy.OPENLY


@on(Event.BEFORE_TURN, Cond.COMMANDING)
def sit_out_turn(battle: Battle, holder: Mon) -> None:
    cancel_actions(battle, holder)


always(Event.DRAG_OUT, FAILED, Cond.COMMANDED, Cond.COMMANDING)
always(Event.INVULNERABILITY, FAILED, Cond.COMMANDING)
