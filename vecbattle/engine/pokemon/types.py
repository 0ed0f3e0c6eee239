"""A Pokémon's types, and what they let through."""

from collections.abc import Iterator

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move, Species, Type
from vecbattle.dex.layout import TYPE_BITS, Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.state.accessors import is_resisting, set_resisting
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.listener_masks import in_mask, is_heard
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK, ok_if, worked
from vecbattle.engine.state.queries import family_of, field_has, has_volatile
from vecbattle.engine.state.records import Line, because, titled
from vecbattle.engine.state.suppression import has_ability, has_item, ignoring_ability, mold_is_broken
from vecbattle.jit import compiled, inlined

TYPE_MASK = (1 << TYPE_BITS) - 1


@inlined
def each_type(types: int) -> Iterator[int]:
    while types:
        one = types & TYPE_MASK
        types >>= TYPE_BITS
        yield one


@inlined
def type_bits(types: int) -> int:
    return 1 << (types & TYPE_MASK) | 1 << (types >> TYPE_BITS & TYPE_MASK) | 1 << (types >> 2 * TYPE_BITS)


@inlined
def plus_type(types: int, extra: int) -> int:
    return types | extra << (TYPE_BITS if types <= TYPE_MASK else 2 * TYPE_BITS) if types else extra


@compiled
def replace_type(types: int, old: int, new: int) -> int:
    """Replacing with 0 drops the type."""
    result = 0
    for one in each_type(types):
        result = plus_type(result, new if one == old else one)
    return result


@inlined
def has_tera_typing(mon: Mon) -> bool:
    return (mon.terastallized != 0) & (mon.terastallized != Type.STELLAR)


@inlined
def natural_types(battle: Battle, mon: Mon) -> int:
    """Without Terastallization or an added type."""
    return run_event(battle, Event.TYPE, mon, NOBODY, 0, mon.types) or (
        Type.NORMAL if MECHANICS.typeless_is_normal else Type.UNKNOWN
    )


@inlined
def main_types(battle: Battle, mon: Mon) -> int:
    """Without an added type."""
    return mon.terastallized if has_tera_typing(mon) else natural_types(battle, mon)


@compiled
def types_of(battle: Battle, mon: Mon) -> int:
    if mon.added_type or is_heard(battle, mon, Event.TYPE) or not mon.types:
        return mon.terastallized if has_tera_typing(mon) else plus_type(natural_types(battle, mon), mon.added_type)
    tera, natural = mon.terastallized, mon.types  # both are read first, so that the choice takes no branch
    return tera if has_tera_typing(mon) else natural


@inlined
def has_type(battle: Battle, mon: Mon, wanted: int) -> bool:
    return type_bits(types_of(battle, mon)) >> wanted & 1 != 0


@inlined
def force_types(mon: Mon, types: int) -> None:
    mon.types, mon.apparent_types, mon.added_type, mon.known_type = types, types, 0, True


@compiled
def set_types(mon: Mon, types: int) -> bool:
    fixed = family_of(mon.species) in (Species.ARCEUS, Species.SILVALLY)
    fixed = (fixed and MECHANICS.types_fixed_by_species) or (
        MECHANICS.multitype_fixes_types and mon.ability == Ability.MULTITYPE
    )
    if mon.terastallized or types == Type.STELLAR or fixed:
        return False
    force_types(mon, types)
    return True


@inlined
def type_shields_from(battle: Battle, mon: Mon, condition: int) -> bool:
    """As Fire does from burns, or Ghost from trapping."""
    immune = DEX.effects[condition].immune_types
    return immune != 0 and type_bits(types_of(battle, mon)) & immune != 0


@compiled
def can_suffer(battle: Battle, mon: Mon, condition: int) -> bool:
    if mon.fainted or type_shields_from(battle, mon, condition):
        return False
    return worked(run_event(battle, Event.IMMUNITY, mon, NOBODY, 0, condition))


@inlined
def levitates(battle: Battle, mon: Mon) -> bool:
    return mon.ability in (Ability.LEVITATE, Ability.EELEVATE) and not ignoring_ability(battle, mon)


