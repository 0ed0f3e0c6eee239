"""Moves that change a Pokémon's types, ability or forme."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move, Species, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import is_yet_to_move
from vecbattle.effects.conditions.terrain import terrain_type
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.pokemon.abilities import end_ability, is_permanent, set_ability, swap_abilities
from vecbattle.engine.pokemon.conditions import add_volatile, cure_status, remove_volatile
from vecbattle.engine.pokemon.formes import change_forme, transform
from vecbattle.engine.pokemon.types import has_type, main_types, replace_type, set_types, type_bits, types_of
from vecbattle.engine.queue import queued_move
from vecbattle.engine.state.battle import Battle, Mon, Staleness
from vecbattle.engine.state.gimmicks import is_dynamaxed
from vecbattle.engine.state.groups import allies, is_ally, slot_count
from vecbattle.engine.state.log import log, log_failure, still_move
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, HANDLED, OK, ok_if
from vecbattle.engine.state.queries import family_of
from vecbattle.engine.state.records import Line, Word, because, of, titled, typing
from vecbattle.engine.state.rng import draw_bit
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import compiled, inlined


@compiled
def retype(battle: Battle, mon: Mon, types: int, cause: int = 0) -> bool:
    if not set_types(mon, types):
        return False
    log(battle, Line.START, mon, Word.TYPECHANGE, typing(types), because(cause))
    return True


@on(Event.HIT, Move.CONVERSION)
def match_first_move(battle: Battle, attacker: Mon) -> int:
    new = DEX.moves[attacker.moves[0].move].type
    return ok_if(not has_type(battle, attacker, new) and retype(battle, attacker, new))


@on(Event.HIT, Move.CONVERSION_2)
def resist_last_move(battle: Battle, attacker: Mon, defender: Mon) -> int:
    return take_resisting_type(battle, attacker, defender.last_type_used, type_bits(types_of(battle, attacker)))


@compiled
def take_resisting_type(battle: Battle, mon: Mon, incoming: int, excluded: int) -> int:
    """`excluded` has a bit for each type."""
    options = 0
    for place, candidate in enumerate(DEX.chart_order):
        resists = DEX.matchups[incoming][candidate] < 0 or DEX.immune_types[incoming] >> candidate & 1 != 0
        options |= int(resists and not excluded >> candidate & 1) << place
    return ok_if(options != 0 and retype(battle, mon, DEX.chart_order[draw_bit(battle, options)]))


@on(Event.HIT, Move.MAGIC_POWDER)
def turn_psychic(battle: Battle, defender: Mon) -> int:
    return ok_if(types_of(battle, defender) != Type.PSYCHIC and retype(battle, defender, Type.PSYCHIC))


@on(Event.HIT, Move.SOAK)
def turn_to_water(battle: Battle, defender: Mon) -> int | None:
    if types_of(battle, defender) == Type.WATER or not retype(battle, defender, Type.WATER):
        log(battle, Line.FAIL, defender)
        return BLOCKED


@on(Event.HIT, Move.CAMOUFLAGE)
def blend_in(battle: Battle, attacker: Mon) -> int:
    new = terrain_type(battle.terrain) or Type.NORMAL
    return ok_if(types_of(battle, attacker) != new and retype(battle, attacker, new))


@compiled
def misaim_curse(battle: Battle, mon: Mon) -> None:
    """A cartridge glitch, when the Pokémon in the second slot changes type before it uses Curse."""
    index = queued_move(battle, mon)
    if slot_count(battle) == 2 and mon.position == 1 and index >= 0 and battle.queue[index].move == Move.CURSE:
        battle.queue[index].target_loc = -1


@on(Event.HIT, {Move.FORESTS_CURSE: Type.GRASS, Move.TRICK_OR_TREAT: Type.GHOST})
def add_type(battle: Battle, this: int, defender: Mon, added: Setting) -> int | None:
    if defender.terastallized or has_type(battle, defender, added):
        return FAILED
    defender.added_type = added
    log(battle, Line.START, defender, Word.TYPEADD, typing(added), because(this))
    if added == Type.GHOST:
        misaim_curse(battle, defender)


@on(Event.HIT, Move.REFLECT_TYPE)
def mirror_types(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int | None:
    types = replace_type(main_types(battle, defender), Type.UNKNOWN, 0) or (Type.NORMAL if defender.added_type else 0)
    seen_before = attacker.apparent_types
    if not types or attacker.terastallized or family_of(attacker.species) in (Species.ARCEUS, Species.SILVALLY):
        return FAILED
    set_types(attacker, types)  # Gen 4's Multitype refuses, and the log says otherwise
    log(battle, Line.START, attacker, Word.TYPECHANGE, because(this), of(defender))
    attacker.added_type, attacker.known_type = defender.added_type, is_ally(attacker, defender) and defender.known_type
    if not attacker.known_type:
        attacker.apparent_types = seen_before


_SPENT_TYPES = {Move.BURN_UP: Type.FIRE, Move.DOUBLE_SHOCK: Type.ELECTRIC}


@on(Event.TRY_MOVE, _SPENT_TYPES)
def need_type(battle: Battle, this: int, attacker: Mon, needed: Setting) -> int | None:
    if not has_type(battle, attacker, needed):
        log_failure(battle, attacker, titled(this))
        return BLOCKED


@on(Event.SELF_HIT, _SPENT_TYPES)
def spend_type(battle: Battle, move: MoveData, attacker: Mon, spent: Setting) -> None:
    set_types(attacker, replace_type(main_types(battle, attacker), spent, Type.UNKNOWN))
    log(battle, Line.START, attacker, Word.TYPECHANGE, typing(types_of(battle, attacker)), because(move.id))


@on(Event.HIT, Move.TRANSFORM)
def become_target(battle: Battle, attacker: Mon, defender: Mon) -> int:
    return ok_if(transform(battle, attacker, defender))


@on(Event.AFTER_MOVE_SECONDARY_SELF, Move.RELIC_SONG)
def change_step(battle: Battle, this: int, attacker: Mon) -> None:
    if family_of(attacker.base_species) == Species.MELOETTA and not attacker.transformed:
        forme = Species.MELOETTA if attacker.species == Species.MELOETTA_PIROUETTE else Species.MELOETTA_PIROUETTE
        change_forme(battle, attacker, forme, this, Word.MSG)


@inlined
def _can_take_on(mon: Mon, ability: int) -> bool:
    return mon.ability not in (ability, Ability.TRUANT) and not is_permanent(mon.ability)


@on(Event.TRY_HIT, Move.ENTRAINMENT)
def need_catchy_ability(battle: Battle, attacker: Mon, defender: Mon) -> int:
    if is_dynamaxed(battle, defender):
        return FAILED
    return ok_if(_can_take_on(defender, attacker.ability) and not DEX.effects[attacker.ability].no_entrain)


@on(Event.HIT, Move.ENTRAINMENT)
def pass_on_ability(battle: Battle, attacker: Mon, defender: Mon) -> int:
    result = set_ability(battle, defender, attacker.ability, attacker)
    if result == OK and not is_ally(attacker, defender):
        defender.volatile_staleness = Staleness.EXTERNAL
    return result


@on(Event.TRY_HIT, {Move.SIMPLE_BEAM: Ability.SIMPLE, Move.WORRY_SEED: Ability.INSOMNIA})
def need_pliable_ability(defender: Mon, ability: Setting) -> int:
    return ok_if(_can_take_on(defender, ability))


@on(Event.TRY_IMMUNITY, Move.WORRY_SEED)
def need_worrier(defender: Mon) -> int:
    return ok_if(defender.ability not in (Ability.TRUANT, Ability.INSOMNIA))


@on(Event.HIT, {Move.SIMPLE_BEAM: Ability.SIMPLE, Move.WORRY_SEED: Ability.INSOMNIA})
def overwrite_ability(battle: Battle, defender: Mon, ability: Setting) -> int:
    result = set_ability(battle, defender, ability)
    if result == OK and ability == Ability.INSOMNIA and defender.status == Cond.SLEEP:
        cure_status(battle, defender)
    return result


@on(Event.TRY_HIT, Move.ROLE_PLAY)
def need_playable_role(attacker: Mon, defender: Mon) -> int:
    playable = not DEX.effects[defender.ability].fail_role_play
    return ok_if(playable and attacker.ability != defender.ability and not is_permanent(attacker.ability))


@on(Event.HIT, Move.ROLE_PLAY)
def play_role(battle: Battle, attacker: Mon, defender: Mon) -> int:
    return set_ability(battle, attacker, defender.ability, defender)


@on(Event.HIT, Move.DOODLE)
def share_role(battle: Battle, attacker: Mon, defender: Mon) -> int | None:
    copied, shielded = False, False
    for ally in allies(battle, attacker):
        if need_playable_role(ally, defender) == OK:
            result = set_ability(battle, ally, defender.ability)
            copied, shielded = copied or result == OK, shielded or result == BLOCKED
    if not copied:
        if not shielded:
            log(battle, Line.FAIL, attacker)
        still_move(battle)
        return HANDLED


@on(Event.HIT, Move.SKILL_SWAP)
def swap_skills(battle: Battle, attacker: Mon, defender: Mon) -> int:
    return swap_abilities(battle, attacker, defender)


@on(Event.TRY_HIT, Move.GASTRO_ACID)
def need_soluble_ability(battle: Battle, defender: Mon) -> int | None:
    if is_permanent(defender.ability):
        return FAILED
    if is_shielded(battle, defender):
        return BLOCKED


@on((Event.HIT, Event.AFTER_SUB_DAMAGE), Move.CORE_ENFORCER)
def dissolve_if_second(battle: Battle, attacker: Mon, defender: Mon) -> None:
    if not is_permanent(defender.ability) and not is_yet_to_move(battle, defender):
        add_volatile(battle, defender, Cond.GASTRO_ACID, attacker)


@compiled
def is_shielded(battle: Battle, mon: Mon) -> bool:
    """Announces the Ability Shield, if there is one."""
    shielded = has_item(battle, mon, Item.ABILITY_SHIELD)
    if shielded:
        log(battle, Line.BLOCK, mon, titled(Item.ABILITY_SHIELD))
    return shielded


@on(Event.START, Cond.GASTRO_ACID)
def dissolve_ability(battle: Battle, holder: Mon) -> int | None:
    if has_item(battle, holder, Item.ABILITY_SHIELD):
        return FAILED
    log(battle, Line.ENDABILITY, holder)
    end_ability(battle, holder)


@on(Event.COPY, Cond.GASTRO_ACID)
def spare_permanent_ability(battle: Battle, holder: Mon, this: int) -> None:
    if is_permanent(holder.ability):
        remove_volatile(battle, holder, this)