@compiled
def grounding(battle: Battle, mon: Mon, ignore_flying: bool = False) -> int:
    """OK on the ground, BLOCKED if held up by its ability, FAILED if by anything else."""
    if field_has(battle, Cond.GRAVITY) or has_item(battle, mon, Item.IRON_BALL):
        return OK
    if (MECHANICS.ingrain_grounds and has_volatile(battle, mon, Cond.INGRAIN)) or has_volatile(
        battle, mon, Cond.SMACK_DOWN
    ):
        return OK
    if not ignore_flying and has_type(battle, mon, Type.FLYING):
        if not (has_volatile(battle, mon, Cond.ROOST) and has_type(battle, mon, Type.UNKNOWN)):
            return FAILED
    if levitates(battle, mon) and not mold_is_broken(battle, mon):
        return BLOCKED
    lifted = has_volatile(battle, mon, Cond.MAGNET_RISE) or has_volatile(battle, mon, Cond.TELEKINESIS)
    return ok_if(not lifted and not has_item(battle, mon, Item.AIR_BALLOON))


@inlined
def is_grounded(battle: Battle, mon: Mon) -> bool:
    return grounding(battle, mon) == OK


@inlined
def is_affected_by_type(battle: Battle, mon: Mon, attacking: int, announce: bool = False) -> bool:
    exposed = run_event(battle, Event.NEGATE_IMMUNITY, mon, NOBODY, 0, attacking) == FAILED
    if attacking == Type.GROUND:
        reach = grounding(battle, mon, exposed)
    else:
        reach = ok_if(exposed or not type_bits(types_of(battle, mon)) & DEX.immune_types[attacking])
    if reach != OK and announce:
        log(battle, Line.IMMUNE, mon, because(mon.ability) if reach == BLOCKED else 0)
    return reach == OK


@compiled
def is_affected_by(battle: Battle, mon: Mon, move: MoveData, announce: bool = False) -> bool:
    """Whether the move's type can touch the Pokémon at all."""
    if move.ignored_immunities >> move.type & 1 or move.type == Type.UNKNOWN:
        return True
    return is_affected_by_type(battle, mon, move.type, announce)


@compiled(cold=True)
def _through_tera_shell(battle: Battle, mon: Mon, move: MoveData, steps: int) -> int:
    if not has_ability(battle, mon, Ability.TERA_SHELL) or mold_is_broken(battle, mon):
        return steps
    shell = mon.ability_state
    if move.hit == 1:
        set_resisting(shell, False)
    if not is_resisting(shell):
        if move.category == Category.STATUS or move.id == Move.STRUGGLE or not is_affected_by(battle, mon, move):
            return steps
        if steps < 0 or mon.hp < mon.max_hp:
            return steps
        log(battle, Line.ACTIVATE, mon, titled(Ability.TERA_SHELL))
        set_resisting(shell, True)
    return -1


@compiled
def effectiveness(battle: Battle, mon: Mon, move: MoveData) -> int:
    """In doublings: 1 is super effective and -1 resisted. Immunity is a separate question."""
    total = 0
    if mon.terastallized and move.type == Type.STELLAR:
        total = 1
    else:
        types = types_of(battle, mon)
        if not in_mask(move.hears, Event.EFFECTIVENESS) and not is_heard(battle, mon, Event.EFFECTIVENESS):
            chart = DEX.matchups[move.type]
            total = chart[types & TYPE_MASK] + chart[types >> TYPE_BITS & TYPE_MASK] + chart[types >> 2 * TYPE_BITS]
            types = 0
        for defending in each_type(types):
            battle.defending_type = defending
            steps = move_event(battle, move, Event.EFFECTIVENESS, mon, NOBODY, DEX.matchups[move.type][defending])
            total += run_event(battle, Event.EFFECTIVENESS, mon, NOBODY, move.id, steps)
    return _through_tera_shell(battle, mon, move, total) if mon.species == Species.TERAPAGOS_TERASTAL else total


@inlined
def category_of(move_type: int) -> int:
    """Where a move's type decides whether it is physical or special."""
    special = move_type in (
        Type.DARK,
        Type.DRAGON,
        Type.ELECTRIC,
        Type.FIRE,
        Type.GRASS,
        Type.ICE,
        Type.PSYCHIC,
        Type.WATER,
    )
    return Category.SPECIAL if special else Category.PHYSICAL
